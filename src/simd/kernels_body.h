// Every kernel of kernels.h, for one instruction set; see vector_math.h.

// clang-format off
#include "simd/vector_math.h"
#include "simd/conditional.h"
#include "simd/matrix_kernels.h"
#include "simd/site_kernels.h"
// clang-format on

constexpr Kernels kTable{
    kWidth,        narrow,      combine,        add_outer,   multiply_left,
    condition,     score_sites, add_moments,    add_dormant, score_subsets,
    exponentiate,  inspect,     multiply_tiles, dot_rows,    dot_listed,
    largest_claim, add,         add_products};
