#ifndef H2D2R_MODEL_PATCHWORK_H
#define H2D2R_MODEL_PATCHWORK_H

#include <memory>
#include <vector>

#include "model/matrix.h"

namespace h2d2r {

// A square on the diagonal of a larger matrix, from row `first` on.
struct Patch {
  int first;
  std::unique_ptr<Matrix> matrix;
};

// The sum of patches, which may overlap. A column costs only those it crosses.
std::unique_ptr<Matrix> patchwork(int size, std::vector<Patch> patches);

}  // namespace h2d2r

#endif
