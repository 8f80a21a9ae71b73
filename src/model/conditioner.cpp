#include "model/conditioner.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "parallel/tasks.h"

namespace h2d2r {
namespace {

// The share of its variance by which a variant may be overdrawn.
constexpr float kSlack = 0.002F;

}  // namespace

Conditioner::Conditioner(const Matrix& m, const std::vector<double>& scores,
                         int threads)
    : m_(m),
      threads_(threads),
      factor_(std::make_unique<Factor>(m.size(), 0)),
      rows_(factor_->tiles() * kTileRows),
      residual_(scores.begin(), scores.end()),
      variance_(m.diagonal()),
      slack_(rows_) {
  residual_.resize(padded(rows_));
  variance_.resize(padded(rows_));
  for (int j = 0; j < rows_; ++j) slack_[j] = kSlack * variance_[j] + 1e-12F;
}

double Conditioner::covariance(int variant, int other) const {
  double entry = m_(other, variant);
  for (int t = 0; t < depth(); ++t) {
    entry -= factor()(variant, t) * factor()(other, t);
  }
  return entry;
}

void Conditioner::reserve(int capacity) {
  if (capacity <= capacity_) return;
  capacity_ = std::max({capacity, 2 * capacity_, kBatch});
  auto grown = std::make_unique<Factor>(m_.size(), capacity_);
  for (int i = 0; i < grown->tiles(); ++i) {
    std::copy_n(factor_->tile(i), depth() * kTileRows, grown->tile(i));
  }
  factor_ = std::move(grown);
  pivot_rows_.resize(static_cast<std::size_t>(capacity_) * kTileRows);
}

void Conditioner::condition_on(const std::vector<Pivot>& pivots) {
  constexpr int kRun = 32;
  const int first = depth();
  const int count = static_cast<int>(pivots.size());
  reserve(first + count);
  const std::size_t stride = rows_;
  std::vector<int> variants(count);
  for (int c = 0; c < count; ++c) {
    variants[c] = pivots[c].variant;
    for (int t = 0; t < first; ++t) {
      pivot_rows_[t * kTileRows + c] = -factor()(variants[c], t);
    }
  }
  columns_.resize(std::max(columns_.size(), (count + kTileColumns) * stride));
  run_ranges(factor_->tiles(), kRun, threads_, [&](int begin, int end) {
    const int top = begin * kTileRows;
    m_.read({variants.data(), count, top,
             std::min(end * kTileRows, m_.size()) - top, &columns_[top],
             stride});
    for (int i = begin; i < end; ++i) {
      for (int c = 0; c < count; c += kTileColumns) {
        kernels().multiply_tiles(factor_->tile(i), &pivot_rows_[c], first,
                                 &columns_[c * stride + i * kTileRows], rows_);
      }
    }
  });

  std::vector<const float*> earlier;
  Floats steps;
  for (int c = 0; c < count; ++c) {
    if (variance_[variants[c]] < pivots[c].least) continue;
    float* column = &columns_[c * stride];
    steps.clear();
    for (const float* other : earlier) steps.push_back(-other[variants[c]]);
    kernels().combine(column, earlier.data(), steps.data(),
                      static_cast<int>(earlier.size()), column, rows_);
    eliminate(pivots[c], column);
    earlier.push_back(column);
  }
}

// `column` holds the pivot's covariances given the scores read so far. An
// indefinite M would let it explain more of some variant than is left; the
// pivot is then given just enough further error that it cannot.
void Conditioner::eliminate(const Pivot& pivot, float* column) {
  const Kernels& kernel = kernels();
  const double variance = std::max<double>(
      std::max(column[pivot.variant], 0.0F) + pivot.error + 1e-12,
      kernel.largest_claim(column, variance_.data(), slack_.data(), rows_));
  const float scale = 1 / std::sqrt(variance);
  const float surprise = residual_[pivot.variant] * scale;
  kernel.combine(nullptr, &column, &scale, 1, column, rows_);
  kernel.condition({1, {-surprise}, {-1}}, column, residual_.data(),
                   variance_.data(), 1, 0, rows_);
  factor_->set_column(depth(), column);
  whitened_.push_back(surprise);
}

std::unique_ptr<LowRankMatrix> Conditioner::explained(double scale) const {
  auto matrix = std::make_unique<LowRankMatrix>(m_.size(), depth());
  const float root = std::sqrt(scale);
  const int rank = depth();
  for (int j = 0; j < m_.size(); ++j) {
    const float* from = &factor()(j, 0);
    float* to = matrix->row(j);
    for (int t = 0; t < rank; ++t) to[t] = root * from[t * kTileRows];
  }
  return matrix;
}

}  // namespace h2d2r
