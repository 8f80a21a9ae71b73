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

namespace avx512 {
constexpr int kWidth = 16;
#define H2D2R_KERNEL \
  inline __attribute__((always_inline, target("avx512f,avx512dq,avx2,fma")))
#include "simd/kernels_body.h"
#undef H2D2R_KERNEL
}  // namespace avx512
#endif

}  // namespace

const Kernels& kernels() {
#ifdef H2D2R_HAS_AVX2
  static const Kernels& fastest = use_avx512() ? avx512::kTable
                                  : use_avx2() ? avx2::kTable
                                               : baseline::kTable;
  return fastest;
#else
  return baseline::kTable;
#endif
}

}  // namespace h2d2r
