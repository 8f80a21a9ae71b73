#ifndef H2D2R_BIND_MATRIX_H
#define H2D2R_BIND_MATRIX_H

#include <Rcpp.h>

#include <memory>
#include <vector>

#include "model/matrix.h"

// R holds a Matrix by an external pointer.
using MatrixHandle = Rcpp::XPtr<h2d2r::Matrix>;

inline MatrixHandle as_handle(std::unique_ptr<h2d2r::Matrix> matrix) {
  return MatrixHandle(matrix.release());
}

inline std::vector<int> from_one_based(SEXP indices) {
  auto shifted = Rcpp::as<std::vector<int>>(indices);
  for (int& index : shifted) --index;
  return shifted;
}

inline Rcpp::IntegerVector to_one_based(const std::vector<int>& indices) {
  Rcpp::IntegerVector shifted(indices.begin(), indices.end());
  for (int& index : shifted) ++index;
  return shifted;
}

#endif
