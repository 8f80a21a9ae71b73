#include "bind_matrix.h"

#include <algorithm>
#include <cmath>

#include "model/factor.h"
#include "model/genotypes.h"

namespace {

using Rcpp::_;

// Reads a double or integer matrix, or a dgCMatrix, without calling R.
std::function<void(int, double*)> column_reader(SEXP x, std::size_t rows) {
  if (Rf_isReal(x) != 0) {
    return [entries = REAL(x), rows](int j, double* out) {
      std::copy_n(entries + j * rows, rows, out);
    };
  }
  if (Rf_isInteger(x) != 0) {
    return [entries = INTEGER(x), rows](int j, double* out) {
      std::transform(
          entries + j * rows, entries + (j + 1) * rows, out,
          [](int call) { return call == NA_INTEGER ? NAN : double(call); });
    };
  }
  const Rcpp::S4 sparse(x);
  return [start = INTEGER(sparse.slot("p")), row = INTEGER(sparse.slot("i")),
          entries = REAL(sparse.slot("x")), rows](int j, double* out) {
    std::fill_n(out, rows, 0.0);
    for (int at = start[j]; at < start[j + 1]; ++at) out[row[at]] = entries[at];
  };
}

}  // namespace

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

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_summarise_genotypes(SEXP genotypes, int variants,
                                   const Rcpp::NumericMatrix& covariates,
                                   const Rcpp::NumericVector& trait,
                                   int threads) {
  const int people = covariates.nrow();
  h2d2r::GenotypeSummary summary = h2d2r::summarise_genotypes(
      {people, variants, column_reader(genotypes, people), covariates.begin(),
       covariates.ncol(), trait.begin()},
      threads, Rcpp::checkUserInterrupt);
  return Rcpp::List::create(_["mean"] = summary.mean,
                            _["length"] = summary.length,
                            _["correlation"] = summary.trait_correlation,
                            _["ld"] = MatrixHandle(summary.ld.release()));
}
