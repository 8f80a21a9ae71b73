#include "sampler/estimator.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace h2d2r {
namespace {

// An added effect's scale is drawn, evenly across successive calls.
double next_quantile(double& quantile) {
  constexpr double kGoldenStep = 0.6180339887498949;
  quantile += kGoldenStep;
  return quantile -= quantile >= 1;
}

}  // namespace

void Estimator::reset(const Window& window, int draws) {
  window_ = &window;
  draw_weight_ = 1.0F / draws;
  sums_.resize(Moments::series(model_.studies()) * window.stride());
  std::fill_n(sums_.data(), sums_.size(), 0.0F);
  weights_.resize(window.stride());
}

void Estimator::overwrite_with(const Estimator& hot) {
  for (int series = 0; series < Moments::series(model_.studies()); ++series) {
    const float* from = hot.sums(series);
    float* to = &sums_[series * window_->stride()];
    for (int j = 0; j < hot.window_->size(); ++j) {
      to[hot.window_->variant(j)] = from[j];
    }
  }
}

void Estimator::add_background(const Collapsed& collapsed) {
  const Sites all = collapsed.sites();
  kernels().add_dormant(all, model_.patterns.mean_correlations().data(),
                        model_.prior.threshold(), state_.precision,
                        sums_from(0, stride_));
  add_small_stars(
      window_->proposals.small(next_quantile(small_quantile_), state_.random),
      all, collapsed.total_scale(), sums_from(0, centre_weight_ * stride_));
  for (int i = 0; i < state_.active.size(); ++i) {
    add_active(collapsed, i);
  }
}

// The star of active effect i, whose own theta is put back into its site's u.
void Estimator::add_active(const Collapsed& collapsed, int i) {
  const Effect& small = state_.active.effects()[i];
  const Thetas& thetas = state_.active.thetas();
  const int j = window_->site(small.variant);
  if (j < 0) return;
  Sites site = collapsed.sites().range(j, j + 1);
  std::array<float, padded(kMostStudies)> u{};
  const float* d = site.d;
  for (int k = 0; k < model_.studies(); ++k) {
    u[k] = site.u[k * site.u_stride];
    for (int l = 0; l <= k; ++l, d += site.stride) {
      u[k] += *d * thetas[l][i].value;
      if (l < k) u[l] += *d * thetas[k][i].value;
    }
  }
  site.u = u.data();
  site.u_stride = 1;
  site.log_a = &window_->log_a[j];
  add_small_stars(small, site, collapsed.total_scale() - small.scale,
                  sums_from(j, stride_));
}

void Estimator::add_small_stars(const Effect& effect, const Sites& sites,
                                double others, const Moments& sums) {
  const Slab slab = model_.slab(effect, state_.precision);
  const double log_unit = weigh(sites, slab, weights_.data()).log_unit +
                          model_.log_factor_gain(others, effect.scale);
  if (std::isinf(log_unit)) return;
  add_moments(sites, slab, weights_.data(),
              centre_weight_ * window_->proposals.class_density(effect) *
                  std::exp(std::clamp(-log_unit, -50.0, 30.0)),
              sums);
}

void Estimator::add_draw(const Collapsed& collapsed, int stride) {
  stride_ = stride;
  if (stride > 0) add_background(collapsed);
  const Effect effect =
      window_->proposals.large(next_quantile(large_quantile_), state_.random);
  const Slab slab = model_.slab(effect, state_.precision);
  const WeightSums sums = weigh(collapsed.sites(), slab, weights_.data());
  if (sums.total == 0) return;
  add_star(collapsed, slab, weights_.data(),
           sums.total + collapsed.absent_weight(effect, sums));
}

void Estimator::add_star(const Collapsed& collapsed, const Slab& slab,
                         const float* weights, double total) {
  constexpr double kFaint = 0.02;
  Moments sums = sums_from(0, 1 / total);
  sums.faint_weight = stride_ * sums.weight;
  sums.faint = kFaint * total;
  add_moments(collapsed.sites(), slab, weights, 0, sums);
}

void Estimator::add_moments(const Sites& sites, const Slab& slab,
                            const float* weights, float null_weight,
                            const Moments& sums) {
  std::array<float, kMostStudies> noise;
  for (int q = 1; q < slab.rank; ++q) noise[q] = state_.random.normal();
  kernels().add_moments(sites, slab, weights, null_weight, noise.data(), sums);
}

}  // namespace h2d2r
