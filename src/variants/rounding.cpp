#include "variants/rounding.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

namespace h2d2r {
namespace {

constexpr int kExact = 6;
// Decades run from 1e-300 to 1e300, and are counted from the first.
constexpr int kUnity = 300;
constexpr int kDecades = 2 * kUnity + 1;

using ByDigits = std::array<double, kExact + 1>;

// `digits` is 0 for what is no ordinary number.
struct Shown {
  std::int16_t decade = 0;
  std::int8_t digits = 0;
};

Shown shown_digits(double value, const std::vector<double>& powers) {
  const double size = std::abs(value);
  if (!(size >= powers.front() && size < powers.back())) return {};
  // The margin is for numbers that passed through single precision.
  constexpr double kMargin = 1e-7;
  // The binary exponent gives the decade, or the one below, faster than log10.
  int exponent = 0;
  std::frexp(size, &exponent);
  int decade =
      std::max(static_cast<int>((exponent - 1) * 0.30102999 + kUnity), 0);
  decade += size * (1 + kMargin) >= powers[decade + 1] ? 1 : 0;
  const double scaled = size / powers[decade] * 1e5;
  const int whole = static_cast<int>(2 * scaled + 1) / 2;
  int digits = kExact;
  if (std::abs(scaled - whole) <= kMargin * scaled) {
    digits -= (whole % 10 == 0) + (whole % 100 == 0) + (whole % 1000 == 0) +
              (whole % 10000 == 0) + (whole % 100000 == 0);
  }
  return {static_cast<std::int16_t>(decade), static_cast<std::int8_t>(digits)};
}

// How many digits a number was printed with: those of the column's `longest`
// format, unless more numbers of its size are much shorter than chance allows.
int printed_digits(const ByDigits& counts, int shown, int longest) {
  constexpr double kFew = 5;
  constexpr double kChanceOfZero = 0.3;  // Above 0.1, since values cluster
  int best = std::max(shown, longest);
  double most = counts[best] * std::pow(kChanceOfZero, best - shown);
  for (int digits = longest - 2; digits >= shown; --digits) {
    const double support =
        (counts[digits] - kFew) * std::pow(kChanceOfZero, digits - shown);
    if (support > most) {
      most = support;
      best = digits;
    }
  }
  return best;
}

double size_gap(Score one, Score other) {
  return std::abs(std::abs(one.z) - std::abs(other.z));
}

}  // namespace

void half_units(const double* values, std::size_t size, double* half) {
  std::vector<double> powers(kDecades);
  for (int i = 0; i < kDecades; ++i) powers[i] = std::pow(10.0, i - kUnity);

  std::vector<Shown> shown(size);
  std::vector<ByDigits> table(kDecades, ByDigits{});
  int most_digits = 1, last_place = kDecades;
  for (std::size_t i = 0; i < size; ++i) {
    const auto [decade, digits] = shown[i] = shown_digits(values[i], powers);
    if (digits == 0) continue;
    ++table[decade][digits];
    most_digits = std::max<int>(most_digits, digits);
    last_place = std::min(last_place, decade - digits + 1);
  }
  // Whole numbers throughout were typed, not rounded.
  if (last_place >= kUnity) {
    std::fill(half, half + size, 0.0);
    return;
  }

  for (int decade = 0; decade < kDecades; ++decade) {
    const ByDigits counts = table[decade];
    const int longest = std::clamp(decade - last_place + 1, 1, most_digits);
    for (int digits = 1; digits <= kExact; ++digits) {
      const int printed = printed_digits(counts, digits, longest);
      table[decade][digits] =
          printed == kExact ? 0 : 5 * powers[decade] / std::pow(10.0, printed);
    }
  }
  const double at_zero = 0.5 * std::pow(10.0, last_place - kUnity);
  for (std::size_t i = 0; i < size; ++i) {
    half[i] =
        values[i] == 0 ? at_zero : table[shown[i].decade][shown[i].digits];
  }
}

bool can_be_same(Score one, Score other) {
  const double variance = one.error * one.error + other.error * other.error;
  return size_gap(one, other) <= 3.5 * std::sqrt(variance) + 0.001;
}

Score finer_score(Score present, Score other, bool other_is_signed) {
  if (!(other.error < present.error) || !can_be_same(present, other)) {
    return present;
  }
  // A score that the finer one confirms stays as it was written.
  if (size_gap(present, other) <= std::sqrt(3.0) * other.error) {
    return {present.z, other.error};
  }
  if (present.z != 0) return {std::copysign(other.z, present.z), other.error};
  if (other_is_signed) return other;
  // An effect rounded to 0 has lost its sign, which matters unless z is small.
  if (other.z > 1) return {NAN, NAN};
  return {0, std::hypot(other.z, other.error)};
}

}  // namespace h2d2r
