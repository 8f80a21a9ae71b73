#ifndef H2D2R_SIMD_KERNELS_H
#define H2D2R_SIMD_KERNELS_H

#include <cstddef>

#include "simd/sites.h"

namespace h2d2r {

// Rows in one tile of a factor, and columns in one product of two tiles.
constexpr int kTileRows = 16;
constexpr int kTileColumns = 4;

// Rows that Kernels::dot_rows takes at once.
constexpr int kDotRows = 4;

// Entries that share one peak in Kernels::inspect.
constexpr int kPeakBlock = 32;

struct ColumnSummary {
  float product;
  float lowest;
};

// Float arrays must have room for padded(size) entries.
struct Kernels {
  int width;

  // out = source, narrowed to float. `source` needs no padding.
  void (*narrow)(const double* source, float* out, int size);

  // out = base + sum of coefficient[i] * column[i]. A null base is zero.
  void (*combine)(const float* base, const float* const* column,
                  const float* coefficient, int count, float* out, int size);

  // For the leading `count` rows of a small matrix whose stride is a multiple
  // of 8: m += step x x', and out = x' m.
  void (*add_outer)(double* m, int stride, const double* x, double step,
                    int count);
  void (*multiply_left)(const float* x, const double* m, int stride,
                        double* out, int count);

  // `c` holds the columns of the updates, one after another.
  void (*condition)(const Updates& updates, const float* c, float* u, float* d,
                    int studies, int stride, int size);

  // score = log of a (scale / threshold)^a times the Bayes factor at each site.
  void (*score_sites)(const Sites& sites, const Slab& slab, float* score);

  // Adds each site's moments times its probability. That is `weight` itself,
  // or weight / (weight + null_weight) when null_weight is positive. `noise`
  // has a standard normal for each of the slab's studies after the first.
  void (*add_moments)(const Sites& sites, const Slab& slab, const float* weight,
                      float null_weight, const float* noise,
                      const Moments& sums);

  // Adds the first-order moments of the available sites' dormant effects.
  // `covariance` is the prior mean of the slabs' correlation matrices.
  void (*add_dormant)(const Sites& sites, const float* covariance,
                      float threshold, float precision, const Moments& sums);

  // Writes the log posterior odds of each subset against the empty one, with
  // bit i standing for effect i. `table` is scratch.
  void (*score_subsets)(const Subsets& subsets, float* table, float* score);

  // Turns log weights into weights, in place.
  WeightSums (*exponentiate)(float* weight, int size);

  // Returns column . probe and the lowest entry, adds column * probe_entry to
  // `image`, and stores the largest magnitude of each block in `peak`. `size`
  // must be a multiple of kPeakBlock.
  ColumnSummary (*inspect)(const float* column, const float* probe,
                           float probe_entry, float* image, float* peak,
                           int size);

  // out[c * stride + r] += sum over t of left[t][r] * right[t][c]. Both inputs
  // have kTileRows floats for each t.
  void (*multiply_tiles)(const float* left, const float* right, int depth,
                         float* out, int stride);

  // These take rows that are `length` apart, whole vectors, and as long.

  // out[c * stride + r] = row r . others[c], for `count` rows and `width`
  // others. Up to kDotRows - 1 rows past the last are read.
  void (*dot_rows)(const float* rows, int length, int count,
                   const float* const* others, int width, float* out,
                   std::size_t stride);

  // out[i] = row listed[i] . other.
  void (*dot_listed)(const float* rows, int length, const int* listed,
                     int count, const float* other, double* out);

  // The largest c^2 / (max(variance, 0) + slack).
  float (*largest_claim)(const float* c, const float* variance,
                         const float* slack, int size);

  // out += weight * x. Neither needs padding.
  void (*add)(const float* x, float weight, float* out, int size);

  // out += x * y, entry by entry.
  void (*add_products)(const float* x, const float* y, float* out, int size);
};

// The fastest kernels that this CPU runs.
const Kernels& kernels();

// Writes the weight of each site for an effect with this slab.
inline WeightSums weigh(const Sites& sites, const Slab& slab, float* weight) {
  const Kernels& kernel = kernels();
  kernel.score_sites(sites, slab, weight);
  return kernel.exponentiate(weight, sites.size);
}

}  // namespace h2d2r

#endif
