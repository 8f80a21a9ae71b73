#ifndef H2D2R_MISMATCH_CONTRASTS_H
#define H2D2R_MISMATCH_CONTRASTS_H

#include <array>
#include <vector>

#include "mismatch/scores.h"

namespace h2d2r {

// How a variance depends on the noise.
struct VarianceParts {
  double under(const Noise& noise) const {
    return noise.tau * ld + noise.lambda * lambda + own;
  }

  float ld = 1;
  float lambda = 1;
  float own = 0;
};

// One variant's score less what a few neighbours predict for it. Real effects
// nearly cancel in it, so what is left measures the disagreement with LD.
struct Contrast {
  static constexpr int kMostTerms = 24;

  double value(const std::vector<double>& residual) const {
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

// These choose the neighbours by forward selection among usable variants.

// From up to kNeighbours candidates, passing over -1 and `banned`.
Contrast near_contrast(const Scores& scores, int variant, const int* candidates,
                       int count, int banned = -1);

// From hundreds of candidates, for a variant that no few of them predict well.
Contrast deep_contrast(const Scores& scores, int variant);

}  // namespace h2d2r

#endif
