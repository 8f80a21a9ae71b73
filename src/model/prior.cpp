#include "model/prior.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace h2d2r {
namespace {

constexpr double kThreshold = 0.01;
constexpr int kTableSize = 256;
constexpr int kGridSize = 48;

// The smallest prior mean of n h2 that a learned b can express.
constexpr double kSmallestSignal = 3;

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
  origin_ = n_ / largest_b;
  step_ = std::log1p(n_ / origin_) / (kTableSize - 1);
  std::vector<double> log_b(kGridSize);
  std::vector<double> b(kGridSize);
  std::vector<double> log_constant(kGridSize);
  for (int g = 0; g < kGridSize; ++g) {
    log_b[g] = std::log(largest_b) * g / (kGridSize - 1);
    b[g] = std::exp(log_b[g]);
    log_constant[g] = std::lgamma(a_sum_ + b[g]) - std::lgamma(b[g]);
  }
  std::vector<double> term(kGridSize);
  for (int i = 0; i < kTableSize; ++i) {
    const double h2 = std::min(origin_ * std::expm1(i * step_) / n_, 1 - 1e-9);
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
  // Single precision is ample for a position in the table, and faster.
  const double at =
      std::log(static_cast<float>(1 + total_scale / origin_)) / step_;
  const int i = std::clamp(static_cast<int>(at), 0, kTableSize - 2);
  return table[i] + (at - i) * (table[i + 1] - table[i]);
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
