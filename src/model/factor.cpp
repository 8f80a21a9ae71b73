#include "model/factor.h"

#include <algorithm>
#include <vector>

#include "parallel/tasks.h"

namespace h2d2r {
namespace {

// A block is this many tiles square, and is summed over this many columns at a
// time, so that its inputs stay in cache.
constexpr int kBlockTiles = 8;
constexpr int kBlockRows = kBlockTiles * kTileRows;
constexpr int kStepDepth = 192;

}  // namespace

// Fills the block whose tiles start at `first` and `other`, and its mirror.
void Factor::multiply_block(int first, int other, int depth, bool adds,
                            DenseMatrix& out) const {
  const Kernels& kernel = kernels();
  Floats sums(kBlockRows * kBlockRows);
  const int height = std::min(kBlockRows, rows_ - first * kTileRows);
  const int width = std::min(kBlockRows, rows_ - other * kTileRows);
  const auto place = [&](int c) {
    return out.writable_column(other * kTileRows + c) + first * kTileRows;
  };
  for (int c = 0; c < width && adds; ++c) {
    std::copy_n(place(c), height, &sums[c * kBlockRows]);
  }
  for (int t = 0; t < depth; t += kStepDepth) {
    for (int c = 0; c < width; c += kTileColumns) {
      const float* right = &(*this)(other * kTileRows + c, t);
      for (int r = 0; r < height; r += kTileRows) {
        kernel.multiply_tiles(&(*this)(first * kTileRows + r, t), right,
                              std::min(kStepDepth, depth - t),
                              &sums[c * kBlockRows + r], kBlockRows);
      }
    }
  }
  for (int c = 0; c < width; ++c) {
    std::copy_n(&sums[c * kBlockRows], height, place(c));
  }
  for (int r = 0; r < height && first != other; ++r) {
    float* to = out.writable_column(first * kTileRows + r) + other * kTileRows;
    for (int c = 0; c < width; ++c) to[c] = sums[c * kBlockRows + r];
  }
}

void Factor::add_gram(std::unique_ptr<DenseMatrix>& sum, int depth, int threads,
                      const std::function<void()>& poll) const {
  const bool adds = sum != nullptr;
  if (!adds) sum = std::make_unique<DenseMatrix>(rows_);
  const int blocks = (tiles() + kBlockTiles - 1) / kBlockTiles;
  // About a tenth of a second's work for each thread between polls.
  const int slice = threads * std::max(100000 / std::max(depth, 100), 1);
  for (int column = 0; column < blocks; ++column) {
    for (int row = column; row < blocks; row += slice) {
      run_tasks(std::min(slice, blocks - row), threads, [&](int i) {
        multiply_block((row + i) * kBlockTiles, column * kBlockTiles, depth,
                       adds, *sum);
      });
      poll();
    }
  }
}

// Takes a slab of m's columns at a time, with the matching rows of x.
void multiply(const Matrix& m, const double* x, int count, double* out) {
  constexpr int kSlab = 72;
  const std::size_t size = m.size();
  const Factor left(m.size(), kSlab);
  const Factor right(count, kSlab);
  const int rows = left.tiles() * kTileRows;
  Floats column(rows);
  Floats row(right.tiles() * kTileRows);
  Floats sums(row.size() * rows);
  for (int first = 0; first < m.size(); first += kSlab) {
    const int depth = std::min(kSlab, m.size() - first);
    for (int t = 0; t < depth; ++t) {
      m.read_column(first + t, column.data());
      left.set_column(t, column.data());
      for (int c = 0; c < count; ++c) row[c] = x[c * size + first + t];
      right.set_column(t, row.data());
    }
    for (int i = 0; i < left.tiles(); ++i) {
      for (int c = 0; c < count; c += kTileColumns) {
        kernels().multiply_tiles(left.tile(i), &right(c, 0), depth,
                                 &sums[c * rows + i * kTileRows], rows);
      }
    }
  }
  for (int c = 0; c < count; ++c) {
    std::copy_n(&sums[c * rows], size, out + c * size);
  }
}

}  // namespace h2d2r
