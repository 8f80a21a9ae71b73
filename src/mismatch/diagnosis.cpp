#include "mismatch/diagnosis.h"

#include <algorithm>
#include <cmath>

#include "mismatch/noise_fit.h"
#include "mismatch/shrinkage.h"

namespace h2d2r {
namespace {

// Twice the log likelihood ratio at which LD is no longer taken as exact.
constexpr double kEvidence = 12;

// An estimated tau is at most that of a panel of this many people.
constexpr double kSmallestPanel = 10;

// A panel of B people adds about theta' R theta / B to tau. Only the signals
// that stand out under that tau count: the rest may be its noise.
double panel_tau(const Pilot& pilot, double panel_size) {
  double tau = 1 + pilot.explained(1) / panel_size;
  for (int step = 0; step < 8; ++step) {
    tau = (tau + 1 + pilot.explained(tau) / panel_size) / 2;
  }
  return tau;
}

Diagnosis report(const Explanation& explanation, const Noise& noise) {
  const Scores& scores = explanation.scores();
  const Pilot& pilot = explanation.pilot();
  Diagnosis diagnosis{noise,
                      explanation.outliers(),
                      pilot.signals(),
                      {},
                      {},
                      shrinkage(scores, pilot.residual())};
  for (const Contrast& contrast : explanation.contrasts()) {
    diagnosis.expected.push_back(scores.mu[contrast.variant] -
                                 contrast.value(pilot.residual()));
    diagnosis.sd.push_back(std::sqrt(contrast.variance.under(noise)));
  }
  return diagnosis;
}

// The usable variant whose contrast is largest under exact LD.
int most_at_odds(const Explanation& explanation) {
  int worst = explanation.scores().lead();
  double most = 0;
  for (const Contrast& contrast : explanation.contrasts()) {
    const double value = contrast.value(explanation.pilot().residual());
    const double square = value * value / contrast.variance.under({});
    if (square <= most || !explanation.scores().usable[contrast.variant])
      continue;
    worst = contrast.variant;
    most = square;
  }
  return worst;
}

// The deviance that a little error gains over none, or infinity if the LD is
// indefinite. A large panel errs only faintly, where the study has a haplotype
// that it lacks. Yet under exact LD, huge effects that cancel would explain
// that.
double gain_of_error(const Neighbourhood& around, const Floats& residual) {
  constexpr Noise kSlightError{1, 0.01};
  constexpr Noise kFaintError{1, 2e-4};
  const double exact = around.deviance(residual, {});
  if (std::isinf(exact)) return exact;
  return exact - std::min(around.deviance(residual, kSlightError),
                          around.deviance(residual, kFaintError));
}

// Contrasts cover the whole locus. Neighbourhoods also show errors that only
// many variants together reveal. Away from the lead, scores have so little
// tolerance that mere rounding makes the LD indefinite.
bool looks_exact(Explanation& explanation) {
  const Scores& scores = explanation.scores();
  explanation.take_weak_signals();
  const Floats& residual = explanation.pilot().residual();
  NoiseFit fit;
  fit.add(scores, explanation.contrasts(), residual);
  const Noise wide = fit.estimate(
      {1 + explanation.pilot().explained(1) / kSmallestPanel, 0, HUGE_VAL});
  if (fit.evidence(wide, {}) >= kEvidence ||
      gain_of_error({scores, scores.lead()}, residual) >= kEvidence) {
    return false;
  }
  const double gain =
      gain_of_error({scores, most_at_odds(explanation)}, residual);
  return gain < kEvidence || std::isinf(gain);
}

struct Estimate {
  Noise noise;
  double apparent_size;  // as in Diagnosis
};

// `distant` contrasts tell tau from score_error where close neighbours all have
// a similar r. `damage` is the lambda that indefinite LD accounts for.
Estimate estimate_noise(const Explanation& explanation,
                        const std::vector<Contrast>& distant, double panel_size,
                        double damage) {
  // Shrinkage by s does the harm of a panel of this many people over s.
  constexpr double kShrunkPanel = 3;
  // A known panel's tau gives way only to an estimate this many times as large.
  constexpr double kKnownMargin = 2;
  // A panel of B people gives near-copies a variance of about tau / B. Beyond
  // this many times that, plus kLeastScoreError, the error is in the scores.
  constexpr double kBeyondPanel = 15;
  constexpr double kLeastScoreError = 0.01;
  // Below this chi-squared, signals leave tau too vague to imply a B.
  constexpr double kFewestExplained = 250;
  // Such errors fall on some variants and not on others.
  constexpr double kUneven = 2;
  // A smaller tau says little about the size of a panel.
  constexpr double kClearTau = 5;
  // One rare haplotype that a sound panel miscounts can upset every contrast,
  // but a poor panel also scatters the residuals themselves. So the tau that
  // judges a panel is at most this many times their variance.
  constexpr double kOfScatter = 2;

  const Scores& scores = explanation.scores();
  const Pilot& pilot = explanation.pilot();
  NoiseFit fit;
  fit.add(scores, explanation.contrasts(), pilot.residual());
  fit.add(scores, distant, pilot.residual());
  const double explained = pilot.explained(1);
  const double most_tau = 1 + explained / kSmallestPanel;
  const Noise free = fit.estimate({most_tau, 0, HUGE_VAL});

  const double known =
      std::max(panel_size > 0 ? 1 / panel_size : 0,
               shrinkage(scores, pilot.residual()) / kShrunkPanel);
  const double inverse_size =
      known > 0 ? known
                : (free.tau - 1) / std::max(explained, kFewestExplained);
  const double most_error =
      kBeyondPanel * (1 + explained * inverse_size) * inverse_size +
      kLeastScoreError + damage;
  const Noise in_ld = free.score_error > most_error
                          ? fit.estimate({most_tau, 0, most_error})
                          : free;
  const bool in_scores = fit.evidence(free, in_ld) > kEvidence;
  const Noise measured = in_scores ? free : in_ld;

  const double tau =
      std::max(known > 0 ? panel_tau(pilot, 1 / known) : 1,
               measured.tau / (panel_size > 0 ? kKnownMargin : 1));
  const double general = std::min(measured.tau, kOfScatter * pilot.scatter());
  return {Noise::inexact(tau, in_scores ? kUneven * measured.score_error : 0),
          general > kClearTau ? explained / (general - 1) : HUGE_VAL};
}

// Signals and noise are estimated in turn. The start is wide, so that noise is
// not first mistaken for signals and outliers.
Estimate settle_noise(const Scores& scores,
                      const std::vector<Contrast>& contrasts, double panel_size,
                      double damage) {
  constexpr int kMostRounds = 4;
  constexpr double kFirstGuess = 50;
  const std::vector<Contrast> distant = make_contrasts(scores, true);
  const double strongest = std::pow(scores.mu[scores.lead()], 2);
  Estimate estimate{
      Noise::inexact(1 +
                     strongest / (panel_size > 0 ? panel_size : kFirstGuess)),
      HUGE_VAL};
  for (int round = 0; round < kMostRounds; ++round) {
    // Under half the noise, the pilot also takes out the weak signals that
    // would pass for noise.
    const Noise before = estimate.noise;
    const double share = std::max(0.5, 1 / before.tau);
    Explanation trial(
        scores, contrasts,
        {share * before.tau, share * before.lambda, before.score_error});
    trial.search(scores.size() / 10 + 1);
    estimate = estimate_noise(trial, distant, panel_size, damage);
    if (std::abs(estimate.noise.lambda / before.lambda - 1) < 0.15) break;
  }
  return estimate;
}

}  // namespace

Diagnosis diagnose(const Scores& scores, double panel_size, bool may_be_exact) {
  // An estimated tau is less sure the larger it is, so it is raised to this.
  constexpr double kCautiousPower = 1.2;
  // lambda is at least this many times tau times the most negative eigenvalue,
  // which grows as the root of the number of variants.
  constexpr double kIndefinite = 2;

  const std::vector<Contrast> contrasts = make_contrasts(scores, false);
  if (may_be_exact) {
    // One score must miss by more than the whole locus may.
    Explanation exact(scores, contrasts, {1, 5e-4});
    if (exact.search(scores.size() / 200 + 1, true)) {
      // Where one score is wrong, others may be wrong unseen.
      Diagnosis diagnosis =
          report(exact, exact.outliers().empty() ? Noise{} : Noise::inexact(1));
      if (diagnosis.shrinkage == 0 && looks_exact(exact)) return diagnosis;
    }
  }
  const Neighbourhood lead(scores, scores.lead());
  const double indefiniteness = lead.indefiniteness();
  const double damage =
      kIndefinite * indefiniteness *
      std::sqrt(std::min(scores.size(), kMostRead) / lead.size());
  auto [noise, apparent_size] =
      settle_noise(scores, contrasts, panel_size, damage);
  if (panel_size == 0) {
    noise =
        Noise::inexact(std::pow(noise.tau, kCautiousPower), noise.score_error);
  }
  noise.lambda += noise.tau * damage;
  Explanation explanation(scores, contrasts, noise);
  explanation.search(scores.size() / 10 + 1);
  Diagnosis diagnosis = report(explanation, noise);
  diagnosis.indefiniteness = indefiniteness;
  diagnosis.apparent_size = apparent_size;
  return diagnosis;
}

}  // namespace h2d2r
