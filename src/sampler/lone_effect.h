#ifndef H2D2R_SAMPLER_LONE_EFFECT_H
#define H2D2R_SAMPLER_LONE_EFFECT_H

#include <array>

#include "sampler/state.h"

namespace h2d2r {

// The posterior of one variant's effect given the rest.
class LoneEffect {
 public:
  // Facing the active effects of `state`, which must not include the variant.
  LoneEffect(const Model& model, State& state, int variant);

  // With the evidence at one of `sites`.
  LoneEffect(const Model& model, State& state, int variant, const Sites& sites,
             int site);

  LoneEffect(const LoneEffect&) = delete;
  LoneEffect& operator=(const LoneEffect&) = delete;

  // log of (scale / threshold)^a times the Bayes factor against no effect.
  double log_evidence(const Effect& effect) const;

  // `others` is the total scale of the other effects.
  double log_target(const Effect& effect, double others) const {
    return log_evidence(effect) +
           model_.prior.log_factor(others + effect.scale);
  }

  // One random-walk step in log variance, among variances of at least `least`,
  // with psi drawn afresh.
  Effect rescaled(const Effect& effect, double others, double least) const;

  // Offers to turn the effect on or off in each study in turn, to change its
  // correlation, and to take a new pattern altogether.
  Effect with_new_pattern(Effect effect) const;

  Theta mean_theta(const Effect& effect) const {
    return theta(effect, nullptr);
  }
  Theta draw_theta(const Effect& effect) const {
    return theta(effect, &state_.random);
  }

 private:
  Theta theta(const Effect& effect, Random* random) const;

  const Model& model_;
  State& state_;
  int variant_;
  Evidence<double> evidence_;
  Theta u_;
  std::array<double, triangle(kMostStudies)> d_;
};

}  // namespace h2d2r

#endif
