#ifndef H2D2R_SAMPLER_STATE_H
#define H2D2R_SAMPLER_STATE_H

#include <cstdint>
#include <numeric>
#include <stdexcept>

#include "model/likelihood.h"
#include "model/prior.h"
#include "sampler/effect.h"
#include "sampler/proposals.h"
#include "sampler/random.h"

namespace h2d2r {

// What every chain shares and none changes.
struct Model {
  // Where effects become large; see Proposals. One costs the wide window a
  // whole column, so it counts fewer as large.
  static constexpr double kHotRatio = 100;
  static double wide_ratio(int size) {
    return std::clamp(0.4 * size, 400.0, 1600.0);
  }

  Model(const Likelihood& likelihood, const Prior& prior,
        const Patterns& patterns)
      : likelihood(likelihood),
        prior(prior),
        patterns(patterns),
        proposals(prior.threshold(), kHotRatio, patterns),
        wide_proposals(prior.threshold(), wide_ratio(likelihood.size()),
                       patterns),
        cumulative_a(prior.a().size()) {
    std::partial_sum(prior.a().begin(), prior.a().end(), cumulative_a.begin());
  }

  int size() const { return likelihood.size(); }
  int studies() const { return likelihood.studies(); }

  // log of the prior factor gained by adding `scale` to the others' total.
  double log_factor_gain(double others, double scale) const {
    return prior.log_factor(others + scale) - prior.log_factor(others);
  }

  Slab slab(const Effect& effect, double precision) const {
    Slab slab;
    slab.variance = effect.variance * precision;
    slab.precision = precision;
    slab.log_scale = proposals.log_excess(effect);
    patterns.shape(effect.pattern, slab);
    return slab;
  }

  const Likelihood& likelihood;
  const Prior& prior;
  const Patterns& patterns;
  Proposals proposals;
  Proposals wide_proposals;
  std::vector<double> cumulative_a;
};

// An effect's size in each study.
using Theta = std::array<double, kMostStudies>;

// The effects that are active, with their sizes. The rest are dormant.
class Active {
 public:
  explicit Active(int studies) : thetas_(studies) {}

  int size() const { return static_cast<int>(effects_.size()); }
  const Effects& effects() const { return effects_; }
  const Thetas& thetas() const { return thetas_; }

  double total_scale() const {
    double sum = 0;
    for (const Effect& effect : effects_) sum += effect.scale;
    return sum;
  }

  void add(const Effect& effect, const double* value) {
    effects_.push_back(effect);
    for (Terms& terms : thetas_) terms.push_back({effect.variant, *value++});
  }

  void swap(int i, int k) {
    std::swap(effects_[i], effects_[k]);
    for (Terms& terms : thetas_) std::swap(terms[i], terms[k]);
  }

  // The last effect takes the place of the one removed.
  Effect remove(int i) {
    const Effect effect = effects_[i];
    effects_[i] = effects_.back();
    effects_.pop_back();
    for (Terms& terms : thetas_) {
      terms[i] = terms.back();
      terms.pop_back();
    }
    return effect;
  }

 private:
  Effects effects_;
  Thetas thetas_;
};

// One chain's position.
struct State {
  State(int studies, std::uint64_t seed) : active(studies), random(seed) {}

  Active active;
  double precision = 1;
  Random random;
  Terms scratch;
};

// The likelihood is unbounded: W is indefinite, or mu lies outside its span.
struct Runaway : std::runtime_error {
  Runaway() : std::runtime_error("the effects grow without bound") {}
};

}  // namespace h2d2r

#endif
