#ifndef H2D2R_MODEL_TERMS_H
#define H2D2R_MODEL_TERMS_H

#include <vector>

namespace h2d2r {

struct Term {
  int variant;
  double value;
};

// A sparse vector over the variants.
using Terms = std::vector<Term>;

}  // namespace h2d2r

#endif
