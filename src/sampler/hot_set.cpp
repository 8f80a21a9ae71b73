#include "sampler/hot_set.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace h2d2r {
namespace {

constexpr int kFewestHot = 224;
constexpr int kMostHot = 1024;

// A variant is hot above this multiple of its a, or above kWorthy outright.
constexpr double kWorthyRatio = 8;
constexpr double kWorthy = 0.02;

// A signal's neighbour is hot from an r^2 of 1 / kClose.
constexpr double kClose = 1.5;

// Rivals get their full share of attention from a probability of 0.05.
constexpr double kRivalBudget = 80;

// Sorts the `count` best of `indices` to the front and drops the rest.
void keep_best(std::vector<int>& indices, const std::vector<double>& score,
               std::size_t count) {
  const auto better = [&](int x, int y) {
    return score[x] != score[y] ? score[x] > score[y] : x < y;
  };
  if (count < indices.size()) {
    std::nth_element(indices.begin(), indices.begin() + count, indices.end(),
                     better);
    indices.resize(count);
  }
  std::sort(indices.begin(), indices.end(), better);
}

}  // namespace

HotSet::HotSet(const Model& model, std::vector<double> promise,
               const Floats& rivals)
    : promise_(std::move(promise)),
      rivals_(rivals),
      closeness_(promise_.size()) {
  const std::vector<double>& a = model.prior.a();
  for (std::size_t j = 0; j < a.size(); ++j) {
    if (a[j] > 0) ranked_.push_back(static_cast<int>(j));
  }
  measure_closeness(model);

  // A signal's neighbours may be the parts of a split that no chain has seen.
  std::vector<double> score(a.size());
  int worthy = 0;
  for (const int j : ranked_) {
    const double bar = std::min(kWorthyRatio * a[j], kWorthy);
    score[j] = promise_[j] + rivals[j] + kClose * bar * closeness_[j];
    worthy += score[j] > bar;
  }
  keep_best(
      ranked_, score,
      std::clamp(whole_vectors(worthy * 3 / 2 + 48), kFewestHot, kMostHot));
}

void HotSet::measure_closeness(const Model& model) {
  constexpr int kMostLeads = 100;
  constexpr double kLeadPromise = 0.05;
  constexpr double kSameSignal = 0.8;
  const Likelihood& likelihood = model.likelihood;
  std::vector<int> leads;
  for (const int j : ranked_) {
    if (promise_[j] > kLeadPromise) leads.push_back(j);
  }
  keep_best(leads, promise_, kMostLeads);
  for (const int lead : leads) {
    if (closeness_[lead] > kSameSignal) continue;
    const double weight =
        std::min(3 * promise_[lead], 1.0) / likelihood.pooled_diagonal(lead);
    const Floats column = likelihood.pooled().column(lead);
    for (const int j : ranked_) {
      const double entry = column[j];
      closeness_[j] =
          std::max(closeness_[j],
                   weight * entry * entry / likelihood.pooled_diagonal(j));
    }
  }
}

bool HotSet::outgrows(const Window& window) const {
  constexpr double kNoticeable = 0.02;
  return std::any_of(ranked_.begin(), ranked_.end(), [&](int j) {
    return window.site(j) < 0 && promise_[j] > kNoticeable;
  });
}

// One part goes to uncertain variants and one to the signals' neighbours. Up to
// four go to rivals, and four to where the Monte Carlo error is, once known.
std::vector<double> HotSet::attention(const Window& window,
                                      const std::vector<double>& mcse) const {
  std::vector<double> total(window.size());
  const auto spread = [&](double budget, auto share_of) {
    double sum = 0;
    for (int j = 0; j < window.size(); ++j) sum += share_of(window.variant(j));
    for (int j = 0; j < window.size() && sum > 0; ++j) {
      total[j] += budget * share_of(window.variant(j)) / sum;
    }
  };
  spread(1, [&](int j) { return std::min(promise_[j], 0.2); });
  spread(1, [&](int j) { return closeness_[j] + 0.01; });
  const double rivalry = *std::max_element(rivals_.begin(), rivals_.end());
  spread(std::min(kRivalBudget * rivalry, 4.0),
         [&](int j) { return rivals_[j]; });
  if (!mcse.empty()) {
    spread(4, [&](int j) { return mcse[j] * std::sqrt(mcse[j]); });
  }
  return total;
}

}  // namespace h2d2r
