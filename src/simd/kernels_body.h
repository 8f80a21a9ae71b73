// The kernels of kernels.h, written once over a vector type. kernels.cpp
// includes this file once for each instruction set, inside a namespace that
// defines kWidth and H2D2R_KERNEL, so it has no include guard.

using Vec = float __attribute__((vector_size(4 * kWidth)));
using Ints = std::int32_t __attribute__((vector_size(4 * kWidth)));
using Doubles = double __attribute__((vector_size(8 * kWidth)));
using Quad = float __attribute__((vector_size(16)));
using Half = double __attribute__((vector_size(4 * kWidth)));

H2D2R_KERNEL Half load(const double* from) {
  Half x;
  std::memcpy(&x, from, sizeof x);
  return x;
}

H2D2R_KERNEL void store(double* to, Half x) { std::memcpy(to, &x, sizeof x); }

H2D2R_KERNEL Vec load(const float* from) {
  Vec x;
  std::memcpy(&x, from, sizeof x);
  return x;
}

H2D2R_KERNEL void store(float* to, Vec x) { std::memcpy(to, &x, sizeof x); }

H2D2R_KERNEL void add_to(float* to, Vec x) { store(to, load(to) + x); }

H2D2R_KERNEL Vec splat(float x) { return x - Vec{}; }

H2D2R_KERNEL Vec select(Ints mask, Vec yes, Vec no) {
  return (Vec)((mask & (Ints)yes) | (~mask & (Ints)no));
}

H2D2R_KERNEL Vec larger(Vec x, Vec y) { return x > y ? x : y; }

H2D2R_KERNEL Vec magnitude(Vec x) { return (Vec)((Ints)x & INT32_MAX); }

H2D2R_KERNEL float largest_lane(Vec x) {
  float most = x[0];
  for (int i = 1; i < kWidth; ++i) most = most > x[i] ? most : x[i];
  return most;
}

H2D2R_KERNEL float lane_sum(Vec x) {
  float sum = 0;
  for (int i = 0; i < kWidth; ++i) sum += x[i];
  return sum;
}

// Two Newton steps from a bit-level guess, to a relative error of 5e-6.
H2D2R_KERNEL Vec inverse_root(Vec x) {
  Vec y = (Vec)(0x5f375a86 - ((Ints)x >> 1));
  const Vec half = 0.5F * x;
  y *= 1.5F - half * y * y;
  return y * (1.5F - half * y * y);
}

// exp(x) for x <= 0, to a relative error of 4e-6. It is zero below -60, which
// keeps later products clear of slow subnormal numbers.
H2D2R_KERNEL Vec exponential(Vec x) {
  constexpr float kRounder = 12582912.0F;  // 1.5 * 2^23
  const Vec bounded = larger(x, splat(-60));
  const Vec shifted = bounded * 1.44269504F + kRounder;
  const Vec r = bounded - (shifted - kRounder) * 0.693147181F;
  const Vec series =
      1 + r * (1 + r * (0.5F +
                        r * (1.0F / 6 + r * (1.0F / 24 + r * (1.0F / 120)))));
  const Ints power = ((Ints)shifted - 0x4b400000 + 127) << 23;
  return select(x > -60, series * (Vec)power, Vec{});
}

// log(x) for x > 0, to an absolute error of 1e-5.
H2D2R_KERNEL Vec logarithm(Vec x) {
  const Vec mantissa = (Vec)(((Ints)x & 0x007fffff) | 0x3f800000);
  const Vec power = __builtin_convertvector((Ints)x >> 23, Vec) - 126.5F;
  const Vec t = (mantissa - 1.41421356F) / (mantissa + 1.41421356F);
  return power * 0.693147181F + t * (2 + t * t * (2.0F / 3 + t * t * 0.4F));
}

// Abramowitz and Stegun 7.1.28, absolute error 3e-7.
H2D2R_KERNEL Vec error_function(Vec x) {
  const Vec t = -larger(-magnitude(x), splat(-5));
  Vec p = 0.0002765672F + t * 0.0000430638F;
  p = 0.0092705272F + t * (0.0001520143F + t * p);
  p = 1 + t * (0.0705230784F + t * (0.0422820123F + t * p));
  p *= p;
  p *= p;
  p *= p;
  const Vec value = 1 - 1 / (p * p);
  return select(x < 0, -value, value);
}

// 1 + d v. Rounding can leave d a little below zero.
H2D2R_KERNEL Vec spread_of(const float* d, float variance) {
  return 1 + larger(load(d), Vec{}) * variance;
}

H2D2R_KERNEL void narrow(const double* source, float* out, int size) {
  int j = 0;
  for (; j + kWidth <= size; j += kWidth) {
    Doubles x;
    std::memcpy(&x, source + j, sizeof x);
    store(out + j, __builtin_convertvector(x, Vec));
  }
  for (; j < size; ++j) out[j] = static_cast<float>(source[j]);
}

// Several vectors at a time hide the latency of the running sums.
template <int kVectors>
H2D2R_KERNEL int combine_from(int j, const float* base,
                              const float* const* column,
                              const float* coefficient, int count, float* out,
                              int size) {
  for (; j + (kVectors - 1) * kWidth < size; j += kVectors * kWidth) {
    Vec sum[kVectors];
#pragma GCC unroll 8
    for (int k = 0; k < kVectors; ++k) {
      sum[k] = base == nullptr ? Vec{} : load(base + j + k * kWidth);
    }
    for (int i = 0; i < count; ++i) {
#pragma GCC unroll 8
      for (int k = 0; k < kVectors; ++k) {
        sum[k] += coefficient[i] * load(column[i] + j + k * kWidth);
      }
    }
#pragma GCC unroll 8
    for (int k = 0; k < kVectors; ++k) store(out + j + k * kWidth, sum[k]);
  }
  return j;
}

H2D2R_KERNEL void combine(const float* base, const float* const* column,
                          const float* coefficient, int count, float* out,
                          int size) {
  int done = combine_from<8>(0, base, column, coefficient, count, out, size);
  done = combine_from<4>(done, base, column, coefficient, count, out, size);
  done = combine_from<2>(done, base, column, coefficient, count, out, size);
  combine_from<1>(done, base, column, coefficient, count, out, size);
}

H2D2R_KERNEL void add_outer(double* m, int stride, const double* x, double step,
                            int count) {
  for (int k = 0; k < count; k += kWidth / 2) {
    const Half right = load(x + k) * step;
    for (int i = 0; i < count; ++i) {
      double* at = m + i * stride + k;
      store(at, load(at) + x[i] * right);
    }
  }
}

H2D2R_KERNEL void multiply_left(const float* x, const double* m, int stride,
                                double* out, int count) {
  for (int k = 0; k < count; k += kWidth) {
    Half first{};
    Half second{};
    for (int i = 0; i < count; ++i) {
      first += double{x[i]} * load(m + i * stride + k);
      second += double{x[i]} * load(m + i * stride + k + kWidth / 2);
    }
    store(out + k, first);
    store(out + k + kWidth / 2, second);
  }
}

H2D2R_KERNEL void condition(const float* c, float u_step, float d_step,
                            float* u, float* d, int size) {
  for (int j = 0; j < size; j += kWidth) {
    const Vec x = load(c + j);
    add_to(u + j, u_step * x);
    add_to(d + j, d_step * x * x);
  }
}

H2D2R_KERNEL WeightSums weigh(const Sites& range, const Slab& prior,
                              float* weight, float* scratch) {
  const Sites sites = range;  // copies, since stores could alias the originals
  const Slab slab = prior;
  const float gain = 0.5F * slab.precision * slab.variance;
  Ints index;
  for (int i = 0; i < kWidth; ++i) index[i] = i;
  Vec most = splat(-1e4F);
  for (int j = 0; j < sites.size; j += kWidth, index += kWidth) {
    const Vec spread = spread_of(sites.d + j, slab.variance);
    const Vec u = load(sites.u + j);
    const Vec exponent = select(index < sites.size,
                                load(sites.log_a + j) + gain * u * u / spread +
                                    load(sites.a + j) * slab.log_scale,
                                splat(kUnavailable));
    most = larger(most, exponent);
    store(weight + j, exponent);
    store(scratch + j, inverse_root(spread));
  }
  WeightSums sums{largest_lane(most), 0, {}};
  Vec lanes{};
  for (int j = 0; j < sites.size; j += kWidth) {
    const Vec x =
        exponential(load(weight + j) - sums.log_unit) * load(scratch + j);
    store(weight + j, x);
    lanes += x;
  }
  store(sums.lanes.data(), lanes);
  sums.total = lane_sum(lanes);
  return sums;
}

H2D2R_KERNEL void add_moments(const Sites& range, const Slab& prior,
                              const float* weight, float null_weight,
                              const Moments& to) {
  const Sites sites = range;
  const Slab slab = prior;
  const Moments sums = to;
  const float to_erf = std::sqrt(0.5F * slab.precision * slab.variance);
  const float prior_variance = slab.variance / slab.precision;
  const float edge = kNegligible / std::sqrt(2 * prior_variance);
  // No data lift an effect with so narrow a prior over the edge.
  const bool can_matter = edge < 5;
  for (int j = 0; j < sites.size; j += kWidth) {
    Vec probability = load(weight + j);
    if (null_weight > 0) probability /= probability + null_weight;
    const Vec spread = spread_of(sites.d + j, slab.variance);
    const Vec root = inverse_root(spread);
    const Vec shrunk = load(sites.u + j) * root;
    const Vec mean = shrunk * root * slab.variance;
    const Vec centre = shrunk * to_erf;
    add_to(sums.sign + j, probability * error_function(centre));
    if (can_matter) {
      const Vec reach = edge * spread * root;
      const Vec within =
          error_function(reach - centre) + error_function(reach + centre);
      add_to(sums.pip + j, probability * (1 - 0.5F * within));
    }
    add_to(sums.mean + j, probability * mean);
    add_to(sums.square + j,
           probability * (mean * mean + prior_variance * root * root));
  }
}

H2D2R_KERNEL void add_dormant(const Sites& range, float threshold,
                              float precision, const Moments& to) {
  const Sites sites = range;
  const Moments sums = to;
  const float laplace_scale = std::sqrt(threshold / 2);
  for (int j = 0; j < sites.size; j += kWidth) {
    const Vec a =
        select(load(sites.log_a + j) > kUnavailable, load(sites.a + j), Vec{});
    const Vec u = load(sites.u + j) * precision;
    const Vec variance = threshold * a / (a + 1);
    add_to(sums.sign + j, u * laplace_scale * a / (a + 0.5F));
    add_to(sums.mean + j, u * variance);
    add_to(sums.square + j, variance);
  }
}

// Eliminating effect t from each subset of the earlier effects gives those
// that also hold t. Entry (i, k) is thus needed for 2^i subsets, which run side
// by side. Column `size` is u.
H2D2R_KERNEL void score_subsets(const Subsets& subsets, float* table,
                                float* score) {
  const int size = subsets.size;
  float* entry[Subsets::kMost][Subsets::kMost + 1];
  for (int i = 0; i < size; ++i) {
    for (int k = i; k <= size; ++k, table += (1 << i) + kWidth) {
      entry[i][k] = table;
      store(table, splat(k < size ? subsets.d[i][k] : subsets.u[i]));
    }
  }
  store(score, Vec{});
  for (int t = 0; t < size; ++t) {
    const int count = 1 << t;
    for (int s = 0; s < count; s += kWidth) {
      const Vec spread = spread_of(entry[t][t] + s, subsets.variance[t]);
      const Vec shrink = subsets.variance[t] / spread;
      for (int i = t + 1; i < size; ++i) {
        const Vec ratio = load(entry[t][i] + s) * shrink;
        for (int k = i; k <= size; ++k) {
          store(entry[i][k] + count + s,
                load(entry[i][k] + s) - ratio * load(entry[t][k] + s));
        }
      }
      const Vec u = load(entry[t][size] + s);
      store(score + count + s, load(score + s) + subsets.log_odds[t] +
                                   0.5F * (subsets.precision * u * u * shrink -
                                           logarithm(spread)));
    }
  }
}

H2D2R_KERNEL WeightSums exponentiate(float* weight, int size) {
  Vec most = splat(kUnavailable);
  store(weight + size, most);
  for (int j = 0; j < size; j += kWidth) most = larger(load(weight + j), most);
  WeightSums sums{largest_lane(most), 0, {}};
  Vec lanes{};
  for (int j = 0; j < size; j += kWidth) {
    const Vec x = exponential(load(weight + j) - sums.log_unit);
    store(weight + j, x);
    lanes += x;
  }
  store(sums.lanes.data(), lanes);
  sums.total = lane_sum(lanes);
  return sums;
}

H2D2R_KERNEL ColumnSummary inspect(const float* column, const float* probe,
                                   float probe_entry, float* image, float* peak,
                                   int size) {
  Vec product{};
  Vec negated{};
  for (int start = 0; start < size; start += kPeakBlock) {
    Vec most{};
    Vec part{};
#pragma GCC unroll 8
    for (int k = 0; k < kPeakBlock; k += kWidth) {
      const Vec x = load(column + start + k);
      part += x * load(probe + start + k);
      add_to(image + start + k, x * probe_entry);
      negated = larger(negated, -x);
      most = larger(most, magnitude(x));
    }
    product += part;
    peak[start / kPeakBlock] = largest_lane(most);
  }
  return {lane_sum(product), -largest_lane(negated)};
}

H2D2R_KERNEL void multiply_tiles(const float* left, const float* right,
                                 int depth, float* out, int stride) {
  for (int row = 0; row < kTileRows; row += 2 * kWidth) {
    Vec upper[kTileColumns] = {};
    Vec lower[kTileColumns] = {};
    for (int t = 0; t < depth; ++t) {
      const Vec top = load(left + t * kTileRows + row);
      const Vec bottom = load(left + t * kTileRows + row + kWidth);
#pragma GCC unroll 4
      for (int c = 0; c < kTileColumns; ++c) {
        upper[c] += top * right[t * kTileRows + c];
        lower[c] += bottom * right[t * kTileRows + c];
      }
    }
#pragma GCC unroll 4
    for (int c = 0; c < kTileColumns; ++c) {
      add_to(out + c * stride + row, upper[c]);
      add_to(out + c * stride + row + kWidth, lower[c]);
    }
  }
}

// The sums of the lanes of four vectors.
H2D2R_KERNEL Quad lane_sums(const Vec* x) {
  Quad q[4];
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) {
    Quad halves[2] = {};
    std::memcpy(halves, &x[i], sizeof(Vec));
    q[i] = halves[0] + halves[1];
  }
  const Quad left = Quad{q[0][0], q[1][0], q[0][1], q[1][1]} +
                    Quad{q[0][2], q[1][2], q[0][3], q[1][3]};
  const Quad right = Quad{q[2][0], q[3][0], q[2][1], q[3][1]} +
                     Quad{q[2][2], q[3][2], q[2][3], q[3][3]};
  return Quad{left[0], left[1], right[0], right[1]} +
         Quad{left[2], left[3], right[2], right[3]};
}

// The products of kDotRows rows with kOthers others.
template <int kOthers>
H2D2R_KERNEL void dot_tile(const float* const* row, const float* const* others,
                           int length, Quad* out) {
  Vec sum[kOthers][kDotRows] = {};
  for (int t = 0; t < length; t += kWidth) {
#pragma GCC unroll 4
    for (int r = 0; r < kDotRows; ++r) {
      const Vec x = load(row[r] + t);
#pragma GCC unroll 4
      for (int c = 0; c < kOthers; ++c) sum[c][r] += x * load(others[c] + t);
    }
  }
#pragma GCC unroll 4
  for (int c = 0; c < kOthers; ++c) out[c] = lane_sums(sum[c]);
}

H2D2R_KERNEL void dot_rows(const float* rows, int length, int count,
                           const float* const* others, int width, float* out,
                           std::size_t stride) {
  for (int r = 0; r < count; r += kDotRows, rows += kDotRows * length) {
    const float* row[] = {rows, rows + length, rows + 2 * length,
                          rows + 3 * length};
    for (int c = 0; c < width;) {
      Quad sums[3];
      const int done = c + 3 <= width ? 3 : 1;
      if (done == 3) {
        dot_tile<3>(row, others + c, length, sums);
      } else {
        dot_tile<1>(row, others + c, length, sums);
      }
      for (int i = 0; i < done; ++i, ++c) {
        float* to = out + c * stride + r;
        if (r + kDotRows <= count) {
          std::memcpy(to, &sums[i], sizeof(Quad));
        } else {
          for (int k = 0; r + k < count; ++k) to[k] = sums[i][k];
        }
      }
    }
  }
}

H2D2R_KERNEL void dot_listed(const float* rows, int length, const int* listed,
                             int count, const float* other, double* out) {
  for (int i = 0; i < count; i += kDotRows) {
    const float* row[kDotRows];
    for (int r = 0; r < kDotRows; ++r) {
      row[r] =
          rows + std::ptrdiff_t{listed[std::min(i + r, count - 1)]} * length;
    }
    Quad sums;
    dot_tile<1>(row, &other, length, &sums);
    for (int r = 0; r < kDotRows && i + r < count; ++r) out[i + r] = sums[r];
  }
}

H2D2R_KERNEL float largest_claim(const float* c, const float* variance,
                                 const float* slack, int size) {
  Vec most{};
  for (int j = 0; j < size; j += kWidth) {
    const Vec x = load(c + j);
    const Vec room = larger(load(variance + j), Vec{}) + load(slack + j);
    most = larger(most, x * x / room);
  }
  return largest_lane(most);
}

H2D2R_KERNEL void subtract(const float* x, float* out, int size) {
  int j = 0;
  for (; j + kWidth <= size; j += kWidth) add_to(out + j, -load(x + j));
  for (; j < size; ++j) out[j] -= x[j];
}

constexpr Kernels kTable{
    kWidth,        narrow,  combine,        add_outer,   multiply_left,
    condition,     weigh,   add_moments,    add_dormant, score_subsets,
    exponentiate,  inspect, multiply_tiles, dot_rows,    dot_listed,
    largest_claim, subtract};
