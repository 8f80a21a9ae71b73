#include <Rcpp.h>

#include <fstream>
#include <string>
#include <vector>

#include "text/lines.h"

// The number of `rows`, and the `path` to read them from: `file` or `copy`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_tidy_rows(const std::string& file, const std::string& copy,
                         char separator, int width, int skip,
                         const std::vector<std::string>& remarks) {
  const h2d2r::TableShape shape{separator, width, skip, remarks};
  std::ifstream text(file, std::ios::binary);
  auto rows = h2d2r::tidy_rows(text, shape, nullptr);
  const bool copied = !rows;
  if (copied) {
    std::ofstream tidy(copy, std::ios::binary);
    text.clear();
    rows = h2d2r::tidy_rows(text.seekg(0), shape, &tidy);
    if (!tidy.flush()) Rcpp::stop("the temporary folder is full.");
  }
  return Rcpp::List::create(
      Rcpp::Named("rows") = static_cast<double>(rows.value_or(0)),
      Rcpp::Named("path") = copied ? copy : file);
}
