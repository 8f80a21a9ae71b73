#include "simd/cpu.h"

#include <cstdlib>
#include <string_view>

namespace h2d2r {
namespace {

[[maybe_unused]] bool is_baseline_forced() {
  const char* forced = std::getenv("H2D2R_KERNELS");
  return forced != nullptr && std::string_view(forced) == "baseline";
}

}  // namespace

bool use_popcnt() {
#ifdef __x86_64__
  return !is_baseline_forced() && __builtin_cpu_supports("popcnt");
#else
  return false;
#endif
}

bool use_avx2() {
#ifdef H2D2R_HAS_AVX2
  if (is_baseline_forced()) return false;
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
  return false;
#endif
}

}  // namespace h2d2r
