#include "mismatch/widen.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mismatch/own_scores.h"
#include "model/adjusted.h"
#include "model/conditioner.h"
#include "model/dense.h"

namespace h2d2r {
namespace {

// With exact LD, this keeps the factorisation stable and its rank low.
constexpr double kSmallestRidge = 0.01;

// A score is not read once those before it leave less than this of its
// variance. Strong scores are wanted to within a share of their own error, and
// weak ones only need a tag. But if scores have errors, the strongest of a
// group overstates it, and the rest are needed.
double least_left(double mu, double ridge, const Noise& noise) {
  constexpr double kOfError = 0.35;
  constexpr double kAtZero = 0.5;
  const double tagged = noise.score_error > 0 ? 0 : kAtZero / (1 + mu * mu / 2);
  return std::max(kOfError * ridge / (1 + ridge), tagged);
}

// The signals, then the other usable variants from the strongest down.
std::vector<int> reading_order(const Scores& scores,
                               const std::vector<int>& signals) {
  std::vector<double> priority(scores.size());
  std::vector<int> order;
  for (int j = 0; j < scores.size(); ++j) {
    priority[j] = (1 + std::abs(scores.mu[j])) / (1 + scores.own[j]);
    if (scores.usable[j]) order.push_back(j);
  }
  for (const int j : signals) priority[j] = HUGE_VAL;
  std::stable_sort(order.begin(), order.end(),
                   [&](int j, int k) { return priority[j] > priority[k]; });
  return order;
}

}  // namespace

Widened widen(const Scores& scores, const Noise& noise,
              const std::vector<int>& signals, const std::vector<double>& maf) {
  Conditioner::Pivots pivots;
  for (const int j : reading_order(scores, signals)) {
    const double ridge = std::max(
        noise.ld_error(maf.empty() ? NAN : maf[j]) / noise.tau, kSmallestRidge);
    // A signal is large enough for its trace beyond a band to matter.
    const bool is_signal = std::count(signals.begin(), signals.end(), j) > 0;
    pivots.push_back({j, ridge + scores.error(j, noise) / noise.tau,
                      least_left(scores.mu[j], ridge, noise), !is_signal});
  }
  Conditioner given(scores.ld, scores.mu, scores.threads);
  given.condition_on(pivots, kMostRead, scores.poll);

  std::vector<double> mu(scores.size());
  for (int j = 0; j < scores.size(); ++j) {
    mu[j] = (scores.mu[j] - given.residual()[j]) / noise.tau;
  }
  std::unique_ptr<Matrix> w = given.factor().gram(1 / noise.tau);
  OwnScores own = heed_own_scores(scores, noise, *w, mu, signals);
  w = plus_diagonal(std::move(w), std::move(own.diagonal));
  return {std::move(mu), stored_if_small(std::move(w), scores.threads),
          std::move(own.signals)};
}

}  // namespace h2d2r
