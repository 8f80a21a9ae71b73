#ifndef H2D2R_SAMPLER_SQUAD_H
#define H2D2R_SAMPLER_SQUAD_H

#include <vector>

#include "sampler/collapsed.h"

namespace h2d2r {

// The evidence for every subset of a few effects of the hot window.
class Squad {
 public:
  // How many of the leading `effects` fit in a squad.
  static int size_among(const Effects& effects);

  // Writes to `scores` the log posterior odds of each subset of the first
  // `size` effects against the empty one, with bit i standing for effect i.
  // The other effects are the rest of the members of `collapsed`.
  void score(const Model& model, double precision, const Collapsed& collapsed,
             const Effects& effects, int size, const float* log_odds,
             Floats& scores);

 private:
  Components components_;
  Floats entries_;
  Floats cross_;
  std::vector<double> system_;
  Floats table_;
};

}  // namespace h2d2r

#endif
