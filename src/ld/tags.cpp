#include "ld/tags.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>

#include "parallel/tasks.h"

namespace h2d2r {

std::vector<int> choose_tags(const Matrix& ld, const std::vector<double>& z,
                             const TagRule& rule) {
  const std::size_t size = z.size();
  std::vector<int> order(size);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
    return std::fmax(std::abs(z[a]), -1) > std::fmax(std::abs(z[b]), -1);
  });
  std::vector<int> tag(size, -1);
  for (const int j : order) {
    if (tag[j] >= 0) continue;
    tag[j] = j;
    const Floats column = ld.column(j);
    const double max_z_gap =
        rule.max_log_bf_gap / std::max(std::abs(z[j]), 1.0);
    for (std::size_t i = 0; i < size; ++i) {
      if (std::abs(column[i]) >= rule.min_abs_r && tag[i] < 0 &&
          !(std::abs((column[i] < 0 ? -z[i] : z[i]) - z[j]) > max_z_gap)) {
        tag[i] = j;
      }
    }
  }
  return tag;
}

// Variants are taken in runs. Each run is read against those beside it, and
// against every `step`th variant beyond them.
std::vector<double> sum_r2(const Matrix& ld, int threads) {
  constexpr int kRun = 96;
  constexpr int kSampled = 256;
  const int size = ld.size();
  const int step = (size + kSampled - 1) / kSampled;
  std::vector<double> sums(size);
  run_ranges(size, kRun, threads, [&](int begin, int end) {
    const int first = std::max(begin - kRun, 0);
    const int last = std::min(end + kRun, size);
    std::vector<int> columns;
    for (int k = begin / kRun % step; k < size; k += step) {
      if (k < first || k >= last) columns.push_back(k);
    }
    const std::size_t distant = columns.size();
    for (int k = first; k < last; ++k) columns.push_back(k);
    Floats r(columns.size() * kRun);
    ld.read({columns.data(), static_cast<int>(columns.size()), begin,
             end - begin, r.data(), kRun});
    for (std::size_t c = 0; c < columns.size(); ++c) {
      const float weight = c < distant ? step : 1;
      for (int j = 0; j < end - begin; ++j) {
        sums[begin + j] += weight * r[c * kRun + j] * r[c * kRun + j];
      }
    }
  });
  return sums;
}

}  // namespace h2d2r
