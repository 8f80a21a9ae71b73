#ifndef H2D2R_VARIANTS_ROUNDING_H
#define H2D2R_VARIANTS_ROUNDING_H

#include <cstddef>

namespace h2d2r {

// How far each number of a column may lie from its value before it was printed:
// half a unit of its last digit, or 0 if it has six significant digits or more.
// Trailing zeros are restored from the column's other numbers of the same size,
// so any mixture of fixed and floating formats works. NaN gives 0.
void half_units(const double* values, std::size_t size, double* half);

// A z-score, and the standard deviation that rounding adds to it.
struct Score {
  double z;
  double error;
};

// Whether two scores differ in size by no more than rounding explains.
bool can_be_same(Score one, Score other);

// The more precise of two scores of one test, or `present` if they disagree.
// `other` may lack its sign, as one from a p-value does.
Score finer_score(Score present, Score other, bool other_is_signed);

}  // namespace h2d2r

#endif
