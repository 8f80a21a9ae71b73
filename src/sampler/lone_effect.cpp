#include "sampler/lone_effect.h"

#include <algorithm>
#include <cmath>

namespace h2d2r {
namespace {

using Real = double;
using Vec = double;
double load(const double* from) { return *from; }
double splat(double x) { return x; }
double larger(double x, double y) { return std::max(x, y); }
double logarithm(double x) { return std::log(static_cast<float>(x)); }

#define H2D2R_KERNEL inline __attribute__((always_inline))
#include "simd/conditional.h"
#undef H2D2R_KERNEL

template <int kRank>
void draw(const Evidence<double>& evidence, const Slab& slab, Random* random,
          Theta& theta) {
  const Conditional<kRank> given(evidence, slab, 0);
  double x[Conditional<kRank>::kRoom] = {};
  for (int q = 0; q < given.rank; ++q) {
    const double spread = slab.variance * given.inverse[q];
    x[q] = spread * given.y[q];
    if (random != nullptr)
      x[q] += std::sqrt(spread / slab.precision) * random->normal();
  }
  given.solve_back(x);
  for (int q = 0; q < given.rank; ++q) {
    theta[slab.studies[q]] = given.gain[q] * x[q];
  }
}

}  // namespace

LoneEffect::LoneEffect(const Model& model, State& state, int variant)
    : model_(model), state_(state), variant_(variant) {
  const Likelihood& likelihood = model.likelihood;
  likelihood.score(variant, state.active.thetas(), state.scratch, u_.data());
  evidence_ = {u_.data(), likelihood.d(variant), likelihood.gain(variant), 1,
               1};
}

LoneEffect::LoneEffect(const Model& model, State& state, int variant,
                       const Sites& sites, int site)
    : model_(model), state_(state), variant_(variant) {
  for (int k = 0; k < model.studies(); ++k) {
    u_[k] = sites.u[k * sites.u_stride + site];
  }
  for (int at = 0; at < triangle(model.studies()); ++at) {
    d_[at] = sites.d[at * sites.stride + site];
  }
  evidence_ = {u_.data(), d_.data(), model.likelihood.gain(variant), 1, 1};
}

double LoneEffect::log_evidence(const Effect& effect) const {
  const Slab slab = model_.slab(effect, state_.precision);
  const double log_prior = model_.prior.a()[variant_] * slab.log_scale;
  switch (slab.rank) {
    case 1:
      return log_prior + Conditional<1>(evidence_, slab, 0).log_evidence(slab);
    case 2:
      return log_prior + Conditional<2>(evidence_, slab, 0).log_evidence(slab);
    case 3:
      return log_prior + Conditional<3>(evidence_, slab, 0).log_evidence(slab);
    default:
      return log_prior + Conditional<0>(evidence_, slab, 0).log_evidence(slab);
  }
}

Effect LoneEffect::rescaled(const Effect& effect, double others,
                            double least) const {
  constexpr double kStep = 2;
  if (effect.variance < least) return effect;
  Random& random = state_.random;
  const Effect proposed = Proposals::with_variance(
      effect, effect.variance * std::exp(kStep * random.normal()), random);
  const bool allowed =
      proposed.variance >= least && model_.proposals.is_active(proposed);
  return allowed && random.accept(log_target(proposed, others) -
                                  log_target(effect, others))
             ? proposed
             : effect;
}

Effect LoneEffect::with_new_pattern(Effect effect) const {
  const Patterns& patterns = model_.patterns;
  if (patterns.studies() == 1) return effect;
  Random& random = state_.random;
  double current = log_evidence(effect);
  const auto offer = [&](Pattern pattern, bool is_from_prior) {
    if (pattern.studies == 0 || pattern == effect.pattern) return;
    const Effect proposed{effect.variant, pattern, effect.scale,
                          effect.variance};
    const double evidence = log_evidence(proposed);
    const double prior_ratio =
        is_from_prior
            ? 1
            : patterns.weight(pattern) / patterns.weight(effect.pattern);
    if (random.uniform() >= prior_ratio * std::exp(evidence - current)) return;
    effect = proposed;
    current = evidence;
  };
  offer(model_.proposals.pattern(random), true);
  // A study may only be able to join or leave if the correlation changes too.
  for (int k = 0; k < patterns.studies(); ++k) {
    Pattern pattern = effect.pattern;
    pattern.studies ^= 1 << k;
    if (random.uniform() < 0.5) pattern.kind = random.below(patterns.kinds());
    offer(pattern, false);
  }
  Pattern pattern = effect.pattern;
  pattern.kind = random.below(patterns.kinds());
  offer(pattern, false);
  return effect;
}

Theta LoneEffect::theta(const Effect& effect, Random* random) const {
  const Slab slab = model_.slab(effect, state_.precision);
  Theta theta;
  if (slab.rank < model_.studies()) theta.fill(0);
  if (slab.rank == 1) {
    draw<1>(evidence_, slab, random, theta);
  } else {
    draw<0>(evidence_, slab, random, theta);
  }
  return theta;
}

}  // namespace h2d2r
