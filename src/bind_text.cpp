#include <Rcpp.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace {

// NA if a quote is left open. A space stands for any run of blanks.
int count_fields(std::string_view line, char separator) {
  if (separator != ' ' && line.find('"') == line.npos) {
    return 1 +
           static_cast<int>(std::count(line.begin(), line.end(), separator));
  }
  int fields = separator == ' ' ? 0 : 1;
  bool quoted = false, after_blank = true;
  for (const char c : line) {
    const bool blank = c == ' ' || c == '\t';
    fields +=
        !quoted && (separator == ' ' ? after_blank && !blank : c == separator);
    quoted ^= c == '"';
    after_blank = blank;
  }
  return quoted ? NA_INTEGER : fields;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_count_fields(const Rcpp::CharacterVector& lines,
                                  char separator) {
  std::vector<int> counts;
  for (SEXP line : lines) counts.push_back(count_fields(CHAR(line), separator));
  return counts;
}

// Whether tidying would leave every line after the first `skip` as it is.
// [[Rcpp::export(rng = false)]]
bool cpp_has_only_rows(const std::string& path, int skip, char separator,
                       int width, const std::string& header) {
  std::ifstream text(path, std::ios::binary);
  for (std::string line; std::getline(text, line);) {
    if (!line.empty() && line.back() == '\r') line.pop_back();
    const auto has = [&](char c) { return line.find(c) != line.npos; };
    if (has('\r') || has('\0')) return false;
    if (skip-- > 0 || line.empty()) continue;
    unsigned char bits = 0;
    for (const char c : line) bits |= c;
    if (bits > 127 || line[0] == '#' || line == header ||
        (separator == ' ' && (has('\t') || line.back() == ',')) ||
        count_fields(line, separator) != width) {
      return false;
    }
  }
  return true;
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
