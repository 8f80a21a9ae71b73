#include "model/growing_factor.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "model/low_rank.h"
#include "model/patchwork.h"

namespace h2d2r {

GrowingFactor::Slab::Slab(Tiles tiles, int capacity)
    : tiles(tiles),
      capacity(capacity),
      entries((tiles.end - tiles.begin) * kTileRows, capacity) {}

// Extents are widened to a grid about half as fine as they are long, so that
// many columns share a slab.
GrowingFactor::Slab& GrowingFactor::slab_for(Tiles extent) {
  constexpr int kFinestGrid = 4;
  constexpr int kWidestSlab = 192;
  int grid = kFinestGrid;
  while (3 * grid < extent.end - extent.begin) grid *= 2;
  const Tiles wide{extent.begin / grid * grid,
                   std::min((extent.end + grid - 1) / grid * grid, tiles())};
  int held = 0;
  for (Slab& slab : slabs_) {
    if (slab.tiles.begin != wide.begin || slab.tiles.end != wide.end) continue;
    if (slab.width() < slab.capacity) return slab;
    held += slab.width();
  }
  return slabs_.emplace_back(wide, std::clamp(3 * held, kWidest, kWidestSlab));
}

void GrowingFactor::append(const float* column, Tiles extent) {
  Slab& slab = slab_for(extent);
  slab.entries.set_column(slab.width(), column + slab.tiles.begin * kTileRows);
  slab.steps.push_back(columns_++);
}

void GrowingFactor::copy_tile(int tile, float* out) const {
  std::fill_n(out, columns_ * kTileRows, 0.0F);
  for (const Slab& slab : slabs_) {
    if (!slab.tiles.holds(tile * kTileRows)) continue;
    for (int t = 0; t < slab.width(); ++t) {
      std::copy_n(slab.row(tile * kTileRows) + t * kTileRows, kTileRows,
                  out + slab.steps[t] * kTileRows);
    }
  }
}

std::unique_ptr<Matrix> GrowingFactor::gram(double scale) const {
  std::map<std::pair<int, int>, std::vector<const Slab*>> groups;
  for (const Slab& slab : slabs_) {
    groups[{slab.tiles.begin, slab.tiles.end}].push_back(&slab);
  }
  const float root = std::sqrt(scale);
  std::vector<Patch> patches;
  for (const auto& [tiles, slabs] : groups) {
    const int first = tiles.first * kTileRows;
    const int size = std::min(tiles.second * kTileRows, rows_) - first;
    int rank = 0;
    for (const Slab* slab : slabs) rank += slab->width();
    auto matrix = std::make_unique<LowRankMatrix>(size, rank);
    for (int j = 0; j < size; ++j) {
      float* to = matrix->row(j);
      for (const Slab* slab : slabs) {
        const float* from = slab->row(first + j);
        const int width = slab->width();
        for (int t = 0; t < width; ++t) *to++ = root * from[t * kTileRows];
      }
    }
    patches.push_back({first, std::move(matrix)});
  }
  return patchwork(rows_, std::move(patches));
}

GrowingFactor::Picked::Picked(const GrowingFactor& factor)
    : factor_(factor),
      negated_(static_cast<std::size_t>(factor.columns_) * kTileRows) {}

void GrowingFactor::Picked::add(int row) {
  std::size_t at = rows_.size();
  for (const Slab& slab : factor_.slabs_) {
    for (int t = 0; t < slab.width() && slab.tiles.holds(row); ++t) {
      negated_[at + t * kTileRows] = -slab.row(row)[t * kTileRows];
    }
    at += slab.width() * kTileRows;
  }
  rows_.push_back(row);
}

void GrowingFactor::Picked::subtract_from_columns(Tiles tiles, float* columns,
                                                  int stride) const {
  const float* picked = negated_.data();
  for (const Slab& slab : factor_.slabs_) {
    std::array<bool, kTileRows / kTileColumns> crosses{};
    for (std::size_t c = 0; c < rows_.size(); ++c) {
      crosses[c / kTileColumns] |= slab.tiles.holds(rows_[c]);
    }
    const int end = std::min(tiles.end, slab.tiles.end);
    for (int i = std::max(tiles.begin, slab.tiles.begin); i < end; ++i) {
      for (int c = 0; c < kTileRows; c += kTileColumns) {
        if (!crosses[c / kTileColumns]) continue;
        // The next tile arrives in parts, while this one is at work.
        for (int t = c * slab.width() / kTileRows;
             i + 1 < end && t < (c + kTileColumns) * slab.width() / kTileRows;
             ++t) {
          __builtin_prefetch(slab.row((i + 1) * kTileRows) + t * kTileRows);
        }
        kernels().multiply_tiles(slab.row(i * kTileRows), picked + c,
                                 slab.width(),
                                 columns + c * stride + i * kTileRows, stride);
      }
    }
    picked += slab.width() * kTileRows;
  }
}

// The kernel takes kTileColumns rows at once, of which one is wanted.
void GrowingFactor::Picked::subtract_from_row(int row, float* entries) const {
  const int place = row % kTileColumns;
  std::array<float, kTileColumns * kTileRows> sums{};
  const float* picked = negated_.data();
  for (const Slab& slab : factor_.slabs_) {
    if (slab.tiles.holds(row)) {
      kernels().multiply_tiles(picked, slab.row(row - place), slab.width(),
                               sums.data(), kTileRows);
    }
    picked += slab.width() * kTileRows;
  }
  for (int c = 0; c < kTileRows; ++c) entries[c] += sums[place * kTileRows + c];
}

}  // namespace h2d2r
