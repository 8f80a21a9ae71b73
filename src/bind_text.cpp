#include <Rcpp.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <string>
#include <unordered_set>
#include <vector>

#include "text/lines.h"

// The number of `rows`, the lines to `skip`, and the `path` to read them from:
// `file` or `copy`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_tidy_rows(const std::string& file, const std::string& copy,
                         char separator, int width, int skip,
                         const std::vector<std::string>& remarks) {
  const h2d2r::TableShape shape{separator, width, skip, remarks};
  std::ifstream text(file, std::ios::binary);
  auto count = h2d2r::tidy_rows(text, shape, nullptr);
  const bool copied = !count;
  if (copied) {
    std::ofstream tidy(copy, std::ios::binary);
    text.clear();
    count = h2d2r::tidy_rows(text.seekg(0), shape, &tidy);
    if (!tidy.flush()) Rcpp::stop("the temporary folder is full.");
  }
  const h2d2r::RowCount found = count.value_or(h2d2r::RowCount{});
  return Rcpp::List::create(
      Rcpp::Named("rows") = static_cast<double>(found.rows),
      Rcpp::Named("skip") = static_cast<double>(found.lines_above),
      Rcpp::Named("path") = copied ? copy : file);
}

// unique() for a long vector of few strings, without a table of its length.
// [[Rcpp::export(rng = false)]]
Rcpp::CharacterVector cpp_distinct_strings(const Rcpp::CharacterVector& x) {
  std::unordered_set<SEXP> seen;
  std::vector<SEXP> distinct;
  std::copy_if(STRING_PTR_RO(x), STRING_PTR_RO(x) + x.size(),
               std::back_inserter(distinct),
               [&](SEXP string) { return seen.insert(string).second; });
  return {distinct.begin(), distinct.end()};
}

// which(x %in% words) for a few ASCII words. R holds one copy of each, so this
// compares addresses, and never visits the millions of strings behind them.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_which_among(const Rcpp::CharacterVector& x,
                                 const Rcpp::CharacterVector& words) {
  const SEXP* strings = STRING_PTR_RO(x);
  const SEXP* first = STRING_PTR_RO(words);
  const SEXP* last = first + words.size();
  std::vector<int> found;
  for (R_xlen_t i = 0, size = x.size(); i < size; ++i) {
    if (std::find(first, last, strings[i]) != last) {
      found.push_back(static_cast<int>(i) + 1);
    }
  }
  return found;
}
