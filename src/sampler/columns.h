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
  std::vector<double> drawn;
  std::vector<double> covariance;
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

  // Sums what the feeds give each study, into arrays a stride apart.
  // `product(feed, base, out)` must write base plus one feed's, where a null
  // base is zero, as it is at first unless `adds`.
  template <typename Product>
  void sum_feeds(float* sums, bool adds, const Product& product) {
    const int stride = window_->stride();
    unsigned started = adds ? ~0U : 0;
    int blends = 0;
    for (const Likelihood::Feed& feed : likelihood_.feeds()) {
      if (feed.is_blend()) {
        product(feed, nullptr, &blends_[blends++ * stride]);
        continue;
      }
      float* out = sums + feed.study * stride;
      product(feed, (started >> feed.study & 1) != 0 ? out : nullptr, out);
      started |= 1U << feed.study;
    }
    if (blends > 0) add_blends(blends, started, sums);
  }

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

  void add_blends(int count, unsigned started, float* sums) const;
  const float* find(int matrix, int variant);
  float* make_room(int matrix, int variant);
  const float* whole(int matrix, int variant);

  const Likelihood& likelihood_;
  const Window* window_ = nullptr;
  const Window* hot_ = nullptr;
  int visit_ = 0;
  std::vector<Entry> entries_;
  Floats blends_;
  Terms terms_;
  std::vector<const float*> pointers_;
  Floats coefficients_;
};

}  // namespace h2d2r

#endif
