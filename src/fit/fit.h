#ifndef H2D2R_FIT_FIT_H
#define H2D2R_FIT_FIT_H

#include <vector>

#include "fit/candidates.h"
#include "sampler/sampler.h"

namespace h2d2r {

struct SetRule {
  double coverage;
  double min_abs_corr;
};

// A locus, fine-mapped. Effects are in z units.
struct Fit {
  Posterior posterior;
  int sweeps;

  // With one number for each effect; see merge_studies().
  Draws draws;
  Candidates candidates;
  std::vector<CredibleSet> sets;

  // The sets, followed by the groups that more likely than not hold an effect.
  std::vector<CredibleSet> signals;

  // Draws of theta' R theta, in a column for each study.
  std::vector<double> explained;
};

// Samples until the levels of variants and of sets are all precise. `ld` has
// each study's R, which differs from W under LD mismatch. `start` lists likely
// signals. The last `guests` variants are left out of Fit::explained.
Fit fine_map(const Model& model, const StudyLd& ld, const Settings& settings,
             const SetRule& rule, const std::vector<int>& start, int guests,
             const Monitor& monitor);

}  // namespace h2d2r

#endif
