#include "model/low_rank.h"

#include <algorithm>
#include <vector>

#include "simd/kernels.h"

namespace h2d2r {

LowRankMatrix::LowRankMatrix(int size, int rank)
    : Matrix(size),
      stride_(whole_vectors(rank)),
      rows_(static_cast<std::size_t>(size + kDotRows) * stride_) {
  std::fill(row(0), row(size + kDotRows), 0.0F);
}

void LowRankMatrix::gather(int column, const int* rows, int count,
                           double* out) const {
  kernels().dot_listed(row(0), stride_, rows, count, row(column), out);
}

void LowRankMatrix::read(const Block& block) const {
  std::vector<const float*> others(block.width);
  for (int c = 0; c < block.width; ++c) others[c] = row(block.columns[c]);
  kernels().dot_rows(row(block.first), stride_, block.count, others.data(),
                     block.width, block.out, block.stride);
}

Floats LowRankMatrix::project(const Terms& terms) const {
  Floats sum(stride_);
  for (const Term& term : terms) {
    kernels().add(row(term.variant), term.value, sum.data(), stride_);
  }
  return sum;
}

void LowRankMatrix::add_product(const Terms& terms, float weight,
                                float* out) const {
  const Floats projected = project(terms);
  Floats product(padded(size()));
  const float* from = projected.data();
  kernels().dot_rows(row(0), stride_, size(), &from, 1, product.data(), 0);
  kernels().add(product.data(), weight, out, size());
}

double LowRankMatrix::quadratic_form(const Terms& terms) const {
  const Floats projected = project(terms);
  const int first = 0;
  double sum = 0;
  kernels().dot_listed(projected.data(), stride_, &first, 1, projected.data(),
                       &sum);
  return sum;
}

}  // namespace h2d2r
