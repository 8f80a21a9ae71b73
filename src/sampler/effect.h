#ifndef H2D2R_SAMPLER_EFFECT_H
#define H2D2R_SAMPLER_EFFECT_H

#include <vector>

#include "model/patterns.h"

namespace h2d2r {

// An active variant, in z units: theta = sqrt(n) beta and scale = n sigma^2.
// The Laplace prior of Equation 4 is theta ~ N(0, variance), where variance is
// scale times a unit exponential. The studies of the pattern share it.
struct Effect {
  int variant;
  Pattern pattern;
  double scale;
  double variance;
};

using Effects = std::vector<Effect>;

}  // namespace h2d2r

#endif
