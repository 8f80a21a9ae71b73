#include <Rcpp.h>

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "ld/bed.h"
#include "ld/vcf.h"

// The variants of some VCF lines, one for each ALT allele, and their genotypes
// as packed calls or dosages.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_pack_vcf(const Rcpp::CharacterVector& lines, int people,
                        bool as_dosages) {
  using Rcpp::_;
  const std::size_t bytes =
      as_dosages ? 2 * std::size_t(people) : h2d2r::packed_bytes(people);
  std::vector<std::string> fields;
  std::vector<std::uint8_t> packed;
  for (const char* line : lines) {
    h2d2r::VcfRecord record;
    try {
      record = h2d2r::parse_vcf_record(line, people);
    } catch (const std::runtime_error& fault) {
      Rcpp::stop("the record '%.24s...' %s.", line, fault.what());
    }
    const double* dosages = record.dosages.data();
    for (const std::string_view alt : record.alts) {
      for (auto field : {record.id, record.chr, record.pos, alt, record.ref}) {
        fields.emplace_back(field);
      }
      packed.resize(packed.size() + bytes);
      std::uint8_t* out = &packed[packed.size() - bytes];
      if (as_dosages) {
        h2d2r::pack_dosages(dosages, people, out);
      } else {
        h2d2r::pack_calls(dosages, people, out);
      }
      dosages += people;
    }
  }
  return Rcpp::List::create(
      _["fields"] = fields,
      _["packed"] = Rcpp::RawVector(packed.begin(), packed.end()));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_unpack_dosages(const Rcpp::RawMatrix& packed) {
  std::vector<int> people(packed.nrow() / 2);
  std::iota(people.begin(), people.end(), 0);
  Rcpp::NumericMatrix dosages = Rcpp::no_init(people.size(), packed.ncol());
  for (int j = 0; j < packed.ncol(); ++j) {
    h2d2r::pick_dosages(&packed(0, j), people.data(), dosages.nrow(),
                        &dosages(0, j));
  }
  std::replace_if(
      dosages.begin(), dosages.end(), [](double x) { return std::isnan(x); },
      NA_REAL);
  return dosages;
}

// The symmetric matrix of the entries that next_entries() gives, a run at a
// time until it gives none. Their rows and columns count from 0, and go to
// those of `place`, which count from 1 and are NA for what is not wanted.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_scatter_entries(const Rcpp::Function& next_entries,
                                        const std::vector<int>& place,
                                        int size) {
  Rcpp::NumericMatrix r(size, size);
  while (true) {
    const Rcpp::List entries = next_entries();
    const Rcpp::IntegerVector rows = entries[0];
    const Rcpp::IntegerVector columns = entries[1];
    const Rcpp::NumericVector values = entries[2];
    const R_xlen_t count = values.size();
    if (count == 0) break;
    for (R_xlen_t k = 0; k < count; ++k) {
      if (std::size_t(rows[k]) >= place.size() ||
          std::size_t(columns[k]) >= place.size()) {
        Rcpp::stop("an entry lies outside the matrix.");
      }
      const auto [i, j] = std::minmax(place[rows[k]], place[columns[k]]);
      if (i != NA_INTEGER) r(i - 1, j - 1) = values[k];
    }
  }
  // Square tiles keep the mirrored writes in cache.
  constexpr int kTile = 32;
  for (int left = 0; left < size; left += kTile) {
    for (int i = left + 1; i < size; ++i) {
      for (int j = left; j < std::min(left + kTile, i); ++j) r(i, j) = r(j, i);
    }
  }
  // A triangle that is to be added to its transpose has half of the diagonal.
  for (int j = 0; j < size; ++j) {
    if (std::abs(r(j, j) - 0.5) < 0.01) r(j, j) *= 2;
  }
  return r;
}
