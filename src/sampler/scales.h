#ifndef H2D2R_SAMPLER_SCALES_H
#define H2D2R_SAMPLER_SCALES_H

#include <algorithm>
#include <cmath>

#include "model/effect.h"
#include "sampler/random.h"
#include "simd/kernels.h"

namespace h2d2r {

// Proposals for an effect's scale and variance. Their ratio psi comes from its
// prior, and so cancels; the densities here are those of log scale given psi.
// They follow the posterior of a variant with no signal: flat while the effect
// is small, and falling as 1 / sqrt(variance) once it is large.
class Scales {
 public:
  explicit Scales(double threshold)
      : threshold_(threshold),
        boundary_(threshold * kBoundaryRatio),
        log_ratio_(std::log(kBoundaryRatio)) {}

  double boundary() const { return boundary_; }
  bool is_large(const Effect& effect) const {
    return effect.variance >= boundary_;
  }

  // Effects with no site yet. `p` is the quantile of the scale.
  Effect small(double p, Random& random) const {
    const double psi = random.exponential();
    const double scale = threshold_ * std::exp(p * small_mass(psi));
    return {-1, scale, scale * psi, 0};
  }
  Effect large(double p, Random& random) const {
    return with_variance(boundary_ / ((1 - p) * (1 - p)), random);
  }
  Effect any(Random& random) const {
    const double at = random.uniform() * mass();
    return at < kLargeMass ? large(at / kLargeMass, random)
                           : small((at - kLargeMass) / log_ratio_, random);
  }
  static Effect with_variance(double variance, Random& random) {
    return {-1, variance / random.exponential(), variance, 0};
  }

  // For a log variance that is normal, and lies `gap` from its mean.
  static double log_normal_density(double gap, double spread) {
    constexpr double kRootTwoPi = 2.5066282746310002;
    return -gap * gap / (2 * spread * spread) - std::log(spread * kRootTwoPi);
  }

  // The density of small() or large(), whichever covers the effect.
  double class_density(const Effect& effect) const {
    return is_large(effect)
               ? std::sqrt(boundary_ / effect.variance) / kLargeMass
               : 1 / small_mass(effect.variance / effect.scale);
  }

  // any() has density shape(effect) / mass().
  double mass() const { return log_ratio_ + kLargeMass; }
  double shape(const Effect& effect) const {
    return class_density(effect) * (is_large(effect) ? kLargeMass : log_ratio_);
  }

  bool is_active(const Effect& effect) const {
    return effect.scale >= threshold_;
  }
  double log_excess(const Effect& effect) const {
    return std::log(static_cast<float>(effect.scale / threshold_));
  }

  Slab slab(const Effect& effect, double precision) const {
    return {static_cast<float>(effect.variance * precision),
            static_cast<float>(precision),
            static_cast<float>(log_excess(effect))};
  }

 private:
  static constexpr double kBoundaryRatio = 100;
  static constexpr double kLargeMass = 2;

  // Positive, since psi cannot exceed 40.
  double small_mass(double psi) const {
    return log_ratio_ - std::log(static_cast<float>(psi));
  }

  double threshold_;
  double boundary_;
  double log_ratio_;
};

}  // namespace h2d2r

#endif
