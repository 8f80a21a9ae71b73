#include "model/combined.h"

#include <algorithm>
#include <array>
#include <utility>

#include "simd/kernels.h"

namespace h2d2r {
namespace {

constexpr int kRun = 32;

class Embedded final : public Matrix {
 public:
  Embedded(const Matrix& inner, std::vector<int> own, std::vector<float> scale)
      : Matrix(static_cast<int>(own.size())),
        inner_(inner),
        own_(std::move(own)),
        scale_(std::move(scale)) {}

  void gather(int column, const int* rows, int count,
              double* out) const override {
    if (scale_[column] == 0) {
      std::fill_n(out, count, 0);
      return;
    }
    std::array<int, kRun> inner;
    for (int first = 0; first < count; first += kRun) {
      const int run = std::min(kRun, count - first);
      for (int i = 0; i < run; ++i) inner[i] = own_[rows[first + i]];
      inner_.gather(own_[column], inner.data(), run, out + first);
    }
    for (int i = 0; i < count; ++i) out[i] *= scale_[column] * scale_[rows[i]];
  }

  void read(const Block& block) const override {
    std::vector<int> columns;
    for (int c = 0; c < block.width; ++c) {
      const int column = block.columns[c];
      if (scale_[column] != 0) columns.push_back(own_[column]);
    }
    const std::size_t stride = padded(inner_.size());
    const FloatTable whole(stride * columns.size());
    inner_.read({columns.data(), static_cast<int>(columns.size()), 0,
                 inner_.size(), whole.data(), stride});
    const float* from = whole.data();
    for (int c = 0; c < block.width; ++c) {
      float* out = block.out + c * block.stride;
      const float scale = scale_[block.columns[c]];
      if (scale == 0) {
        std::fill_n(out, block.count, 0);
        continue;
      }
      for (int i = 0, j = block.first; i < block.count; ++i, ++j) {
        out[i] = scale * scale_[j] * from[own_[j]];
      }
      from += stride;
    }
  }

  void add_product(const Terms& terms, float weight,
                   float* out) const override {
    Floats product(padded(inner_.size()));
    inner_.add_product(own_terms(terms), weight, product.data());
    for (int j = 0; j < size(); ++j) out[j] += scale_[j] * product[own_[j]];
  }

  double product(int row, const Terms& terms) const override {
    if (scale_[row] == 0) return 0;
    return scale_[row] * inner_.product(own_[row], own_terms(terms));
  }

  double quadratic_form(const Terms& terms) const override {
    return inner_.quadratic_form(own_terms(terms));
  }

 private:
  Terms own_terms(const Terms& terms) const {
    Terms kept;
    kept.reserve(terms.size());
    for (const Term& term : terms) {
      const double value = scale_[term.variant] * term.value;
      if (value != 0) kept.push_back({own_[term.variant], value});
    }
    return kept;
  }

  const Matrix& inner_;
  std::vector<int> own_;
  std::vector<float> scale_;
};

class WeightedSum final : public Matrix {
 public:
  WeightedSum(std::vector<const Matrix*> matrices, std::vector<double> weights)
      : Matrix(matrices[0]->size()),
        matrices_(std::move(matrices)),
        weights_(std::move(weights)) {}

  void gather(int column, const int* rows, int count,
              double* out) const override {
    std::fill_n(out, count, 0);
    std::array<double, kRun> part;
    for (std::size_t m = 0; m < matrices_.size(); ++m) {
      for (int first = 0; first < count; first += kRun) {
        const int run = std::min(kRun, count - first);
        matrices_[m]->gather(column, rows + first, run, part.data());
        for (int i = 0; i < run; ++i) out[first + i] += weights_[m] * part[i];
      }
    }
  }

  void read(const Block& block) const override {
    Floats part(padded(block.count));
    for (int c = 0; c < block.width; ++c) {
      float* out = block.out + c * block.stride;
      std::fill_n(out, block.count, 0);
      for (std::size_t m = 0; m < matrices_.size(); ++m) {
        matrices_[m]->read(
            {block.columns + c, 1, block.first, block.count, part.data(), 0});
        kernels().add(part.data(), weights_[m], out, block.count);
      }
    }
  }

 private:
  std::vector<const Matrix*> matrices_;
  std::vector<double> weights_;
};

}  // namespace

std::unique_ptr<Matrix> embedded(const Matrix& matrix, std::vector<int> own,
                                 std::vector<float> scale) {
  return std::make_unique<Embedded>(matrix, std::move(own), std::move(scale));
}

std::unique_ptr<Matrix> weighted_sum(std::vector<const Matrix*> matrices,
                                     std::vector<double> weights) {
  return std::make_unique<WeightedSum>(std::move(matrices), std::move(weights));
}

}  // namespace h2d2r
