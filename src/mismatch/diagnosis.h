#ifndef H2D2R_MISMATCH_DIAGNOSIS_H
#define H2D2R_MISMATCH_DIAGNOSIS_H

#include <vector>

#include "mismatch/scores.h"

namespace h2d2r {

struct Outlier {
  int variant;
  int witness;  // the neighbour that it most disagrees with
  bool flipped;
};

struct Diagnosis {
  // tau = 1 and lambda = 0 unless the scores clearly ask for more.
  Noise noise;
  std::vector<Outlier> outliers;
  std::vector<int> signals;

  // Each score as its neighbours and the signals predict it.
  std::vector<double> expected;
  std::vector<double> sd;
};

// Explains the scores by signals, single wrong variants and general noise.
// `neighbours` is as in Scan, and `panel_size` is zero if unknown. Only
// then, and if `may_be_exact`, is the LD first tried as exact.
Diagnosis diagnose(const Scores& scores, const std::vector<int>& neighbours,
                   double panel_size, bool may_be_exact);

}  // namespace h2d2r

#endif
