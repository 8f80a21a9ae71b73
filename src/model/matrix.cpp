#include "model/matrix.h"

#include <algorithm>
#include <array>

#include "simd/kernels.h"

namespace h2d2r {

void Matrix::add_product(const Terms& terms, float weight, float* out) const {
  Floats entries(padded(size_));
  for (const Term& term : terms) {
    read_column(term.variant, entries.data());
    kernels().add(entries.data(), weight * term.value, out, size_);
  }
}

// Over the first `count` terms.
double Matrix::partial_product(int row, const Terms& terms,
                               std::size_t count) const {
  constexpr std::size_t kRun = 32;
  std::array<int, kRun> variants;
  std::array<double, kRun> entries;
  double sum = 0;
  for (std::size_t first = 0; first < count; first += kRun) {
    const int run = static_cast<int>(std::min(kRun, count - first));
    for (int i = 0; i < run; ++i) variants[i] = terms[first + i].variant;
    gather(row, variants.data(), run, entries.data());
    for (int i = 0; i < run; ++i) sum += entries[i] * terms[first + i].value;
  }
  return sum;
}

double Matrix::product(int row, const Terms& terms) const {
  return partial_product(row, terms, terms.size());
}

double Matrix::quadratic_form(const Terms& terms) const {
  double sum = 0;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const int j = terms[i].variant;
    const double theta = terms[i].value;
    sum += theta * (2 * partial_product(j, terms, i) + (*this)(j, j) * theta);
  }
  return sum;
}

Floats Matrix::column(int column) const {
  Floats entries(padded(size_));
  read_column(column, entries.data());
  return entries;
}

Floats Matrix::diagonal() const {
  Floats entries(padded(size_));
  for (int j = 0; j < size_; ++j) entries[j] = (*this)(j, j);
  return entries;
}

std::vector<double> Matrix::among(const std::vector<int>& variants) const {
  const std::size_t count = variants.size();
  std::vector<double> entries(count * count);
  for (std::size_t k = 0; k < count; ++k) {
    gather(variants[k], variants.data(), static_cast<int>(k) + 1,
           &entries[k * count]);
    for (std::size_t i = 0; i < k; ++i) {
      entries[i * count + k] = entries[k * count + i];
    }
  }
  return entries;
}

}  // namespace h2d2r
