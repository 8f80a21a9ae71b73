#include "ld/genotypes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>

#include "ld/bed.h"
#include "parallel/tasks.h"
#include "simd/cpu.h"

#ifdef H2D2R_HAS_AVX2
#include <immintrin.h>
#define H2D2R_LINE_KERNEL \
  [[gnu::target("popcnt,avx512f,avx512dq,avx512vpopcntdq")]]
#endif

namespace h2d2r {
namespace {

constexpr std::uint64_t kLowBits = 0x5555555555555555;
constexpr int kLineWords = 8;

// Inlined into its caller, this becomes one instruction where the caller's
// target has it.
[[gnu::always_inline]] inline int count_bits(std::uint64_t word) {
  return __builtin_popcountll(word);
}

#ifdef __x86_64__
bool has_popcnt() {
  static const bool has = use_popcnt();
  return has;
}
#endif

// The codes of 32 people from `first` on. People past the end are missing.
std::uint64_t load_codes(const std::uint8_t* packed, int first, int people) {
  std::uint64_t codes = 0;
  const int count = people - first;
  if (count >= 32) {
    std::memcpy(&codes, packed + first / 4, sizeof codes);
    return codes;
  }
  for (int i = 0; i < count; i += 4) {
    codes |= std::uint64_t{packed[(first + i) / 4]} << (2 * i);
  }
  const std::uint64_t padding = ~std::uint64_t{0} << (2 * std::max(count, 0));
  return (codes & ~padding) | (kLowBits & padding);
}

[[gnu::always_inline]] inline CallSums sum_calls(const std::uint8_t* packed,
                                                 int people) {
  CallSums sums;
  for (int first = 0; first < people; first += 32) {
    const std::uint64_t codes = load_codes(packed, first, people);
    const std::uint64_t high = codes >> 1;
    sums.called += count_bits((high | ~codes) & kLowBits);
    sums.x_squared += count_bits(~(high ^ codes) & kLowBits);
    sums.x -= 2 * count_bits(high & codes & kLowBits);
  }
  sums.x += sums.x_squared;
  return sums;
}

#ifdef __x86_64__
[[gnu::target("popcnt")]] CallSums sum_calls_popcnt(const std::uint8_t* packed,
                                                    int people) {
  return sum_calls(packed, people);
}
#endif

// Inbreeding multiplies by `odds` the chance of two heterozygotes against that
// of two homozygotes.
double hardy_weinberg_p(int observed, int minor, int major, double odds) {
  // Probabilities of heterozygote counts relative to the observed one's. Each
  // direction ends when its terms no longer matter, or when p underflows.
  double total = 1;
  double tail = 1;
  for (const int step : {2, -2}) {
    double term = 1;
    for (int het = observed; term > 1e-12 && term < 1e290; het += step) {
      term *= step > 0 ? odds * (minor - het) * (major - het) /
                             ((het + 1.0) * (het + 2))
                       : het * (het - 1.0) / odds /
                             ((minor - het + 2.0) * (major - het + 2));
      total += term;
      if (term <= 1 + 1e-9) tail += term;
    }
  }
  return tail / total;
}

}  // namespace

struct GenotypeKernels {
  // Sums of variant `a` over the people called at variant `b`.
  [[gnu::always_inline]] static CallSums shared_sums(const Genotypes& g, int a,
                                                     int b) {
    CallSums sums;
    for (int w = 0; 64 * w < g.people_; ++w) {
      const std::size_t at = a * g.words_ + w;
      const std::uint64_t called = g.called_[b * g.words_ + w];
      sums.called += count_bits(g.called_[at] & called);
      sums.x_squared += count_bits(g.homozygous_[at] & called);
      sums.x -= 2 * count_bits(g.negative_[at] & called);
    }
    sums.x += sums.x_squared;
    return sums;
  }

  [[gnu::always_inline]] static int product(const Genotypes& g, int a, int b) {
    int non_zero = 0;
    int opposite = 0;
    for (int w = 0; 64 * w < g.people_; ++w) {
      const std::size_t x = a * g.words_ + w;
      const std::size_t y = b * g.words_ + w;
      const std::uint64_t both = g.homozygous_[x] & g.homozygous_[y];
      non_zero += count_bits(both);
      opposite += count_bits(both & (g.negative_[x] ^ g.negative_[y]));
    }
    return non_zero - 2 * opposite;
  }

  [[gnu::always_inline]] static double incomplete_pair(const Genotypes& g,
                                                       int a, int b, double xy,
                                                       MissingCalls missing) {
    const CallSums x = shared_sums(g, a, b);
    const CallSums y = shared_sums(g, b, a);
    const double n = x.called;
    if (missing == MissingCalls::kMean) {
      return (xy - g.mean_[a] * y.x - g.mean_[b] * (x.x - n * g.mean_[a])) *
             g.scale_[a] * g.scale_[b];
    }
    const double spread = (n * x.x_squared - 1.0 * x.x * x.x) *
                          (n * y.x_squared - 1.0 * y.x * y.x);
    return spread > 0 ? (n * xy - 1.0 * x.x * y.x) / std::sqrt(spread) : 0;
  }

  // Turns the products in `r` into correlations.
  [[gnu::always_inline]] static void standardise(const Genotypes& g, int a,
                                                 const int* others, int count,
                                                 MissingCalls missing,
                                                 double* r) {
    const int people = g.people_;
    const bool complete = g.sums_[a].called == people;
    const double sum = g.sums_[a].x;
    const double scale = g.scale_[a] / people;
    for (int i = 0; i < count; ++i) {
      const int b = others[i];
      const double value =
          complete && g.sums_[b].called == people
              ? (people * r[i] - sum * g.sums_[b].x) * scale * g.scale_[b]
              : incomplete_pair(g, a, b, r[i], missing);
      r[i] = std::clamp(value, -1.0, 1.0);
    }
  }

  [[gnu::always_inline]] static void correlate(const Genotypes& g, int a,
                                               const int* others, int count,
                                               MissingCalls missing,
                                               double* r) {
    for (int i = 0; i < count; ++i) r[i] = product(g, a, others[i]);
    standardise(g, a, others, count, missing, r);
  }

#ifdef __x86_64__
  [[gnu::target("popcnt")]] static void correlate_popcnt(
      const Genotypes& g, int a, const int* others, int count,
      MissingCalls missing, double* r) {
    correlate(g, a, others, count, missing, r);
  }
#endif

#ifdef H2D2R_HAS_AVX2
  using Line = long long __attribute__((vector_size(64), may_alias));
  using Doubles = double __attribute__((vector_size(64)));

  // The sums of neighbouring lanes, of x and then of y.
  H2D2R_LINE_KERNEL [[gnu::always_inline]] static Line pair_sums(Line x,
                                                                 Line y) {
    const Line even{0, 2, 4, 6, 8, 10, 12, 14};
    return _mm512_permutex2var_epi64(x, even, y) +
           _mm512_permutex2var_epi64(x, even + 1, y);
  }

  // The products of `a` with kLineWords others.
  H2D2R_LINE_KERNEL [[gnu::always_inline]] static Doubles products(
      const Genotypes& g, int a, const int* others) {
    const auto* homozygous =
        reinterpret_cast<const Line*>(g.homozygous_.data());
    const auto* negative = reinterpret_cast<const Line*>(g.negative_.data());
    const std::size_t lines = g.words_ / kLineWords;
    Line sums[kLineWords] = {};
    for (std::size_t w = 0; w < lines; ++w) {
#pragma GCC unroll 8
      for (int k = 0; k < kLineWords; ++k) {
        const std::size_t x = a * lines + w;
        const std::size_t y = others[k] * lines + w;
        const Line both = homozygous[x] & homozygous[y];
        const Line opposite = both & (negative[x] ^ negative[y]);
        sums[k] +=
            _mm512_popcnt_epi64(both) - 2 * _mm512_popcnt_epi64(opposite);
      }
    }
    return _mm512_cvtepi64_pd(pair_sums(
        pair_sums(pair_sums(sums[0], sums[1]), pair_sums(sums[2], sums[3])),
        pair_sums(pair_sums(sums[4], sums[5]), pair_sums(sums[6], sums[7]))));
  }

  H2D2R_LINE_KERNEL static void correlate_by_lines(const Genotypes& g, int a,
                                                   const int* others, int count,
                                                   MissingCalls missing,
                                                   double* r) {
    const double people = g.people_;
    const double sum = g.sums_[a].x;
    const double scale = g.scale_[a] / people;
    for (; count >= kLineWords;
         count -= kLineWords, others += kLineWords, r += kLineWords) {
      Doubles values = products(g, a, others);
      if (g.is_complete_) {
        Doubles sums{};
        Doubles scales{};
#pragma GCC unroll 8
        for (int k = 0; k < kLineWords; ++k) {
          sums[k] = g.sums_[others[k]].x;
          scales[k] = g.scale_[others[k]];
        }
        const Doubles one = Doubles{} + 1;
        values = (people * values - sum * sums) * scale * scales;
        values = values > one ? one : values;
        values = values < -one ? -one : values;
      }
      std::memcpy(r, &values, sizeof values);
      if (!g.is_complete_) standardise(g, a, others, kLineWords, missing, r);
    }
    correlate(g, a, others, count, missing, r);
  }
#endif
};

CallSums count_calls(const std::uint8_t* packed, int people) {
#ifdef __x86_64__
  if (has_popcnt()) return sum_calls_popcnt(packed, people);
#endif
  return sum_calls(packed, people);
}

Genotypes::Genotypes(const std::uint8_t* packed, int people, int variants)
    : people_(people),
      words_((static_cast<std::size_t>(people) + 511) / 512 * kLineWords),
      homozygous_(words_ * variants),
      negative_(words_ * variants),
      called_(words_ * variants),
      sums_(variants),
      mean_(variants),
      scale_(variants) {
  for (int j = 0; j < variants; ++j, packed += packed_bytes(people)) {
    for (std::size_t w = 0; w < words_; ++w) {
      // The order of people is immaterial, so two loads are interleaved.
      const int first = static_cast<int>(w) * 64;
      const std::uint64_t even = load_codes(packed, first, people);
      const std::uint64_t odd = load_codes(packed, first + 32, people);
      const std::uint64_t low = (even & kLowBits) | ((odd & kLowBits) << 1);
      const std::uint64_t high = ((even >> 1) & kLowBits) | (odd & ~kLowBits);
      homozygous_[j * words_ + w] = ~(low ^ high);
      negative_[j * words_ + w] = low & high;
      called_[j * words_ + w] = high | ~low;
    }
    const CallSums sums = sums_[j] = count_calls(packed, people);
    is_complete_ &= sums.called == people;
    const double n = sums.called;
    const double spread = n * sums.x_squared - 1.0 * sums.x * sums.x;
    mean_[j] = n > 0 ? sums.x / n : 0;
    scale_[j] = spread > 0 ? std::sqrt(n / spread) : 0;
  }
}

void Genotypes::correlate(int variant, const int* others, int count,
                          MissingCalls missing, double* r) const {
#ifdef H2D2R_HAS_AVX2
  static const bool counts_lines = use_avx512_popcnt();
  if (counts_lines) {
    GenotypeKernels::correlate_by_lines(*this, variant, others, count, missing,
                                        r);
    return;
  }
#endif
#ifdef __x86_64__
  if (has_popcnt()) {
    GenotypeKernels::correlate_popcnt(*this, variant, others, count, missing,
                                      r);
    return;
  }
#endif
  GenotypeKernels::correlate(*this, variant, others, count, missing, r);
}

void Genotypes::correlate(int variant, int begin, int end, MissingCalls missing,
                          double* r) const {
  constexpr int kRun = 64;
  std::array<int, kRun> others;
  for (int first = begin; first < end; first += kRun) {
    std::iota(others.begin(), others.end(), first);
    correlate(variant, others.data(), std::min(kRun, end - first), missing,
              r + (first - begin));
  }
}

void correlation_matrix(const Genotypes& genotypes, MissingCalls missing,
                        int threads, double* r) {
  // Square tiles keep both sets of variants, and the mirrored writes, in cache.
  constexpr int kTile = 32;
  const int size = genotypes.variants();
  const std::size_t stride = size;
  run_ranges(size, kTile, threads, [&](int left, int right) {
    for (int top = left; top < size; top += kTile) {
      const int bottom = std::min(top + kTile, size);
      for (int j = left; j < right; ++j) {
        genotypes.correlate(j, top, bottom, missing, r + j * stride + top);
      }
      for (int i = top; i < bottom; ++i) {
        for (int j = left; j < std::min(right, i); ++j) {
          r[i * stride + j] = r[j * stride + i];
        }
      }
    }
    for (int j = left; j < right; ++j) r[j * stride + j] = 1;
  });
}

double HardyWeinberg::p_value(int called, int heterozygotes, int minor) {
  if (minor == 0) return 1;
  const double p = 0.5 * minor / called;
  const double q = 1 - p;
  const double own = 1 - heterozygotes / (2 * called * p * q);
  const double f = std::clamp(own, least_, most_);
  if (std::abs(own - f) < 1e-9) return 1;
  const auto [entry, is_new] =
      known_[called].try_emplace(std::int64_t{heterozygotes} << 32 | minor);
  if (is_new) {
    const double odds = (1 - f) * (1 - f) * p * q / ((p + f * q) * (q + f * p));
    entry->second =
        hardy_weinberg_p(heterozygotes, minor, 2 * called - minor, odds);
  }
  return entry->second;
}

}  // namespace h2d2r
