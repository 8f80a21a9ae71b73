#ifndef H2D2R_SAMPLER_RIVALS_H
#define H2D2R_SAMPLER_RIVALS_H

#include "sampler/columns.h"

namespace h2d2r {

// A search for modes that the jumps would take long to stumble on: pairs of
// variants that explain the scores as well as one or two of the large effects
// of `state` do. Returns about the probability that each variant is in such a
// pair or is replaced by one.
//
// It leaves `state` in the likeliest of those modes, so it is for warm-up.
// `columns` must be in the wide window.
Floats find_rivals(const Model& model, State& state, Columns& columns);

}  // namespace h2d2r

#endif
