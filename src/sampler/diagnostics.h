#ifndef H2D2R_SAMPLER_DIAGNOSTICS_H
#define H2D2R_SAMPLER_DIAGNOSTICS_H

#include <vector>

namespace h2d2r {

// The mean of many series at once, its Monte Carlo standard error, and the
// split R-hat of a sign with that mean.
struct BatchEstimate {
  std::vector<double> mean;
  std::vector<double> mcse;
  std::vector<double> rhat;
};

// batches[c][b] points to batch b of chain c: `series` sums of `length` terms.
// Deviations are taken from the pooled mean, so chains that disagree raise the
// error, and it allows for correlation between successive batches.
BatchEstimate estimate_from_batches(
    const std::vector<std::vector<const float*>>& batches, int series,
    double length);

// For one series, of which each chain has an equal run of `values`.
BatchEstimate estimate_from_draws(const std::vector<float>& values, int chains);

}  // namespace h2d2r

#endif
