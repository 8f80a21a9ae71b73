#ifndef H2D2R_MISMATCH_SHRINKAGE_H
#define H2D2R_MISMATCH_SHRINKAGE_H

#include "mismatch/scores.h"

namespace h2d2r {

// How far the LD typically falls short of the correlation that the scores of
// neighbours show, which no finite panel's does. Zero unless it clearly does.
double shrinkage(const Scores& scores, const Floats& residual);

}  // namespace h2d2r

#endif
