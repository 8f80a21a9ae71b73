#include "ld/blocks.h"

#include <algorithm>
#include <array>
#include <deque>
#include <limits>
#include <numeric>
#include <utility>

#include "parallel/tasks.h"

namespace h2d2r {
namespace {

// Keeps, for each variant, how the sum of r squared across a cut changes when
// the cut moves past it: its pairs with later variants of its block enter, and
// those with earlier ones leave.
class CutCosts {
 public:
  CutCosts(const Genotypes& genotypes, int threads)
      : r2_(row_start(genotypes.variants())), change_(genotypes.variants()) {
    measure(genotypes, threads);
    for (int j = 0; j < genotypes.variants(); ++j) add(j, 0, j, 1);
  }

  // Raises worst[cut - begin] to the mean r squared across each cut of the
  // stretch's variants [begin, end).
  void raise(const std::vector<int>& before, int begin, int end,
             std::vector<double>& worst) const {
    double across = 0;
    for (int cut = begin + 1; cut < end; ++cut) {
      if (before[cut] > before[cut - 1]) across += change_[before[cut - 1]];
      const double pairs =
          1.0 * (before[cut] - before[begin]) * (before[end] - before[cut]);
      if (pairs > 0) {
        worst[cut - begin] = std::max(worst[cut - begin], across / pairs);
      }
    }
  }

  void separate(int begin, int cut, int end) {
    for (int j = cut; j < end; ++j) add(j, begin, cut, -1);
  }

 private:
  // Row j holds variant j against variants 0 to j - 1.
  static std::size_t row_start(std::size_t j) { return j * (j - 1) / 2; }
  float* row(int j) const { return r2_.data() + row_start(j); }

  // Subtracts what unlinked variants would show.
  void measure(const Genotypes& genotypes, int threads) {
    constexpr int kRowsPerTask = 64;
    const double noise = 1.0 / std::max(genotypes.people() - 2, 1);
    run_ranges(
        genotypes.variants(), kRowsPerTask, threads, [&](int begin, int end) {
          std::vector<double> r(end);
          for (int j = begin; j < end; ++j) {
            genotypes.correlate(j, 0, j, MissingCalls::kPairwise, r.data());
            std::transform(r.begin(), r.begin() + j, row(j), [&](double x) {
              return static_cast<float>(x * x * (1 + noise) - noise);
            });
          }
        });
  }

  void add(int variant, int begin, int end, double sign) {
    const float* entries = row(variant);
    double* change = change_.data();
    // Separate sums keep the additions from waiting on each other.
    constexpr int kLanes = 8;
    std::array<double, kLanes> sums{};
    int i = begin;
    for (; i + kLanes <= end; i += kLanes) {
      for (int k = 0; k < kLanes; ++k) {
        change[i + k] += sign * entries[i + k];
        sums[k] += entries[i + k];
      }
    }
    for (; i < end; ++i) {
      change[i] += sign * entries[i];
      sums[0] += entries[i];
    }
    change[variant] -= sign * std::accumulate(sums.begin(), sums.end(), 0.0);
  }

  FloatTable r2_;
  std::vector<double> change_;
};

}  // namespace

std::vector<int> split_blocks(const std::vector<SplitPanel>& panels,
                              const std::vector<double>& position,
                              const SplitRule& rule, int threads) {
  std::deque<CutCosts> costs;
  for (const SplitPanel& panel : panels) {
    costs.emplace_back(panel.genotypes, threads);
  }
  std::vector<int> cuts;
  std::vector<std::pair<int, int>> pending = {
      {0, static_cast<int>(position.size())}};
  while (!pending.empty()) {
    const auto [begin, end] = pending.back();
    pending.pop_back();
    double lowest = rule.must_split && cuts.empty()
                        ? std::numeric_limits<double>::infinity()
                        : rule.max_r2;
    int best = 0;
    std::vector<double> worst(end - begin, -1);
    for (std::size_t k = 0; k < panels.size(); ++k) {
      costs[k].raise(panels[k].before, begin, end, worst);
    }
    for (int cut = begin + 1; cut <= end - rule.min_size; ++cut) {
      const double mean = worst[cut - begin];
      if (mean < lowest && cut - begin >= rule.min_size &&
          position[cut] > position[cut - 1]) {
        lowest = mean;
        best = cut;
      }
    }
    if (best == 0) continue;
    cuts.push_back(best);
    for (std::size_t k = 0; k < panels.size(); ++k) {
      const std::vector<int>& before = panels[k].before;
      costs[k].separate(before[begin], before[best], before[end]);
    }
    pending.emplace_back(begin, best);
    pending.emplace_back(best, end);
  }
  std::sort(cuts.begin(), cuts.end());
  return cuts;
}

}  // namespace h2d2r
