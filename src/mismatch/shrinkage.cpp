#include "mismatch/shrinkage.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace h2d2r {
namespace {

// Copies of one variant would count one coincidence many times over.
bool repeats_earlier(int variant, int ranks, const Scores& scores) {
  constexpr double kCopy = 1 - 1e-4;
  for (int rank = 0; rank < ranks; ++rank) {
    const int other = scores.neighbours.at(variant, rank);
    if (other < 0 || std::abs(scores.neighbours.r(variant, rank)) < kCopy)
      break;
    if (other < variant && scores.usable[other]) return true;
  }
  return false;
}

// Signals and errors only make two scores differ more than their r allows for.
// A twentieth of that SD or less happens by chance to one pair in 25.
double shrinkage_at(int rank, const Scores& scores, const Floats& residual) {
  constexpr double kAlike = 1.0 / 400;
  constexpr double kChance = 0.04;
  constexpr double kLeastGap = 0.005;
  std::vector<double> gaps;  // 1 - |r| of the pairs that are alike
  double pairs = 0;
  for (int j = 0; j < scores.size(); ++j) {
    const int k = scores.neighbours.at(j, rank);
    // Small scores are alike in made-up data that have no noise.
    if (k < 0 || !scores.usable[j] || !scores.usable[k] ||
        std::abs(residual[j]) < 0.1) {
      continue;
    }
    const double r = scores.neighbours.r(j, rank);
    const double gap = 1 - std::abs(r);
    const double close = kAlike * 2 * gap;
    // Rounding makes scores alike.
    if (gap < kLeastGap || close < scores.own[j]) continue;
    if (repeats_earlier(j, rank, scores)) continue;
    const double difference = scores.mu[j] - (r < 0 ? -1 : 1) * scores.mu[k];
    ++pairs;
    if (difference * difference < close) gaps.push_back(gap);
  }
  const double expected = kChance * pairs;
  if (gaps.size() <= 2 * expected + 3 * std::sqrt(expected + 1)) return 0;
  const auto middle = gaps.begin() + gaps.size() / 2;
  std::nth_element(gaps.begin(), middle, gaps.end());
  return *middle;
}

}  // namespace

// Shrinkage by distance spares the closest neighbour.
double shrinkage(const Scores& scores, const Floats& residual) {
  return std::max(shrinkage_at(0, scores, residual),
                  shrinkage_at(kNeighbours / 4, scores, residual));
}

}  // namespace h2d2r
