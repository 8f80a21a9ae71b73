#ifndef H2D2R_SAMPLER_ESTIMATOR_H
#define H2D2R_SAMPLER_ESTIMATOR_H

#include "sampler/collapsed.h"
#include "sampler/state.h"
#include "sampler/window.h"
#include "simd/kernels.h"

namespace h2d2r {

// Rao-Blackwellised sums of the Moments over a window.
//
// Take a state and a group of sites. The state, and the states that add one
// effect to the group, form a star, within which probabilities are known in
// closed form. A draw belongs to the star centred on itself and to one star for
// each of its effects, centred on the draw without that effect. Summing the
// conditional moments over those stars is unbiased, and removes the noise of
// both where a signal sits and whether it is there.
class Estimator {
 public:
  Estimator(const Model& model, State& state)
      : model_(model), state_(state), quantile_(state.random.uniform()) {}

  // Empties the sums and sizes them for a window.
  void reset(const Window& window);

  // Adds the terms of the draw as `collapsed` has just opened it, except the
  // stars of its members.
  void add_draw(const Collapsed& collapsed);

  // Adds the star of a member that has just been removed from `collapsed`,
  // given its `weights` at every site.
  void add_member(const Collapsed& collapsed, const Effect& member,
                  const float* weights, double log_unit);

  // Gives the variants of a hot window its mean over draws. This estimator must
  // be the wide window's.
  void overwrite_with(const Estimator& hot);

  // One series of the Moments, by site.
  const float* sums(int series) const {
    return &sums_[series * window_->stride()];
  }

 private:
  Moments sums_from(int site) {
    return {&sums_[site], window_->stride(), model_.studies()};
  }
  void add_small(const Sites& all, int i, double total);
  void add_star(const Effect& effect, const Sites& sites, int first,
                double others);
  void add_weighed_star(const Effect& effect, const Slab& slab,
                        const Sites& sites, int first, double others,
                        double log_unit);

  const Model& model_;
  State& state_;
  const Window* window_ = nullptr;
  double quantile_;
  int count_ = 0;
  Floats weights_;
  Floats sums_;
};

}  // namespace h2d2r

#endif
