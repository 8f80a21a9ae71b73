#ifndef H2D2R_MODEL_SPARSE_H
#define H2D2R_MODEL_SPARSE_H

#include "model/matrix.h"

namespace h2d2r {

// A view of the caller's compressed columns. Those of column j are
// [starts[j], starts[j + 1]) of `rows`, which rise, and of `entries`.
class SparseMatrix final : public Matrix {
 public:
  SparseMatrix(int size, const int* starts, const int* rows,
               const double* entries)
      : Matrix(size), starts_(starts), rows_(rows), entries_(entries) {}

  void gather(int column, const int* rows, int count,
              double* out) const override;
  void read(const Block& block) const override;
  void add_product(const Terms& terms, float weight, float* out) const override;

 private:
  // True of a band or a block, whose entries then need no search.
  bool has_no_gaps(int column) const;

  // The place of the column's first entry at or below `row`.
  int find(int column, int row) const;

  const int* starts_;
  const int* rows_;
  const double* entries_;
};

}  // namespace h2d2r

#endif
