#ifndef H2D2R_MODEL_COMBINED_H
#define H2D2R_MODEL_COMBINED_H

// Views that put the matrices of several studies together. Each refers to the
// matrices that it is given.

#include <memory>
#include <vector>

#include "model/matrix.h"

namespace h2d2r {

// `matrix` among more variants: variant j is scale[j] times its variant own[j].
// The scale of one that it lacks is zero.
std::unique_ptr<Matrix> embedded(const Matrix& matrix, std::vector<int> own,
                                 std::vector<float> scale);

std::unique_ptr<Matrix> weighted_sum(std::vector<const Matrix*> matrices,
                                     std::vector<double> weights);

}  // namespace h2d2r

#endif
