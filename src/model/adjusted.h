#ifndef H2D2R_MODEL_ADJUSTED_H
#define H2D2R_MODEL_ADJUSTED_H

#include <memory>
#include <vector>

#include "model/matrix.h"

namespace h2d2r {

// Another matrix with `extra` added to its diagonal.
std::unique_ptr<Matrix> plus_diagonal(std::unique_ptr<Matrix> matrix,
                                      std::vector<double> extra);

// The difference of two matrices, of which the first must outlive it.
std::unique_ptr<Matrix> minus(const Matrix& matrix,
                              std::unique_ptr<Matrix> part);

}  // namespace h2d2r

#endif
