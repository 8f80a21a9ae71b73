#ifndef H2D2R_MISMATCH_NOISE_MODEL_H
#define H2D2R_MISMATCH_NOISE_MODEL_H

#include <algorithm>

#include "mismatch/scores.h"

namespace h2d2r {

// The most scores that a widened likelihood reads.
constexpr int kMostRead = 2500;

// All that the likelihood allows for. The scores have covariance
//   tau R + diag(ld_error(maf) + error(j)).
// The defaults describe exact LD.
struct NoiseModel {
  // LD that has error, as from a panel that adds tau - 1 to the noise.
  static NoiseModel inexact(double tau, double score_error = 0) {
    constexpr double kLeast = 0.03;
    constexpr double kRidge = 0.3;
    return {tau, kLeast + kRidge * (tau - 1), score_error};
  }

  // The noise at a variant that LD error adds apart from its neighbours'. A
  // panel knows least about a rare variant. `maf` is NaN if unknown.
  double ld_error(double maf) const {
    constexpr double kRare = 0.004;
    constexpr double kRarest = 0.001;
    constexpr double kTypical = 0.05;
    return lambda +
           (tau - 1) * kRare / (maf >= 0 ? std::max(maf, kRarest) : kTypical);
  }

  // A score from part of the sample, or a poorly imputed one, also falls short
  // in proportion to its size.
  double error(const Scores& scores, int variant) const {
    constexpr double kShortfall = 0.1;
    const double mu = scores.mu[variant];
    return scores.own[variant] + score_error * (1 + kShortfall * mu * mu);
  }

  Noise overall() const { return {tau, lambda + score_error}; }

  double tau = 1;
  double lambda = 0;

  // The variance of errors in the scores that their sample sizes do not show.
  double score_error = 0;
};

}  // namespace h2d2r

#endif
