#ifndef H2D2R_MISMATCH_SCORES_H
#define H2D2R_MISMATCH_SCORES_H

#include <functional>
#include <vector>

#include "mismatch/noise.h"
#include "mismatch/scan.h"
#include "model/matrix.h"

namespace h2d2r {

// One study's summary statistics beside the LD they are to be read with.
struct Scores {
  const Matrix& ld;
  const Neighbours& neighbours;

  // Zero where there is none.
  std::vector<double> mu;

  // Each score's known error variance, from a smaller sample or from rounding.
  std::vector<double> own;

  // Whether each score is to be read.
  std::vector<bool> usable;

  int threads;

  // Called often during long work, on the caller's thread. It may throw.
  std::function<void()> poll;

  int size() const { return ld.size(); }

  // The error variance that does not count as disagreement with exact LD. The
  // tests behind the scores are approximations too.
  double tolerance(int variant) const {
    return own[variant] + 5e-5 + 1e-6 * mu[variant] * mu[variant];
  }

  // The variance of the error in a score itself, known or not.
  double error(int variant, const Noise& noise) const {
    return own[variant] + noise.score_error * Noise::exposure(mu[variant]);
  }

  // All the variance that a score has apart from its neighbours, as the
  // diagnosis takes it.
  double apart(int variant, const Noise& noise) const {
    return noise.lambda + tolerance(variant) +
           noise.score_error * Noise::exposure(mu[variant]);
  }

  // The usable variant with the largest score.
  int lead() const {
    int best = 0;
    for (int j = 0; j < size(); ++j) {
      if (usable[j] && (!usable[best] || mu[j] * mu[j] > mu[best] * mu[best])) {
        best = j;
      }
    }
    return best;
  }
};

}  // namespace h2d2r

#endif
