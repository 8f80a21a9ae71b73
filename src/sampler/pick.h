#ifndef H2D2R_SAMPLER_PICK_H
#define H2D2R_SAMPLER_PICK_H

#include "sampler/random.h"
#include "simd/kernels.h"

namespace h2d2r {

// An index below `size`, drawn by the weights that a kernel wrote. It picks a
// lane and then an index within it, which shortens the scan.
inline int pick_weighted(const float* weights, int size, const WeightSums& sums,
                         Random& random) {
  const auto pick = [&](const float* weight, int first, int step, int end,
                        double total) {
    double left = random.uniform() * total;
    int chosen = first;
    for (int j = first; j < end && left > 0; j += step) {
      if (weight[j] > 0) chosen = j;
      left -= weight[j];
    }
    return chosen;
  };
  const int width = kernels().width;
  const int lane = pick(sums.lanes.data(), 0, 1, width, sums.total);
  return pick(weights, lane, width, size, sums.lanes[lane]);
}

}  // namespace h2d2r

#endif
