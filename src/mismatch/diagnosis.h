#ifndef H2D2R_MISMATCH_DIAGNOSIS_H
#define H2D2R_MISMATCH_DIAGNOSIS_H

#include <cmath>
#include <vector>

#include "mismatch/explanation.h"

namespace h2d2r {

struct Diagnosis {
  Noise noise;
  std::vector<Outlier> outliers;
  std::vector<int> signals;

  // Each score as its neighbours and the signals predict it.
  std::vector<double> expected;
  std::vector<double> sd;

  // See shrinkage() and Neighbourhood::indefiniteness().
  double shrinkage = 0;
  double indefiniteness = 0;

  // The size of a panel whose LD would err as much, if the errors are large.
  double apparent_size = HUGE_VAL;
};

// Explains the scores by signals, single wrong variants and general noise.
// `panel_size` is zero if unknown.
Diagnosis diagnose(const Scores& scores, double panel_size, bool may_be_exact);

}  // namespace h2d2r

#endif
