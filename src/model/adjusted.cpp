#include "model/adjusted.h"

#include <algorithm>
#include <array>
#include <utility>

#include "simd/kernels.h"

namespace h2d2r {
namespace {

class PlusDiagonal final : public Matrix {
 public:
  PlusDiagonal(std::unique_ptr<Matrix> base, std::vector<double> extra)
      : Matrix(base->size()),
        base_(std::move(base)),
        extra_(std::move(extra)) {}

  void gather(int column, const int* rows, int count,
              double* out) const override {
    base_->gather(column, rows, count, out);
    for (int i = 0; i < count; ++i) {
      if (rows[i] == column) out[i] += extra_[column];
    }
  }

  void read(const Block& block) const override {
    base_->read(block);
    for (int c = 0; c < block.width; ++c) {
      const int row = block.columns[c] - block.first;
      if (row < 0 || row >= block.count) continue;
      block.out[c * block.stride + row] += extra_[block.columns[c]];
    }
  }

  void add_product(const Terms& terms, float weight,
                   float* out) const override {
    base_->add_product(terms, weight, out);
    for (const Term& term : terms) {
      out[term.variant] += weight * extra_[term.variant] * term.value;
    }
  }

 private:
  std::unique_ptr<Matrix> base_;
  std::vector<double> extra_;
};

class Difference final : public Matrix {
 public:
  Difference(const Matrix& whole, std::unique_ptr<Matrix> part)
      : Matrix(whole.size()), whole_(whole), part_(std::move(part)) {}

  void gather(int column, const int* rows, int count,
              double* out) const override {
    constexpr int kRun = 32;
    std::array<double, kRun> part;
    whole_.gather(column, rows, count, out);
    for (int first = 0; first < count; first += kRun) {
      const int run = std::min(kRun, count - first);
      part_->gather(column, rows + first, run, part.data());
      for (int i = 0; i < run; ++i) out[first + i] -= part[i];
    }
  }

  void read(const Block& block) const override {
    const std::size_t stride = padded(block.count);
    Floats part(stride * block.width);
    part_->read({block.columns, block.width, block.first, block.count,
                 part.data(), stride});
    whole_.read(block);
    for (int c = 0; c < block.width; ++c) {
      kernels().add(&part[c * stride], -1, block.out + c * block.stride,
                    block.count);
    }
  }

  void add_product(const Terms& terms, float weight,
                   float* out) const override {
    whole_.add_product(terms, weight, out);
    part_->add_product(terms, -weight, out);
  }

  double product(int row, const Terms& terms) const override {
    return whole_.product(row, terms) - part_->product(row, terms);
  }

  double quadratic_form(const Terms& terms) const override {
    return whole_.quadratic_form(terms) - part_->quadratic_form(terms);
  }

 private:
  const Matrix& whole_;
  std::unique_ptr<Matrix> part_;
};

}  // namespace

std::unique_ptr<Matrix> plus_diagonal(std::unique_ptr<Matrix> matrix,
                                      std::vector<double> extra) {
  return std::make_unique<PlusDiagonal>(std::move(matrix), std::move(extra));
}

std::unique_ptr<Matrix> minus(const Matrix& matrix,
                              std::unique_ptr<Matrix> part) {
  return std::make_unique<Difference>(matrix, std::move(part));
}

}  // namespace h2d2r
