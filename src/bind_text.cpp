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

// Calls visit(number, line, whether it ends in CR alone). The sequences that
// may follow the features of a GFF3 file are left unread.
template <typename Visit>
void for_each_line(const std::string& path, Visit visit) {
  std::ifstream text(path, std::ios::binary);
  int number = 0;
  for (std::string block; std::getline(text, block);) {
    std::string_view rest = block;
    do {
      const std::string_view line = rest.substr(0, rest.find('\r'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      visit(++number, line, !rest.empty());
      if (line == "##FASTA") return;
    } while (!rest.empty());
  }
}

}  // namespace

// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_count_fields(const Rcpp::CharacterVector& lines,
                                  char separator) {
  std::vector<int> counts;
  for (SEXP line : lines) counts.push_back(count_fields(CHAR(line), separator));
  return counts;
}

// The `number` and `text` of the lines that are not plainly rows, below the
// first `skip` that are not empty. Also the lines `above` the rows, and the
// number of the `last` plain one.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_odd_lines(const std::string& path, int skip, char separator,
                         int width, const std::string& header) {
  const auto is_plain = [&](std::string_view line) {
    unsigned char bits = 0;
    for (const char c : line) bits |= c;
    const auto has = [&](char c) { return line.find(c) != line.npos; };
    return bits < 128 && !has('\0') && line[0] != '#' && line != header &&
           count_fields(line, separator) == width &&
           (separator != ' ' || (!has('\t') && line.back() != ','));
  };
  std::vector<int> numbers;
  std::vector<std::string> texts;
  int above = 0, last = 0;
  for_each_line(path, [&](int number, std::string_view line, bool ends_in_cr) {
    const bool is_above = skip > 0;
    above += is_above ? 1 : 0;
    skip -= line.empty() ? 0 : 1;
    if (is_above) line = {};
    if (ends_in_cr || !(line.empty() || is_plain(line))) {
      numbers.push_back(number);
      std::remove_copy(line.begin(), line.end(),
                       std::back_inserter(texts.emplace_back()), '\0');
    } else if (!line.empty()) {
      last = number;
    }
  });
  return Rcpp::List::create(
      Rcpp::Named("number") = numbers, Rcpp::Named("text") = texts,
      Rcpp::Named("above") = above, Rcpp::Named("last") = last);
}

// Copies a file with other `texts` at the rising line `numbers`. False if the
// copy is not whole.
// [[Rcpp::export(rng = false)]]
bool cpp_replace_lines(const std::string& path, const std::string& copy,
                       const std::vector<int>& numbers,
                       const std::vector<std::string>& texts) {
  std::ofstream out(copy, std::ios::binary);
  std::size_t next = 0;
  for_each_line(path, [&](int number, std::string_view line, bool) {
    if (next < numbers.size() && numbers[next] == number) line = texts[next++];
    out << line << '\n';
  });
  return out.flush().good();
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
