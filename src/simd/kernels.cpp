#include "simd/kernels.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "simd/cpu.h"

namespace h2d2r {
namespace {

namespace baseline {
constexpr int kWidth = 4;
#define H2D2R_KERNEL inline __attribute__((always_inline))
#include "simd/kernels_body.h"
#undef H2D2R_KERNEL
}  // namespace baseline

#ifdef H2D2R_HAS_AVX2
namespace avx2 {
constexpr int kWidth = 8;
#define H2D2R_KERNEL inline __attribute__((always_inline, target("avx2,fma")))
#include "simd/kernels_body.h"
#undef H2D2R_KERNEL
}  // namespace avx2
#endif

}  // namespace

const Kernels& kernels() {
#ifdef H2D2R_HAS_AVX2
  static const bool wide = use_avx2();
  if (wide) return avx2::kTable;
#endif
  return baseline::kTable;
}

}  // namespace h2d2r
