#include "mismatch/widen.h"

#include <algorithm>
#include <cmath>

#include "model/factor.h"
#include "parallel/tasks.h"

namespace h2d2r {
namespace {

// Past the first kAlwaysRead scores, one is read only if the others leave more
// than kUnpredicted of its variance.
constexpr int kAlwaysRead = 800;
constexpr int kMostRead = 2500;
constexpr double kUnpredicted = 0.05;

// How far one score may overdraw a variant's variance.
constexpr double kSlack = 0.002;

// A pivoted Cholesky factorisation of C that yields W = F F' one score, and
// one column of F, at a time.
class Elimination {
 public:
  Elimination(const Scores& scores, const Noise& noise)
      : scores_(scores),
        noise_(noise),
        capacity_(std::min(scores.size(), kMostRead)),
        factor_(scores.size(), capacity_),
        rows_(factor_.tiles() * kTileRows),
        unread_(scores.usable),
        left_(rows_, 1),
        mu_(rows_),
        pivot_rows_(capacity_ * kTileRows),
        columns_(kTileColumns * rows_) {}

  // Up to kTileColumns scores to read next, not in tight LD with each other.
  std::vector<int> choose() const;
  void read(const std::vector<int>& pivots);

  Widened finish() const {
    return {{mu_.begin(), mu_.begin() + scores_.size()},
            factor_.gram(depth_, scores_.threads, scores_.poll)};
  }

  bool can_read(int variant) const {
    return unread_[variant] && depth_ < capacity_;
  }

 private:
  void eliminate(int pivot, float* column);

  const Scores& scores_;
  Noise noise_;
  int capacity_;
  Factor factor_;
  int rows_;
  int depth_ = 0;
  std::vector<bool> unread_;
  std::vector<double> left_;  // 1 - tau W_jj so far
  std::vector<double> mu_;
  Floats pivot_rows_;
  Floats columns_;
};

std::vector<int> Elimination::choose() const {
  constexpr std::size_t kShortlist = 32;
  constexpr double kTight = 0.7;
  std::vector<std::pair<double, int>> ranked;
  for (int j = 0; j < scores_.size(); ++j) {
    if (!unread_[j] || (depth_ >= kAlwaysRead && left_[j] < kUnpredicted))
      continue;
    const double z2 = scores_.mu[j] * scores_.mu[j];
    const double priority = (std::max(left_[j], 0.0) + noise_.lambda) *
                            (4 + z2) / (1 + 10 * scores_.own[j]);
    if (ranked.size() == kShortlist && -priority >= ranked.back().first)
      continue;
    if (ranked.size() == kShortlist) ranked.pop_back();
    const std::pair entry(-priority, j);
    ranked.insert(std::upper_bound(ranked.begin(), ranked.end(), entry), entry);
  }
  std::vector<int> pivots;
  const std::size_t room = std::min(kTileColumns, capacity_ - depth_);
  for (const auto& entry : ranked) {
    const auto is_tight = [&](int k) {
      return std::abs(scores_.ld(entry.second, k)) > kTight;
    };
    if (pivots.size() < room &&
        std::none_of(pivots.begin(), pivots.end(), is_tight)) {
      pivots.push_back(entry.second);
    }
  }
  return pivots;
}

void Elimination::read(const std::vector<int>& pivots) {
  constexpr int kRun = 32;
  const int first = depth_;
  const int count = static_cast<int>(pivots.size());
  for (int c = 0; c < count; ++c) {
    scores_.ld.read(pivots[c], &columns_[c * rows_]);
    for (int t = 0; t < first; ++t) {
      pivot_rows_[t * kTileRows + c] = -noise_.tau * factor_(pivots[c], t);
    }
  }
  run_ranges(factor_.tiles(), kRun, scores_.threads, [&](int begin, int end) {
    for (int i = begin; i < end; ++i) {
      kernels().multiply_tiles(factor_.tile(i), pivot_rows_.data(), first,
                               &columns_[i * kTileRows], rows_);
    }
  });
  for (int c = 0; c < count; ++c) {
    float* column = &columns_[c * rows_];
    for (int earlier = 0; earlier < c; ++earlier) {
      const float* other = &columns_[earlier * rows_];
      const float step = -noise_.tau * other[pivots[c]];
      kernels().combine(column, &other, &step, 1, column, rows_);
    }
    eliminate(pivots[c], column);
  }
}

// `column` holds the pivot's LD given the scores read so far. An indefinite R
// would let the pivot explain more of some variant than is left of it; the
// pivot is then given just enough further error that it cannot.
void Elimination::eliminate(int pivot, float* column) {
  const double tau = noise_.tau;
  double variance = tau * std::max<double>(column[pivot], 0) + noise_.lambda +
                    scores_.own[pivot];
  for (int j = 0; j < scores_.size(); ++j) {
    const double room = std::max(left_[j], 0.0) + kSlack;
    const double claim = tau * column[j] * column[j];
    if (claim > variance * room) variance = claim / room;
  }
  const double inverse_root = 1 / std::sqrt(variance);
  const double surprise = (scores_.mu[pivot] - tau * mu_[pivot]) * inverse_root;
  for (int j = 0; j < rows_; ++j) {
    const double entry = column[j] * inverse_root;
    column[j] = entry;
    left_[j] -= tau * entry * entry;
    mu_[j] += entry * surprise;
  }
  factor_.set_column(depth_, column);
  unread_[pivot] = false;
  ++depth_;
}

}  // namespace

Widened widen(const Scores& scores, const Noise& noise,
              const std::vector<int>& signals) {
  Elimination elimination(scores, noise);
  for (const int signal : signals) {
    if (elimination.can_read(signal)) elimination.read({signal});
  }
  for (auto pivots = elimination.choose(); !pivots.empty();
       pivots = elimination.choose()) {
    elimination.read(pivots);
    scores.poll();
  }
  return elimination.finish();
}

}  // namespace h2d2r
