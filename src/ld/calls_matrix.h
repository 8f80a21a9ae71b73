#ifndef H2D2R_LD_CALLS_MATRIX_H
#define H2D2R_LD_CALLS_MATRIX_H

#include <utility>

#include "ld/genotypes.h"
#include "model/matrix.h"

namespace h2d2r {

// The correlations of hard calls, computed from their bits when asked for. A
// missing call has its variant's mean.
class CallsMatrix final : public Matrix {
 public:
  explicit CallsMatrix(Genotypes genotypes)
      : Matrix(genotypes.variants()), genotypes_(std::move(genotypes)) {}

  void gather(int column, const int* rows, int count,
              double* out) const override;
  void read(const Block& block) const override;

 private:
  Genotypes genotypes_;
};

}  // namespace h2d2r

#endif
