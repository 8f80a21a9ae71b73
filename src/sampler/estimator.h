#ifndef H2D2R_SAMPLER_ESTIMATOR_H
#define H2D2R_SAMPLER_ESTIMATOR_H

#include "sampler/collapsed.h"
#include "sampler/state.h"
#include "sampler/window.h"
#include "simd/kernels.h"

namespace h2d2r {

// Rao-Blackwellised means of the Moments over a window.
//
// A state, and the states that add one large effect anywhere in the window,
// form a star, within which probabilities are known in closed form. A draw
// belongs to the star centred on itself and to one star for each of its
// effects, centred on the draw without that effect. Summing the conditional
// moments over those stars is unbiased, and removes the noise of both where a
// signal sits and whether it is there. Small effects are too many to share a
// star usefully, so each site has its own.
class Estimator {
 public:
  // A small effect's star counts its centre `centre_weight` times. That suits
  // sites which seldom hold one, as it damps the draws in which they do.
  Estimator(const Model& model, State& state, float centre_weight)
      : model_(model),
        state_(state),
        centre_weight_(centre_weight),
        small_quantile_(state.random.uniform()),
        large_quantile_(state.random.uniform()) {}

  // Empties the sums and sizes them for a window, to average over `draws`.
  void reset(const Window& window, int draws);

  // Adds the terms of the draw in `collapsed`, except the stars of its members.
  // Slight terms, those of small and dormant effects and of improbable sites,
  // count `stride` times instead, so that most draws can go without them.
  void add_draw(const Collapsed& collapsed, int stride);

  // Adds the star of a large effect that is not in `collapsed`. The `weights`
  // of the sites and of the centre come to `total`.
  void add_star(const Collapsed& collapsed, const Slab& slab,
                const float* weights, double total);

  // Gives the variants of a hot window its estimates. This estimator must be
  // the wide window's.
  void overwrite_with(const Estimator& hot);

  // One series of the Moments, by site.
  const float* sums(int series) const {
    return &sums_[series * window_->stride()];
  }

 private:
  Moments sums_from(int site, float weight) {
    return {&sums_[site],
            window_->stride(),
            model_.studies(),
            weight * draw_weight_,
            0,
            0};
  }
  void add_background(const Collapsed& collapsed);
  void add_active(const Collapsed& collapsed, int i);
  void add_small_stars(const Effect& effect, const Sites& sites, double others,
                       const Moments& sums);
  void add_moments(const Sites& sites, const Slab& slab, const float* weights,
                   float null_weight, const Moments& sums);

  const Model& model_;
  State& state_;
  const Window* window_ = nullptr;
  float centre_weight_;
  double small_quantile_;
  double large_quantile_;
  float draw_weight_ = 0;
  int stride_ = 0;
  Floats weights_;
  Floats sums_;
};

}  // namespace h2d2r

#endif
