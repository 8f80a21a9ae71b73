#include "bind_matrix.h"

#include <cmath>

#include "model/combined.h"
#include "model/factor.h"
#include "model/sparse.h"

// A view of `entries`, which the handle keeps alive.
// [[Rcpp::export(rng = false)]]
SEXP cpp_view_matrix(const Rcpp::NumericMatrix& entries) {
  return MatrixHandle(new h2d2r::DenseMatrix(entries.begin(), entries.ncol()),
                      true, R_NilValue, entries);
}

// Likewise of a dgCMatrix.
// [[Rcpp::export(rng = false)]]
SEXP cpp_view_sparse(const Rcpp::S4& x) {
  return MatrixHandle(
      new h2d2r::SparseMatrix(INTEGER(x.slot("Dim"))[0], INTEGER(x.slot("p")),
                              INTEGER(x.slot("i")), REAL(x.slot("x"))),
      true, R_NilValue, x);
}

// diag(scale) entries diag(scale). A zero scale clears its row and column.
// [[Rcpp::export(rng = false)]]
SEXP cpp_scale_matrix(const Rcpp::NumericMatrix& entries,
                      const std::vector<double>& scale) {
  return as_handle(h2d2r::DenseMatrix::scaled(entries.begin(), scale));
}

// A view of a matrix among more variants; see embedded().
// [[Rcpp::export(rng = false)]]
SEXP cpp_embed_matrix(SEXP handle, SEXP own, const std::vector<float>& scale) {
  return MatrixHandle(
      h2d2r::embedded(*MatrixHandle(handle), from_one_based(own), scale)
          .release(),
      true, R_NilValue, handle);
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
  const MatrixHandle matrix(handle);
  h2d2r::Terms terms;
  for (const int j : from_one_based(columns)) {
    terms.push_back({j, weights[terms.size()]});
  }
  h2d2r::Floats sum(h2d2r::padded(matrix->size()));
  matrix->add_product(terms, 1, sum.data());
  return {sum.begin(), sum.begin() + matrix->size()};
}

// The rows and columns of `variants`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_matrix_block(SEXP handle, SEXP variants) {
  const int size = Rf_length(variants);
  return {size, size,
          MatrixHandle(handle)->among(from_one_based(variants)).begin()};
}

// Those below the diagonal, by column, as whole multiples of 1 / `scale`.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_rounded_triangle(SEXP handle, SEXP variants,
                                         double scale) {
  const MatrixHandle matrix(handle);
  const std::vector<int> listed = from_one_based(variants);
  const int size = static_cast<int>(listed.size());
  Rcpp::IntegerVector rounded = Rcpp::no_init(size * (size - 1) / 2);
  std::vector<double> entries(size);
  int* out = rounded.begin();
  for (int k = 1; k < size; ++k) {
    matrix->gather(listed[k - 1], &listed[k], size - k, entries.data());
    for (int i = 0; i < size - k; ++i) {
      *out++ =
          static_cast<int>(scale * entries[i] + std::copysign(0.5, entries[i]));
    }
  }
  return rounded;
}

// The entries at pairs of rows and columns.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_matrix_entries(SEXP handle,
                                       const Rcpp::IntegerVector& rows,
                                       const Rcpp::IntegerVector& columns) {
  const h2d2r::Matrix& matrix = *MatrixHandle(handle);
  Rcpp::NumericVector entries(rows.size());
  for (R_xlen_t i = 0; i < rows.size(); ++i) {
    entries[i] = matrix(rows[i] - 1, columns[i] - 1);
  }
  return entries;
}
