#include "fit/fit.h"

#include <algorithm>
#include <cmath>

#include "parallel/tasks.h"

namespace h2d2r {
namespace {

// The highest levels, and the members of any signal spread over more variants
// than that, whose effects are rarely present but then large.
std::vector<int> choose_candidates(const Posterior& posterior,
                                   const Prior& prior) {
  constexpr std::size_t kFewest = 250;
  constexpr std::size_t kMost = 3000;
  constexpr double kSignalSquare = 12;
  const std::vector<double>& sign = posterior.sign.mean;
  std::vector<int> ranked;
  for (std::size_t j = 0; j < sign.size(); ++j) {
    if (prior.a()[j] > 0) ranked.push_back(static_cast<int>(j));
  }
  std::stable_sort(ranked.begin(), ranked.end(), [&](int i, int k) {
    return std::abs(sign[i]) > std::abs(sign[k]);
  });
  std::vector<int> chosen;
  for (const int j : ranked) {
    const bool signal =
        posterior.square[j] >
        kSignalSquare * std::max(std::abs(sign[j]), prior.a()[j]);
    if (chosen.size() < (signal ? kMost : kFewest)) chosen.push_back(j);
  }
  std::sort(chosen.begin(), chosen.end());
  return chosen;
}

Candidates gather_candidates(const Posterior& posterior, const Prior& prior,
                             const Matrix& ld, int threads) {
  Candidates candidates;
  candidates.variants = choose_candidates(posterior, prior);
  for (const int j : candidates.variants) {
    candidates.level.push_back(std::min(std::abs(posterior.sign.mean[j]), 1.0));
    candidates.level_mcse.push_back(posterior.sign.mcse[j]);
    candidates.a.push_back(prior.a()[j]);
  }
  const std::size_t size = candidates.size();
  candidates.ld.resize(size * size);
  run_tasks(candidates.size(), threads, [&](int k) {
    for (int i = 0; i <= k; ++i) {
      candidates.ld[k * size + i] = candidates.ld[i * size + k] =
          ld(candidates.variants[i], candidates.variants[k]);
    }
  });
  return candidates;
}

// Each pilot signal starts with a scale that does not shrink it.
Effects starting_effects(const Model& model, const std::vector<int>& variants) {
  constexpr double kScale = 300;
  const double scale =
      std::min(kScale, 0.5 * model.likelihood.n / (variants.size() + 1));
  Effects effects;
  for (const int j : variants) {
    if (model.prior.a()[j] > 0 && scale > model.prior.threshold()) {
      effects.push_back({j, scale, scale, 0});
    }
  }
  return effects;
}

std::vector<double> explained_draws(const Draws& draws, const Matrix& ld,
                                    int threads) {
  constexpr int kWanted = 500;
  const int step = std::max(draws.size() / kWanted, 1);
  std::vector<double> explained(draws.size() / step);
  run_tasks(static_cast<int>(explained.size()), threads, [&](int i) {
    explained[i] = ld.quadratic_form(draws.effects(i * step));
  });
  return explained;
}

// Allows for the other signals, and for any sizeable effect outside them that
// is not in LD with this one.
std::vector<double> signal_score(const Likelihood& likelihood, const Fit& fit,
                                 const CredibleSet& set) {
  constexpr double kNegligible = 0.05;
  constexpr double kSameSignal = 0.3;
  const Candidates& candidates = fit.candidates;
  std::vector<bool> other(candidates.size());
  for (int k = 0; k < candidates.size(); ++k) {
    other[k] =
        std::abs(candidates.r(k, set.members[0])) < kSameSignal &&
        std::abs(fit.posterior.mean[candidates.variants[k]]) > kNegligible;
  }
  for (const CredibleSet& any : fit.signals) {
    for (const int k : any.members) other[k] = &any != &set;
  }
  Floats sum(padded(likelihood.size()));
  Floats column(sum.size());
  const float* columns = column.data();
  for (int k = 0; k < candidates.size(); ++k) {
    if (!other[k]) continue;
    const float theta = fit.posterior.mean[candidates.variants[k]];
    likelihood.w.read(candidates.variants[k], column.data());
    kernels().combine(sum.data(), &columns, &theta, 1, sum.data(),
                      likelihood.size());
  }
  std::vector<double> score = likelihood.mu;
  for (int j = 0; j < likelihood.size(); ++j) score[j] -= sum[j];
  return score;
}

}  // namespace

Fit fine_map(const Model& model, const Matrix& ld, const Settings& settings,
             const SetRule& rule, const std::vector<int>& start,
             const Monitor& monitor) {
  constexpr double kLikely = 0.5;
  Sampler sampler(model, settings, starting_effects(model, start), monitor);
  Fit fit;
  while (true) {
    fit.posterior = sampler.run();
    fit.candidates =
        gather_candidates(fit.posterior, model.prior, ld, settings.threads);
    const SetSearch search(fit.candidates, fit.posterior.draws,
                           settings.chains);
    fit.sets = search.find(rule.coverage, rule.min_abs_corr);
    double mcse = 0;
    double rhat = 1;
    for (const CredibleSet& set : fit.sets) {
      mcse = std::max(mcse, set.mcse);
      rhat = std::max(rhat, set.rhat);
    }
    const bool precise =
        mcse <= settings.target_mcse && rhat <= Sampler::kLargestRhat;
    if (precise || !sampler.extend(mcse)) {
      fit.signals = search.find(kLikely, rule.min_abs_corr, fit.sets);
      break;
    }
  }
  fit.explained = explained_draws(fit.posterior.draws, ld, settings.threads);
  fit.signal_scores.resize(fit.signals.size());
  run_tasks(static_cast<int>(fit.signals.size()), settings.threads, [&](int i) {
    fit.signal_scores[i] = signal_score(model.likelihood, fit, fit.signals[i]);
  });
  return fit;
}

}  // namespace h2d2r
