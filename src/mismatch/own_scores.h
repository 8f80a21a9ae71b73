#ifndef H2D2R_MISMATCH_OWN_SCORES_H
#define H2D2R_MISMATCH_OWN_SCORES_H

#include <vector>

#include "mismatch/scores.h"

namespace h2d2r {

struct OwnScores {
  // Each signal, moved to the variant whose own score is best.
  std::vector<int> signals;

  // To be added to the diagonal of W.
  std::vector<double> diagonal;
};

// Given the other signals, a signal's place follows from each variant's own
// score, which an error in the signal's LD cannot touch. The widened likelihood
// (`w`, `mu`) blurs that. Adding to W_jj lowers the evidence for a large effect
// at j and raises none, so it can restore the odds without inventing a signal.
OwnScores heed_own_scores(const Scores& scores, const Noise& noise,
                          const Matrix& w, const std::vector<double>& mu,
                          std::vector<int> signals);

}  // namespace h2d2r

#endif
