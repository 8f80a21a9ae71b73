#ifndef H2D2R_MODEL_COMBINED_H
#define H2D2R_MODEL_COMBINED_H

// Views that put the matrices of several studies together. Each refers to the
// matrices that it is given.

#include <memory>
#include <vector>

#include "model/matrix.h"

namespace h2d2r {

// `matrix` among `size` variants, of which its own are `places`. The rest have
// zeros.
std::unique_ptr<Matrix> embedded(const Matrix& matrix, std::vector<int> places,
                                 int size);

std::unique_ptr<Matrix> weighted_sum(std::vector<const Matrix*> matrices,
                                     std::vector<double> weights);

}  // namespace h2d2r

#endif
