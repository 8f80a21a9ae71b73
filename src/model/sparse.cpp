#include "model/sparse.h"

#include <algorithm>

#include "simd/kernels.h"

namespace h2d2r {

bool SparseMatrix::has_no_gaps(int column) const {
  const int begin = starts_[column];
  const int end = starts_[column + 1];
  return begin < end && rows_[end - 1] - rows_[begin] == end - 1 - begin;
}

int SparseMatrix::find(int column, int row) const {
  const int begin = starts_[column];
  const int end = starts_[column + 1];
  if (begin == end || row <= rows_[begin]) return begin;
  if (row > rows_[end - 1]) return end;
  if (has_no_gaps(column)) return begin + (row - rows_[begin]);
  return static_cast<int>(std::lower_bound(rows_ + begin, rows_ + end, row) -
                          rows_);
}

void SparseMatrix::gather(int column, const int* rows, int count,
                          double* out) const {
  const int begin = starts_[column];
  const int end = starts_[column + 1];
  const bool is_run = has_no_gaps(column);
  for (int i = 0; i < count; ++i) {
    const int at =
        is_run ? begin + (rows[i] - rows_[begin]) : find(column, rows[i]);
    const bool is_held =
        at >= begin && at < end && (is_run || rows_[at] == rows[i]);
    out[i] = is_held ? entries_[at] : 0;
  }
}

void SparseMatrix::read(const Block& block) const {
  for (int c = 0; c < block.width; ++c) {
    float* out = block.out + c * block.stride;
    std::fill_n(out, block.count, 0.0F);
    const int begin = find(block.columns[c], block.first);
    const int end = find(block.columns[c], block.first + block.count);
    if (begin < end && has_no_gaps(block.columns[c])) {
      kernels().narrow(entries_ + begin, out + (rows_[begin] - block.first),
                       end - begin);
      continue;
    }
    for (int at = begin; at < end; ++at) {
      out[rows_[at] - block.first] = static_cast<float>(entries_[at]);
    }
  }
}

void SparseMatrix::add_product(const Terms& terms, float weight,
                               float* out) const {
  for (const Term& term : terms) {
    const double step = weight * term.value;
    const int end = starts_[term.variant + 1];
    for (int at = starts_[term.variant]; at < end; ++at) {
      out[rows_[at]] += static_cast<float>(step * entries_[at]);
    }
  }
}

}  // namespace h2d2r
