#ifndef H2D2R_MODEL_MATRIX_H
#define H2D2R_MODEL_MATRIX_H

#include <cstddef>
#include <memory>
#include <vector>

#include "model/effect.h"
#include "simd/floats.h"

namespace h2d2r {

// A dense symmetric matrix: a view of the caller's doubles, which are never
// copied, or floats that it owns.
class Matrix {
 public:
  Matrix(const double* entries, int size) : doubles_(entries), size_(size) {}

  // The entries are left for the caller to fill through writable_column().
  explicit Matrix(int size)
      : floats_(static_cast<std::size_t>(size) * size), size_(size) {}

  // diag(scale) entries diag(scale), with zeros wherever a scale is zero.
  static std::unique_ptr<Matrix> scaled(const double* entries,
                                        const std::vector<double>& scale);

  int size() const { return size_; }

  double operator()(int row, int column) const {
    const std::size_t at = offset(column) + row;
    return doubles_ != nullptr ? doubles_[at] : floats_.data()[at];
  }

  // Copies `count` entries of a column, starting at row `first`.
  void read(int column, int first, int count, float* out) const;
  void read(int column, float* out) const { read(column, 0, size_, out); }

  float* writable_column(int column) { return floats_.data() + offset(column); }

  // The sum of the given columns, each times its weight.
  std::vector<double> combine(const std::vector<int>& columns,
                              const std::vector<float>& weights) const;

  // Row `row` times the effects.
  double product(int row, const Effects& effects) const;

  // theta' M theta.
  double quadratic_form(const Effects& effects) const;

 private:
  std::size_t offset(int column) const {
    return static_cast<std::size_t>(column) * size_;
  }

  const double* doubles_ = nullptr;
  FloatTable floats_;
  int size_;
};

}  // namespace h2d2r

#endif
