#include "bind_matrix.h"

#include "model/factor.h"

// A view of `entries`, which the handle keeps alive.
// [[Rcpp::export(rng = false)]]
SEXP cpp_view_matrix(const Rcpp::NumericMatrix& entries) {
  return MatrixHandle(new h2d2r::Matrix(entries.begin(), entries.ncol()), true,
                      R_NilValue, entries);
}

// diag(scale) entries diag(scale). A zero scale clears its row and column.
// [[Rcpp::export(rng = false)]]
SEXP cpp_scale_matrix(const Rcpp::NumericMatrix& entries,
                      const std::vector<double>& scale) {
  return MatrixHandle(h2d2r::Matrix::scaled(entries.begin(), scale).release());
}

// Frees a matrix now, since R's collector cannot see how large it is.
// [[Rcpp::export(rng = false)]]
void cpp_release_matrix(SEXP handle) { MatrixHandle(handle).release(); }

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_multiply_matrix(SEXP handle,
                                        const Rcpp::NumericMatrix& x) {
  Rcpp::NumericMatrix product(x.nrow(), x.ncol());
  h2d2r::multiply(*MatrixHandle(handle), x.begin(), x.ncol(), product.begin());
  return product;
}

// The sum of the given columns, each times its weight.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_combine_columns(SEXP handle, SEXP columns,
                                        const std::vector<float>& weights) {
  return MatrixHandle(handle)->combine(from_one_based(columns), weights);
}
