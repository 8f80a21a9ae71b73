#include "sampler/signal_moves.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sampler/pick.h"

namespace h2d2r {
namespace {

// The mean number of empty slots, through which large effects are born.
constexpr double kEmptySlots = 1;

}  // namespace

void SignalMoves::open(Columns& columns, Estimator* estimator, int sweeps) {
  estimator_ = estimator;
  weights_.resize(columns.window().stride());
  collapsed_.open(model_, state_, columns);
  unestimated_ = sweeps;
}

void SignalMoves::sweep(const ModeMoves& moves, Floats* promise) {
  collapsed_.reopen();
  if (estimator_ != nullptr)
    estimator_->add_draw(collapsed_, std::exchange(unestimated_, 0));
  relocate(promise);
  for (int i = 0; i < moves.jumps; ++i) jump();
  for (int i = 0; i < moves.substitutions; ++i) {
    substitution_.make(*moves.reserves, collapsed_);
  }
  if (!model_.likelihood.bounded) collapsed_.check_bounded();
  collapsed_.close();
}

WeightSums SignalMoves::weigh_sites(const Effect& effect) {
  return collapsed_.weigh(effect, weights_.data());
}

void SignalMoves::add_weights(float share, Floats& sums) const {
  kernels().add(weights_.data(), share, sums.data(),
                collapsed_.window().size());
}

int SignalMoves::pick_site(const WeightSums& sums) {
  return pick_weighted(weights_.data(), collapsed_.window().size(), sums,
                       state_.random);
}

// The large effects fill slots, beside a Poisson number of empty ones. Each
// slot in turn is redrawn among all free sites and "empty": a Gibbs step.
void SignalMoves::relocate(Floats* promise) {
  Random& random = state_.random;
  const Window& window = collapsed_.window();
  slots_.assign(random.poisson(kEmptySlots), -1);
  for (int i = 0; i < collapsed_.size(); ++i) {
    slots_.push_back(collapsed_.member(i).variant);
  }
  for (int left = static_cast<int>(slots_.size()); left > 0; --left) {
    const int variant =
        std::exchange(slots_[random.below(left)], slots_[left - 1]);
    Effect effect = variant >= 0
                        ? collapsed_.remove(collapsed_.find(variant))
                        : window.proposals.large(random.uniform(), random);
    const WeightSums sums = weigh_sites(effect);
    if (sums.total == 0) continue;
    const double absent = collapsed_.absent_weight(effect, sums);
    if (variant >= 0 && estimator_ != nullptr) {
      estimator_->add_star(collapsed_, model_.slab(effect, state_.precision),
                           weights_.data(), sums.total + absent);
    }
    const double empty = kEmptySlots * absent;
    if (promise != nullptr) add_weights(1 / (sums.total + empty), *promise);
    if (random.uniform() * (sums.total + empty) < sums.total) {
      const int site = pick_site(sums);
      effect.variant = window.variant(site);
      const LoneEffect there = collapsed_.lone_effect(site);
      collapsed_.add(there.rescaled(there.with_new_pattern(effect),
                                    collapsed_.total_scale(),
                                    window.proposals.boundary()));
    }
  }
}

}  // namespace h2d2r
