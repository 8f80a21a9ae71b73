#include "simd/cpu.h"

#include <cstdlib>
#include <string_view>

namespace h2d2r {
namespace {

[[maybe_unused]] bool is_limited_to(std::string_view kernels) {
  const char* limit = std::getenv("H2D2R_KERNELS");
  return limit != nullptr && limit == kernels;
}

}  // namespace

bool use_popcnt() {
#ifdef __x86_64__
  return !is_limited_to("baseline") && __builtin_cpu_supports("popcnt");
#else
  return false;
#endif
}

bool use_avx2() {
#ifdef H2D2R_HAS_AVX2
  if (is_limited_to("baseline")) return false;
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
  return false;
#endif
}

bool use_avx512() {
#ifdef H2D2R_HAS_AVX2
  return use_avx2() && !is_limited_to("avx2") &&
         __builtin_cpu_supports("avx512f") &&
         __builtin_cpu_supports("avx512dq");
#else
  return false;
#endif
}

bool use_avx512_popcnt() {
#ifdef H2D2R_HAS_AVX2
  return use_avx512() && __builtin_cpu_supports("avx512vpopcntdq");
#else
  return false;
#endif
}

}  // namespace h2d2r
