#ifndef H2D2R_SAMPLER_SITE_MOVES_H
#define H2D2R_SAMPLER_SITE_MOVES_H

#include "sampler/state.h"

namespace h2d2r {

// Births, deaths and replacements of single effects anywhere in the locus,
// proposed from the prior. They refresh the background of small effects at a
// cost that does not depend on the number of variants.
void refresh_background(const Model& model, State& state);

// Mirrors the thetas in their conditional means, one effect after another. What
// they added to the levels' error before, they then take away again.
void reflect_background(const Model& model, State& state);

// Draws the precision given the effects, when the likelihood leaves it open.
void update_precision(const Model& model, State& state);

}  // namespace h2d2r

#endif
