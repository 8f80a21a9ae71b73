// Arithmetic on a vector of floats. Like the kernels built on it, this is
// included by kernels.cpp once for each instruction set, inside a namespace
// that defines kWidth and H2D2R_KERNEL, so it has no include guard.

using Real = float;
using Vec = float __attribute__((vector_size(4 * kWidth)));
using Ints = std::int32_t __attribute__((vector_size(4 * kWidth)));
using Quad = float __attribute__((vector_size(16)));

// Doubles are only used for small matrices, which wider vectors would not fill.
constexpr int kDoubles = kWidth < 8 ? 2 : 4;
using Half = double __attribute__((vector_size(8 * kDoubles)));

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

H2D2R_KERNEL Vec larger(Vec x, Vec y) { return x > y ? x : y; }

H2D2R_KERNEL Vec magnitude(Vec x) { return (Vec)((Ints)x & INT32_MAX); }

// The sum of a vector's runs of four.
H2D2R_KERNEL Quad quad_sum(Vec x) {
  Quad quads[kWidth / 4];
  std::memcpy(quads, &x, sizeof x);
#pragma GCC unroll 4
  for (int i = 1; i < kWidth / 4; ++i) quads[0] += quads[i];
  return quads[0];
}

H2D2R_KERNEL float largest_lane(Vec x) {
  Quad quads[kWidth / 4];
  std::memcpy(quads, &x, sizeof x);
  Quad most = quads[0];
#pragma GCC unroll 4
  for (int i = 1; i < kWidth / 4; ++i) most = most > quads[i] ? most : quads[i];
  return std::max(std::max(most[0], most[1]), std::max(most[2], most[3]));
}

H2D2R_KERNEL float lane_sum(Vec x) {
  const Quad sum = quad_sum(x);
  return (sum[0] + sum[1]) + (sum[2] + sum[3]);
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
  return x > -60 ? series * (Vec)power : Vec{};
}

// log(x) for x > 0, to an absolute error of 1e-5.
H2D2R_KERNEL Vec logarithm(Vec x) {
  const Vec mantissa = (Vec)(((Ints)x & 0x007fffff) | 0x3f800000);
  // The exponent's bits, read as the low bits of 2^23.
  const Vec power = (Vec)(((Ints)x >> 23) | 0x4b000000) - 8388608.0F - 126.5F;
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
  return x < 0 ? -value : value;
}
