#include <Rcpp.h>

#include <string>
#include <vector>

#include "bind_matrix.h"
#include "ld/bed.h"
#include "ld/blocks.h"
#include "ld/calls_matrix.h"
#include "ld/genotypes.h"
#include "ld/tags.h"
#include "model/dense.h"

// `packed` is always a raw matrix with a column for each variant.

namespace {

int packed_rows(int people) {
  return static_cast<int>(h2d2r::packed_bytes(people));
}

h2d2r::Genotypes as_genotypes(const Rcpp::RawMatrix& packed, int people) {
  return {RAW(packed), people, packed.ncol()};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::RawMatrix cpp_read_bed(const std::string& path, int people,
                             const std::vector<int>& rows) {
  Rcpp::RawMatrix packed =
      Rcpp::no_init(packed_rows(people), static_cast<int>(rows.size()));
  h2d2r::read_bed(path, people, rows, RAW(packed));
  return packed;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_unpack_calls(const Rcpp::RawMatrix& packed,
                                     int people) {
  Rcpp::NumericMatrix dosages = Rcpp::no_init(people, packed.ncol());
  for (int j = 0; j < packed.ncol(); ++j) {
    h2d2r::unpack_calls(&packed(0, j), people, NA_REAL, &dosages(0, j));
  }
  return dosages;
}

// [[Rcpp::export(rng = false)]]
Rcpp::RawMatrix cpp_pack_calls(const Rcpp::NumericMatrix& dosages) {
  const int people = dosages.nrow();
  Rcpp::RawMatrix packed = Rcpp::no_init(packed_rows(people), dosages.ncol());
  for (int j = 0; j < dosages.ncol(); ++j) {
    h2d2r::pack_calls(&dosages(0, j), people, &packed(0, j));
  }
  return packed;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_call_stats(const Rcpp::RawMatrix& packed, int people) {
  const int variants = packed.ncol();
  Rcpp::NumericVector frequency(variants), missing(variants);
  Rcpp::IntegerVector heterozygotes(variants);
  for (int j = 0; j < variants; ++j) {
    const h2d2r::CallSums sums = h2d2r::count_calls(&packed(0, j), people);
    frequency[j] =
        sums.called > 0 ? 0.5 * (sums.called + sums.x) / sums.called : NA_REAL;
    missing[j] = 1.0 * (people - sums.called) / people;
    heterozygotes[j] = sums.called - sums.x_squared;
  }
  return Rcpp::List::create(Rcpp::Named("alt_freq") = frequency,
                            Rcpp::Named("missing_rate") = missing,
                            Rcpp::Named("heterozygotes") = heterozygotes);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_hardy_weinberg(const Rcpp::IntegerVector& called,
                                       const Rcpp::IntegerVector& heterozygotes,
                                       const Rcpp::IntegerVector& minor,
                                       double least, double most) {
  h2d2r::HardyWeinberg test(least, most);
  Rcpp::NumericVector p(called.size());
  for (R_xlen_t j = 0; j < p.size(); ++j) {
    p[j] = test.p_value(called[j], heterozygotes[j], minor[j]);
  }
  return p;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_correlate_calls(const Rcpp::RawMatrix& packed,
                                        int people, bool pairwise,
                                        int threads) {
  Rcpp::NumericMatrix r = Rcpp::no_init(packed.ncol(), packed.ncol());
  h2d2r::correlation_matrix(
      as_genotypes(packed, people),
      pairwise ? h2d2r::MissingCalls::kPairwise : h2d2r::MissingCalls::kMean,
      threads, REAL(r));
  return r;
}

// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_split_blocks(const Rcpp::List& calls,
                                  const std::vector<double>& position,
                                  double max_r2, int min_size, bool must_split,
                                  int threads) {
  std::vector<h2d2r::SplitPanel> panels;
  panels.reserve(calls.size());
  for (const Rcpp::List panel : calls) {
    panels.push_back({as_genotypes(panel["packed"], panel["people"]),
                      Rcpp::as<std::vector<int>>(panel["before"])});
  }
  return h2d2r::split_blocks(panels, position, {max_r2, min_size, must_split},
                             threads);
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_calls_matrix(const Rcpp::RawMatrix& packed, int people, int threads) {
  return as_handle(h2d2r::stored_if_small(
      std::make_unique<h2d2r::CallsMatrix>(as_genotypes(packed, people)),
      threads));
}

// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_choose_tags(SEXP ld, const std::vector<double>& z,
                                 double min_abs_r, double max_log_bf_gap) {
  return h2d2r::choose_tags(*MatrixHandle(ld), z, {min_abs_r, max_log_bf_gap});
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_sum_r2(SEXP ld, int threads) {
  return h2d2r::sum_r2(*MatrixHandle(ld), threads);
}
