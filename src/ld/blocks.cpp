#include "ld/blocks.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "parallel/tasks.h"

namespace h2d2r {
namespace {

// Row j holds variant j against variants 0 to j - 1.
using Rows = std::vector<std::vector<float>>;

Rows unbiased_r2(const Genotypes& genotypes, int threads) {
  constexpr int kRowsPerTask = 64;
  const int size = genotypes.variants();
  const double noise = 1.0 / std::max(genotypes.people() - 2, 1);
  Rows r2(size);
  run_ranges(size, kRowsPerTask, threads, [&](int begin, int end) {
    std::vector<double> r(end);
    for (int j = begin; j < end; ++j) {
      genotypes.correlate(j, 0, j, MissingCalls::kPairwise, r.data());
      r2[j].resize(j);
      std::transform(r.begin(), r.begin() + j, r2[j].begin(), [&](double x) {
        return static_cast<float>(x * x * (1 + noise) - noise);
      });
    }
  });
  return r2;
}

// Keeps, for each variant, how the sum of r squared across a cut changes when
// the cut moves past it: its pairs with later variants of its block enter, and
// those with earlier ones leave.
class CutCosts {
 public:
  explicit CutCosts(Rows r2) : r2_(std::move(r2)), change_(r2_.size()) {
    for (int j = 0; j < static_cast<int>(r2_.size()); ++j) add(j, 0, j, 1);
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
  void add(int variant, int begin, int end, double sign) {
    const float* row = r2_[variant].data();
    double sum = 0;
    for (int i = begin; i < end; ++i) {
      change_[i] += sign * row[i];
      sum += row[i];
    }
    change_[variant] -= sign * sum;
  }

  Rows r2_;
  std::vector<double> change_;
};

}  // namespace

std::vector<int> split_blocks(const std::vector<SplitPanel>& panels,
                              const std::vector<double>& position,
                              const SplitRule& rule, int threads) {
  std::vector<CutCosts> costs;
  costs.reserve(panels.size());
  for (const SplitPanel& panel : panels) {
    costs.emplace_back(unbiased_r2(panel.genotypes, threads));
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
