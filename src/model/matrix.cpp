#include "model/matrix.h"

#include <algorithm>

#include "simd/kernels.h"

namespace h2d2r {

void Matrix::read(int column, int first, int count, float* out) const {
  const std::size_t at = offset(column) + first;
  if (doubles_ != nullptr) {
    kernels().narrow(doubles_ + at, out, count);
  } else {
    std::copy_n(floats_.data() + at, count, out);
  }
}

std::unique_ptr<Matrix> Matrix::scaled(const double* entries,
                                       const std::vector<double>& scale) {
  auto matrix = std::make_unique<Matrix>(static_cast<int>(scale.size()));
  for (int k = 0; k < matrix->size(); ++k) {
    const double* from = entries + matrix->offset(k);
    float* to = matrix->writable_column(k);
    for (int j = 0; j < matrix->size(); ++j) {
      const double factor = scale[j] * scale[k];
      to[j] = factor > 0 ? from[j] * factor : 0;
    }
  }
  return matrix;
}

std::vector<double> Matrix::combine(const std::vector<int>& columns,
                                    const std::vector<float>& weights) const {
  Floats sum(padded(size_));
  Floats column(sum.size());
  const float* entries = column.data();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    read(columns[i], column.data());
    kernels().combine(sum.data(), &entries, &weights[i], 1, sum.data(), size_);
  }
  return {sum.begin(), sum.begin() + size_};
}

double Matrix::product(int row, const Effects& effects) const {
  double sum = 0;
  for (const Effect& effect : effects) {
    sum += (*this)(row, effect.variant) * effect.theta;
  }
  return sum;
}

double Matrix::quadratic_form(const Effects& effects) const {
  double sum = 0;
  for (std::size_t i = 0; i < effects.size(); ++i) {
    const int variant = effects[i].variant;
    double row = 0.5 * (*this)(variant, variant) * effects[i].theta;
    for (std::size_t k = 0; k < i; ++k) {
      row += (*this)(variant, effects[k].variant) * effects[k].theta;
    }
    sum += 2 * row * effects[i].theta;
  }
  return sum;
}

}  // namespace h2d2r
