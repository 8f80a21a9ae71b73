#include <Rcpp.h>

#include "bind_matrix.h"
#include "mismatch/dentist.h"
#include "mismatch/diagnosis.h"
#include "mismatch/pilot.h"
#include "mismatch/scan.h"
#include "mismatch/widen.h"

namespace {

using Rcpp::_;
using Rcpp::List;

h2d2r::Scores as_scores(const List& scores) {
  return {*Rcpp::as<MatrixHandle>(scores["ld"]),
          scores["mu"],
          scores["own"],
          scores["usable"],
          scores["threads"],
          Rcpp::checkUserInterrupt};
}

}  // namespace

// `neighbours` has a column for each variant, with 0 for no neighbour.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_scan_ld(SEXP ld, int threads) {
  const h2d2r::Scan scan = h2d2r::scan_ld(*MatrixHandle(ld), threads);
  Rcpp::IntegerVector neighbours = to_one_based(scan.neighbours);
  neighbours.attr("dim") =
      Rcpp::Dimension(h2d2r::kNeighbours, scan.peak.size());
  return List::create(_["neighbours"] = neighbours, _["peak"] = scan.peak,
                      _["asymmetry"] = scan.asymmetry,
                      _["has_negative"] = scan.has_negative);
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_pilot_signals(const Rcpp::List& scores) {
  const h2d2r::Scores converted = as_scores(scores);
  const std::vector<int> neighbours = from_one_based(scores["neighbours"]);
  h2d2r::Pilot pilot(converted, neighbours, {});
  pilot.finish();
  return to_one_based(pilot.signals());
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_diagnose(const Rcpp::List& scores, double panel_size,
                        bool may_be_exact) {
  const h2d2r::Diagnosis diagnosis =
      h2d2r::diagnose(as_scores(scores), from_one_based(scores["neighbours"]),
                      panel_size, may_be_exact);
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
      _["outliers"] = to_one_based(outliers),
      _["witnesses"] = to_one_based(witnesses), _["flipped"] = flipped,
      _["signals"] = to_one_based(diagnosis.signals),
      _["expected"] = diagnosis.expected, _["sd"] = diagnosis.sd);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_widen(const Rcpp::List& scores, double tau, double lambda,
                     SEXP signals) {
  h2d2r::Widened widened =
      h2d2r::widen(as_scores(scores), {tau, lambda}, from_one_based(signals));
  return List::create(_["mu"] = widened.mu,
                      _["w"] = MatrixHandle(widened.w.release()));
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
std::vector<bool> cpp_dentist_filter(const Rcpp::NumericMatrix& r,
                                     const std::vector<double>& z) {
  return h2d2r::dentist_filter(REAL(r), z);
}
