#include "mismatch/pilot.h"

#include <algorithm>
#include <cmath>

#include "mismatch/scan.h"
#include "parallel/tasks.h"
#include "simd/kernels.h"

namespace h2d2r {
namespace {

// The chi-squared that one effect must gain: a conditional |z| of 4.5.
constexpr double kEffectPrice = 20;
constexpr std::size_t kMostSignals = 100;

}  // namespace

Pilot::Pilot(const Scores& scores, const std::vector<int>& neighbours,
             const Noise& noise)
    : scores_(scores), neighbours_(neighbours), noise_(noise) {
  // Effects far beyond the strongest score could explain any error away.
  double strongest = 100;
  for (int j = 0; j < scores.size(); ++j) {
    if (!scores.usable[j]) continue;
    strongest = std::max(strongest, scores.mu[j] * scores.mu[j]);
  }
  prior_precision_ = 1 / (4 * strongest);
  restart();
}

void Pilot::restart() {
  signals_.clear();
  is_signal_.assign(scores_.size(), false);
  factor_.clear();
  residual_ = scores_.mu;
  unexplained_.assign(scores_.size(), 1);
  gains_.clear();
}

// The chi-squared gained by an effect that moves `gap` by `left` for each unit,
// where `error` is the variance of the gap beyond that from LD.
double Pilot::gain(double gap, double left, double error) const {
  const double variance = noise_.tau * std::max(left, 0.0) + error;
  const double reach = left > 0 ? left * left / prior_precision_ : 0;
  return gap * gap * reach / (variance * (variance + reach) + 1e-30);
}

// A residual inherits the errors of the signals that predict it, taken to be
// like its own.
double Pilot::error(int variant) const {
  return (2 - std::max(unexplained_[variant], 0.0)) *
         (noise_.lambda + scores_.own[variant]);
}

double Pilot::covariance(int variant, int other) const {
  double entry = scores_.ld(other, variant);
  for (const Floats& column : factor_) entry -= column[variant] * column[other];
  return entry;
}

Pilot::Step Pilot::best_step(double least, int focus) const {
  Step best{-1, -1, least};
  if (signals_.size() >= kMostSignals) return best;
  std::vector<double> alone(scores_.size(), -1);
  for (int j = 0; j < scores_.size(); ++j) {
    if (!scores_.usable[j] || is_signal_[j]) continue;
    alone[j] = gain(residual_[j], unexplained_[j], error(j));
    if (alone[j] - kEffectPrice > best.surplus) {
      best = {j, -1, alone[j] - kEffectPrice};
    }
  }
  // Effects that mask each other have no large marginal score.
  if (best.variant >= 0 || neighbours_.empty()) return best;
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
    for (int i = 0; i < kNeighbours && alone[j] > 0; ++i) {
      const int k = neighbours_[j * kNeighbours + i];
      if (k < 0 || alone[k] < 0) continue;
      const double shared = covariance(j, k);
      const double slope = shared / unexplained_[j];
      const double surplus = alone[j] - 2 * kEffectPrice +
                             gain(residual_[k] - slope * residual_[j],
                                  unexplained_[k] - slope * shared,
                                  error(k) + slope * slope * error(j));
      if (surplus > best.surplus) best = {j, k, surplus};
    }
  }
  return best;
}

void Pilot::take(const Step& step) {
  add(step.variant);
  if (step.partner >= 0) add(step.partner);
}

void Pilot::finish() {
  for (Step step = best_step(); step.variant >= 0; step = best_step()) {
    take(step);
  }
}

void Pilot::add(int variant) {
  const int size = scores_.size();
  Floats column(padded(size));
  scores_.ld.read(variant, column.data());
  std::vector<const float*> earlier;
  Floats coefficients;
  for (const Floats& other : factor_) {
    earlier.push_back(other.data());
    coefficients.push_back(-other[variant]);
  }
  kernels().combine(column.data(), earlier.data(), coefficients.data(),
                    static_cast<int>(earlier.size()), column.data(), size);
  // A score that the signals nearly predict is mostly error, and is shrunk.
  const double left = std::max(unexplained_[variant], 0.0);
  double variance = left + prior_precision_ / 10 +
                    2 * (1 - left) * noise_.lambda / noise_.tau;
  // An indefinite R would let it explain more of a variant than is left. Its
  // errors would then pass for further signals, and theirs for larger ones.
  for (int j = 0; j < size; ++j) {
    const double room = std::max(unexplained_[j], 0.0) + 0.01;
    variance = std::max(variance, column[j] * column[j] / room);
  }
  const double root = std::sqrt(variance);
  const double step = residual_[variant] / root;
  for (int j = 0; j < size; ++j) {
    column[j] /= root;
    residual_[j] -= step * column[j];
    unexplained_[j] -= column[j] * column[j];
  }
  gains_.push_back(step * step);
  factor_.push_back(std::move(column));
  signals_.push_back(variant);
  is_signal_[variant] = true;
}

double Pilot::explained(double tau) const {
  double sum = 0;
  for (const double gain : gains_) sum += gain > kEffectPrice * tau ? gain : 0;
  return sum;
}

void Pilot::drop_unusable() {
  const auto unusable = [&](int j) { return !scores_.usable[j]; };
  if (std::any_of(signals_.begin(), signals_.end(), unusable)) restart();
}

}  // namespace h2d2r
