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

}  // namespace

// A pivoted Cholesky factorisation of the candidates' covariance.
Contrast make_contrast(const Scores& scores, int variant, bool distant) {
  constexpr int kPool = kNeighbours;
  constexpr int kTerms = Contrast::kMostTerms;
  using Row = std::array<float, kPool>;
  std::array<int, kPool> pool{};
  Row covariance{};  // with the variant, given the terms so far
  Row variance{};
  int size = 0;
  for (int i = 0; i < kNeighbours; ++i) {
    const int k = scores.neighbour(variant, i);
    if (k < 0 || !scores.usable[k]) continue;
    if (distant) size = 0;
    variance[size] = 1 + kRidge + scores.tolerance(k);
    pool[size++] = k;
  }
  std::array<double, kPool> entries;
  scores.ld.gather(variant, pool.data(), size, entries.data());
  std::copy_n(entries.begin(), size, covariance.begin());

  Contrast contrast;
  contrast.variant = variant;
  std::array<Row, kTerms> factor{};
  std::array<int, kTerms> pivot{};
  float left = 1;
  for (int& t = contrast.terms; t < kTerms; ++t) {
    float most = kSmallestGain * (left + kRidge);
    int best = -1;
    for (int i = 0; i < size; ++i) {
      const float square = covariance[i] * covariance[i];
      if (square <= most * variance[i] || variance[i] < kRidge / 2) continue;
      // Only an indefinite R lets a neighbour explain more than is left.
      if (square > (left + kRidge) * variance[i]) continue;
      most = square / variance[i];
      best = i;
    }
    if (best < 0) break;
    pivot[t] = best;
    contrast.neighbour[t] = pool[best];
    const float root = std::sqrt(variance[best]);
    contrast.weight[t] = covariance[best] / root;
    left -= most;
    Row column{};
    scores.ld.gather(pool[best], pool.data(), size, entries.data());
    std::copy_n(entries.begin(), size, column.begin());
    for (int s = 0; s < t; ++s) {
      const float entry = factor[s][best];
      for (int i = 0; i < kPool; ++i) column[i] -= entry * factor[s][i];
    }
    column[best] = variance[best];
    for (int i = 0; i < kPool; ++i) {
      column[i] /= root;
      covariance[i] -= contrast.weight[t] * column[i];
      variance[i] -= column[i] * column[i];
    }
    variance[best] = 0;
    factor[t] = column;
  }

  contrast.variance.exposure = Noise::exposure(scores.mu[variant]);
  contrast.variance.own = scores.tolerance(variant);
  for (int t = contrast.terms - 1; t >= 0; --t) {
    float& weight = contrast.weight[t];
    for (int s = t + 1; s < contrast.terms; ++s) {
      weight -= factor[t][pivot[s]] * contrast.weight[s];
    }
    weight /= factor[t][pivot[t]];
    const float own = scores.tolerance(contrast.neighbour[t]);
    contrast.variance.lambda += weight * weight;
    contrast.variance.exposure +=
        weight * weight * Noise::exposure(scores.mu[contrast.neighbour[t]]);
    contrast.variance.own += weight * weight * own;
    left -= weight * weight * (kRidge + own);
  }
  contrast.variance.ld = std::max(left, 0.0F);
  return contrast;
}

bool Contrast::uses(int other) const {
  return std::count(neighbour.begin(), neighbour.begin() + terms, other) > 0;
}

std::vector<Contrast> make_contrasts(const Scores& scores, bool distant) {
  constexpr int kRun = 256;
  std::vector<Contrast> contrasts(scores.size());
  run_ranges(scores.size(), kRun, scores.threads, [&](int begin, int end) {
    for (int j = begin; j < end; ++j) {
      contrasts[j] = make_contrast(scores, j, distant);
    }
  });
  return contrasts;
}

}  // namespace h2d2r
