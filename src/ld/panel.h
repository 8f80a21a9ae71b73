#ifndef H2D2R_LD_PANEL_H
#define H2D2R_LD_PANEL_H

#include <memory>
#include <vector>

#include "model/genotypes.h"

namespace h2d2r {

struct Panel {
  // A missing genotype has its variant's mean. A variant that does not vary is
  // zero throughout.
  std::unique_ptr<Matrix> ld;
  std::vector<double> mean;
};

// The genotypes are held as bits if all are hard calls.
Panel read_panel(const GenotypeTable& table, int threads);

}  // namespace h2d2r

#endif
