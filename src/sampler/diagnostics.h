#ifndef H2D2R_SAMPLER_DIAGNOSTICS_H
#define H2D2R_SAMPLER_DIAGNOSTICS_H

#include <vector>

#include "sampler/draws.h"

namespace h2d2r {

// The mean of many series at once, and its Monte Carlo standard error.
struct BatchEstimate {
  std::vector<double> mean;
  std::vector<double> mcse;
};

// batches[c][b] points to batch b of chain c: `series` sums of `length` terms.
// Deviations are taken from the pooled mean, so chains that disagree raise the
// error, and it allows for correlation between successive batches.
BatchEstimate estimate_from_batches(
    const std::vector<std::vector<const float*>>& batches, int series,
    double length);

// Split R-hat of sign(theta) for each variant, in the study where it is worst.
std::vector<double> sign_rhat(const Draws& draws, int chains, int variants);

// The mean of sign(theta) for each of `series` variants of one study.
BatchEstimate sign_estimate(const Draws& draws, int chains, int series);

}  // namespace h2d2r

#endif
