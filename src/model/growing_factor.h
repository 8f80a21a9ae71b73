#ifndef H2D2R_MODEL_GROWING_FACTOR_H
#define H2D2R_MODEL_GROWING_FACTOR_H

#include <deque>
#include <memory>
#include <vector>

#include "model/factor.h"

namespace h2d2r {

// The tiles [begin, end) of a factor's rows.
struct Tiles {
  bool holds(int row) const {
    return row >= begin * kTileRows && row < end * kTileRows;
  }

  int begin;
  int end;
};

// A factor L that gains a column at a time, and is never copied. A column may
// be zero outside a run of tiles, and then costs only those.
class GrowingFactor {
 public:
  explicit GrowingFactor(int rows) : rows_(rows) {}

  int tiles() const { return (rows_ + kTileRows - 1) / kTileRows; }

  // `column` fills every tile, and is zero outside `extent`.
  void append(const float* column, Tiles extent);

  // Writes one tile of every column in turn.
  void copy_tile(int tile, float* out) const;

  // L L' times `scale`.
  std::unique_ptr<Matrix> gram(double scale) const;

  // Up to kTileRows rows of L, laid out to be multiplied with the others. They
  // are valid until L grows.
  class Picked {
   public:
    explicit Picked(const GrowingFactor& factor);

    void add(int row);
    const std::vector<int>& rows() const { return rows_; }

    // Takes L L' from these tiles of the picked columns, which are `stride`
    // apart and have room for a multiple of kTileColumns.
    void subtract_from_columns(Tiles tiles, float* columns, int stride) const;

    // Takes L L' from one row's entries in the picked columns.
    void subtract_from_row(int row, float* entries) const;

   private:
    const GrowingFactor& factor_;
    std::vector<int> rows_;
    Floats negated_;  // one tile, slab after slab
  };

 private:
  // Columns that share their tiles. `steps` are their places in L.
  struct Slab {
    Slab(Tiles tiles, int capacity);

    int width() const { return static_cast<int>(steps.size()); }

    // The row's entries are kTileRows apart.
    const float* row(int row) const {
      return &entries(row - tiles.begin * kTileRows, 0);
    }

    Tiles tiles;
    int capacity;
    Factor entries;
    std::vector<int> steps;
  };

  Slab& slab_for(Tiles extent);

  int rows_;
  int columns_ = 0;
  std::deque<Slab> slabs_;
};

}  // namespace h2d2r

#endif
