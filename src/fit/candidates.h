#ifndef H2D2R_FIT_CANDIDATES_H
#define H2D2R_FIT_CANDIDATES_H

// What the set search is given, which is the same for any number of studies.
// A variant's direction is its posterior mean over the studies, with the sign
// that makes the largest entry positive. For one study that is simply 1.

#include <vector>

#include "sampler/posterior.h"
#include "sets/search.h"

namespace h2d2r {

using StudyLd = std::vector<const Matrix*>;

// Each effect becomes its largest size in any study, with the sign of its
// product with the variant's direction.
Draws merge_studies(const Posterior& posterior);

// Two variants' LD is their largest in any study, with the sign that says
// whether an effect along one's direction looks like one along the other's.
Candidates gather_candidates(const Posterior& posterior, const Model& model,
                             const StudyLd& ld);

}  // namespace h2d2r

#endif
