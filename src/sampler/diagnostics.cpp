#include "sampler/diagnostics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "simd/kernels.h"

namespace h2d2r {
namespace {

using Batches = std::vector<std::vector<const float*>>;

// Sums over the batches' deviations from their mean.
struct Spread {
  Spread(const Batches& batches, const Floats& mean, int series);

  Floats squares;
  Floats products;      // of successive batches
  Floats half_squares;  // of the mean of each half of a chain
};

Spread::Spread(const Batches& batches, const Floats& mean, int series)
    : squares(padded(series)), products(squares), half_squares(squares) {
  const Kernels& kernel = kernels();
  Floats deviation(squares.size());
  Floats previous(squares.size());
  Floats half(squares.size());
  for (const auto& chain : batches) {
    const std::size_t middle = chain.size() / 2;
    for (std::size_t b = 0; b < chain.size(); ++b) {
      previous.swap(deviation);
      std::copy_n(chain[b], series, deviation.data());
      kernel.add(mean.data(), -1, deviation.data(), series);
      kernel.add_products(deviation.data(), deviation.data(), squares.data(),
                          series);
      if (b > 0) {
        kernel.add_products(deviation.data(), previous.data(), products.data(),
                            series);
      }
      kernel.add(deviation.data(),
                 1.0F / (b < middle ? middle : chain.size() - middle),
                 half.data(), series);
      if (b + 1 != middle && b + 1 != chain.size()) continue;
      kernel.add_products(half.data(), half.data(), half_squares.data(),
                          series);
      std::fill(half.begin(), half.end(), 0);
    }
  }
}

}  // namespace

BatchEstimate estimate_from_batches(const Batches& batches, int series,
                                    double length) {
  constexpr double kMostCorrelation = 0.9;
  // A variant that is nearly always, or nearly never, active is not to be
  // judged on a single excursion.
  constexpr double kLeastWithin = 0.1;
  const double count = batches.size() * batches[0].size();
  Floats mean(series);
  for (const auto& chain : batches) {
    for (const float* batch : chain) {
      kernels().add(batch, 1 / count, mean.data(), series);
    }
  }
  const Spread spread(batches, mean, series);
  const double pairs = std::max(count - batches.size(), 1.0);
  const double halves = std::min(2.0 * batches.size(), count);
  const std::vector<double> zeros(series);
  BatchEstimate result{zeros, zeros, zeros};
  for (int j = 0; j < series; ++j) {
    result.mean[j] = mean[j] / length;
    const double level = std::abs(result.mean[j]);
    const double between =
        spread.half_squares[j] / ((halves - 1) * length * length);
    result.rhat[j] =
        std::sqrt(1 + between / std::max(level * (1 - level), kLeastWithin));
    const double squares = spread.squares[j];
    if (squares == 0) continue;
    const double correlation = std::clamp(
        spread.products[j] * count / (pairs * squares), 0.0, kMostCorrelation);
    result.mcse[j] = std::sqrt(squares * (1 + correlation) /
                               ((count - 1) * count * (1 - correlation))) /
                     length;
  }
  return result;
}

BatchEstimate estimate_from_draws(const std::vector<float>& values,
                                  int chains) {
  const int per_chain = static_cast<int>(values.size()) / chains;
  const int pieces = std::min(16, per_chain);
  const int length = per_chain / pieces;
  std::vector<float> sums(chains * pieces);
  Batches batches(chains);
  for (int piece = 0; piece < chains * pieces; ++piece) {
    // A chain's earliest draws may be left over.
    const auto end = values.begin() + (piece / pieces + 1) * per_chain -
                     piece % pieces * length;
    sums[piece] = std::accumulate(end - length, end, 0.0F);
    batches[piece / pieces].push_back(&sums[piece]);
  }
  return estimate_from_batches(batches, 1, length);
}

}  // namespace h2d2r
