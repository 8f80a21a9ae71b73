#ifndef H2D2R_TEXT_LINES_H
#define H2D2R_TEXT_LINES_H

#include <cstdint>
#include <istream>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace h2d2r {

struct TableShape {
  char separator = '\t';  // A space stands for any run of blanks
  int width = 0;
  int skip = 0;  // Lines above the first row, less empty ones
  std::vector<std::string> remarks;  // Lines that are no rows, wherever found
};

struct RowCount {
  std::int64_t lines_above = 0;
  std::int64_t rows = 0;
};

// Counts a table's rows while copying it to `tidy` with one kind of line end
// and of blank, and with its comments and remarks emptied. Without `tidy`, it
// gives up at the first line that a copy would change.
std::optional<RowCount> tidy_rows(std::istream& text, const TableShape& shape,
                                  std::ostream* tidy);

}  // namespace h2d2r

#endif
