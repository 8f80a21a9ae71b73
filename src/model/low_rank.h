#ifndef H2D2R_MODEL_LOW_RANK_H
#define H2D2R_MODEL_LOW_RANK_H

#include "model/matrix.h"

namespace h2d2r {

// F F', held as the rows of F. An entry costs the rank, and a column the rank
// times the size.
class LowRankMatrix final : public Matrix {
 public:
  // F starts as zero, for the caller to fill through row().
  LowRankMatrix(int size, int rank);

  float* row(int variant) const {
    return rows_.data() + static_cast<std::size_t>(variant) * stride_;
  }

  void gather(int column, const int* rows, int count,
              double* out) const override;
  void read(const Block& block) const override;
  void add_product(const Terms& terms, float weight, float* out) const override;
  double quadratic_form(const Terms& terms) const override;

 private:
  // F' theta.
  Floats project(const Terms& terms) const;

  int stride_;
  FloatTable rows_;
};

}  // namespace h2d2r

#endif
