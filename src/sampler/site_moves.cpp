#include "sampler/site_moves.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "sampler/lone_effect.h"

namespace h2d2r {
namespace {

// Empty slots for each effect that the prior expects.
constexpr double kEmptyRatio = 0.3;

// An effect facing the others in `state`, which must not hold it.
struct Candidate {
  Candidate(const Model& model, State& state, const Effect& effect)
      : effect(effect), posterior(model, state, effect.variant) {}

  Effect effect;
  LoneEffect posterior;
};

bool is_active(const State& state, int variant) {
  return std::any_of(
      state.active.effects().begin(), state.active.effects().end(),
      [variant](const Effect& effect) { return effect.variant == variant; });
}

}  // namespace

// The effects fill slots, beside a Poisson number of empty ones. Given the
// number of slots, each is then empty or not independently of the count of the
// others, so one independence step covers birth, death and replacement.
void refresh_background(const Model& model, State& state) {
  Random& random = state.random;
  Active& active = state.active;
  const double expected = model.prior.a_sum() * model.proposals.mass();
  const int slots = active.size() + random.poisson(kEmptyRatio * expected);
  for (int step = 0; step < slots; ++step) {
    std::optional<Candidate> current;
    std::optional<Candidate> proposed;
    const int slot = random.below(slots);
    if (slot < active.size())
      current.emplace(model, state, active.remove(slot));
    bool possible = true;
    if (random.uniform() * (1 + kEmptyRatio) < 1) {
      Effect effect = model.proposals.any(random);
      effect.variant = random.pick(model.cumulative_a);
      possible = !is_active(state, effect.variant);
      if (possible) proposed.emplace(model, state, effect);
    }
    const double others = active.total_scale();
    const auto log_weight = [&](const std::optional<Candidate>& candidate) {
      return candidate
                 ? candidate->posterior.log_target(candidate->effect, others) -
                       std::log(model.proposals.shape(candidate->effect))
                 : model.prior.log_factor(others);
    };
    const bool accepted =
        possible && random.accept(log_weight(proposed) - log_weight(current));
    const std::optional<Candidate>& kept = accepted ? proposed : current;
    if (!kept) continue;
    // Rescaling frees a signal that a small effect has come to hold.
    const Effect effect = kept->posterior.rescaled(
        kept->effect, others, model.proposals.boundary() / 4);
    active.add(effect, kept->posterior.draw_theta(effect).data());
  }
}

void reflect_background(const Model& model, State& state) {
  // Smaller effects hardly move the scores, and large ones are drawn anew.
  constexpr double kFelt = 0.03;
  Active& active = state.active;
  // The effects that are done gather at the end.
  for (int left = active.size(); left > 0; --left) {
    active.swap(state.random.below(left), left - 1);
    const double variance = active.effects()[left - 1].variance;
    if (variance < kFelt || variance > model.wide_proposals.boundary())
      continue;
    Theta theta;
    for (int k = 0; k < model.studies(); ++k) {
      theta[k] = active.thetas()[k][left - 1].value;
    }
    const Effect effect = active.remove(left - 1);
    const Theta mean =
        LoneEffect(model, state, effect.variant).mean_theta(effect);
    for (int k = 0; k < model.studies(); ++k) theta[k] = 2 * mean[k] - theta[k];
    active.add(effect, theta.data());
  }
}

void update_precision(const Model& model, State& state) {
  // Keeps a trait that the variants explain fully from an infinite precision.
  constexpr double kSmallestResidual = 1e-4;
  const Likelihood& likelihood = model.likelihood;
  if (likelihood.residual_df == 0) return;
  double squares =
      likelihood.squares - likelihood.explained(state.active.thetas());
  if (squares < -0.01 * model.prior.n()) throw Runaway();
  squares = std::max(squares, kSmallestResidual * model.prior.n());
  state.precision =
      2 * state.random.gamma(std::max(likelihood.residual_df / 2, 1.0)) /
      squares;
}

}  // namespace h2d2r
