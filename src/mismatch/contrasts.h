#ifndef H2D2R_MISMATCH_CONTRASTS_H
#define H2D2R_MISMATCH_CONTRASTS_H

#include <array>
#include <vector>

#include "mismatch/scores.h"

namespace h2d2r {

// How a variance depends on the noise.
struct VarianceParts {
  double under(const Noise& noise) const {
    return noise.tau * ld + noise.lambda * lambda +
           noise.score_error * exposure + own;
  }

  float ld = 1;
  float lambda = 1;
  float exposure = 0;
  float own = 0;
};

// One variant's score less what a few neighbours predict for it. Real effects
// nearly cancel in it, so what is left measures the disagreement with LD.
struct Contrast {
  static constexpr int kMostTerms = 6;

  double value(const Floats& residual) const {
    double sum = residual[variant];
    for (int i = 0; i < terms; ++i) sum -= weight[i] * residual[neighbour[i]];
    return sum;
  }

  bool uses(int other) const;

  int variant = -1;
  int terms = 0;
  std::array<int, kMostTerms> neighbour{};
  std::array<float, kMostTerms> weight{};
  VarianceParts variance;
};

// Chooses among the usable neighbours by forward selection.
Contrast make_contrast(const Scores& scores, int variant);

// If `distant`, each takes its weakest neighbour alone.
std::vector<Contrast> make_contrasts(const Scores& scores, bool distant);

}  // namespace h2d2r

#endif
