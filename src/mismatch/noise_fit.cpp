#include "mismatch/noise_fit.h"

#include <algorithm>
#include <cmath>

namespace h2d2r {
namespace {

// No contrast counts for more than this chi-squared, so that a few wrong
// variants cannot widen the likelihood of all.
constexpr double kLargestChiSquared = 25;

// Weak signals stay in the contrasts that their neighbours predict poorly. A
// contrast that leaves this much of its variance counts for half.
constexpr double kTight = 0.1;

}  // namespace

void NoiseFit::add(const Scores& scores, const std::vector<Contrast>& contrasts,
                   const Floats& residual) {
  for (const Contrast& contrast : contrasts) {
    if (contrast.terms == 0 || !scores.usable[contrast.variant]) continue;
    const double value = contrast.value(residual);
    terms_.push_back({value * value, contrast.variance,
                      1 / (1 + contrast.variance.ld / kTight)});
  }
}

// Each parameter is multiplied by observed over expected squares, weighted by
// its share of the variance. The start is wide, since a narrow one would cap
// every real disagreement.
Noise NoiseFit::estimate(const Noise& most) const {
  constexpr int kMostSteps = 40;
  constexpr double kNoError = 2e-5;
  Noise noise{1, 0, 0.05};
  for (int step = 0; step < kMostSteps && !terms_.empty(); ++step) {
    Noise observed{1e-9, 0};
    Noise expected{1e-9, 0};
    for (const Term& term : terms_) {
      const double inverse = 1 / term.variance.under(noise);
      const double square = std::min(term.square * inverse, kLargestChiSquared);
      const double weight = term.weight * inverse;
      observed.tau += term.variance.ld * weight * square;
      expected.tau += term.variance.ld * weight;
      observed.score_error += term.variance.exposure * weight * square;
      expected.score_error += term.variance.exposure * weight;
    }
    const Noise next{
        std::clamp(noise.tau * observed.tau / expected.tau, 1.0, most.tau), 0,
        std::clamp(
            noise.score_error * observed.score_error / expected.score_error,
            kNoError, most.score_error)};
    const bool settled =
        std::abs(next.tau / noise.tau - 1) < 0.005 &&
        std::abs(next.score_error / noise.score_error - 1) < 0.01;
    noise = next;
    if (settled) break;
  }
  if (terms_.empty() || noise.score_error <= kNoError) noise.score_error = 0;
  return noise;
}

double NoiseFit::evidence(const Noise& noise, const Noise& simpler) const {
  double sum = 0;
  for (const Term& term : terms_) {
    const double narrow = term.variance.under(simpler);
    const double wide = term.variance.under(noise);
    sum += term.weight * (std::log(narrow / wide) +
                          std::min(term.square / narrow, kLargestChiSquared) *
                              (1 - narrow / wide));
  }
  return sum;
}

}  // namespace h2d2r
