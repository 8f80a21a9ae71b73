#include "sampler/diagnostics.h"

#include <algorithm>
#include <cmath>

namespace h2d2r {
namespace {

// Visits each effect on a study, with the draws cut into `pieces` equal runs
// for each chain. Returns the length of a run; a chain's earliest draws may be
// left over.
template <typename Visit>
int for_each_sign(const Draws& draws, int chains, int pieces, Visit visit) {
  const int per_chain = draws.size() / chains;
  const int length = per_chain / pieces;
  for (int piece = 0; piece < chains * pieces; ++piece) {
    const int end = (piece / pieces + 1) * per_chain - piece % pieces * length;
    for (int at = draws.start[end - length]; at < draws.start[end]; ++at) {
      for (int k = 0; k < draws.studies; ++k) {
        const float theta = draws.theta[at * draws.studies + k];
        if (theta == 0) continue;
        visit(piece, draws.variant[at] * draws.studies + k,
              std::copysign(1.0F, theta));
      }
    }
  }
  return length;
}

}  // namespace

BatchEstimate estimate_from_batches(
    const std::vector<std::vector<const float*>>& batches, int series,
    double length) {
  constexpr double kMostCorrelation = 0.9;
  const double count = batches.size() * batches[0].size();
  BatchEstimate result{std::vector<double>(series),
                       std::vector<double>(series)};
  for (const auto& chain : batches) {
    for (const float* batch : chain) {
      for (int j = 0; j < series; ++j) result.mean[j] += batch[j];
    }
  }
  for (double& mean : result.mean) mean /= count;

  std::vector<double> squares(series);
  std::vector<double> products(series);
  for (const auto& chain : batches) {
    for (std::size_t b = 0; b < chain.size(); ++b) {
      const float* previous = chain[b == 0 ? 0 : b - 1];
      const double has_previous = b > 0;
      for (int j = 0; j < series; ++j) {
        const double deviation = chain[b][j] - result.mean[j];
        squares[j] += deviation * deviation;
        products[j] +=
            has_previous * deviation * (previous[j] - result.mean[j]);
      }
    }
  }
  const double pairs = std::max(count - batches.size(), 1.0);
  for (int j = 0; j < series; ++j) {
    result.mean[j] /= length;
    if (squares[j] == 0) continue;
    const double correlation = std::clamp(
        products[j] / pairs / (squares[j] / count), 0.0, kMostCorrelation);
    result.mcse[j] = std::sqrt(squares[j] / (count - 1) / count *
                               (1 + correlation) / (1 - correlation)) /
                     length;
  }
  return result;
}

std::vector<double> sign_rhat(const Draws& draws, int chains, int variants) {
  const int series = variants * draws.studies;
  const int halves = 2 * chains;
  std::vector<float> sums(static_cast<std::size_t>(halves) * series);
  std::vector<float> active(series);
  const double length =
      for_each_sign(draws, chains, 2, [&](int half, int variant, float sign) {
        sums[variant * halves + half] += sign;
        active[variant] += 1;
      });
  std::vector<double> rhat(variants, 1);
  for (int j = 0; j < series; ++j) {
    double mean = 0;
    double square = 0;
    for (int half = 0; half < halves; ++half) {
      const double half_mean = sums[j * halves + half] / length;
      mean += half_mean / halves;
      square += half_mean * half_mean / halves;
    }
    const double between = (square - mean * mean) * halves / (halves - 1);
    // The floor keeps a variant that is nearly always, or nearly never, active
    // from being judged on a single excursion.
    const double within = std::max(active[j] / (length * halves) - square, 0.1);
    double& worst = rhat[j / draws.studies];
    worst = std::max(worst, std::sqrt(1 - 1 / length + between / within));
  }
  return rhat;
}

BatchEstimate sign_estimate(const Draws& draws, int chains, int series) {
  const int pieces = std::min(16, draws.size() / chains);
  std::vector<std::vector<float>> sums(chains * pieces,
                                       std::vector<float>(series));
  const int length = for_each_sign(draws, chains, pieces,
                                   [&](int piece, int variant, float sign) {
                                     sums[piece][variant] += sign;
                                   });
  std::vector<std::vector<const float*>> batches(chains);
  for (int piece = 0; piece < chains * pieces; ++piece) {
    batches[piece / pieces].push_back(sums[piece].data());
  }
  return estimate_from_batches(batches, series, length);
}

}  // namespace h2d2r
