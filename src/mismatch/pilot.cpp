#include "mismatch/pilot.h"

#include <algorithm>
#include <cmath>

#include "parallel/tasks.h"

namespace h2d2r {
namespace {

constexpr std::size_t kMostSignals = 100;

}  // namespace

// Effects far beyond the strongest score could explain any error away, so they
// have a prior SD of twice that score.
Pilot::Pilot(const Scores& scores, const Noise& noise)
    : scores_(scores),
      noise_(noise),
      prior_precision_(0.25 /
                       std::max(std::pow(scores.mu[scores.lead()], 2), 100.0)),
      apart_(scores.size()) {
  for (int j = 0; j < scores.size(); ++j) apart_[j] = scores.apart(j, noise);
  restart();
}

void Pilot::restart() {
  signals_.clear();
  given_.emplace(scores_.ld, scores_.mu);
  shared_ = scores_.neighbours.correlations();
}

// The chi-squared gained by an effect that moves `gap` by `left` for each unit,
// where `error` is the variance of the gap beyond that from LD. It is zero if
// it clearly falls short of `wanted`.
inline double Pilot::gain(double gap, double left, double error,
                          double wanted) const {
  const double variance = noise_.tau * std::max(left, 0.0) + error;
  if (gap * gap <= wanted * variance || left <= 0) return 0;
  const double reach = left * left / prior_precision_;
  return gap * gap * reach / (variance * (variance + reach) + 1e-30);
}

// A residual inherits the errors of the signals that predict it, taken to be
// like its own.
inline double Pilot::error(int variant) const {
  return (2 - std::max(given_->variance(variant), 0.0)) * apart_[variant];
}

Pilot::Step Pilot::best_step(double least, int focus) const {
  Step best{-1, -1, least};
  if (signals_.size() >= kMostSignals) return best;
  std::vector<double> alone(scores_.size());
  for (const int j : signals_) alone[j] = -1;
  for (int j = 0; j < scores_.size(); ++j) {
    if (!scores_.usable[j]) alone[j] = -1;
    if (alone[j] < 0) continue;
    alone[j] = gain(residual()[j], given_->variance(j), error(j), 0);
    if (alone[j] - kEffectPrice > best.surplus) {
      best = {j, -1, alone[j] - kEffectPrice};
    }
  }
  // Effects that mask each other have no large marginal score.
  if (best.variant >= 0) return best;
  if (focus >= 0) return best_pair(focus, focus + 1, alone, best);
  constexpr int kRun = 512;
  std::vector<Step> pairs((scores_.size() + kRun - 1) / kRun);
  run_ranges(scores_.size(), kRun, scores_.threads, [&](int begin, int end) {
    pairs[begin / kRun] = best_pair(begin, end, alone, best);
  });
  return *std::max_element(
      pairs.begin(), pairs.end(),
      [](const Step& x, const Step& y) { return x.surplus < y.surplus; });
}

// Improves on `best` by pairing the variants in a range with their neighbours.
// `alone` is each variant's own gain, or negative if it cannot be taken.
Pilot::Step Pilot::best_pair(int begin, int end,
                             const std::vector<double>& alone,
                             Step best) const {
  for (int j = begin; j < end; ++j) {
    if (alone[j] <= 0) continue;
    const double inverse = 1 / given_->variance(j);
    const double first = alone[j] - 2 * kEffectPrice;
    for (int i = 0; i < kNeighbours; ++i) {
      const int k = scores_.neighbours.at(j, i);
      if (k < 0 || alone[k] < 0) continue;
      const double shared = shared_[j * kNeighbours + i];
      const double slope = shared * inverse;
      const double surplus = first + gain(residual()[k] - slope * residual()[j],
                                          given_->variance(k) - slope * shared,
                                          error(k) + slope * slope * error(j),
                                          best.surplus - first);
      if (surplus > best.surplus) best = {j, k, surplus};
    }
  }
  return best;
}

void Pilot::take(const Step& step) {
  add(step.variant);
  if (step.partner >= 0) add(step.partner);
}

void Pilot::finish(double price) {
  while (true) {
    const Step step = best_step(price - kEffectPrice);
    if (step.variant < 0) return;
    take(step);
  }
}

// A score that the signals nearly predict is mostly error, and is shrunk.
void Pilot::add(int variant) {
  const double predicted = 1 - std::clamp(given_->variance(variant), 0.0, 1.0);
  given_->condition_on(
      {{variant, prior_precision_ / 10 +
                     predicted * predicted * apart_[variant] / noise_.tau}});
  signals_.push_back(variant);
  const float* column = given_->newest_column();
  for (int j = 0; j < scores_.size() && !shared_.empty(); ++j) {
    for (int i = 0; i < kNeighbours; ++i) {
      const int k = std::max(scores_.neighbours.at(j, i), 0);
      shared_[j * kNeighbours + i] -= column[j] * column[k];
    }
  }
}

double Pilot::explained(double tau) const {
  double sum = 0;
  for (const double y : given_->whitened()) {
    sum += y * y > kEffectPrice * tau ? y * y : 0;
  }
  return sum;
}

double Pilot::scatter() const {
  double squares = 0;
  double left = 1e-9;
  for (int j = 0; j < scores_.size(); ++j) {
    if (!scores_.usable[j]) continue;
    squares += residual()[j] * residual()[j];
    left += std::max(given_->variance(j), 0.0);
  }
  return squares / left;
}

void Pilot::drop_unusable() {
  const auto unusable = [&](int j) { return !scores_.usable[j]; };
  if (std::any_of(signals_.begin(), signals_.end(), unusable)) restart();
}

}  // namespace h2d2r
