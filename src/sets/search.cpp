#include "sets/search.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "sampler/diagnostics.h"
#include "simd/sites.h"

namespace h2d2r {
namespace {

// An effect smaller than its standard error says little about a signal.
constexpr float kSignal = 1;

// Every variant counts as holding the signal alone in this much weight of
// unseen draws, so that the search does not chase the noise of a few.
constexpr double kUnseen = 60;

// The leading eigenvector of the members' LD, by power iteration from the
// first member's column.
std::vector<double> leading_direction(const Candidates& candidates,
                                      const std::vector<int>& members) {
  constexpr int kMostIterations = 500;
  const std::size_t size = members.size();
  std::vector<double> x(size);
  std::vector<double> next(size);
  for (std::size_t i = 0; i < size; ++i) {
    x[i] = candidates.r(members[i], members[0]) < 0 ? -1 : 1;
  }
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    double most = 0;
    for (std::size_t i = 0; i < size; ++i) {
      next[i] = 0;
      for (std::size_t k = 0; k < size; ++k) {
        next[i] += candidates.r(members[k], members[i]) * x[k];
      }
      most = std::max(most, std::abs(next[i]));
    }
    double change = 0;
    for (std::size_t i = 0; i < size; ++i) {
      change = std::max(change, std::abs(next[i] / most - x[i]));
      x[i] = next[i] / most;
    }
    if (change < 1e-3) break;
  }
  return x;
}

}  // namespace

// A weighted sum of effects in each draw, with a running count of its signs.
class SetSearch::Projection {
 public:
  explicit Projection(const SetSearch& search)
      : search_(search), sums_(search.draw_count_), terms_(sums_.size()) {}

  void add(int candidate, double weight) { update(candidate, weight, 1); }
  void remove(int candidate, double weight) { update(candidate, -weight, -1); }

  double level() const { return std::abs(balance_) / double(sums_.size()); }
  double operator[](int draw) const {
    return terms_[draw] > 0 ? sums_[draw] : 0;
  }
  int sign(int draw) const { return ((*this)[draw] > 0) - ((*this)[draw] < 0); }

 private:
  void update(int candidate, double weight, int terms) {
    for (const Entry& entry : search_.entries_[candidate]) {
      balance_ -= sign(entry.draw);
      sums_[entry.draw] += weight * entry.theta;
      terms_[entry.draw] += terms;
      balance_ += sign(entry.draw);
    }
  }

  const SetSearch& search_;
  std::vector<double> sums_;
  std::vector<int> terms_;
  int balance_ = 0;
};

SetSearch::SetSearch(const Candidates& candidates, const Draws& draws,
                     int chains)
    : candidates_(candidates),
      draw_count_(draws.size()),
      chains_(chains),
      entries_(candidates.size()),
      by_level_(candidates.size()) {
  const std::vector<int>& variants = candidates.variants;
  std::vector<int> index(
      *std::max_element(variants.begin(), variants.end()) + 1, -1);
  for (int i = 0; i < candidates.size(); ++i) index[variants[i]] = i;
  for (int draw = 0; draw < draws.size(); ++draw) {
    for (int at = draws.start[draw]; at < draws.start[draw + 1]; ++at) {
      const std::size_t variant = draws.variant[at];
      if (variant < index.size() && index[variant] >= 0) {
        entries_[index[variant]].push_back({draw, draws.theta[at]});
      }
    }
  }
  std::iota(by_level_.begin(), by_level_.end(), 0);
  std::stable_sort(by_level_.begin(), by_level_.end(), [&](int i, int k) {
    return candidates.level[i] > candidates.level[k];
  });
}

CredibleSet SetSearch::measure(std::vector<int> members) const {
  const std::vector<double> direction = leading_direction(candidates_, members);
  Projection projection(*this);
  for (std::size_t i = 0; i < members.size(); ++i) {
    projection.add(members[i], direction[i]);
  }
  std::vector<float> signs(draw_count_);
  for (int draw = 0; draw < draw_count_; ++draw) {
    signs[draw] = projection.sign(draw);
  }
  const BatchEstimate counted = estimate_from_draws(signs, chains_);
  const int first = members[0];
  if (members.size() == 1) {
    return {members, candidates_.level[first], candidates_.level_mcse[first],
            counted.rhat[0]};
  }
  return {std::move(members), projection.level(), counted.mcse[0],
          counted.rhat[0]};
}

// The data and the prior cannot tell twins apart, so they share their fate.
bool SetSearch::are_twins(int i, int k) const {
  constexpr double kRounding = 1e-5;
  const std::vector<double>& information = candidates_.information;
  return std::abs(candidates_.r(i, k)) > 1 - kRounding &&
         candidates_.a[i] == candidates_.a[k] &&
         std::abs(information[i] - information[k]) <=
             kRounding * information[i];
}

std::vector<int> SetSearch::neighbours(int seed, double min_abs_corr,
                                       const std::vector<bool>& taken) const {
  std::vector<int> pool;
  for (const int k : by_level_) {
    if (k != seed && !taken[k] &&
        std::abs(candidates_.r(k, seed)) >= min_abs_corr) {
      pool.push_back(k);
    }
  }
  return pool;
}

// No set's level is much above the sum of its members' levels.
double SetSearch::level_bound(int seed, const std::vector<int>& pool) const {
  double sum = candidates_.level[seed] + 0.03;
  for (const int k : pool) sum += candidates_.level[k];
  return sum;
}

// Whether the variant ever holds a signal that the projection lacks. Negligible
// effects raise a level too, but say nothing of where a signal is.
bool SetSearch::stands_in(int k, const Projection& projection) const {
  return std::any_of(entries_[k].begin(), entries_[k].end(), [&](Entry entry) {
    return std::abs(entry.theta) > kNegligible &&
           std::abs(projection[entry.draw]) < kNegligible;
  });
}

// Adds whichever variant holds the signal most often in the draws where no
// member does. A variant of high level that belongs to another signal nearby
// therefore stays out.
CredibleSet SetSearch::grow(int seed, std::vector<int> pool, double coverage,
                            double min_abs_corr) const {
  std::vector<int> members;
  Projection projection(*this);
  const auto admit = [&](int chosen) {
    std::vector<int> rest;
    for (const int k : pool) {
      if (k == chosen || are_twins(k, chosen)) {
        members.push_back(k);
        projection.add(k, candidates_.r(k, seed) < 0 ? -1 : 1);
      } else if (std::abs(candidates_.r(k, chosen)) >= min_abs_corr) {
        rest.push_back(k);
      }
    }
    pool = std::move(rest);
  };
  const auto gain = [&](int k) {
    double held = kUnseen;
    double alone = kUnseen;
    for (const Entry& entry : entries_[k]) {
      const double weight = std::min(entry.theta * entry.theta, 4.0F);
      held += weight;
      if (std::abs(projection[entry.draw]) < kSignal) alone += weight;
    }
    return candidates_.level[k] * alone / held;
  };

  pool.insert(pool.begin(), seed);
  admit(seed);
  while (!pool.empty()) {
    const bool near = members.size() == 1 ? candidates_.level[seed] >= coverage
                                          : projection.level() >= coverage;
    if (near) {
      CredibleSet set = measure(members);
      if (set.level >= coverage) return set;
    }
    int best = pool[0];
    double most = 0;
    // The pool falls in level, and a gain never exceeds the level.
    for (std::size_t i = 0;
         i < pool.size() && candidates_.level[pool[i]] > most; ++i) {
      const double gained = gain(pool[i]);
      if (gained > most) std::tie(best, most) = std::pair(pool[i], gained);
    }
    if (stands_in(best, projection)) {
      admit(best);
    } else {
      pool.erase(std::find(pool.begin(), pool.end(), best));
    }
  }
  return measure(members);
}

// Drops members, weakest first, while the set still reaches `coverage`. One
// that never stands in for the others goes even if the set then falls short.
CredibleSet SetSearch::prune(CredibleSet set, double coverage) const {
  std::vector<int> members = set.members;
  const int seed = members[0];
  const auto weight = [&](int k) {
    return candidates_.r(k, seed) < 0 ? -1 : 1;
  };
  Projection projection(*this);
  for (const int k : members) projection.add(k, weight(k));
  std::stable_sort(members.begin(), members.end(), [&](int i, int k) {
    return candidates_.level[i] < candidates_.level[k];
  });
  for (const int weakest : members) {
    std::vector<int> kept;
    std::vector<int> dropped;
    for (const int k : set.members) {
      (k == weakest || are_twins(k, weakest) ? dropped : kept).push_back(k);
    }
    if (kept.empty() || dropped.empty()) continue;
    for (const int k : dropped) projection.remove(k, weight(k));
    const bool idle = std::none_of(dropped.begin(), dropped.end(), [&](int k) {
      return stands_in(k, projection);
    });
    if (idle || projection.level() >= coverage) {
      CredibleSet smaller = measure(kept);
      if (idle || smaller.level >= coverage) {
        set = std::move(smaller);
        continue;
      }
    }
    for (const int k : dropped) projection.add(k, weight(k));
  }
  return set;
}

std::vector<CredibleSet> SetSearch::find(double coverage, double min_abs_corr,
                                         std::vector<CredibleSet> sets) const {
  std::vector<bool> taken(candidates_.size());
  for (const CredibleSet& set : sets) {
    for (const int k : set.members) taken[k] = true;
  }
  std::vector<bool> tried(candidates_.size());
  for (const int seed : by_level_) {
    if (taken[seed] || tried[seed]) continue;
    std::vector<int> pool = neighbours(seed, min_abs_corr, taken);
    if (level_bound(seed, pool) < coverage) continue;
    CredibleSet set = grow(seed, std::move(pool), coverage, min_abs_corr);
    if (set.level >= coverage) set = prune(std::move(set), coverage);
    if (set.level < coverage) {
      // A close neighbour of this seed would only repeat the attempt.
      for (const int k : set.members) {
        if (std::abs(candidates_.r(k, seed)) > 0.9) tried[k] = true;
      }
      continue;
    }
    sets.push_back(std::move(set));
    for (const int k : sets.back().members) taken[k] = true;
  }
  return sets;
}

CredibleSet SetSearch::best_attempt(double min_abs_corr) const {
  constexpr int kSeeds = 20;
  // The last few percent of a level come from many negligible members.
  constexpr double kBulk = 0.95;
  const std::vector<bool> taken(candidates_.size());
  CredibleSet best{{}, -1, 0, 1};
  for (int i = 0; i < std::min(kSeeds, candidates_.size()); ++i) {
    const int seed = by_level_[i];
    const std::vector<int> pool = neighbours(seed, min_abs_corr, taken);
    if (level_bound(seed, pool) < best.level) continue;
    const CredibleSet whole = grow(seed, pool, 2, min_abs_corr);
    CredibleSet set = grow(seed, pool, kBulk * whole.level, min_abs_corr);
    if (set.level > best.level) best = std::move(set);
  }
  return best;
}

}  // namespace h2d2r
