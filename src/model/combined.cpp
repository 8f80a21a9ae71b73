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
  Embedded(const Matrix& inner, std::vector<int> places, int size)
      : Matrix(size),
        inner_(inner),
        places_(std::move(places)),
        own_(size, -1) {
    for (int i = 0; i < inner.size(); ++i) own_[places_[i]] = i;
  }

  void gather(int column, const int* rows, int count,
              double* out) const override {
    if (own_[column] < 0) {
      std::fill_n(out, count, 0);
      return;
    }
    std::array<int, kRun> inner;
    for (int first = 0; first < count; first += kRun) {
      const int run = std::min(kRun, count - first);
      for (int i = 0; i < run; ++i) {
        inner[i] = std::max(own_[rows[first + i]], 0);
      }
      inner_.gather(own_[column], inner.data(), run, out + first);
    }
    for (int i = 0; i < count; ++i) {
      if (own_[rows[i]] < 0) out[i] = 0;
    }
  }

  void read(const Block& block) const override {
    std::vector<int> columns;
    for (int c = 0; c < block.width; ++c) {
      if (own_[block.columns[c]] >= 0)
        columns.push_back(own_[block.columns[c]]);
    }
    // The entry before each column is the zero of every absent row.
    const std::size_t stride = padded(inner_.size()) + 1;
    Floats whole(stride * columns.size() + 1);
    inner_.read({columns.data(), static_cast<int>(columns.size()), 0,
                 inner_.size(), whole.data() + 1, stride});
    const float* from = whole.data() + 1;
    for (int c = 0; c < block.width; ++c) {
      float* out = block.out + c * block.stride;
      if (own_[block.columns[c]] < 0) {
        std::fill_n(out, block.count, 0);
        continue;
      }
      for (int i = 0; i < block.count; ++i)
        out[i] = from[own_[block.first + i]];
      from += stride;
    }
  }

  void add_product(const Terms& terms, float weight,
                   float* out) const override {
    Floats product(padded(inner_.size()));
    inner_.add_product(own_terms(terms), weight, product.data());
    for (int i = 0; i < inner_.size(); ++i) out[places_[i]] += product[i];
  }

  double product(int row, const Terms& terms) const override {
    return own_[row] < 0 ? 0 : inner_.product(own_[row], own_terms(terms));
  }

  double quadratic_form(const Terms& terms) const override {
    return inner_.quadratic_form(own_terms(terms));
  }

 private:
  Terms own_terms(const Terms& terms) const {
    Terms kept;
    kept.reserve(terms.size());
    for (const Term& term : terms) {
      const int own = own_[term.variant];
      if (own >= 0 && term.value != 0) kept.push_back({own, term.value});
    }
    return kept;
  }

  const Matrix& inner_;
  std::vector<int> places_;
  std::vector<int> own_;  // the inverse of places_, or -1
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

std::unique_ptr<Matrix> embedded(const Matrix& matrix, std::vector<int> places,
                                 int size) {
  return std::make_unique<Embedded>(matrix, std::move(places), size);
}

std::unique_ptr<Matrix> weighted_sum(std::vector<const Matrix*> matrices,
                                     std::vector<double> weights) {
  return std::make_unique<WeightedSum>(std::move(matrices), std::move(weights));
}

}  // namespace h2d2r
