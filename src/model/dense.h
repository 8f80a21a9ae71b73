#ifndef H2D2R_MODEL_DENSE_H
#define H2D2R_MODEL_DENSE_H

#include <memory>
#include <vector>

#include "model/matrix.h"

namespace h2d2r {

// Every entry stored: a view of the caller's doubles, which are never copied,
// or floats that it owns.
class DenseMatrix final : public Matrix {
 public:
  DenseMatrix(const double* entries, int size)
      : Matrix(size), doubles_(entries) {}

  // The entries are left for the caller to fill through writable_column().
  explicit DenseMatrix(int size)
      : Matrix(size), floats_(static_cast<std::size_t>(size) * size) {}

  // diag(scale) entries diag(scale), with zeros wherever a scale is zero.
  static std::unique_ptr<DenseMatrix> scaled(const double* entries,
                                             const std::vector<double>& scale);

  float* writable_column(int column) { return floats_.data() + offset(column); }

  void gather(int column, const int* rows, int count,
              double* out) const override;
  void read(const Block& block) const override;
  double product(int row, const Terms& terms) const override;

 private:
  std::size_t offset(int column) const {
    return static_cast<std::size_t>(column) * size();
  }

  const double* doubles_ = nullptr;
  FloatTable floats_;
};

// `matrix` itself or, if it is small enough that computing every entry once is
// quicker than computing those that a fit asks for, a dense copy.
std::unique_ptr<Matrix> stored_if_small(std::unique_ptr<Matrix> matrix,
                                        int threads);

}  // namespace h2d2r

#endif
