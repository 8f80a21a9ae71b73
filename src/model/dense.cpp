#include "model/dense.h"

#include <algorithm>

#include "simd/kernels.h"

namespace h2d2r {

void DenseMatrix::gather(int column, const int* rows, int count,
                         double* out) const {
  const auto from = [&](const auto* entries) {
    for (int i = 0; i < count; ++i) out[i] = entries[rows[i]];
  };
  if (doubles_ != nullptr) {
    from(doubles_ + offset(column));
  } else {
    from(floats_.data() + offset(column));
  }
}

void DenseMatrix::read(const Block& block) const {
  for (int c = 0; c < block.width; ++c) {
    const std::size_t at = offset(block.columns[c]) + block.first;
    float* out = block.out + c * block.stride;
    if (doubles_ != nullptr) {
      kernels().narrow(doubles_ + at, out, block.count);
    } else {
      std::copy_n(floats_.data() + at, block.count, out);
    }
  }
}

// The terms' columns change less often than `row`, so they are in cache.
double DenseMatrix::product(int row, const Terms& terms) const {
  const auto from = [&](const auto* entries) {
    double sum = 0;
    for (const Term& term : terms) {
      sum += entries[offset(term.variant) + row] * term.value;
    }
    return sum;
  };
  return doubles_ != nullptr ? from(doubles_) : from(floats_.data());
}

std::unique_ptr<DenseMatrix> DenseMatrix::scaled(
    const double* entries, const std::vector<double>& scale) {
  auto matrix = std::make_unique<DenseMatrix>(static_cast<int>(scale.size()));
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

}  // namespace h2d2r
