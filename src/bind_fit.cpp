#include <Rcpp.h>

#include <optional>

#include "bind_matrix.h"
#include "fit/fit.h"

namespace {

using Rcpp::_;
using Rcpp::as;
using Rcpp::List;
using Doubles = std::vector<double>;

List wrap_set(const h2d2r::CredibleSet& set) {
  return List::create(_["members"] = to_one_based(set.members),
                      _["level"] = set.level, _["mcse"] = set.mcse,
                      _["rhat"] = set.rhat);
}

List wrap_sets(const std::vector<h2d2r::CredibleSet>& sets) {
  List wrapped;
  for (const auto& set : sets) wrapped.push_back(wrap_set(set));
  return wrapped;
}

List wrap_draws(const h2d2r::Draws& draws) {
  return List::create(_["start"] = draws.start,
                      _["variant"] = to_one_based(draws.variant),
                      _["theta"] = draws.theta);
}

// For each entry of the draws, the effect on each study and the pattern.
SEXP wrap_study_draws(const h2d2r::Draws& draws,
                      const h2d2r::Patterns& patterns) {
  if (draws.studies == 1) return R_NilValue;
  std::vector<int> pattern;
  pattern.reserve(draws.pattern.size());
  for (const auto drawn : draws.pattern)
    pattern.push_back(patterns.index(drawn));
  return List::create(_["theta"] = Rcpp::NumericMatrix(
                          draws.studies, pattern.size(), draws.theta.begin()),
                      _["pattern"] = to_one_based(pattern));
}

List wrap_fit(const h2d2r::Fit& fit, const h2d2r::Model& model) {
  const h2d2r::Posterior& posterior = fit.posterior;
  const int size = fit.candidates.size();
  Doubles diagonal(model.size());
  for (int j = 0; j < model.size(); ++j) {
    diagonal[j] = model.likelihood.pooled_diagonal(j);
  }
  List wrapped = List::create(
      _["sign"] = posterior.sign.mean, _["sign_mcse"] = posterior.sign.mcse,
      _["level"] = posterior.level.mean, _["mcse"] = posterior.mcse,
      _["pip"] = posterior.pip.mean, _["pip_mcse"] = posterior.pip.mcse,
      _["rhat"] = posterior.rhat, _["mean"] = posterior.mean,
      _["square"] = posterior.square, _["b"] = posterior.b,
      _["residual_variance"] = posterior.residual_variance,
      _["sweeps"] = fit.sweeps, _["explained"] = fit.explained,
      _["draws"] = wrap_draws(fit.draws),
      _["candidates"] = to_one_based(fit.candidates.variants),
      _["ld"] = Rcpp::NumericMatrix(size, size, fit.candidates.ld.begin()),
      _["sets"] = wrap_sets(fit.sets), _["signals"] = wrap_sets(fit.signals),
      _["diagonal"] = diagonal,
      _["largest_rhat"] = h2d2r::Sampler::kLargestRhat);
  wrapped["level_mcse"] = posterior.level.mcse;
  wrapped["by_study"] = wrap_study_draws(posterior.draws, model.patterns);
  return wrapped;
}

std::vector<h2d2r::Source> as_sources(const List& listed) {
  std::vector<h2d2r::Source> sources;
  for (const List source : listed) {
    sources.push_back(
        {source["mu"], as<MatrixHandle>(source["w"]).get(), source["mixing"]});
  }
  return sources;
}

// A set search on a stored fit.
struct StoredSearch {
  explicit StoredSearch(const List& stored)
      : candidates{from_one_based(stored["variants"]),
                   stored["level"],
                   stored["mcse"],
                   stored["a"],
                   stored["information"],
                   stored["ld"]},
        search(candidates,
               {stored["start"], from_one_based(stored["variant"]),
                stored["theta"]},
               stored["chains"]) {}

  h2d2r::Candidates candidates;
  h2d2r::SetSearch search;
};

}  // namespace

// Returns NULL if the effects run away.
// [[Rcpp::export(rng = false)]]
SEXP cpp_fine_map(const Rcpp::List& locus, const Rcpp::List& prior,
                  const Rcpp::List& control, const Rcpp::Function& report) {
  const h2d2r::Likelihood likelihood(
      as_sources(locus["sources"]), locus["gain"],
      {locus["residual_df"], locus["squares"], locus["bounded"]});
  const h2d2r::Patterns patterns(likelihood.studies(), prior["correlations"],
                                 prior["weights"]);
  h2d2r::StudyLd ld;
  for (SEXP handle : as<List>(locus["ld"]))
    ld.push_back(MatrixHandle(handle).get());
  const h2d2r::Prior scales(prior["a"],
                            Rf_isNull(prior["b"])
                                ? std::nullopt
                                : std::optional(as<double>(prior["b"])),
                            locus["n"]);
  const h2d2r::Model model(likelihood, scales, patterns);
  const h2d2r::Settings settings{
      control["chains"],
      control["threads"],
      control["cl_mcse"],
      control["min_sweeps"],
      control["max_sweeps"],
      static_cast<std::uint64_t>(as<double>(control["seed"]))};
  const auto monitor = [&](int sweeps, double mcse) {
    Rcpp::checkUserInterrupt();
    report(sweeps, mcse);
  };
  try {
    return wrap_fit(
        h2d2r::fine_map(
            model, ld, settings, {control["coverage"], control["min_abs_corr"]},
            from_one_based(locus["start"]), locus["guests"], monitor),
        model);
  } catch (const h2d2r::Runaway&) {
    return R_NilValue;
  }
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_sets(const Rcpp::List& stored, double coverage,
                         double min_abs_corr) {
  return wrap_sets(StoredSearch(stored).search.find(coverage, min_abs_corr));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_best_attempt(const Rcpp::List& stored, double min_abs_corr) {
  return wrap_set(StoredSearch(stored).search.best_attempt(min_abs_corr));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_measure_set(const Rcpp::List& stored, SEXP members) {
  return wrap_set(StoredSearch(stored).search.measure(from_one_based(members)));
}
