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

Candidates gather_candidates(const Posterior& posterior, const Model& model,
                             const Matrix& ld) {
  const Prior& prior = model.prior;
  Candidates candidates;
  candidates.variants = choose_candidates(posterior, prior);
  for (const int j : candidates.variants) {
    candidates.level.push_back(std::min(std::abs(posterior.sign.mean[j]), 1.0));
    candidates.level_mcse.push_back(posterior.sign.mcse[j]);
    candidates.a.push_back(prior.a()[j]);
    candidates.information.push_back(model.diagonal[j]);
  }
  candidates.ld = ld.among(candidates.variants);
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

}  // namespace

Fit fine_map(const Model& model, const Matrix& ld, const Settings& settings,
             const SetRule& rule, const std::vector<int>& start,
             const Monitor& monitor) {
  constexpr double kLikely = 0.5;
  Sampler sampler(model, settings, starting_effects(model, start), monitor);
  Fit fit;
  while (true) {
    fit.posterior = sampler.run();
    fit.candidates = gather_candidates(fit.posterior, model, ld);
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
  return fit;
}

}  // namespace h2d2r
