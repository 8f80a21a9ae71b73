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

List wrap_fit(const h2d2r::Fit& fit, const Doubles& diagonal) {
  const h2d2r::Posterior& posterior = fit.posterior;
  const int size = fit.candidates.size();
  return List::create(
      _["sign"] = posterior.sign.mean, _["mcse"] = posterior.sign.mcse,
      _["pip"] = posterior.pip.mean, _["pip_mcse"] = posterior.pip.mcse,
      _["rhat"] = posterior.rhat, _["mean"] = posterior.mean,
      _["square"] = posterior.square, _["b"] = posterior.b,
      _["residual_variance"] = posterior.residual_variance,
      _["sweeps"] = posterior.sweeps, _["explained"] = fit.explained,
      _["draws"] =
          List::create(_["start"] = posterior.draws.start,
                       _["variant"] = to_one_based(posterior.draws.variant),
                       _["theta"] = posterior.draws.theta),
      _["candidates"] = to_one_based(fit.candidates.variants),
      _["ld"] = Rcpp::NumericMatrix(size, size, fit.candidates.ld.begin()),
      _["sets"] = wrap_sets(fit.sets), _["signals"] = wrap_sets(fit.signals),
      _["diagonal"] = diagonal,
      _["largest_rhat"] = h2d2r::Sampler::kLargestRhat);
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
  const h2d2r::Likelihood likelihood{
      locus["mu"],      *as<MatrixHandle>(locus["w"]),
      locus["n"],       locus["residual_df"],
      locus["squares"], locus["bounded"]};
  const h2d2r::Prior scales(prior["a"],
                            Rf_isNull(prior["b"])
                                ? std::nullopt
                                : std::optional(as<double>(prior["b"])),
                            likelihood.n);
  const h2d2r::Model model(likelihood, scales);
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
        h2d2r::fine_map(model, *as<MatrixHandle>(locus["ld"]), settings,
                        {control["coverage"], control["min_abs_corr"]},
                        from_one_based(locus["start"]), monitor),
        model.diagonal);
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
