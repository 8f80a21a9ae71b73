#include "model/dense.h"

#include <algorithm>
#include <numeric>

#include "parallel/tasks.h"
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

double DenseMatrix::product(int row, const Terms& terms) const {
  const auto from = [&](const auto* entries) {
    double sum = 0;
    for (const Term& term : terms) {
      sum += entries[offset(row) + term.variant] * term.value;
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

std::unique_ptr<Matrix> stored_if_small(std::unique_ptr<Matrix> matrix,
                                        int threads) {
  constexpr int kLargest = 1500;
  constexpr int kWidth = 24;
  const int size = matrix->size();
  if (size > kLargest) return matrix;
  auto dense = std::make_unique<DenseMatrix>(size);
  std::vector<int> columns(size);
  std::iota(columns.begin(), columns.end(), 0);
  run_ranges(size, kWidth, threads, [&](int begin, int end) {
    matrix->read({&columns[begin], end - begin, begin, size - begin,
                  dense->writable_column(begin) + begin,
                  static_cast<std::size_t>(size)});
    for (int k = begin; k < size; ++k) {
      float* mirror = dense->writable_column(k);
      for (int j = begin; j < std::min(end, k); ++j) {
        mirror[j] = dense->writable_column(j)[k];
      }
    }
  });
  return dense;
}

}  // namespace h2d2r
