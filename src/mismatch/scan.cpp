#include "mismatch/scan.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <utility>

#include "parallel/tasks.h"
#include "simd/kernels.h"

namespace h2d2r {
namespace {

// Fixed, so that the number of threads never changes a sum.
constexpr int kParts = 16;

// Correlations weaker than this say nothing about a variant's z-score.
constexpr float kWeakest = 0.2F;

// Writes the strongest entries of `column`, and returns the strongest of all.
// The search starts at the diagonal, where they usually are, after which most
// blocks can be passed over by their peaks.
float find_neighbours(const Floats& column, const Floats& peaks, int diagonal,
                      int* neighbours) {
  std::array<float, kNeighbours> strength;
  strength.fill(kWeakest);
  const int blocks = static_cast<int>(peaks.size());
  const auto visit = [&](int block) {
    if (!(peaks[block] > strength.back())) return;
    for (int j = block * kPeakBlock; j < (block + 1) * kPeakBlock; ++j) {
      const float entry = std::abs(column[j]);
      if (!(entry > strength.back())) continue;
      int at = kNeighbours - 1;
      for (; at > 0 && strength[at - 1] < entry; --at) {
        strength[at] = strength[at - 1];
        neighbours[at] = neighbours[at - 1];
      }
      strength[at] = entry;
      neighbours[at] = j;
    }
  };
  const int centre = diagonal / kPeakBlock;
  for (int step = 0; step <= std::max(centre, blocks - centre); ++step) {
    if (centre + step < blocks) visit(centre + step);
    if (centre - step > 0) visit(centre - step - 1);
  }
  return neighbours[0] < 0 ? 0 : strength[0];
}

}  // namespace

// Symmetry is tested by comparing R x with R' x for a random x, which needs no
// strided reads.
Scan scan_ld(const Matrix& ld, int threads) {
  const int size = ld.size();
  const int blocks = (size + kPeakBlock - 1) / kPeakBlock;
  const int length = blocks * kPeakBlock;
  Floats probe(length);
  std::minstd_rand engine;
  for (float& x : probe) x = 0.5F + static_cast<float>(engine() % 1024) / 1024;
  for (float& x : probe) x = engine() % 2 == 0 ? x : -x;

  Scan scan{std::vector<int>(static_cast<std::size_t>(size) * kNeighbours, -1),
            std::vector<double>(size), std::vector<double>(size), false};
  std::vector<Floats> images(kParts, Floats(length));
  std::array<float, kParts> lowest{};
  run_tasks(kParts, threads, [&](int part) {
    Floats column(length);
    Floats peaks(blocks);
    float least = 0;
    for (int j = size * part / kParts; j < size * (part + 1) / kParts; ++j) {
      ld.read_column(j, column.data());
      column[j] = 0;
      const ColumnSummary summary =
          kernels().inspect(column.data(), probe.data(), probe[j],
                            images[part].data(), peaks.data(), length);
      scan.asymmetry[j] = summary.product;
      least = std::min(least, summary.lowest);
      scan.peak[j] =
          find_neighbours(column, peaks, j, &scan.neighbours[j * kNeighbours]);
    }
    lowest[part] = least;
  });
  for (const Floats& image : images) {
    for (int j = 0; j < size; ++j) scan.asymmetry[j] -= image[j];
  }
  scan.has_negative = *std::min_element(lowest.begin(), lowest.end()) < 0;
  return scan;
}

std::vector<int> nearby_neighbours(const Matrix& ld,
                                   const std::vector<int>& variants,
                                   int threads) {
  constexpr int kWidth = 24;
  constexpr int kLength = 5 * kPeakBlock;
  std::vector<int> neighbours(static_cast<std::size_t>(ld.size()) * kNeighbours,
                              -1);
  const int count = static_cast<int>(variants.size());
  run_ranges(count, kWidth, threads, [&](int begin, int end) {
    const int first = std::max(begin - (kLength - kWidth) / 2, 0);
    const int length = std::min(kLength, count - first);
    std::array<double, kLength> entries;
    Floats column(kLength);
    const Floats peaks(kLength / kPeakBlock, 1);
    for (int i = begin; i < end; ++i) {
      ld.gather(variants[i], &variants[first], length, entries.data());
      std::copy_n(entries.begin(), length, column.begin());
      column[i - first] = 0;
      int* found = &neighbours[variants[i] * kNeighbours];
      find_neighbours(column, peaks, i - first, found);
      for (int k = 0; k < kNeighbours && found[k] >= 0; ++k) {
        found[k] = variants[first + found[k]];
      }
    }
  });
  return neighbours;
}

Neighbours::Neighbours(const Matrix& ld, std::vector<int> listed, int threads)
    : listed_(std::move(listed)), r_(listed_.size()) {
  constexpr int kRun = 512;
  const int size = static_cast<int>(listed_.size() / kNeighbours);
  run_ranges(size, kRun, threads, [&](int begin, int end) {
    std::vector<double> entries(kRun * kNeighbours);
    for (int j = begin; j < end; ++j) {
      const int* rows = &listed_[j * kNeighbours];
      const auto count = std::find(rows, rows + kNeighbours, -1) - rows;
      ld.gather(j, rows, static_cast<int>(count),
                &entries[(j - begin) * kNeighbours]);
    }
    std::copy_n(entries.begin(), (end - begin) * kNeighbours,
                &r_[begin * kNeighbours]);
  });
}

}  // namespace h2d2r
