#include "sampler/estimator.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace h2d2r {

void Estimator::reset(const Window& window) {
  window_ = &window;
  count_ = 0;
  sums_.resize(Moments::series(model_.studies()) * window.stride());
  std::fill_n(sums_.data(), sums_.size(), 0.0F);
  weights_.resize(window.stride());
}

void Estimator::overwrite_with(const Estimator& hot) {
  const float share = 1.0F / hot.count_;
  for (int series = 0; series < Moments::series(model_.studies()); ++series) {
    const float* from = hot.sums(series);
    float* to = &sums_[series * window_->stride()];
    for (int j = 0; j < hot.window_->size(); ++j) {
      to[hot.window_->variant(j)] = share * from[j];
    }
  }
}

void Estimator::add_draw(const Collapsed& collapsed) {
  constexpr double kGoldenStep = 0.6180339887498949;
  const Sites all = collapsed.sites();
  const double total = collapsed.total_scale();
  ++count_;
  kernels().add_dormant(all, model_.patterns.mean_correlations().data(),
                        model_.prior.threshold(), state_.precision,
                        sums_from(0));

  // The added effect's scale is drawn, evenly across successive calls.
  quantile_ = std::fmod(quantile_ + kGoldenStep, 1);
  for (const Effect& added :
       {window_->proposals.small(quantile_, state_.random),
        window_->proposals.large(quantile_, state_.random)}) {
    add_star(added, all, 0, total);
  }
  for (int i = 0; i < state_.active.size(); ++i) add_small(all, i, total);
}

// The star of active effect i, whose own theta is put back into its site's u.
void Estimator::add_small(const Sites& all, int i, double total) {
  const Effect& small = state_.active.effects()[i];
  const Thetas& thetas = state_.active.thetas();
  const int j = window_->site(small.variant);
  if (j < 0) return;
  Sites site = all.range(j, j + 1);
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
  add_star(small, site, j, total - small.scale);
}

void Estimator::add_member(const Collapsed& collapsed, const Effect& member,
                           const float* weights, double log_unit) {
  const int site = window_->site(member.variant);
  const int first = window_->group_begin(site);
  const int end = window_->group_end(site);
  std::fill_n(&weights_[(end - first) / kWidest * kWidest], kWidest, 0);
  std::copy(weights + first, weights + end, weights_.begin());
  add_weighed_star(member, model_.slab(member, state_.precision),
                   collapsed.sites().range(first, end), first,
                   collapsed.total_scale(), log_unit);
}

void Estimator::add_star(const Effect& effect, const Sites& sites, int first,
                         double others) {
  const Slab slab = model_.slab(effect, state_.precision);
  add_weighed_star(effect, slab, sites, first, others,
                   weigh(sites, slab, weights_.data()).log_unit);
}

// `sites` starts at site `first` and spans whole groups. Small effects are too
// many to share a star usefully, so for them each site is a group.
void Estimator::add_weighed_star(const Effect& effect, const Slab& slab,
                                 const Sites& sites, int first, double others,
                                 double log_unit) {
  const double log_factor_gain = model_.log_factor_gain(others, effect.scale);
  if (std::isinf(log_factor_gain)) return;
  float null_weight =
      window_->proposals.class_density(effect) *
      std::exp(std::clamp(-log_unit - log_factor_gain, -50.0, 30.0));
  if (window_->is_grouped() && window_->proposals.is_large(effect)) {
    for (int begin = 0; begin < sites.size;) {
      const int end = window_->group_end(first + begin) - first;
      float total = null_weight;
      for (int j = begin; j < end; ++j) total += weights_[j];
      const float share = 1 / total;
      for (; begin < end; ++begin) weights_[begin] *= share;
    }
    null_weight = 0;
  }
  std::array<float, kMostStudies> noise;
  for (int q = 1; q < slab.rank; ++q) noise[q] = state_.random.normal();
  kernels().add_moments(sites, slab, weights_.data(), null_weight, noise.data(),
                        sums_from(first));
}

}  // namespace h2d2r
