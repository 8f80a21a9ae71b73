#include "ld/calls_matrix.h"

#include <algorithm>
#include <array>

#include "simd/kernels.h"

namespace h2d2r {

void CallsMatrix::gather(int column, const int* rows, int count,
                         double* out) const {
  genotypes_.correlate(column, rows, count, MissingCalls::kMean, out);
}

// A run of rows stays in cache while every column passes over it.
void CallsMatrix::read(const Block& block) const {
  constexpr int kRun = 64;
  std::array<double, kRun> r;
  for (int done = 0; done < block.count; done += kRun) {
    const int begin = block.first + done;
    const int run = std::min(kRun, block.count - done);
    for (int c = 0; c < block.width; ++c) {
      genotypes_.correlate(block.columns[c], begin, begin + run,
                           MissingCalls::kMean, r.data());
      kernels().narrow(r.data(), block.out + c * block.stride + done, run);
    }
  }
}

}  // namespace h2d2r
