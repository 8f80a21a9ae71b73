#include "model/conditioner.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "parallel/tasks.h"

namespace h2d2r {
namespace {

// The share of its variance by which a variant may be overdrawn.
constexpr float kSlack = 0.002F;

// The tiles from the first entry that is not zero to the last.
Tiles band_of(const float* column, int size, int diagonal) {
  int first = 0;
  int last = size - 1;
  while (first < diagonal && column[first] == 0) ++first;
  while (last > diagonal && column[last] == 0) --last;
  return {first / kTileRows, last / kTileRows + 1};
}

}  // namespace

Conditioner::Conditioner(const Matrix& m, const std::vector<double>& scores,
                         int threads)
    : m_(m),
      threads_(threads),
      factor_(m.size()),
      rows_(factor_.tiles() * kTileRows),
      residual_(scores.begin(), scores.end()),
      variance_(m.diagonal()),
      slack_(rows_) {
  residual_.resize(padded(rows_));
  variance_.resize(padded(rows_));
  for (int j = 0; j < rows_; ++j) slack_[j] = kSlack * variance_[j] + 1e-12F;
}

void Conditioner::condition_on(const Pivots& pivots, int deepest,
                               const std::function<void()>& poll) {
  for (auto next = pivots.begin(); next != pivots.end() && depth() < deepest;) {
    read_batch(
        next_batch(next, pivots.end(), std::min(kTileRows, deepest - depth())));
    poll();
  }
}

// Near-copies come together, and all but the first are passed over. Factorising
// the pivots among themselves finds that out before their columns are computed.
Conditioner::Batch Conditioner::next_batch(Pivots::const_iterator& next,
                                           Pivots::const_iterator end,
                                           int most) const {
  Batch batch{{}, GrowingFactor::Picked(factor_)};
  std::array<std::array<float, kTileRows>, kTileRows> root{};
  std::array<double, kTileRows> entries{};
  for (int count = 0; next != end && count < most; ++next) {
    double left = variance_[next->variant];
    if (left < next->least) continue;
    auto& row = root[count];
    m_.gather(next->variant, batch.picked.rows().data(), count, entries.data());
    std::copy(entries.begin(), entries.end(), row.begin());
    batch.picked.subtract_from_row(next->variant, row.data());
    for (int c = 0; c < count; ++c) {
      for (int t = 0; t < c; ++t) row[c] -= row[t] * root[c][t];
      row[c] /= root[c][c];
      left -= row[c] * row[c];
    }
    if (left < next->least) continue;
    row[count++] = std::sqrt(std::max(left, 0.0) + next->error + 1e-12);
    batch.pivots.push_back(*next);
    batch.picked.add(next->variant);
  }
  return batch;
}

void Conditioner::read_batch(const Batch& batch) {
  constexpr int kRun = 32;
  const std::vector<int>& variants = batch.picked.rows();
  const int count = static_cast<int>(variants.size());
  const std::size_t stride = rows_;
  columns_.resize(std::max(columns_.size(), (count + kTileColumns) * stride));
  run_ranges(m_.size(), kRun * kTileRows, threads_, [&](int begin, int end) {
    m_.read(
        {variants.data(), count, begin, end - begin, &columns_[begin], stride});
  });
  std::vector<Tiles> extents(count, {0, factor_.tiles()});
  for (int c = 0; c < count; ++c) {
    if (!batch.pivots[c].local) continue;
    extents[c] = band_of(&columns_[c * stride], m_.size(), variants[c]);
  }
  run_ranges(factor_.tiles(), kRun, threads_, [&](int begin, int end) {
    batch.picked.subtract_from_columns({begin, end}, columns_.data(), rows_);
  });

  for (int c = 0; c < count; ++c) {
    const int top = extents[c].begin * kTileRows;
    const int bottom = extents[c].end * kTileRows;
    float* column = &columns_[c * stride];
    std::array<const float*, kTileRows> earlier{};
    std::array<float, kTileRows> steps{};
    for (int t = 0; t < c; ++t) {
      earlier[t] = &columns_[t * stride + top];
      steps[t] = -columns_[t * stride + variants[c]];
    }
    kernels().combine(column + top, earlier.data(), steps.data(), c,
                      column + top, bottom - top);
    std::fill(column, column + top, 0.0F);
    std::fill(column + bottom, column + rows_, 0.0F);
    eliminate(batch.pivots[c], column, extents[c]);
  }
}

// `column` holds the pivot's covariances given the scores read so far. An
// indefinite M would let it explain more of some variant than is left; the
// pivot is then given just enough further error that it cannot.
void Conditioner::eliminate(const Pivot& pivot, float* column, Tiles extent) {
  const Kernels& kernel = kernels();
  const double own =
      std::max(column[pivot.variant], 0.0F) + pivot.error + 1e-12;
  const double variance = std::max<double>(
      own,
      kernel.largest_claim(column, variance_.data(), slack_.data(), rows_));
  is_indefinite_ |= variance > own;
  const float scale = 1 / std::sqrt(variance);
  const float surprise = residual_[pivot.variant] * scale;
  kernel.combine(nullptr, &column, &scale, 1, column, rows_);
  kernel.condition({1, {-surprise}, {-1}}, column, residual_.data(),
                   variance_.data(), 1, 0, rows_);
  factor_.append(column, extent);
  newest_column_ = column;
  whitened_.push_back(surprise);
}

}  // namespace h2d2r
