#ifndef H2D2R_MODEL_MATRIX_H
#define H2D2R_MODEL_MATRIX_H

#include <cstddef>
#include <vector>

#include "model/terms.h"
#include "simd/floats.h"

namespace h2d2r {

// Rows [first, first + count) of `width` columns. Column c goes to
// out + c * stride.
struct Block {
  const int* columns;
  int width;
  int first;
  int count;
  float* out;
  std::size_t stride;
};

// A symmetric matrix with a row for each variant, whose entries may be stored
// or computed when asked for. Every call is safe from any thread.
class Matrix {
 public:
  explicit Matrix(int size) : size_(size) {}
  Matrix(const Matrix&) = delete;
  Matrix& operator=(const Matrix&) = delete;
  virtual ~Matrix() = default;

  int size() const { return size_; }

  // The entries of one column at `count` rows.
  virtual void gather(int column, const int* rows, int count,
                      double* out) const = 0;

  virtual void read(const Block& block) const = 0;

  // out += weight * M theta. `out` must have room for padded(size()).
  virtual void add_product(const Terms& terms, float weight, float* out) const;

  // Row `row` times the terms.
  virtual double product(int row, const Terms& terms) const;

  // theta' M theta.
  virtual double quadratic_form(const Terms& terms) const;

  double operator()(int row, int column) const {
    double entry = 0;
    gather(column, &row, 1, &entry);
    return entry;
  }

  void read_column(int column, float* out) const {
    read({&column, 1, 0, size_, out, 0});
  }

  // Padded for the kernels.
  Floats column(int column) const;
  Floats diagonal() const;

  // The rows and columns of `variants`, column-major.
  std::vector<double> among(const std::vector<int>& variants) const;

 private:
  double partial_product(int row, const Terms& terms, std::size_t count) const;

  int size_;
};

}  // namespace h2d2r

#endif
