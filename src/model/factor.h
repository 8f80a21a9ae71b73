#ifndef H2D2R_MODEL_FACTOR_H
#define H2D2R_MODEL_FACTOR_H

#include <algorithm>
#include <functional>
#include <memory>

#include "model/dense.h"
#include "simd/kernels.h"

namespace h2d2r {

// A matrix F with a row for each variant, in tiles of kTileRows rows so that
// F F' runs at the speed of the vector units whatever BLAS R has. Every entry
// that is read must first be written, those of the last tile's spare rows too.
class Factor {
 public:
  Factor(int rows, int columns)
      : rows_(rows),
        columns_(columns),
        entries_(static_cast<std::size_t>(tiles()) * columns * kTileRows) {}

  int tiles() const { return (rows_ + kTileRows - 1) / kTileRows; }

  // Column t of the tile starts at tile(i) + t * kTileRows.
  float* tile(int i) const {
    return entries_.data() + static_cast<std::size_t>(i) * columns_ * kTileRows;
  }

  float& operator()(int row, int column) const {
    return tile(row / kTileRows)[column * kTileRows + row % kTileRows];
  }

  // `values` must fill whole tiles.
  void set_column(int column, const float* values) const {
    for (int i = 0; i < tiles(); ++i) {
      std::copy_n(values + i * kTileRows, kTileRows,
                  tile(i) + column * kTileRows);
    }
  }

  // Adds F F' over the first `depth` columns to `sum`, or makes it if it is
  // null. `poll` is called often, and may throw.
  void add_gram(std::unique_ptr<DenseMatrix>& sum, int depth, int threads,
                const std::function<void()>& poll) const;

 private:
  void multiply_block(int first, int other, int depth, bool adds,
                      DenseMatrix& out) const;

  int rows_;
  int columns_;
  FloatTable entries_;
};

// out = m x, for `count` columns.
void multiply(const Matrix& m, const double* x, int count, double* out);

}  // namespace h2d2r

#endif
