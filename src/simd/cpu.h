#ifndef H2D2R_SIMD_CPU_H
#define H2D2R_SIMD_CPU_H

// Windows stays on the baseline because mingw misaligns AVX spills.
#if defined(__x86_64__) && !defined(_WIN32)
#define H2D2R_HAS_AVX2 1
#endif

namespace h2d2r {

// True when the CPU has AVX2 and FMA, unless H2D2R_KERNELS=baseline is set.
bool use_avx2();

// The same for AVX-512, which H2D2R_KERNELS=avx2 also rules out.
bool use_avx512();

// The same for the instruction that counts bits.
bool use_popcnt();

// The same for its AVX-512 form.
bool use_avx512_popcnt();

}  // namespace h2d2r

#endif
