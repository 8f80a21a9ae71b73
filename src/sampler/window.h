#ifndef H2D2R_SAMPLER_WINDOW_H
#define H2D2R_SAMPLER_WINDOW_H

#include <vector>

#include "sampler/state.h"
#include "simd/floats.h"

namespace h2d2r {

// The variants that a sweep works on, laid out as sites for the kernels. The
// wide window holds them all. The hot window holds the few hundred that can
// carry a signal, with their rows of W copied so that they stay in cache.
class Window {
 public:
  // The wide window, in which each variant is its own group.
  explicit Window(const Model& model);

  // A hot window. `ranked` lists its variants, the most promising first. It
  // takes what columns it can from a `previous` one.
  Window(const Model& model, const std::vector<int>& ranked,
         const Window* previous, int threads);

  int size() const { return static_cast<int>(variants_.size()); }
  int variant(int site) const { return variants_[site]; }

  // -1 for a variant outside the window.
  int site(int variant) const { return sites_[variant]; }

  // Groups are runs of sites in LD with one another.
  bool is_grouped() const { return !group_starts_.empty(); }
  int group_begin(int site) const {
    return is_grouped() ? group_starts_[groups_[site]] : site;
  }
  int group_end(int site) const {
    return is_grouped() ? group_starts_[groups_[site] + 1] : site + 1;
  }

  // W between any variant and the sites. Hot windows only.
  const float* row(int variant) const {
    return rows_.data() + static_cast<std::size_t>(variant) * padded(size());
  }

  // W between a site and every variant. Hot windows only.
  const float* column(int site) const { return writable_column(site); }

  // log a of each site, or kUnavailable where an effect already sits.
  void mark_available(const Effects& effects, Floats& log_a) const;

  // Sets how much effort the jump moves spend on each site.
  void set_attention(const std::vector<double>& by_site);
  const std::vector<double>& cumulative_attention() const {
    return cumulative_attention_;
  }
  double attention(int site) const { return attention_between(site, site + 1); }
  double group_attention(int site) const {
    return attention_between(group_begin(site), group_end(site));
  }

  Floats mu;
  Floats diagonal;
  Floats a;
  Floats log_a;

 private:
  void lay_out(const Model& model);
  void form_groups(const Matrix& w, const std::vector<int>& ranked);
  float* writable_column(int site) const {
    return columns_.data() + static_cast<std::size_t>(site) *
                                 padded(static_cast<int>(sites_.size()));
  }
  void copy_columns(const Matrix& w, const Window* previous, int threads);
  void copy_rows(int threads);
  double attention_between(int begin, int end) const {
    return cumulative_attention_[end - 1] -
           (begin == 0 ? 0 : cumulative_attention_[begin - 1]);
  }

  std::vector<int> variants_;
  std::vector<int> sites_;
  std::vector<int> groups_;
  std::vector<int> group_starts_;
  std::vector<double> cumulative_attention_;
  FloatTable columns_;
  FloatTable rows_;
};

// One chain's access to the columns of W within a window. Those of the wide
// window come from the `hot` one, or are read when first needed and kept while
// in use.
class Columns {
 public:
  explicit Columns(const Matrix& w) : w_(w) {}

  // Invalidates every column returned so far.
  void enter(const Window& window, const Window* hot = nullptr);

  const Window& window() const { return *window_; }

  const float* operator()(int variant) {
    return window_->is_grouped() ? window_->row(variant) : whole(variant);
  }

  // out = base - W theta, over the window's sites.
  void subtract(const float* base, const Effects& effects, float* out);

 private:
  struct Entry {
    int variant;
    int last_visit;
    Floats values;
  };

  const float* whole(int variant);

  const Matrix& w_;
  const Window* window_ = nullptr;
  const Window* hot_ = nullptr;
  int visit_ = 0;
  std::vector<Entry> entries_;
  std::vector<const float*> pointers_;
  Floats coefficients_;
};

}  // namespace h2d2r

#endif
