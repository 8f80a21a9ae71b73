#ifndef H2D2R_SAMPLER_STATE_H
#define H2D2R_SAMPLER_STATE_H

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <utility>

#include "model/effect.h"
#include "model/likelihood.h"
#include "model/prior.h"
#include "sampler/random.h"
#include "sampler/scales.h"

namespace h2d2r {

// What every chain shares and none changes.
struct Model {
  Model(const Likelihood& likelihood, const Prior& prior)
      : likelihood(likelihood), prior(prior), scales(prior.threshold()) {
    // Ratios to the diagonal must be finite for a variant that no score tags.
    constexpr double kNoInformation = 1e-12;
    double sum = 0;
    for (const double a : prior.a()) cumulative_a.push_back(sum += a);
    for (int j = 0; j < likelihood.size(); ++j) {
      diagonal.push_back(std::max(likelihood.w(j, j), kNoInformation));
    }
  }

  // log of the prior factor gained by adding `scale` to the others' total.
  double log_factor_gain(double others, double scale) const {
    return prior.log_factor(others + scale) - prior.log_factor(others);
  }

  const Likelihood& likelihood;
  const Prior& prior;
  Scales scales;
  std::vector<double> cumulative_a;
  std::vector<double> diagonal;  // of W
};

// One chain's position. Variants that are not listed are dormant.
struct State {
  explicit State(std::uint64_t seed) : random(seed) {}

  double total_scale() const {
    double sum = 0;
    for (const Effect& effect : effects) sum += effect.scale;
    return sum;
  }

  Effects effects;
  double precision = 1;
  Random random;
};

// The likelihood is unbounded: W is indefinite, or mu lies outside its span.
struct Runaway : std::runtime_error {
  Runaway() : std::runtime_error("the effects grow without bound") {}
};

}  // namespace h2d2r

#endif
