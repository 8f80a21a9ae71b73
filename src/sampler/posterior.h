#ifndef H2D2R_SAMPLER_POSTERIOR_H
#define H2D2R_SAMPLER_POSTERIOR_H

#include <memory>
#include <vector>

#include "sampler/chain.h"
#include "sampler/diagnostics.h"
#include "sampler/draws.h"

namespace h2d2r {

using Chains = std::vector<std::unique_ptr<Chain>>;

// The pooled chains, in z units.
struct Posterior {
  // These have a column for each study.
  BatchEstimate sign;
  std::vector<double> mean;
  std::vector<double> square;

  BatchEstimate pip;

  // How sure it is that a variant has an effect: its highest level in a study
  // or, as several studies may each be unsure, their joint PIP.
  BatchEstimate level;

  // The worst for each variant, of all that its level is chosen from.
  std::vector<double> mcse;
  std::vector<double> rhat;
  double largest_mcse = 1;
  double largest_rhat = 1;

  Draws draws;
  double b = 0;
  double residual_variance = 0;
};

Posterior pool(const Model& model, const Chains& chains, int threads);

}  // namespace h2d2r

#endif
