#ifndef H2D2R_MISMATCH_WIDEN_H
#define H2D2R_MISMATCH_WIDEN_H

#include <memory>
#include <vector>

#include "mismatch/scores.h"

namespace h2d2r {

struct Widened {
  std::vector<double> mu;
  std::unique_ptr<Matrix> w;

  // The signals, each moved to the variant whose own score is best.
  std::vector<int> signals;
};

// The likelihood of the usable scores under `noise`. With O the scores read and
// C their covariance,
//   W = R[, O] C^-1 R[O, ] + the diagonal of own_scores.h,
//   mu = R[, O] C^-1 (scores).
// A score that those already read predict well is not read, which keeps the
// rank of W low and is still a true likelihood. `maf` may be empty.
Widened widen(const Scores& scores, const Noise& noise,
              const std::vector<int>& signals, const std::vector<double>& maf);

}  // namespace h2d2r

#endif
