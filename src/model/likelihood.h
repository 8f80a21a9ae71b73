#ifndef H2D2R_MODEL_LIKELIHOOD_H
#define H2D2R_MODEL_LIKELIHOOD_H

#include <vector>

#include "model/matrix.h"

namespace h2d2r {

// Every input reduces to
//   log likelihood = precision * (theta' mu - theta' W theta / 2).
// With residual_df = 0 the precision is 1. Otherwise it is unknown, and the
// residual sum of squares is squares - 2 theta' mu + theta' W theta.
struct Likelihood {
  std::vector<double> mu;
  const Matrix& w;
  double n;
  double residual_df;
  double squares;

  // Whether mu is known to lie in the span of a W that is not indefinite.
  bool bounded;

  int size() const { return w.size(); }
};

}  // namespace h2d2r

#endif
