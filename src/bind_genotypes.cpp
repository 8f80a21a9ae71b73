#include <algorithm>
#include <cmath>

#include "bind_matrix.h"
#include "ld/bed.h"
#include "ld/panel.h"
#include "model/genotypes.h"

// Genotypes come as a double or integer matrix, a dgCMatrix, or the list that
// packed_genotypes() makes. Their readers do not call R.

namespace {

using Rcpp::_;
using Reader = decltype(h2d2r::GenotypeTable::read);

Reader dense_reader(SEXP x, std::size_t rows) {
  if (Rf_isReal(x) != 0) {
    return [entries = REAL(x), rows](int j, int first, int count, double* out) {
      std::copy_n(entries + j * rows + first, count, out);
    };
  }
  return [calls = INTEGER(x), rows](int j, int first, int count, double* out) {
    const int* from = calls + j * rows + first;
    std::transform(from, from + count, out, [](int call) {
      return call == NA_INTEGER ? NAN : double(call);
    });
  };
}

Reader sparse_reader(const Rcpp::S4& x) {
  return
      [start = INTEGER(x.slot("p")), row = INTEGER(x.slot("i")),
       entries = REAL(x.slot("x"))](int j, int first, int count, double* out) {
        std::fill_n(out, count, 0.0);
        int* end = row + start[j + 1];
        for (const int* at = std::lower_bound(row + start[j], end, first);
             at < end && *at < first + count; ++at) {
          out[*at - first] = entries[at - row];
        }
      };
}

Reader packed_reader(const Rcpp::List& x) {
  struct Column {
    const std::uint8_t* bytes;
    bool has_dosages;
  };
  std::vector<Column> columns;
  const int stored = x["stored_people"];
  for (const Rcpp::RawMatrix batch : Rcpp::List(x["batches"])) {
    for (int j = 0; j < batch.ncol(); ++j) {
      columns.push_back({&batch(0, j), batch.nrow() == 2 * stored});
    }
  }
  return [columns, people = from_one_based(x["people"])](
             int j, int first, int count, double* out) {
    const auto unpack =
        columns[j].has_dosages ? h2d2r::pick_dosages : h2d2r::pick_calls;
    unpack(columns[j].bytes, &people[first], count, out);
  };
}

h2d2r::GenotypeTable as_table(SEXP x, const Rcpp::IntegerVector& shape) {
  return {shape[0], shape[1],
          Rf_isS4(x) != 0        ? sparse_reader(x)
          : Rf_isNewList(x) != 0 ? packed_reader(x)
                                 : dense_reader(x, shape[0])};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_summarise_genotypes(SEXP genotypes,
                                   const Rcpp::IntegerVector& shape,
                                   const Rcpp::List& regression, bool with_ld,
                                   int threads) {
  const Rcpp::NumericVector scale = regression["scale"];
  const Rcpp::NumericMatrix basis = regression["basis"];
  const Rcpp::NumericVector trait = regression["trait"];
  h2d2r::GenotypeSummary summary = h2d2r::summarise_genotypes(
      as_table(genotypes, shape),
      {scale.begin(), basis.begin(), basis.ncol(), trait.begin()}, with_ld,
      threads, Rcpp::checkUserInterrupt);
  return Rcpp::List::create(_["mean"] = summary.mean,
                            _["length"] = summary.length,
                            _["correlation"] = summary.trait_correlation,
                            _["ld"] = MatrixHandle(summary.ld.release()));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_combine_genotypes(SEXP genotypes,
                                          const Rcpp::IntegerVector& shape,
                                          SEXP variants,
                                          const std::vector<double>& weights) {
  return h2d2r::combine_genotypes(as_table(genotypes, shape),
                                  from_one_based(variants), weights);
}

// [[Rcpp::export(rng = false)]]
Rcpp::RawMatrix cpp_pack_dosages(const Rcpp::NumericMatrix& dosages) {
  Rcpp::RawMatrix packed = Rcpp::no_init(2 * dosages.nrow(), dosages.ncol());
  h2d2r::pack_dosages(dosages.begin(), dosages.size(), packed.begin());
  return packed;
}

// The `ld` of a reference panel, and each variant's `mean`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_panel_matrix(SEXP genotypes, const Rcpp::IntegerVector& shape,
                            int threads) {
  h2d2r::Panel panel = h2d2r::read_panel(as_table(genotypes, shape), threads);
  return Rcpp::List::create(_["ld"] = as_handle(std::move(panel.ld)),
                            _["mean"] = panel.mean);
}
