#ifndef H2D2R_MISMATCH_NOISE_H
#define H2D2R_MISMATCH_NOISE_H

#include <algorithm>

namespace h2d2r {

// The most scores that a widened likelihood reads.
constexpr int kMostRead = 2500;

// All that the likelihood allows for. The scores are normal about R theta, with
// covariance tau R + diag(ld_error + the scores' own errors). The defaults
// describe exact LD.
struct Noise {
  // LD that has error, as from a panel that adds tau - 1 to the noise.
  static Noise inexact(double tau, double score_error = 0) {
    constexpr double kLeast = 0.03;
    constexpr double kRidge = 0.3;
    return {tau, kLeast + kRidge * (tau - 1), score_error};
  }

  // What LD error adds at a variant apart from its neighbours. A panel knows
  // least about a rare variant. `maf` is NaN if unknown.
  double ld_error(double maf) const {
    constexpr double kRare = 0.004;
    constexpr double kRarest = 0.001;
    constexpr double kTypical = 0.05;
    return lambda +
           (tau - 1) * kRare / (maf >= 0 ? std::max(maf, kRarest) : kTypical);
  }

  // The multiple of score_error that a score `mu` has. One from part of the
  // sample, or poorly imputed, also falls short in proportion to its size.
  static double exposure(double mu) { return 1 + 0.1 * mu * mu; }

  double tau = 1;
  double lambda = 0;

  // The variance of errors in weak scores that their sample sizes do not show.
  double score_error = 0;
};

}  // namespace h2d2r

#endif
