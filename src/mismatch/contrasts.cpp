#include "mismatch/contrasts.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mismatch/scan.h"

namespace h2d2r {
namespace {

// Keeps weights modest when neighbours are nearly collinear.
constexpr float kRidge = 0.005F;

// A term must remove this share of the variance left, over the most terms.
constexpr float kSmallestGain = 0.3F;

// A pivoted Cholesky factorisation of the candidates' covariance.
template <int kPool, int kTerms>
Contrast select_contrast(const Scores& scores, int variant,
                         const int* candidates, int count, int banned) {
  using Row = std::array<float, kPool>;
  std::array<int, kPool> pool{};
  Row covariance{};  // with the variant, given the terms so far
  Row variance{};
  int size = 0;
  for (int i = 0; i < count; ++i) {
    const int k = candidates[i];
    if (k < 0 || k == banned || !scores.usable[k]) continue;
    covariance[size] = scores.ld(k, variant);
    variance[size] = 1 + kRidge + scores.own[k];
    pool[size++] = k;
  }

  Contrast contrast;
  contrast.variant = variant;
  std::array<Row, kTerms> factor{};
  std::array<int, kTerms> pivot{};
  float left = 1;
  for (int& t = contrast.terms; t < kTerms; ++t) {
    float most = kSmallestGain / kTerms * (left + kRidge);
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
    for (int i = 0; i < size; ++i) column[i] = scores.ld(pool[i], pool[best]);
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

  contrast.variance.own = scores.own[variant];
  for (int t = contrast.terms - 1; t >= 0; --t) {
    float& weight = contrast.weight[t];
    for (int s = t + 1; s < contrast.terms; ++s) {
      weight -= factor[t][pivot[s]] * contrast.weight[s];
    }
    weight /= factor[t][pivot[t]];
    const float own = scores.own[contrast.neighbour[t]];
    contrast.variance.lambda += weight * weight;
    contrast.variance.own += weight * weight * own;
    left -= weight * weight * (kRidge + own);
  }
  contrast.variance.ld = std::max(left, 0.0F);
  return contrast;
}

}  // namespace

bool Contrast::uses(int other) const {
  return std::count(neighbour.begin(), neighbour.begin() + terms, other) > 0;
}

Contrast near_contrast(const Scores& scores, int variant, const int* candidates,
                       int count, int banned) {
  return select_contrast<kNeighbours, 6>(scores, variant, candidates, count,
                                         banned);
}

Contrast deep_contrast(const Scores& scores, int variant) {
  constexpr int kPool = 256;
  Floats column(scores.size());
  scores.ld.read(variant, column.data());
  std::vector<int> pool(scores.size());
  std::iota(pool.begin(), pool.end(), 0);
  const int count = std::min(kPool, scores.size());
  std::nth_element(
      pool.begin(), pool.begin() + count - 1, pool.end(),
      [&](int j, int k) { return std::abs(column[j]) > std::abs(column[k]); });
  std::sort(pool.begin(), pool.begin() + count);
  return select_contrast<kPool, Contrast::kMostTerms>(
      scores, variant, pool.data(), count, variant);
}

}  // namespace h2d2r
