#ifndef H2D2R_SIMD_SITES_H
#define H2D2R_SIMD_SITES_H

// What the sampler's kernels take and give.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "simd/floats.h"

namespace h2d2r {

constexpr int kMostStudies = 16;

// log a of a variant that cannot take an effect.
constexpr float kUnavailable = -1e30F;

// An effect is negligible up to this size, in standard errors.
constexpr float kNegligible = 2;

// The number of entries in the first `rows` rows of a lower triangle.
constexpr int triangle(int rows) { return rows * (rows + 1) / 2; }

// Given the other effects, the log likelihood of one more effect theta, which
// has an entry for each study, is precision * (theta' u - theta' d theta / 2).
// `gain` is the prior SD of each entry, relative to the effect's. Each of these
// has an array over sites for each study, or for each entry of the lower
// triangle of d, and the arrays are a stride apart.
template <typename Real>
struct Evidence {
  const Real* u;
  const Real* d;
  const Real* gain;
  int u_stride;
  int stride;
};

// Candidate sites for one effect.
struct Sites : Evidence<float> {
  Sites range(int begin, int end) const {
    return {{u + begin, d + begin, gain + begin, u_stride, stride},
            a + begin,
            log_a + begin,
            end - begin};
  }

  const float* a;
  const float* log_a;
  int size;
};

// The normal prior of one effect, over the `rank` studies in which it acts.
// Their correlation matrix has the same entry for every pair.
struct Slab {
  float variance;   // multiplied by precision
  float precision;  // 1 / residual variance
  float log_scale;  // log(scale / dormancy threshold)
  float inverse_diagonal;
  float inverse_off_diagonal;
  float log_determinant;
  int rank;
  std::array<std::uint8_t, kMostStudies> studies;
};

// Site weights are stored divided by exp(log_unit).
struct WeightSums {
  double log_total() const { return log_unit + std::log(double{total}); }

  float log_unit;
  float total;
  std::array<float, kWidest> lanes;  // lane i sums sites i, i + width, ...
};

// Running sums over sites, a stride apart: P(some |theta| > kNegligible), and
// then for each study E[sign(theta)], for each E[theta], for each E[theta^2].
struct Moments {
  static constexpr int series(int studies) { return 1 + 3 * studies; }

  float* pip() const { return sums; }
  float* sign(int study) const { return sums + (1 + study) * stride; }
  float* mean(int study) const { return sign(studies + study); }
  float* square(int study) const { return sign(2 * studies + study); }

  float* sums;
  int stride;
  int studies;

  // Of what is added: in general, and for runs of sites that are all less
  // probable than `faint`.
  float weight;
  float faint_weight;
  float faint;
};

// Rank-one changes to the evidence: u += u_step c and d += d_step c c'. Each c
// has an array over sites for each study, a stride apart.
struct Updates {
  static constexpr int kMost = 4;

  int count = 0;
  std::array<float, kMost> u_step;
  std::array<float, kMost> d_step;
};

// A few effects, any subset of which may be present. Each is a run of
// independent components x, with log likelihood
// precision * (x' u - x' d x / 2).
struct Subsets {
  static constexpr int kMost = 10;
  static constexpr int kMostComponents = 24;
  using Row = std::array<float, kMostComponents>;

  // The room for one entry in a row of effect t, over its 2^t subsets and
  // the vectors that overrun fewer.
  static constexpr int entry_size(int t) {
    return std::max(1 << t, 2 * kWidest);
  }

  // The room that scoring them takes.
  int table_size() const {
    int room = 0;
    for (int t = 0; t < size; ++t) {
      room += (first[t + 1] - first[t]) * (first[size] - first[t] + 1) *
              entry_size(t);
    }
    return room;
  }

  int size;
  float precision;
  std::array<int, kMost + 1> first;   // component of each effect, then the end
  std::array<float, kMost> variance;  // multiplied by precision
  std::array<float, kMost> log_odds;  // of being present, before the data
  Row u;
  std::array<Row, kMostComponents> d;  // d[i][k] for i <= k
};

}  // namespace h2d2r

#endif
