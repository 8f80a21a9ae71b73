#include "text/lines.h"

#include <algorithm>
#include <string_view>

namespace h2d2r {
namespace {

bool replace_all(std::string& line, std::string_view from,
                 std::string_view to) {
  std::size_t at = line.find(from);
  if (at == line.npos) return false;
  std::string changed;
  std::size_t done = 0;
  for (; at != line.npos; at = line.find(from, done)) {
    changed.append(line, done, at - done).append(to);
    done = at + from.size();
  }
  line = changed.append(line, done);
  return true;
}

bool is_row(std::string_view line, const TableShape& shape) {
  // A whole row of empty cells can be data: the LD of a constant variant.
  if (line.find_first_not_of(" \t,;\"") == line.npos) {
    return shape.separator != ' ' && shape.width > 1 &&
           std::count(line.begin(), line.end(), shape.separator) + 1 ==
               shape.width;
  }
  const bool comment =
      line[0] == '#' && line.substr(1, 2) != "NA" && line.substr(1, 3) != "N/A";
  return !comment &&
         std::count(shape.remarks.begin(), shape.remarks.end(), line) == 0;
}

}  // namespace

std::optional<RowCount> tidy_rows(std::istream& text, const TableShape& shape,
                                  std::ostream* tidy) {
  RowCount count;
  int to_skip = shape.skip;
  bool first = true;
  for (std::string block; std::getline(text, block); first = false) {
    if (first) replace_all(block, "\xEF\xBB\xBF", "");
    // Less its mark and its zero bytes, a spreadsheet's UTF-16 is plain text.
    bool changed = first && (replace_all(block, "\xFF\xFE", "") ||
                             replace_all(block, "\xFE\xFF", ""));
    changed |= replace_all(block, {"\0", 1}, "");
    changed |= replace_all(block, "\xC2\xA0", " ");
    changed |= shape.separator == ' ' && replace_all(block, "\t", " ");
    std::string_view rest = block;
    do {
      std::string_view line = rest.substr(0, rest.find('\r'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      if (to_skip > 0) {
        ++count.lines_above;
        to_skip -= line.empty() ? 0 : 1;
      } else if (!line.empty()) {
        const bool kept = is_row(line, shape);
        count.rows += kept ? 1 : 0;
        changed |= !kept;
        if (!kept) line = {};
      }
      if (tidy != nullptr) {
        *tidy << line << '\n';
      } else if (changed || !rest.empty()) {
        return std::nullopt;
      }
    } while (!rest.empty());
  }
  return count;
}

}  // namespace h2d2r
