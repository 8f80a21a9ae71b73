#include "sampler/reserves.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace h2d2r {
namespace {

// A site's chance of a reserve is the least of kMostChance, kPerLevel times its
// level, and kPerError times its share of the largest Monte Carlo error.
constexpr double kMostChance = 0.95;
constexpr double kPerLevel = 5;
constexpr double kPerError = 3;

// The standard deviation of a reserve's log variance.
constexpr double kSpread = 1.2;

}  // namespace

Reserves::Reserves(const Window& window, const BatchEstimate& sign,
                   const std::vector<double>& square)
    : sites_(window.size()), ranks_(window.size()), proposals_(window.size()) {
  constexpr double kTiny = 1e-6;
  const auto error = [&](int site) {
    return sign.mcse[window.variant(site)] + kTiny;
  };
  std::iota(sites_.begin(), sites_.end(), 0);
  std::stable_sort(sites_.begin(), sites_.end(),
                   [&](int j, int k) { return error(j) > error(k); });
  for (int rank = 0; rank < window.size(); ++rank) {
    const int site = sites_[rank];
    const int variant = window.variant(site);
    const double level = std::abs(sign.mean[variant]) + kTiny;
    const double chance =
        std::min({kMostChance, kPerLevel * level,
                  kPerError * error(site) / error(sites_[0])});
    ranks_[site] = rank;
    proposals_[site] = {variant, std::log(chance),
                        std::log1p(square[variant] / level)};
    cumulative_hazard_.push_back(cumulative_hazard_.back() -
                                 std::log1p(-chance));
  }
}

// A rank has a reserve if a unit Poisson process falls within its hazard.
int Reserves::next_rank(int rank, Random& random) const {
  const auto ends = cumulative_hazard_.begin() + 1;
  const double arrival = cumulative_hazard_[rank + 1] + random.exponential();
  return static_cast<int>(
      std::upper_bound(ends + rank + 1, cumulative_hazard_.end(), arrival) -
      ends);
}

Effect Reserves::draw(int site, Random& random) const {
  const Proposal& proposal = proposals_[site];
  Effect effect = Scales::with_variance(
      std::exp(proposal.log_variance + kSpread * random.normal()), random);
  effect.variant = proposal.variant;
  return effect;
}

double Reserves::log_density(int site, const Effect& effect) const {
  const Proposal& proposal = proposals_[site];
  return proposal.log_chance +
         Scales::log_normal_density(
             std::log(effect.variance) - proposal.log_variance, kSpread);
}

}  // namespace h2d2r
