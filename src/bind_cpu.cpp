#include <Rcpp.h>

#include "simd/kernels.h"

// The floats in one vector of the kernels in use.
// [[Rcpp::export(rng = false)]]
int cpp_kernel_width() { return h2d2r::kernels().width; }
