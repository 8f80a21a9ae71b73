#ifndef H2D2R_MISMATCH_DENTIST_H
#define H2D2R_MISMATCH_DENTIST_H

#include <vector>

#include "model/matrix.h"

namespace h2d2r {

// The chi-squared of z given another variant's, with which it has correlation
// r.
double dentist_s(double z, double z_other, double r);

// Whether the paper's filter drops each variant, for disagreeing with a more
// significant one in LD. z may be NaN.
std::vector<bool> dentist_filter(const Matrix& ld,
                                 const std::vector<double>& z);

}  // namespace h2d2r

#endif
