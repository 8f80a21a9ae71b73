#ifndef H2D2R_MISMATCH_SCAN_H
#define H2D2R_MISMATCH_SCAN_H

#include <vector>

#include "model/matrix.h"

namespace h2d2r {

constexpr int kNeighbours = 16;

// All that is learned from the one pass over an LD matrix, by variant.
struct Scan {
  // The kNeighbours strongest correlates, strongest first; -1 fills the rest.
  std::vector<int> neighbours;

  // The largest magnitude off the diagonal.
  std::vector<double> peak;

  // A random projection of row minus column. Not finite if either is not.
  std::vector<double> asymmetry;

  bool has_negative;
};

Scan scan_ld(const Matrix& ld, int threads);

// Scan::neighbours for `variants`, each sought among the 70 or so that are
// listed on either side of it. The time is linear in their number.
std::vector<int> nearby_neighbours(const Matrix& ld,
                                   const std::vector<int>& variants,
                                   int threads);

// Scan::neighbours with their correlations, which are read from the matrix
// once.
class Neighbours {
 public:
  Neighbours() = default;  // of no variant
  Neighbours(const Matrix& ld, std::vector<int> listed, int threads);

  // A variant's correlates from the strongest down, then -1.
  int at(int variant, int rank) const {
    return listed_.empty() ? -1 : listed_[variant * kNeighbours + rank];
  }
  float r(int variant, int rank) const {
    return r_[variant * kNeighbours + rank];
  }

  // Every r in turn, kNeighbours for each variant.
  const std::vector<float>& correlations() const { return r_; }

 private:
  std::vector<int> listed_;
  std::vector<float> r_;
};

}  // namespace h2d2r

#endif
