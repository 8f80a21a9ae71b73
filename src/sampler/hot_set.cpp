#include "sampler/hot_set.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace h2d2r {
namespace {

// The window has room for the neighbours of the first few signals.
constexpr int kFewestHot = 96;
constexpr int kHotPerLead = 32;
constexpr int kLeadsWithRoom = 4;
constexpr int kMostHot = 1024;

// A variant is hot above this multiple of its a, kept between two bounds. Below
// the lower one, noise alone would fill the window of a large locus.
constexpr double kWorthyRatio = 6;
constexpr double kNeverWorthy = 0.004;
constexpr double kWorthy = 0.02;

// A signal's neighbour is hot from an r^2 of 1 / kClose.
constexpr double kClose = 1.5;

// Rivals get their full share of attention from a probability of 0.05.
constexpr double kRivalBudget = 80;

// Sorts the `count` best of `indices` to the front and drops the rest.
void keep_best(std::vector<int>& indices, const std::vector<double>& score,
               std::size_t count) {
  std::vector<std::pair<double, int>> ranked;
  ranked.reserve(indices.size());
  for (const int j : indices) ranked.emplace_back(-score[j], j);
  indices.resize(std::min(count, indices.size()));
  const auto end = ranked.begin() + indices.size();
  std::nth_element(ranked.begin(), end, ranked.end());
  std::sort(ranked.begin(), end);
  for (std::size_t i = 0; i < indices.size(); ++i)
    indices[i] = ranked[i].second;
}

}  // namespace

HotSet::HotSet(const Model& model, std::vector<double> promise,
               const Floats& rivals, const std::vector<double>& mcse,
               const Window* present)
    : promise_(std::move(promise)),
      rivals_(rivals),
      mcse_(mcse),
      closeness_(promise_.size()) {
  const std::vector<double>& a = model.prior.a();
  for (std::size_t j = 0; j < a.size(); ++j) {
    if (a[j] > 0) ranked_.push_back(static_cast<int>(j));
  }
  const std::vector<int> leads = find_leads(model.likelihood);
  measure_closeness(model.likelihood, leads);

  // A signal's neighbours may be the parts of a split that no chain has seen.
  std::vector<double> score(a.size());
  int worthy = 0;
  for (const int j : ranked_) {
    const double bar = std::clamp(kWorthyRatio * a[j], kNeverWorthy, kWorthy);
    score[j] = promise_[j] + rivals[j] + mcse[j] + kClose * bar * closeness_[j];
    worthy += score[j] > bar;
    // Newcomers cost a column each.
    if (present != nullptr && present->site(j) >= 0) score[j] += bar / 2;
  }
  const int fewest =
      kFewestHot + kHotPerLead * std::min<int>(leads.size(), kLeadsWithRoom);
  keep_best(ranked_, score,
            std::clamp(whole_vectors(worthy * 3 / 2 + 48), fewest, kMostHot));
}

// The most promising variant of each likely signal.
std::vector<int> HotSet::find_leads(const Likelihood& likelihood) const {
  constexpr int kMostLeads = 100;
  constexpr double kLeadPromise = 0.05;
  constexpr double kSameSignal = 0.8;
  std::vector<int> likely;
  for (const int j : ranked_) {
    if (promise_[j] > kLeadPromise) likely.push_back(j);
  }
  keep_best(likely, promise_, kMostLeads);
  std::vector<int> leads;
  for (const int j : likely) {
    const auto is_same = [&](int lead) {
      return likelihood.squared_correlation(j, lead) > kSameSignal;
    };
    if (std::none_of(leads.begin(), leads.end(), is_same)) leads.push_back(j);
  }
  return leads;
}

void HotSet::measure_closeness(const Likelihood& likelihood,
                               const std::vector<int>& leads) {
  const std::size_t stride = padded(likelihood.size());
  const FloatTable columns(leads.size() * stride);
  likelihood.pooled().read({leads.data(), static_cast<int>(leads.size()), 0,
                            likelihood.size(), columns.data(), stride});
  const float* column = columns.data();
  for (const int lead : leads) {
    const double weight =
        std::min(3 * promise_[lead], 1.0) / likelihood.pooled_diagonal(lead);
    for (const int j : ranked_) {
      closeness_[j] = std::max(closeness_[j], weight * column[j] * column[j]);
    }
    column += stride;
  }
  for (const int j : ranked_) closeness_[j] /= likelihood.pooled_diagonal(j);
}

bool HotSet::outgrows(const Window& window) const {
  constexpr double kNoticeable = 0.02;
  return std::any_of(ranked_.begin(), ranked_.end(), [&](int j) {
    return window.site(j) < 0 && promise_[j] + 3 * mcse_[j] > kNoticeable;
  });
}

// One part goes to uncertain variants and one to the signals' neighbours. Up to
// four go to rivals, and four to where the Monte Carlo error is, once known.
std::vector<double> HotSet::attention(const Window& window) const {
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
  spread(4, [&](int j) { return mcse_[j] * std::sqrt(mcse_[j]); });
  return total;
}

}  // namespace h2d2r
