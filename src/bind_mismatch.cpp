#include <Rcpp.h>

#include "bind_matrix.h"
#include "mismatch/dentist.h"
#include "mismatch/diagnosis.h"
#include "mismatch/pilot.h"
#include "mismatch/scan.h"
#include "mismatch/widen.h"
#include "model/polygenic.h"

namespace {

using Rcpp::_;
using Rcpp::List;

h2d2r::Neighbours neighbours_of(const List& locus) {
  return {*Rcpp::as<MatrixHandle>(locus["ld"]),
          from_one_based(locus["neighbours"]), locus["threads"]};
}

// The result refers to `neighbours`.
h2d2r::Scores scores_of(const List& locus,
                        const h2d2r::Neighbours& neighbours) {
  return {*Rcpp::as<MatrixHandle>(locus["ld"]),
          neighbours,
          locus["mu"],
          locus["own"],
          locus["usable"],
          locus["threads"],
          Rcpp::checkUserInterrupt};
}

// A column for each variant, with 0 for no neighbour.
Rcpp::IntegerVector wrap_neighbours(const std::vector<int>& listed) {
  Rcpp::IntegerVector neighbours = to_one_based(listed);
  neighbours.attr("dim") =
      Rcpp::Dimension(h2d2r::kNeighbours, listed.size() / h2d2r::kNeighbours);
  return neighbours;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_scan_ld(SEXP ld, int threads) {
  const h2d2r::Scan scan = h2d2r::scan_ld(*MatrixHandle(ld), threads);
  return List::create(_["neighbours"] = wrap_neighbours(scan.neighbours),
                      _["peak"] = scan.peak, _["asymmetry"] = scan.asymmetry,
                      _["has_negative"] = scan.has_negative);
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_nearby_neighbours(SEXP ld, SEXP variants, int threads) {
  return wrap_neighbours(h2d2r::nearby_neighbours(
      *MatrixHandle(ld), from_one_based(variants), threads));
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_pilot_signals(const Rcpp::List& locus) {
  const h2d2r::Neighbours neighbours = neighbours_of(locus);
  const h2d2r::Scores scores = scores_of(locus, neighbours);
  h2d2r::Pilot pilot(scores, {});
  pilot.finish();
  return to_one_based(pilot.signals());
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_diagnose(const Rcpp::List& locus, double panel_size,
                        bool may_be_exact) {
  const h2d2r::Diagnosis diagnosis = h2d2r::diagnose(
      scores_of(locus, neighbours_of(locus)), panel_size, may_be_exact);
  std::vector<int> outliers;
  std::vector<int> witnesses;
  std::vector<bool> flipped;
  for (const h2d2r::Outlier& outlier : diagnosis.outliers) {
    outliers.push_back(outlier.variant);
    witnesses.push_back(outlier.witness);
    flipped.push_back(outlier.flipped);
  }
  return List::create(
      _["tau"] = diagnosis.noise.tau, _["lambda"] = diagnosis.noise.lambda,
      _["score_error"] = diagnosis.noise.score_error,
      _["indefiniteness"] = diagnosis.indefiniteness,
      _["apparent_size"] = diagnosis.apparent_size,
      _["shrinkage"] = diagnosis.shrinkage,
      _["outliers"] = to_one_based(outliers),
      _["witnesses"] = to_one_based(witnesses), _["flipped"] = flipped,
      _["signals"] = to_one_based(diagnosis.signals),
      _["expected"] = diagnosis.expected, _["sd"] = diagnosis.sd);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_widen(const Rcpp::List& locus, const Rcpp::List& model,
                     SEXP signals, const std::vector<double>& maf) {
  h2d2r::Widened widened =
      h2d2r::widen(scores_of(locus, {}),
                   {model["tau"], model["lambda"], model["score_error"]},
                   from_one_based(signals), maf);
  return List::create(_["mu"] = widened.mu,
                      _["w"] = as_handle(std::move(widened.w)),
                      _["start"] = to_one_based(widened.signals));
}

// NULL if the scores show no polygenic background. The result's `w` refers to
// the likelihood's.
// [[Rcpp::export(rng = false)]]
SEXP cpp_allow_polygenic(const Rcpp::List& likelihood, int threads) {
  auto found = h2d2r::allow_polygenic(
      *Rcpp::as<MatrixHandle>(likelihood["w"]), likelihood["mu"],
      from_one_based(likelihood["start"]), threads);
  if (!found) return R_NilValue;
  return List::create(
      _["mu"] = found->mu, _["w"] = as_handle(std::move(found->w)),
      _["variance"] = found->variance, _["squares"] = found->squares);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_dentist_s(const Rcpp::NumericVector& z, double z_other,
                                  const Rcpp::NumericVector& r) {
  Rcpp::NumericVector statistics(z.size());
  for (R_xlen_t j = 0; j < z.size(); ++j) {
    statistics[j] = h2d2r::dentist_s(z[j], z_other, r[j]);
  }
  return statistics;
}

// [[Rcpp::export(rng = false)]]
std::vector<bool> cpp_dentist_filter(SEXP ld, const std::vector<double>& z) {
  return h2d2r::dentist_filter(*MatrixHandle(ld), z);
}
