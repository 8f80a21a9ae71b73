#ifndef H2D2R_MISMATCH_NOISE_FIT_H
#define H2D2R_MISMATCH_NOISE_FIT_H

#include <vector>

#include "mismatch/contrasts.h"

namespace h2d2r {

// The composite likelihood of tau and score_error, which treats contrasts of
// the residuals as independent.
class NoiseFit {
 public:
  // Takes in the contrasts of usable variants that have a neighbour.
  void add(const Scores& scores, const std::vector<Contrast>& contrasts,
           const Floats& residual);

  // The maximum, among noise from none to `most`.
  Noise estimate(const Noise& most) const;

  // Twice the log likelihood ratio of `noise` against `simpler`.
  double evidence(const Noise& noise, const Noise& simpler) const;

 private:
  struct Term {
    double square;
    VarianceParts variance;
    double weight;
  };

  std::vector<Term> terms_;
};

}  // namespace h2d2r

#endif
