#include "fit/fit.h"

#include <algorithm>
#include <cmath>

#include "parallel/tasks.h"

namespace h2d2r {
namespace {

// Each pilot signal starts with a scale that does not shrink it.
Effects starting_effects(const Model& model, const std::vector<int>& variants) {
  constexpr double kScale = 300;
  const double scale =
      std::min(kScale, 0.5 * model.prior.n() / (variants.size() + 1));
  Effects effects;
  for (const int j : variants) {
    if (model.prior.a()[j] > 0 && scale > model.prior.threshold()) {
      effects.push_back({j, model.patterns.everywhere(), scale, scale});
    }
  }
  return effects;
}

std::vector<double> explained_draws(const Draws& draws, const StudyLd& ld,
                                    int hosts, int threads) {
  constexpr int kWanted = 500;
  const int count = std::min(draws.size(), kWanted);
  const double step = static_cast<double>(draws.size()) / count;
  std::vector<double> explained(count * ld.size());
  run_tasks(static_cast<int>(explained.size()), threads, [&](int at) {
    const int study = at / count;
    Terms terms = draws.terms(static_cast<int>(at % count * step), study);
    const auto is_guest = [&](const Term& x) { return x.variant >= hosts; };
    terms.erase(std::remove_if(terms.begin(), terms.end(), is_guest),
                terms.end());
    explained[at] = ld[study]->quadratic_form(terms);
  });
  return explained;
}

}  // namespace

Fit fine_map(const Model& model, const StudyLd& ld, const Settings& settings,
             const SetRule& rule, const std::vector<int>& start, int guests,
             const Monitor& monitor) {
  constexpr double kLikely = 0.5;
  Sampler sampler(model, settings, starting_effects(model, start), monitor);
  Fit fit;
  while (true) {
    fit.posterior = sampler.run();
    fit.candidates = gather_candidates(fit.posterior, model, ld);
    fit.draws = merge_studies(fit.posterior);
    const SetSearch search(fit.candidates, fit.draws, settings.chains);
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
  fit.sweeps = sampler.sweeps();
  fit.explained = explained_draws(fit.posterior.draws, ld,
                                  model.size() - guests, settings.threads);
  return fit;
}

}  // namespace h2d2r
