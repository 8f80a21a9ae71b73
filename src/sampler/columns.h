#ifndef H2D2R_SAMPLER_COLUMNS_H
#define H2D2R_SAMPLER_COLUMNS_H

#include <vector>

#include "sampler/window.h"

namespace h2d2r {

// Working room for a chain's Collapsed, which its copies need not carry.
struct Scratch {
  void reserve(int components, int matrices, int image_width) {
    if (static_cast<int>(slopes.size()) >= components) return;
    slopes.resize(components);
    coefficients.resize(components);
    shares.resize(components * image_width);
    pointers.resize(components);
    entries.resize(components * matrices);
  }

  Effects effects;
  std::vector<double> thetas;
  std::vector<double> slopes;
  Floats shares;
  Floats coefficients;
  std::vector<const float*> pointers;
  Floats entries;
  Updates updates;
  Floats columns;  // of the updates
};

// One chain's access to the columns of the likelihood's matrices within a
// window. Those of the wide window come from the `hot` one, or are read when
// first needed and kept while in use.
class Columns {
 public:
  explicit Columns(const Likelihood& likelihood) : likelihood_(likelihood) {}

  // Invalidates every column returned so far.
  void enter(const Window& window, const Window* hot = nullptr);

  const Window& window() const { return *window_; }

  const float* operator()(int matrix, int variant) {
    return window_->is_grouped() ? window_->row(matrix, variant)
                                 : whole(matrix, variant);
  }

  // Reads the columns of these effects together, which costs less.
  void prepare(const Effects& effects);

  // The u of the window's sites, given these effects.
  void scores(const Thetas& thetas, Floats& out);

  Scratch scratch;

 private:
  struct Entry {
    int matrix;
    int variant;
    int last_visit;
    Floats values;
  };

  const float* find(int matrix, int variant);
  float* make_room(int matrix, int variant);
  const float* whole(int matrix, int variant);

  const Likelihood& likelihood_;
  const Window* window_ = nullptr;
  const Window* hot_ = nullptr;
  int visit_ = 0;
  std::vector<Entry> entries_;
  Terms terms_;
  std::vector<const float*> pointers_;
  Floats coefficients_;
};

}  // namespace h2d2r

#endif
