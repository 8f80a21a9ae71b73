#ifndef H2D2R_SAMPLER_WINDOW_H
#define H2D2R_SAMPLER_WINDOW_H

#include <vector>

#include "sampler/state.h"
#include "simd/floats.h"

namespace h2d2r {

// The variants that a sweep works on, laid out as sites for the kernels. The
// wide window holds them all. The hot window holds the few hundred that can
// carry a signal, with their rows of each matrix copied so that they stay in
// cache.
class Window {
 public:
  // The wide window, in which each variant is its own group.
  explicit Window(const Model& model);

  // A hot window. `ranked` lists its variants, the most promising first. It
  // takes what columns it can from a `previous` one.
  Window(const Model& model, const std::vector<int>& ranked,
         const Window* previous, int threads);

  int size() const { return static_cast<int>(variants_.size()); }
  int stride() const { return padded(size()); }
  int variant(int site) const { return variants_[site]; }

  // -1 for a variant outside the window.
  int site(int variant) const { return sites_[variant]; }

  // Groups are runs of sites in LD with one another, which share attention.
  bool is_grouped() const { return !group_starts_.empty(); }

  // A matrix between any variant and the sites. Hot windows only.
  const float* row(int matrix, int variant) const {
    return writable_row(matrix, variant);
  }

  // A matrix between a site and every variant. Hot windows only.
  const float* column(int matrix, int site) const {
    return writable_column(matrix, site);
  }

  // The sites, with the evidence and availability given.
  Sites sites(const Floats& with_u, const Floats& with_d,
              const Floats& with_log_a) const {
    return {{with_u.data(), with_d.data(), gain.data(), stride(), stride()},
            a.data(),
            with_log_a.data(),
            size()};
  }

  // log a of each site, or kUnavailable where an effect already sits.
  void mark_available(const Effects& effects, Floats& log_a) const;

  // Sets how much effort the jump moves spend on each site.
  void set_attention(const std::vector<double>& by_site);
  const std::vector<double>& cumulative_attention() const {
    return cumulative_attention_;
  }
  double attention(int site) const { return attention_between(site, site + 1); }
  double group_attention(int site) const {
    return attention_between(group_starts_[groups_[site]],
                             group_starts_[groups_[site] + 1]);
  }

  const Proposals& proposals;

  // The Evidence with no effects.
  Floats u;
  Floats d;
  Floats gain;

  Floats a;
  Floats log_a;

 private:
  void lay_out(const Model& model);
  void form_groups(const Likelihood& likelihood,
                   const std::vector<int>& ranked);
  float* writable_row(int matrix, int variant) const {
    return rows_.data() + (matrix * sites_.size() + variant) * row_length_;
  }
  float* writable_column(int matrix, int site) const {
    return columns_.data() + (matrix * variants_.size() + site) *
                                 padded(static_cast<int>(sites_.size()));
  }
  void copy_columns(const Matrix& w, int matrix, const Window* previous,
                    int threads);
  void copy_rows(int matrix, int threads);
  double attention_between(int begin, int end) const {
    return cumulative_attention_[end - 1] -
           (begin == 0 ? 0 : cumulative_attention_[begin - 1]);
  }

  std::vector<int> variants_;
  std::vector<int> sites_;
  std::vector<int> groups_;
  std::vector<int> group_starts_;
  std::vector<double> cumulative_attention_;
  int row_length_ = 0;
  FloatTable columns_;
  FloatTable rows_;
};

}  // namespace h2d2r

#endif
