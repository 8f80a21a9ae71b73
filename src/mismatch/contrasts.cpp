#include "mismatch/contrasts.h"

#include <algorithm>
#include <cmath>

#include "parallel/tasks.h"

namespace h2d2r {
namespace {

// Keeps weights modest when neighbours are nearly collinear.
constexpr float kRidge = 0.005F;

// A term must remove this share of the variance left.
constexpr float kSmallestGain = 0.05F;

// Forward selection of one contrast's terms: a pivoted Cholesky factorisation
// of the candidates' covariance.
class Selection {
 public:
  Selection(const Scores& scores, int variant, bool distant);

  // Chooses a term, or returns false if there is none. Then fetch() reads its
  // LD, and take() conditions on it.
  bool choose();
  void fetch();
  void take();

  Contrast finish();

 private:
  static constexpr int kTerms = Contrast::kMostTerms;
  using Row = std::array<float, kNeighbours>;

  const Scores& scores_;
  Contrast contrast_;
  int size_ = 0;
  std::array<int, kNeighbours> pool_{};
  std::array<double, kNeighbours> entries_{};
  Row covariance_{};  // with the variant, given the terms so far
  Row variance_{};
  std::array<Row, kTerms> factor_{};
  std::array<int, kTerms> pivot_{};
  float left_ = 1;
};

Selection::Selection(const Scores& scores, int variant, bool distant)
    : scores_(scores) {
  contrast_.variant = variant;
  for (int i = 0; i < kNeighbours; ++i) {
    const int k = scores.neighbours.at(variant, i);
    if (k < 0 || !scores.usable[k]) continue;
    if (distant) size_ = 0;
    covariance_[size_] = scores.neighbours.r(variant, i);
    variance_[size_] = 1 + kRidge + scores.tolerance(k);
    pool_[size_++] = k;
  }
}

bool Selection::choose() {
  if (contrast_.terms == kTerms) return false;
  float most = kSmallestGain * (left_ + kRidge);
  int best = -1;
  for (int i = 0; i < size_; ++i) {
    const float square = covariance_[i] * covariance_[i];
    if (square <= most * variance_[i] || variance_[i] < kRidge / 2) continue;
    // Only an indefinite R lets a neighbour explain more than is left.
    if (square > (left_ + kRidge) * variance_[i]) continue;
    most = square / variance_[i];
    best = i;
  }
  if (best < 0) return false;
  pivot_[contrast_.terms] = best;
  contrast_.neighbour[contrast_.terms] = pool_[best];
  left_ -= most;
  return true;
}

// The LD of the last possible term is never used.
void Selection::fetch() {
  if (contrast_.terms + 1 == std::min(kTerms, size_)) return;
  scores_.ld.gather(contrast_.neighbour[contrast_.terms], pool_.data(), size_,
                    entries_.data());
}

void Selection::take() {
  const int t = contrast_.terms++;
  const int best = pivot_[t];
  const float root = std::sqrt(variance_[best]);
  const float weight = contrast_.weight[t] = covariance_[best] / root;
  Row column;
  std::copy(entries_.begin(), entries_.end(), column.begin());
  for (int s = 0; s < t; ++s) {
    const float entry = factor_[s][best];
    for (int i = 0; i < kNeighbours; ++i) column[i] -= entry * factor_[s][i];
  }
  column[best] = variance_[best];
  for (int i = 0; i < kNeighbours; ++i) {
    column[i] /= root;
    covariance_[i] -= weight * column[i];
    variance_[i] -= column[i] * column[i];
  }
  variance_[best] = 0;
  factor_[t] = column;
}

Contrast Selection::finish() {
  VarianceParts& parts = contrast_.variance;
  parts.exposure = Noise::exposure(scores_.mu[contrast_.variant]);
  parts.own = scores_.tolerance(contrast_.variant);
  for (int t = contrast_.terms - 1; t >= 0; --t) {
    float& weight = contrast_.weight[t];
    for (int s = t + 1; s < contrast_.terms; ++s) {
      weight -= factor_[t][pivot_[s]] * contrast_.weight[s];
    }
    weight /= factor_[t][pivot_[t]];
    const int k = contrast_.neighbour[t];
    const float own = scores_.tolerance(k);
    parts.lambda += weight * weight;
    parts.exposure += weight * weight * Noise::exposure(scores_.mu[k]);
    parts.own += weight * weight * own;
    left_ -= weight * weight * (kRidge + own);
  }
  parts.ld = std::max(left_, 0.0F);
  return contrast_;
}

// The selections advance in step, so that their waits for memory overlap.
void select_range(const Scores& scores, int begin, int end, bool distant,
                  Contrast* out) {
  std::vector<Selection> selections;
  selections.reserve(end - begin);
  std::vector<Selection*> open;
  for (int j = begin; j < end; ++j) {
    open.push_back(&selections.emplace_back(scores, j, distant));
  }
  while (!open.empty()) {
    open.erase(std::remove_if(open.begin(), open.end(),
                              [](Selection* x) { return !x->choose(); }),
               open.end());
    for (Selection* selection : open) selection->fetch();
    for (Selection* selection : open) selection->take();
  }
  for (Selection& selection : selections) *out++ = selection.finish();
}

}  // namespace

Contrast make_contrast(const Scores& scores, int variant) {
  Contrast contrast;
  select_range(scores, variant, variant + 1, false, &contrast);
  return contrast;
}

bool Contrast::uses(int other) const {
  return std::count(neighbour.begin(), neighbour.begin() + terms, other) > 0;
}

std::vector<Contrast> make_contrasts(const Scores& scores, bool distant) {
  constexpr int kRun = 64;
  std::vector<Contrast> contrasts(scores.size());
  run_ranges(scores.size(), kRun, scores.threads, [&](int begin, int end) {
    select_range(scores, begin, end, distant, &contrasts[begin]);
  });
  return contrasts;
}

}  // namespace h2d2r
