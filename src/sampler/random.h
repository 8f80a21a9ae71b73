#ifndef H2D2R_SAMPLER_RANDOM_H
#define H2D2R_SAMPLER_RANDOM_H

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

namespace h2d2r {

// Blackman and Vigna's xoshiro256+. The distributions are written out, to give
// one stream under every compiler.
class Random {
 public:
  explicit Random(std::uint64_t seed) {
    std::mt19937_64 filler(seed);
    for (std::uint64_t& word : state_) word = filler();
  }

  // Strictly between 0 and 1.
  double uniform() {
    return (static_cast<std::int64_t>(next() >> 12) + 0.5) * 0x1p-52;
  }

  int below(int count) { return static_cast<int>(uniform() * count); }

  bool accept(double log_ratio) {
    return log_ratio >= 0 ||
           std::log(static_cast<float>(uniform())) < log_ratio;
  }

  // The factor keeps the float below 1, and so the draw above 0.
  double exponential() {
    return -std::log(static_cast<float>(0.99999994 * uniform()));
  }

  // Marsaglia's polar method.
  double normal() {
    has_spare_ = !has_spare_;
    if (!has_spare_) return spare_;
    while (true) {
      const double x = 2 * uniform() - 1;
      const double y = 2 * uniform() - 1;
      const double radius = x * x + y * y;
      if (radius >= 1) continue;
      const double stretch =
          std::sqrt(-2 * std::log(static_cast<float>(radius)) / radius);
      spare_ = y * stretch;
      return x * stretch;
    }
  }

  // Marsaglia and Tsang's method, for shape >= 1.
  double gamma(double shape) {
    const double d = shape - 1.0 / 3;
    while (true) {
      const double x = normal();
      const double v = std::pow(1 + x / std::sqrt(9 * d), 3);
      if (v > 0 && accept(x * x / 2 + d - d * v + d * std::log(v))) {
        return d * v;
      }
    }
  }

  // Takes time proportional to the mean.
  int poisson(double mean) {
    constexpr double kPiece = 500;  // exp(-mean) must not underflow
    if (mean > kPiece) {
      const int first = poisson(kPiece);
      return first + poisson(mean - kPiece);
    }
    double term = std::exp(-mean);
    double left = uniform() - term;
    int count = 0;
    while (left > 0 && term > 0) {
      term *= mean / ++count;
      left -= term;
    }
    return count;
  }

  // An index, with the probabilities whose running sums are given.
  int pick(const std::vector<double>& cumulative) {
    const double target = uniform() * cumulative.back();
    return std::lower_bound(cumulative.begin(), cumulative.end(), target) -
           cumulative.begin();
  }

 private:
  std::uint64_t next() {
    auto& [a, b, c, d] = state_;
    const std::uint64_t result = a + d;
    const std::uint64_t shifted = b << 17;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = d << 45 | d >> 19;
    return result;
  }

  std::array<std::uint64_t, 4> state_;
  double spare_ = 0;
  bool has_spare_ = false;
};

}  // namespace h2d2r

#endif
