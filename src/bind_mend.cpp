#include <Rcpp.h>

#include <array>
#include <vector>

#include "bind_matrix.h"
#include "ld/mend.h"

namespace {

using Rcpp::_;

h2d2r::Square as_square(const Rcpp::NumericMatrix& r) {
  return {REAL(r), r.ncol()};
}

}  // namespace

// `R` is the rescaled copy, `mirrored` names any triangle that was empty, and
// `cleared` lists the variants that were cleared for their missing entries.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_mend_ld(const Rcpp::NumericMatrix& r,
                       const std::vector<double>& scale) {
  constexpr std::array kNames{"", "upper", "lower"};
  const Rcpp::NumericMatrix mended = Rcpp::no_init(r.nrow(), r.ncol());
  const h2d2r::Square square = as_square(mended);
  const h2d2r::Triangle empty = h2d2r::empty_triangle(as_square(r));
  h2d2r::rescale(as_square(r), scale, square);
  h2d2r::mirror_triangle(square, empty);
  return Rcpp::List::create(
      _["R"] = mended, _["mirrored"] = kNames[static_cast<int>(empty)],
      _["cleared"] = to_one_based(h2d2r::clear_missing(square)));
}

// `r` itself if it is symmetric, a symmetric copy if one triangle is empty or
// the two agree within `tolerance`, and otherwise NULL.
// [[Rcpp::export(rng = false)]]
SEXP cpp_symmetrise(const Rcpp::NumericMatrix& r, double tolerance) {
  const h2d2r::Triangle empty = h2d2r::empty_triangle(as_square(r));
  if (empty == h2d2r::Triangle::kNeither) {
    const double asymmetry = h2d2r::largest_asymmetry(as_square(r));
    if (asymmetry == 0) return r;
    if (asymmetry > tolerance) return R_NilValue;
  }
  const Rcpp::NumericMatrix copy = Rcpp::clone(r);
  h2d2r::mirror_triangle(as_square(copy), empty);
  if (empty == h2d2r::Triangle::kNeither) {
    h2d2r::average_triangles(as_square(copy));
  }
  return copy;
}
