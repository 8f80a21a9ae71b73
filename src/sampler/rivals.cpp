#include "sampler/rivals.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "sampler/collapsed.h"

namespace h2d2r {
namespace {

// A log Bayes factor, which a chi-squared of 30 gives.
constexpr double kStrong = 13;

// One half of a pair is tried among this many variants that carry kShare of
// the signal and are below kDistinct in r^2 with each other.
constexpr std::size_t kTrials = 16;
constexpr float kShare = 0.3F;
constexpr float kSlack = 1.5F;  // what a wide prior costs a weaker effect
constexpr float kDistinct = 0.9F;

// Half of a rival to two effects draws on both: it gains this much more from
// the removal of both than from that of either.
constexpr float kFromBoth = 3;

constexpr float kWorthVisiting = 0.02F;

// The two effects whose removal leaves a variant the most evidence, if any.
struct Heirship {
  void offer(int effect, float evidence) {
    if (evidence <= second.first) return;
    second = {evidence, effect};
    if (second > first) std::swap(first, second);
  }

  std::pair<float, int> first{-kSlack, -1};
  std::pair<float, int> second{-kSlack, -1};
};

struct Rival {
  float chance;
  Effects replaced;
  Effects pair;
};

// Sites are variants throughout.
class Search {
 public:
  Search(const Model& model, State& state, Columns& columns)
      : likelihood_(model.likelihood),
        precision_(state.precision),
        columns_(columns),
        weights_(columns.window().stride()),
        chances_(weights_.size()),
        heirships_(model.size()) {
    collapsed_.open(model, state, columns);
  }

  Floats run();

 private:
  double log_evidence(const Effect& effect) const {
    return collapsed_.lone_effect(effect.variant).log_evidence(effect);
  }
  double log_odds(const Effect& effect) const {
    return columns_.window().log_a[effect.variant] + log_evidence(effect);
  }

  // After collapsed_.score().
  float scored_evidence(int variant) const {
    return weights_[variant] - columns_.window().log_a[variant];
  }

  void take_out(const Effect& effect) {
    collapsed_.remove(collapsed_.find(effect.variant));
  }
  void rival_one(const Effect& member, int number);
  void rival_two(const Effects& pair, std::vector<int> heirs);
  Effects choose_halves(const Effects& replaced,
                        const std::vector<int>& variants, double signal) const;
  void try_halves(const Effects& replaced, const Effects& halves,
                  double log_present);
  void enter_rivals();

  const Likelihood& likelihood_;
  double precision_;
  Columns& columns_;
  Collapsed collapsed_;
  Floats weights_;
  Floats chances_;
  std::vector<Heirship> heirships_;
  std::vector<Rival> rivals_;
};

Floats Search::run() {
  const Effects members = collapsed_.members();
  for (std::size_t i = 0; i < members.size(); ++i) rival_one(members[i], i);
  std::map<std::pair<int, int>, std::vector<int>> heirs;
  for (int j = 0; j < likelihood_.size(); ++j) {
    const auto& [first, second] = heirships_[j];
    if (second.second < 0) continue;
    heirs[std::minmax(first.second, second.second)].push_back(j);
  }
  for (const auto& [pair, variants] : heirs) {
    rival_two({members[pair.first], members[pair.second]}, variants);
  }
  enter_rivals();
  collapsed_.close();
  return chances_;
}

void Search::rival_one(const Effect& member, int number) {
  take_out(member);
  const double signal = log_evidence(member);
  std::vector<int> heirs;
  if (signal > kStrong / 2) {
    collapsed_.score(member, weights_.data());
    for (int j = 0; j < likelihood_.size(); ++j) {
      if (!collapsed_.is_available(j)) continue;
      heirships_[j].offer(number, scored_evidence(j));
      heirs.push_back(j);
    }
  }
  if (signal > kStrong) {
    const Effects halves = choose_halves({member}, heirs, signal);
    try_halves({member}, halves,
               collapsed_.weigh(member, weights_.data()).log_total());
  }
  collapsed_.add(member);
}

void Search::rival_two(const Effects& pair, std::vector<int> heirs) {
  take_out(pair[1]);
  const double second = log_evidence(pair[1]);
  const double log_second =
      collapsed_.weigh(pair[1], weights_.data()).log_total();
  take_out(pair[0]);
  collapsed_.score(pair[0], weights_.data());
  const auto draws_on_one = [&](int j) {
    return scored_evidence(j) < heirships_[j].first.first + kFromBoth;
  };
  heirs.erase(std::remove_if(heirs.begin(), heirs.end(), draws_on_one),
              heirs.end());
  try_halves(pair, choose_halves(pair, heirs, log_evidence(pair[0]) + second),
             log_odds(pair[0]) + log_second);
  for (const Effect& effect : pair) collapsed_.add(effect);
}

// The sites have been scored for the first of the `replaced` effects.
Effects Search::choose_halves(const Effects& replaced,
                              const std::vector<int>& variants,
                              double signal) const {
  std::vector<std::pair<float, int>> ranked;
  for (const int j : variants) {
    if (scored_evidence(j) > kShare * signal - kSlack) {
      ranked.emplace_back(-scored_evidence(j), j);
    }
  }
  std::sort(ranked.begin(), ranked.end());
  // A variance that lets either half carry the whole signal.
  const double variance = 2 * std::max(signal, kStrong) / precision_;
  Effects halves;
  for (const auto& [rank, variant] : ranked) {
    const auto is_close = [&, j = variant](const Effect& other) {
      return likelihood_.squared_correlation(j, other.variant) > kDistinct;
    };
    if (std::any_of(replaced.begin(), replaced.end(), is_close) ||
        std::any_of(halves.begin(), halves.end(), is_close)) {
      continue;
    }
    halves.push_back(
        {variant, replaced[0].pattern, replaced[0].scale / 2, variance});
    if (halves.size() == kTrials) break;
  }
  return halves;
}

// Each half's partner is summed over all the variants.
void Search::try_halves(const Effects& replaced, const Effects& halves,
                        double log_present) {
  columns_.prepare(halves);
  for (const Effect& half : halves) {
    const double log_half = log_odds(half);
    Effect partner = half;
    partner.pattern = replaced.back().pattern;
    collapsed_.add(half);
    const WeightSums sums = collapsed_.weigh(partner, weights_.data());
    take_out(half);
    if (sums.total == 0) continue;
    const float chance =
        1 / (1 + std::exp(log_present - log_half - sums.log_total()));
    for (const Effect& effect : replaced) chances_[effect.variant] += chance;
    chances_[half.variant] += chance;
    kernels().add(weights_.data(), chance / sums.total, chances_.data(),
                  likelihood_.size());
    if (chance < kWorthVisiting) continue;
    partner.variant = std::max_element(weights_.data(),
                                       weights_.data() + likelihood_.size()) -
                      weights_.data();
    rivals_.push_back({chance, replaced, {half, partner}});
  }
}

// A chain that starts in a mode shows the substitutions the way there.
void Search::enter_rivals() {
  std::stable_sort(
      rivals_.begin(), rivals_.end(),
      [](const Rival& x, const Rival& y) { return x.chance > y.chance; });
  std::set<int> touched;
  const auto is_touched = [&](const Effect& effect) {
    return touched.count(effect.variant) > 0;
  };
  for (const auto& [chance, replaced, pair] : rivals_) {
    if (std::any_of(replaced.begin(), replaced.end(), is_touched) ||
        std::any_of(pair.begin(), pair.end(), is_touched)) {
      continue;
    }
    for (const Effect& effect : replaced) {
      take_out(effect);
      touched.insert(effect.variant);
    }
    for (const Effect& effect : pair) {
      collapsed_.add(effect);
      touched.insert(effect.variant);
    }
  }
}

}  // namespace

Floats find_rivals(const Model& model, State& state, Columns& columns) {
  return Search(model, state, columns).run();
}

}  // namespace h2d2r
