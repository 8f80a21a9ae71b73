#ifndef H2D2R_SAMPLER_PROPOSALS_H
#define H2D2R_SAMPLER_PROPOSALS_H

#include <algorithm>
#include <cmath>

#include "sampler/effect.h"
#include "sampler/random.h"

namespace h2d2r {

// Proposals for an effect's scale and variance. Their ratio psi comes from its
// prior, and so cancels; the densities here are those of log scale given psi.
// They follow the posterior of a variant with no signal: flat while the effect
// is small, and falling as 1 / sqrt(variance) once it is large.
// A pattern too comes from its prior, unless one is asked for near another.
class Proposals {
 public:
  // An effect is large from a variance of `ratio` times the threshold.
  Proposals(double threshold, double ratio, const Patterns& patterns)
      : patterns_(patterns),
        threshold_(threshold),
        boundary_(threshold * ratio),
        log_ratio_(std::log(ratio)) {}

  double boundary() const { return boundary_; }
  bool is_large(const Effect& effect) const {
    return effect.variance >= boundary_;
  }

  // Effects with no site yet. `p` is the quantile of the scale.
  Effect small(double p, Random& random) const {
    const double psi = random.exponential();
    const double scale = threshold_ * std::exp(p * small_mass(psi));
    return {-1, pattern(random), scale, scale * psi};
  }
  Effect large(double p, Random& random) const {
    return with_variance({-1, pattern(random), 0, 0},
                         boundary_ / ((1 - p) * (1 - p)), random);
  }
  Effect any(Random& random) const {
    const double at = random.uniform() * mass();
    return at < kLargeMass ? large(at / kLargeMass, random)
                           : small((at - kLargeMass) / log_ratio_, random);
  }
  static Effect with_variance(const Effect& like, double variance,
                              Random& random) {
    return {like.variant, like.pattern, variance / random.exponential(),
            variance};
  }

  Pattern pattern(Random& random) const {
    return patterns_.studies() == 1
               ? Pattern{}
               : patterns_.at(random.pick(patterns_.cumulative()));
  }

  // Half of these are the anchor itself.
  Pattern pattern_near(Pattern anchor, Random& random) const {
    return patterns_.studies() == 1 || random.uniform() < 0.5 ? anchor
                                                              : pattern(random);
  }

  // The probability of that, over the prior's.
  double log_near_ratio(Pattern drawn, Pattern anchor) const {
    if (patterns_.studies() == 1) return 0;
    return std::log(0.5 +
                    (drawn == anchor ? 0.5 / patterns_.weight(drawn) : 0));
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

 private:
  static constexpr double kLargeMass = 2;

  // Positive, since psi cannot exceed 40.
  double small_mass(double psi) const {
    return log_ratio_ - std::log(static_cast<float>(psi));
  }

  const Patterns& patterns_;
  double threshold_;
  double boundary_;
  double log_ratio_;
};

}  // namespace h2d2r

#endif
