#ifndef H2D2R_LD_BLOCKS_H
#define H2D2R_LD_BLOCKS_H

#include <vector>

#include "ld/genotypes.h"

namespace h2d2r {

struct SplitRule {
  // A cut is accepted when the mean r squared across it is below this.
  double max_r2;
  int min_size;
  // Take the best first cut whatever its cost.
  bool must_split;
};

// A panel that has some of a stretch's variants: `before[j]` of the first j.
struct SplitPanel {
  Genotypes genotypes;
  std::vector<int> before;
};

// The paper's recursive split, on r squared corrected for each panel's size. A
// cut costs what it does in the panel that it suits least. Returns in rising
// order the number of variants before each cut. No cut falls between variants
// at one position.
std::vector<int> split_blocks(const std::vector<SplitPanel>& panels,
                              const std::vector<double>& position,
                              const SplitRule& rule, int threads);

}  // namespace h2d2r

#endif
