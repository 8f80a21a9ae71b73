#include "sampler/substitution.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sampler/pick.h"

namespace h2d2r {

void Substitution::make(const Reserves& reserves, Collapsed& collapsed) {
  pick_squad(reserves, collapsed);
  if (squad_size_ == 0) return;
  score_subsets(reserves, collapsed);
  int present = 0;
  for (int i = 0; i < squad_size_; ++i) present |= players_[i].is_member << i;
  const int chosen = choose(present);
  for (int i = 0; i < squad_size_; ++i) {
    if (((present & ~chosen) >> i & 1) == 0) continue;
    collapsed.remove(collapsed.find(players_[i].effect.variant));
  }
  for (int i = 0; i < squad_size_; ++i) {
    if (((chosen & ~present) >> i & 1) != 0) collapsed.add(players_[i].effect);
  }
}

void Substitution::pick_squad(const Reserves& reserves,
                              const Collapsed& collapsed) {
  Random& random = state_.random;
  const Window& window = collapsed.window();
  ranked_members_.clear();
  for (int i = 0; i < collapsed.size(); ++i) {
    ranked_members_.emplace_back(reserves.rank(collapsed.site_of(i)), i);
  }
  std::sort(ranked_members_.begin(), ranked_members_.end());

  // Members and reserves are taken in one order of rank, until the squad is
  // full.
  players_.clear();
  auto member = ranked_members_.begin();
  const auto enlist_members = [&](int before) {
    for (; member != ranked_members_.end() && member->first < before;
         ++member) {
      players_.push_back({collapsed.member(member->second),
                          collapsed.site_of(member->second), true});
    }
  };
  for (int rank = reserves.next_rank(-1, random); rank < window.size();
       rank = reserves.next_rank(rank, random)) {
    enlist_members(rank);
    if (players_.size() >= Subsets::kMost) break;
    const int site = reserves.site(rank);
    if (!collapsed.is_available(site)) continue;
    const Effect reserve = reserves.draw(site, random);
    if (model_.scales.is_large(reserve))
      players_.push_back({reserve, site, false});
  }
  enlist_members(window.size());
  squad_size_ = std::min(static_cast<int>(players_.size()), Subsets::kMost);
}

// Integrates the other members out of the squad's likelihood, last first.
void Substitution::condition_on_rest(const Collapsed& collapsed,
                                     Subsets& subsets) {
  const int count = static_cast<int>(players_.size());
  const int stride = count / 8 * 8 + 8;
  // Column 0 holds the scores, and the rest W. Row 0 is spare.
  system_.assign((count + 1) * stride, 0);
  const auto row = [&](int player) { return &system_[(player + 1) * stride]; };
  for (int i = 0; i < count; ++i) {
    const float* w = collapsed.window().row(players_[i].effect.variant);
    row(i)[0] = collapsed.base(players_[i].site);
    for (int k = 0; k < count; ++k) row(i)[k + 1] = w[players_[k].site];
  }
  const auto variance = [&](int i) {
    return players_[i].effect.variance * state_.precision;
  };
  for (int t = count - 1; t >= squad_size_; --t) {
    const double pivot = std::max(row(t)[t + 1], 0.0) + 1 / variance(t);
    kernels().add_outer(system_.data(), stride, row(t), -1 / pivot, t + 1);
  }
  for (int i = 0; i < squad_size_; ++i) {
    subsets.u[i] = row(i)[0];
    subsets.variance[i] = variance(i);
    for (int k = i; k < squad_size_; ++k) subsets.d[i][k] = row(i)[k + 1];
  }
}

double Substitution::squad_scale(int subset) const {
  double sum = 0;
  for (int i = 0; i < squad_size_; ++i) {
    sum += (subset >> i & 1) * players_[i].effect.scale;
  }
  return sum;
}

// The scores take the log of the prior's factor as linear in the total scale.
void Substitution::score_subsets(const Reserves& reserves,
                                 const Collapsed& collapsed) {
  rest_scale_ = collapsed.background_scale();
  for (std::size_t i = squad_size_; i < players_.size(); ++i) {
    rest_scale_ += players_[i].effect.scale;
  }
  const double span =
      std::min(squad_scale(~0), (model_.likelihood.n - rest_scale_) / 2);
  slope_ =
      model_.log_factor_gain(rest_scale_ + span / 2, span / 2) / (span / 2);

  Subsets subsets;
  subsets.size = squad_size_;
  subsets.precision = state_.precision;
  condition_on_rest(collapsed, subsets);
  for (int i = 0; i < squad_size_; ++i) {
    const auto& [effect, site, is_member] = players_[i];
    subsets.log_odds[i] =
        collapsed.window().log_a[site] +
        collapsed.window().a[site] * model_.scales.log_excess(effect) +
        slope_ * effect.scale - reserves.log_density(site, effect);
  }
  table_.resize(Subsets::kTableSize);
  scores_.resize(padded(1 << Subsets::kMost));
  kernels().score_subsets(subsets, table_.data(), scores_.data());
}

// Proposes among the other subsets alone, which stays put less often than a
// Gibbs step (Liu 1996), and corrects for the curve of the prior's factor.
int Substitution::choose(int present) {
  const int count = 1 << squad_size_;
  const double own = std::exchange(scores_[present], kUnavailable);
  const WeightSums sums = kernels().exponentiate(scores_.data(), count);
  const int proposed =
      pick_weighted(scores_.data(), count, sums, state_.random);
  const double reverse = std::max(sums.total - scores_[proposed], 0.0F) +
                         std::exp(own - sums.log_unit);
  const auto curve = [&](int subset) {
    const double scale = squad_scale(subset);
    return model_.prior.log_factor(rest_scale_ + scale) - slope_ * scale;
  };
  return state_.random.accept(std::log(sums.total / reverse) + curve(proposed) -
                              curve(present))
             ? proposed
             : present;
}

}  // namespace h2d2r
