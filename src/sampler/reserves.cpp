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

Reserves::Reserves(const Model& model, const Window& window,
                   const BatchEstimate& level,
                   const std::vector<double>& square, const Draws& draws)
    : model_(model),
      sites_(window.size()),
      ranks_(window.size()),
      proposals_(window.size()) {
  constexpr double kTiny = 1e-6;
  const auto error = [&](int site) {
    return level.mcse[window.variant(site)] + kTiny;
  };
  std::iota(sites_.begin(), sites_.end(), 0);
  std::stable_sort(sites_.begin(), sites_.end(),
                   [&](int j, int k) { return error(j) > error(k); });
  for (int rank = 0; rank < window.size(); ++rank) {
    const int site = sites_[rank];
    const int variant = window.variant(site);
    const double present = level.mean[variant] + kTiny;
    const double chance =
        std::min({kMostChance, kPerLevel * present,
                  kPerError * error(site) / error(sites_[0])});
    ranks_[site] = rank;
    double size = 0;
    for (int k = 0; k < model.studies(); ++k) {
      const double gain = model.likelihood.gain(variant)[k];
      if (gain == 0) continue;
      size = std::max(size, square[k * model.size() + variant] / (gain * gain));
    }
    proposals_[site] = {variant, model.patterns.everywhere(), std::log(chance),
                        std::log1p(size / present)};
    cumulative_hazard_.push_back(cumulative_hazard_.back() -
                                 std::log1p(-chance));
  }
  if (model.studies() > 1) copy_patterns(window, draws);
}

// Each site favours the pattern of the last effect of note that it held.
void Reserves::copy_patterns(const Window& window, const Draws& draws) {
  for (std::size_t at = 0; at < draws.theta.size(); ++at) {
    if (std::abs(draws.theta[at]) <= kNegligible) continue;
    const std::size_t entry = at / draws.studies;
    const int site = window.site(draws.variant[entry]);
    if (site >= 0) proposals_[site].pattern = draws.pattern[entry];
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
  const Pattern pattern =
      model_.proposals.pattern_near(proposal.pattern, random);
  return Proposals::with_variance(
      {proposal.variant, pattern, 0, 0},
      std::exp(proposal.log_variance + kSpread * random.normal()), random);
}

double Reserves::log_density(int site, const Effect& effect) const {
  const Proposal& proposal = proposals_[site];
  return proposal.log_chance +
         model_.proposals.log_near_ratio(effect.pattern, proposal.pattern) +
         Proposals::log_normal_density(
             std::log(effect.variance) - proposal.log_variance, kSpread);
}

}  // namespace h2d2r
