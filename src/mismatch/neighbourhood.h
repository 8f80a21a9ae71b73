#ifndef H2D2R_MISMATCH_NEIGHBOURHOOD_H
#define H2D2R_MISMATCH_NEIGHBOURHOOD_H

#include <vector>

#include "mismatch/scores.h"

namespace h2d2r {

// One residual less what other residuals predict for it.
struct Gap {
  int variant;
  double value;
  double variance;
};

// The usable variants in closest LD with one variant, and some from all over
// the locus: few enough that their
// joint distribution can be used whole.
class Neighbourhood {
 public:
  Neighbourhood(const Scores& scores, int centre);

  double size() const { return members_.size(); }

  // Each member's gap from all the others. Empty if the LD is too indefinite
  // for `noise` to be a distribution.
  std::vector<Gap> leave_one_out(const Floats& residual,
                                 const Noise& noise) const;

  // Minus twice the log likelihood; infinite in that same case.
  double deviance(const Floats& residual, const Noise& noise) const;

  // About the size of the most negative eigenvalue of the members' LD, or zero.
  double indefiniteness() const;

  // The other member in closest LD with a member, or else itself.
  int closest(int variant) const;

 private:
  const Scores& scores_;
  std::vector<int> members_;
  std::vector<double> ld_;
};

}  // namespace h2d2r

#endif
