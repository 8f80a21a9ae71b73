#ifndef H2D2R_MODEL_POLYGENIC_H
#define H2D2R_MODEL_POLYGENIC_H

#include <memory>
#include <optional>
#include <vector>

#include "model/matrix.h"

namespace h2d2r {

// A likelihood with a small normal effect on every variant integrated out.
struct Polygenic {
  // Of each variant's effect, in z units.
  double variance;
  std::vector<double> mu;
  std::unique_ptr<Matrix> w;

  // What those effects take from the trait's sum of squares.
  double squares;
};

// Estimates the variance from what is left of the scores once every plausible
// signal is taken out, starting with `signals`. Empty unless the scores ask for
// it. The result refers to `w`.
std::optional<Polygenic> allow_polygenic(const Matrix& w,
                                         const std::vector<double>& mu,
                                         const std::vector<int>& signals,
                                         int threads);

}  // namespace h2d2r

#endif
