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
  const int present = present_;
  const int chosen = choose(present);
  for (int i = 0; i < squad_size_; ++i) {
    if (((present & ~chosen) >> i & 1) == 0) continue;
    collapsed.remove(collapsed.find(players_[i].variant));
  }
  for (int i = 0; i < squad_size_; ++i) {
    if (((chosen & ~present) >> i & 1) != 0) collapsed.add(players_[i]);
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
      players_.push_back(collapsed.member(member->second));
    }
  };
  for (int rank = reserves.next_rank(-1, random); rank < window.size();
       rank = reserves.next_rank(rank, random)) {
    enlist_members(rank);
    if (players_.size() >= Subsets::kMost) break;
    const int site = reserves.site(rank);
    if (!collapsed.is_available(site)) continue;
    const Effect reserve = reserves.draw(site, random);
    if (model_.proposals.is_large(reserve)) players_.push_back(reserve);
  }
  enlist_members(window.size());
  squad_size_ = Squad::size_among(players_);

  const auto is_reserve = [&](const Effect& effect) {
    return collapsed.is_available(window.site(effect.variant));
  };
  players_.erase(std::remove_if(players_.begin() + squad_size_, players_.end(),
                                is_reserve),
                 players_.end());
  present_ = 0;
  for (int i = 0; i < squad_size_; ++i)
    present_ |= !is_reserve(players_[i]) << i;
}

double Substitution::squad_scale(int subset) const {
  double sum = 0;
  for (int i = 0; i < squad_size_; ++i) {
    sum += (subset >> i & 1) * players_[i].scale;
  }
  return sum;
}

// The scores take the log of the prior's factor as linear in the total scale.
void Substitution::score_subsets(const Reserves& reserves,
                                 const Collapsed& collapsed) {
  rest_scale_ = collapsed.background_scale();
  for (std::size_t i = squad_size_; i < players_.size(); ++i) {
    rest_scale_ += players_[i].scale;
  }
  const double span =
      std::min(squad_scale(~0), (model_.prior.n() - rest_scale_) / 2);
  slope_ =
      model_.log_factor_gain(rest_scale_ + span / 2, span / 2) / (span / 2);

  const Window& window = collapsed.window();
  std::array<float, Subsets::kMost> log_odds;
  for (int i = 0; i < squad_size_; ++i) {
    const Effect& effect = players_[i];
    const int site = window.site(effect.variant);
    log_odds[i] = window.log_a[site] +
                  window.a[site] * model_.proposals.log_excess(effect) +
                  slope_ * effect.scale - reserves.log_density(site, effect);
  }
  squad_.score(model_, state_.precision, collapsed, players_, squad_size_,
               log_odds.data(), scores_);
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
