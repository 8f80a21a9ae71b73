// A search for modes that the jumps would take long to stumble on: pairs of
// variants that explain a signal as well as its one effect does. It changes no
// state, and only guides where the sampler looks.

#include <algorithm>
#include <cmath>

#include "sampler/signal_moves.h"

namespace h2d2r {
namespace {

// A log Bayes factor, which a chi-squared of 30 gives.
constexpr double kStrong = 13;

// One half of a pair is tried among this many variants that carry kShare of
// the signal and are below kDistinct in r^2 with each other.
constexpr int kTrials = 16;
constexpr float kShare = 0.3F;
constexpr float kSlack = 1.5F;  // what a wide prior costs a weaker effect
constexpr float kDistinct = 0.9F;

}  // namespace

void SignalMoves::find_rivals(Columns& columns, Floats& rivals) {
  const Active kept = state_.active;
  open(columns);
  Effects members;
  for (int i = 0; i < collapsed_.size(); ++i) {
    members.push_back(collapsed_.member(i));
  }
  for (const Effect& member : members) {
    collapsed_.remove(collapsed_.find(member.variant));
    find_rivals_of(member, rivals);
    collapsed_.add(member);
  }
  state_.active = kept;
}

// `effect` has been removed. The window is the wide one: sites are variants.
void SignalMoves::find_rivals_of(const Effect& effect, Floats& rivals) {
  const Window& window = collapsed_.window();
  const Likelihood& likelihood = model_.likelihood;
  const double signal =
      collapsed_.lone_effect(effect.variant).log_evidence(effect);
  if (signal < kStrong) return;
  collapsed_.score(effect, weights_.data());
  std::vector<std::pair<double, int>> halves;
  for (int j = 0; j < window.size(); ++j) {
    const double evidence = weights_[j] - window.log_a[j];
    if (collapsed_.is_available(j) && evidence > kShare * signal - kSlack) {
      halves.emplace_back(-evidence, j);
    }
  }
  std::sort(halves.begin(), halves.end());

  const double log_alone = weigh_sites(effect).log_total();
  std::vector<int> tried{effect.variant};
  for (const auto& [rank, variant] : halves) {
    const auto is_close = [&, j = variant](int k) {
      const double entry = likelihood.pooled()(j, k);
      return entry * entry > kDistinct * likelihood.pooled_diagonal(j) *
                                 likelihood.pooled_diagonal(k);
    };
    if (tried.size() > kTrials) break;
    if (std::any_of(tried.begin(), tried.end(), is_close)) continue;
    tried.push_back(variant);

    Effect half = effect;
    half.variant = variant;
    const double log_half = window.log_a[variant] +
                            collapsed_.lone_effect(variant).log_evidence(half);
    collapsed_.add(half);
    const WeightSums sums = weigh_sites(effect);
    collapsed_.remove(collapsed_.size() - 1);
    if (sums.total == 0) continue;
    const float chance =
        1 / (1 + std::exp(log_alone - log_half - sums.log_total()));
    rivals[effect.variant] += chance;
    rivals[variant] += chance;
    add_weights(chance / sums.total, rivals);
  }
}

}  // namespace h2d2r
