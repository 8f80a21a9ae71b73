#include "sampler/estimator.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace h2d2r {

void Estimator::reset(const Window& window) {
  window_ = &window;
  count_ = 0;
  for (Floats* sums : {&sign, &pip, &mean, &square, &weights_, &scratch_}) {
    sums->assign(padded(window.size()), 0);
  }
}

void Estimator::add_draw(const Collapsed& collapsed, State& state) {
  constexpr double kGoldenStep = 0.6180339887498949;
  const Window& window = *window_;
  const Sites all = collapsed.sites();
  const double total = collapsed.total_scale();
  ++count_;
  kernels().add_dormant(all, model_.prior.threshold(), state.precision,
                        sums_from(0));

  // The added effect's scale is drawn, evenly across successive calls.
  quantile_ = std::fmod(quantile_ + kGoldenStep, 1);
  for (const Effect& added : {model_.scales.small(quantile_, state.random),
                              model_.scales.large(quantile_, state.random)}) {
    add_star(added, all, 0, total, state.precision);
  }

  for (const Effect& small : state.effects) {
    const int j = window.site(small.variant);
    if (j < 0) continue;
    const std::array<float, padded(1)> u{
        static_cast<float>(all.u[j] + all.d[j] * small.theta)};
    add_star(small, {u.data(), all.d + j, all.a + j, &window.log_a[j], 1}, j,
             total - small.scale, state.precision);
  }
}

void Estimator::add_member(const Collapsed& collapsed, const Effect& member,
                           double precision) {
  const Sites all = collapsed.sites();
  const int site = window_->site(member.variant);
  const int j = window_->group_begin(site);
  add_star(member,
           {all.u + j, all.d + j, all.a + j, all.log_a + j,
            window_->group_end(site) - j},
           j, collapsed.total_scale(), precision);
}

// `sites` starts at site `first` and spans whole groups. Small effects are too
// many to share a star usefully, so for them each site is a group.
void Estimator::add_star(const Effect& effect, const Sites& sites, int first,
                         double others, double precision) {
  const double log_factor_gain = model_.log_factor_gain(others, effect.scale);
  if (std::isinf(log_factor_gain)) return;
  const Kernels& kernel = kernels();
  const Slab slab = model_.scales.slab(effect, precision);
  const WeightSums sums =
      kernel.weigh(sites, slab, weights_.data(), scratch_.data());
  float null_weight =
      model_.scales.class_density(effect) *
      std::exp(std::clamp(-sums.log_unit - log_factor_gain, -50.0, 30.0));
  if (window_->is_grouped() && model_.scales.is_large(effect)) {
    for (int begin = 0; begin < sites.size;) {
      const int end = window_->group_end(first + begin) - first;
      float total = null_weight;
      for (int j = begin; j < end; ++j) total += weights_[j];
      const float share = 1 / total;
      for (; begin < end; ++begin) weights_[begin] *= share;
    }
    null_weight = 0;
  }
  kernel.add_moments(sites, slab, weights_.data(), null_weight,
                     sums_from(first));
}

}  // namespace h2d2r
