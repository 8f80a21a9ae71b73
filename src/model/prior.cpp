#include "model/prior.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numeric>
#include <utility>

namespace h2d2r {
namespace {

constexpr double kThreshold = 0.01;
constexpr int kGridSize = 48;

// The smallest prior mean of n h2 that a learned b can express.
constexpr double kSmallestSignal = 3;

// The table has a node at every float from 1 up whose lowest kFineBits bits are
// zero: 16 for each doubling. A float's own bits thus say where it falls.
constexpr int kFineBits = 19;
constexpr std::uint32_t kBitsOfOne = 0x3f800000;

double node(int i) { return std::ldexp(1 + i % 16 / 16.0, i / 16); }

}  // namespace

Prior::Prior(std::vector<double> a, std::optional<double> b, double n)
    : a_(std::move(a)),
      a_sum_(std::accumulate(a_.begin(), a_.end(), 0.0)),
      b_(b),
      n_(n) {
  const double largest_b =
      b.value_or(n * std::max(1.0, a_sum_ / kSmallestSignal));
  threshold_ = kThreshold * std::min(1.0, n / largest_b);
  if (!b) integrate_b(largest_b);
}

void Prior::integrate_b(double largest_b) {
  per_scale_ = largest_b / n_;
  std::vector<double> log_b(kGridSize);
  std::vector<double> b(kGridSize);
  std::vector<double> log_constant(kGridSize);
  for (int g = 0; g < kGridSize; ++g) {
    log_b[g] = std::log(largest_b) * g / (kGridSize - 1);
    b[g] = std::exp(log_b[g]);
    log_constant[g] = std::lgamma(a_sum_ + b[g]) - std::lgamma(b[g]);
  }
  std::vector<double> term(kGridSize);
  for (int i = 0; i < 3 || node(i - 2) <= 1 + largest_b; ++i) {
    const double h2 = std::min((node(i) - 1) / largest_b, 1 - 1e-9);
    const double log_rest = std::log1p(-h2);
    for (int g = 0; g < kGridSize; ++g) {
      term[g] = log_constant[g] + (b[g] - 1) * log_rest;
    }
    const double most = *std::max_element(term.begin(), term.end());
    double sum = 0;
    double log_b_sum = 0;
    for (int g = 0; g < kGridSize; ++g) {
      const double weight = std::exp(std::max(term[g] - most, -50.0));
      sum += weight;
      log_b_sum += weight * log_b[g];
    }
    log_factors_.push_back(most + std::log(sum));
    log_bs_.push_back(log_b_sum / sum);
  }
}

double Prior::interpolate(const std::vector<double>& table,
                          double total_scale) const {
  const float at = 1 + std::min(total_scale, n_) * per_scale_;
  std::uint32_t bits = 0;
  std::memcpy(&bits, &at, sizeof bits);
  const std::uint32_t i = (bits - kBitsOfOne) >> kFineBits;
  const double beyond = bits % (1 << kFineBits) * (1.0 / (1 << kFineBits));
  return table[i] + beyond * (table[i + 1] - table[i]);
}

double Prior::log_factor(double total_scale) const {
  if (total_scale >= n_) return -std::numeric_limits<double>::infinity();
  return b_ ? (*b_ - 1) * std::log1p(-total_scale / n_)
            : interpolate(log_factors_, total_scale);
}

double Prior::expected_log_b(double total_scale) const {
  return b_ ? std::log(*b_) : interpolate(log_bs_, total_scale);
}

}  // namespace h2d2r
