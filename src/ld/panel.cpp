#include "ld/panel.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "ld/bed.h"
#include "ld/calls_matrix.h"
#include "model/dense.h"
#include "model/low_rank.h"
#include "parallel/tasks.h"

namespace h2d2r {
namespace {

constexpr int kRun = 64;

// Writes the variant centred and of unit length, and returns its mean.
double standardise(std::vector<double>& x, float* out) {
  double sum = 0;
  int called = 0;
  for (const double value : x) {
    if (std::isnan(value)) continue;
    sum += value;
    ++called;
  }
  const double mean = sum / std::max(called, 1);
  double squares = 0;
  for (double& value : x) {
    value = std::isnan(value) ? 0 : value - mean;
    squares += value * value;
  }
  const double scale =
      squares > 1e-20 * sum * mean ? 1 / std::sqrt(squares) : 0;
  for (const double value : x) *out++ = value * scale;
  return mean;
}

}  // namespace

Panel read_panel(const GenotypeTable& table, int threads) {
  const int people = table.people;
  const int variants = table.variants;
  const auto each_variant = [&](const auto& take) {
    run_ranges(variants, kRun, threads, [&](int begin, int end) {
      std::vector<double> x(people);
      for (int j = begin; j < end; ++j) {
        table.read(j, 0, people, x.data());
        take(j, x);
      }
    });
  };
  Panel panel{nullptr, std::vector<double>(variants)};
  std::vector<std::uint8_t> packed(packed_bytes(people) * variants);
  std::atomic<bool> are_calls = true;
  each_variant([&](int j, const std::vector<double>& x) {
    if (are_calls &&
        !pack_calls(x.data(), people, &packed[j * packed_bytes(people)])) {
      are_calls = false;
    }
  });
  if (are_calls) {
    Genotypes genotypes(packed.data(), people, variants);
    for (int j = 0; j < variants; ++j) {
      const CallSums& sums = genotypes.sums(j);
      panel.mean[j] = 1 + 1.0 * sums.x / std::max(sums.called, 1);
    }
    panel.ld = std::make_unique<CallsMatrix>(std::move(genotypes));
  } else {
    auto dosages = std::make_unique<LowRankMatrix>(variants, people);
    each_variant([&](int j, std::vector<double>& x) {
      panel.mean[j] = standardise(x, dosages->row(j));
    });
    panel.ld = std::move(dosages);
  }
  panel.ld = stored_if_small(std::move(panel.ld), threads);
  return panel;
}

}  // namespace h2d2r
