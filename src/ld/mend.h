#ifndef H2D2R_LD_MEND_H
#define H2D2R_LD_MEND_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace h2d2r {

// A view of a square column-major matrix of LD, as a user or a file gave it.
struct Square {
  double* entries;
  int size;

  double& operator()(int row, int column) const {
    return entries[static_cast<std::size_t>(column) * size + row];
  }
};

enum class Triangle : std::uint8_t { kNeither, kUpper, kLower };

// The triangle that holds only zeros and NaN while the other does not.
Triangle empty_triangle(const Square& r);

// Fills the `empty` triangle from the other.
void mirror_triangle(const Square& r, Triangle empty);

// The largest difference between an entry and its mirror image. A NaN on one
// side alone counts as the least difference there can be.
double largest_asymmetry(const Square& r);

void average_triangles(const Square& r);

// Writes diag(scale) r diag(scale) to `out`, with ones on the diagonal. A zero
// scale clears its row and column.
void rescale(const Square& r, const std::vector<double>& scale,
             const Square& out);

// Clears the fewest variants, roughly, that account for every entry that is
// not finite, and returns them.
std::vector<int> clear_missing(const Square& r);

}  // namespace h2d2r

#endif
