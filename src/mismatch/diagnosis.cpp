#include "mismatch/diagnosis.h"

#include <algorithm>
#include <cmath>

#include "mismatch/explanation.h"
#include "mismatch/noise.h"
#include "mismatch/scan.h"
#include "parallel/tasks.h"

namespace h2d2r {
namespace {

// A panel's errors have heavy tails, so there an outlier must stand out more.
constexpr Prices kExactPrices{22, 30, true};
constexpr Prices kPanelPrices{22, 50, false};

// Twice the log likelihood ratio at which LD is no longer taken as exact.
constexpr double kEvidence = 30;

// Bounds tau when the panel's size is not given.
constexpr double kSmallestPanel = 100;

// Neighbours are chosen for predicting well in the panel, and weak signals stay
// in the residuals. In simulations the two overstate tau by about this factor.
constexpr double kSelectionBias = 1.08;

constexpr int kRounds = 3;

// Contrasts with the closest neighbours, or with only the most distant one.
std::vector<Contrast> make_contrasts(const Scores& scores,
                                     const std::vector<int>& neighbours,
                                     bool distant) {
  constexpr int kRun = 256;
  std::vector<Contrast> contrasts(scores.size());
  run_ranges(scores.size(), kRun, scores.threads, [&](int begin, int end) {
    for (int j = begin; j < end; ++j) {
      const int* listed = &neighbours[j * kNeighbours];
      const int count = std::find(listed, listed + kNeighbours, -1) - listed;
      const int skipped = distant ? std::max(count - 1, 0) : 0;
      contrasts[j] =
          near_contrast(scores, j, listed + skipped, count - skipped);
    }
  });
  return contrasts;
}

// A panel of B people adds about theta' R theta / B to tau. Only the signals
// that stand out under that tau count: the rest may be its noise.
double panel_tau(const Explanation& explanation, double panel_size) {
  const Pilot& pilot = explanation.pilot();
  double tau = 1 + pilot.explained(1) / panel_size;
  for (int step = 0; step < 8; ++step) {
    tau = (tau + 1 + pilot.explained(tau) / panel_size) / 2;
  }
  return tau;
}

// Outliers that are not flips may be the tail of a general error, so each one
// lowers the bar.
bool looks_exact(const Explanation& explanation) {
  NoiseFit fit;
  fit.add(explanation.scores(), explanation.contrasts(),
          explanation.pilot().residual());
  const Noise wide = fit.estimate(1, panel_tau(explanation, kSmallestPanel));
  const auto lone = std::count_if(
      explanation.outliers().begin(), explanation.outliers().end(),
      [](const Outlier& outlier) { return !outlier.flipped; });
  return fit.evidence(wide, {}) * (1 + lone) < kEvidence;
}

// Close neighbours alone cannot tell tau from lambda when all have similar r.
Noise estimate_noise(const Explanation& explanation,
                     const std::vector<int>& neighbours, double panel_size) {
  const Scores& scores = explanation.scores();
  NoiseFit fit;
  fit.add(scores, explanation.contrasts(), explanation.pilot().residual());
  fit.add(scores, make_contrasts(scores, neighbours, true),
          explanation.pilot().residual());
  if (panel_size > 0) {
    const double tau = panel_tau(explanation, panel_size);
    return fit.estimate(tau, tau);
  }
  // Where the two can stand in for each other, tau is the safer choice: it
  // also guards against false signals far from the real ones.
  const double most_tau = panel_tau(explanation, kSmallestPanel);
  const Noise both = fit.estimate(1, most_tau);
  const Noise tau_alone = fit.estimate(1, most_tau, false);
  Noise noise = fit.evidence(both, tau_alone) > kEvidence ? both : tau_alone;
  noise.tau = std::max(noise.tau / kSelectionBias, 1.0);
  return noise;
}

Diagnosis report(const Explanation& explanation, const Noise& noise) {
  Diagnosis diagnosis{
      noise, explanation.outliers(), explanation.pilot().signals(), {}, {}};
  for (const Contrast& contrast : explanation.contrasts()) {
    diagnosis.expected.push_back(
        explanation.scores().mu[contrast.variant] -
        contrast.value(explanation.pilot().residual()));
    diagnosis.sd.push_back(std::sqrt(contrast.variance.under(noise)));
  }
  return diagnosis;
}

}  // namespace

Diagnosis diagnose(const Scores& scores, const std::vector<int>& neighbours,
                   double panel_size, bool may_be_exact) {
  const std::vector<Contrast> contrasts =
      make_contrasts(scores, neighbours, false);
  if (panel_size == 0 && may_be_exact) {
    Explanation exact(scores, neighbours, contrasts, {});
    if (exact.search(kExactPrices, 2 + scores.size() / 200) &&
        looks_exact(exact)) {
      return report(exact, {});
    }
  }
  // Start wide, so that noise is not first mistaken for signals and outliers.
  double strongest = 0;
  for (const double mu : scores.mu) strongest = std::max(strongest, mu * mu);
  Noise noise{1 + strongest / (panel_size > 0 ? panel_size : kSmallestPanel),
              0.1};
  const int most_lone = scores.size() / 10 + 1;
  for (int round = 0; round < kRounds; ++round) {
    // A narrower tau lets the pilot take out weak signals too, which would
    // otherwise pass for noise.
    Explanation trial(scores, neighbours, contrasts,
                      {std::max(noise.tau / 1.5, 1.0), noise.lambda});
    trial.search(kPanelPrices, most_lone);
    noise = estimate_noise(trial, neighbours, panel_size);
  }
  Explanation final(scores, neighbours, contrasts, noise);
  final.search(kPanelPrices, most_lone);
  return report(final, noise);
}

}  // namespace h2d2r
