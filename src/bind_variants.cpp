#include <Rcpp.h>

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "variants/fields.h"
#include "variants/match.h"
#include "variants/rounding.h"

namespace {

// NA and the empty view stand for each other.
std::string_view view_of(SEXP string) {
  if (string == NA_STRING) return {};
  return {CHAR(string), static_cast<std::size_t>(LENGTH(string))};
}

SEXP string_of(std::string_view text) {
  if (text.empty()) return NA_STRING;
  return Rf_mkCharLen(text.data(), static_cast<int>(text.size()));
}

double number_of(std::string_view text) {
  if (text.empty()) return NA_REAL;
  const std::string terminated(text);
  char* end = nullptr;
  const double value = R_strtod(terminated.c_str(), &end);
  return *end == '\0' ? value : NA_REAL;
}

// A list of `group` and `pos`, which make the site, `counted` and `other`.
h2d2r::VariantList variants_of(const Rcpp::List& list) {
  const Rcpp::IntegerVector group = list["group"];
  const Rcpp::IntegerVector pos = list["pos"];
  const Rcpp::CharacterVector counted = list["counted"];
  const Rcpp::CharacterVector other = list["other"];
  return {static_cast<int>(pos.size()),
          [group, pos](int row) -> std::int64_t {
            // NA is negative too.
            if (group[row] <= 0 || pos[row] <= 0) return -1;
            return (static_cast<std::int64_t>(group[row]) << 32) + pos[row];
          },
          [counted, other](int row) -> h2d2r::AllelePair {
            return {view_of(STRING_ELT(counted, row)),
                    view_of(STRING_ELT(other, row))};
          }};
}

// A list of `z` and `error`, which may be one number for all.
struct Scores {
  explicit Scores(const Rcpp::List& list)
      : z(Rcpp::as<Rcpp::NumericVector>(list["z"])),
        error(Rcpp::as<Rcpp::NumericVector>(list["error"])) {}
  h2d2r::Score operator[](R_xlen_t i) const {
    return {z[i], error[error.size() == 1 ? 0 : i]};
  }
  Rcpp::NumericVector z, error;
};

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_parse_variant_ids(const Rcpp::CharacterVector& ids) {
  const R_xlen_t size = ids.size();
  Rcpp::CharacterVector chr(size), ref(size), alt(size);
  Rcpp::IntegerVector pos(size);
  for (R_xlen_t i = 0; i < size; ++i) {
    const auto parsed = h2d2r::parse_variant_id(view_of(STRING_ELT(ids, i)));
    const h2d2r::VariantId parts = parsed.value_or(h2d2r::VariantId{});
    pos[i] = parsed ? parts.pos : NA_INTEGER;
    SET_STRING_ELT(chr, i, string_of(parts.chr));
    SET_STRING_ELT(ref, i, string_of(parts.ref));
    SET_STRING_ELT(alt, i, string_of(parts.alt));
  }
  return Rcpp::List::create(Rcpp::Named("chr") = chr, Rcpp::Named("pos") = pos,
                            Rcpp::Named("ref") = ref, Rcpp::Named("alt") = alt);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_vcf_field(const Rcpp::CharacterVector& format,
                                  const Rcpp::CharacterVector& sample,
                                  const std::string& key) {
  Rcpp::NumericVector values(sample.size());
  for (R_xlen_t i = 0; i < values.size(); ++i) {
    values[i] = number_of(h2d2r::vcf_field(
        view_of(STRING_ELT(format, i)), view_of(STRING_ELT(sample, i)), key));
  }
  return values;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_match_variants(const Rcpp::List& study,
                              const Rcpp::List& panel) {
  const std::vector<h2d2r::Match> matches =
      h2d2r::match_variants(variants_of(study), variants_of(panel));
  const auto size = static_cast<R_xlen_t>(matches.size());
  Rcpp::IntegerVector index(size), kind(size);
  std::vector<int> tied, rival;
  Rcpp::LogicalVector swapped(size);
  for (R_xlen_t i = 0; i < size; ++i) {
    index[i] = matches[i].index < 0 ? NA_INTEGER : matches[i].index + 1;
    kind[i] = static_cast<int>(matches[i].kind) + 1;
    swapped[i] = matches[i].swapped;
    if (matches[i].rival >= 0) {
      tied.push_back(static_cast<int>(i) + 1);
      rival.push_back(matches[i].rival + 1);
    }
  }
  return Rcpp::List::create(
      Rcpp::Named("index") = index, Rcpp::Named("kind") = kind,
      Rcpp::Named("swapped") = swapped, Rcpp::Named("tied") = tied,
      Rcpp::Named("rival") = rival);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_half_units(const Rcpp::NumericVector& values) {
  Rcpp::NumericVector half(Rcpp::no_init(values.size()));
  h2d2r::half_units(values.begin(), values.size(), half.begin());
  return half;
}

// Among the rows that have both scores; 1 if there are none.
// [[Rcpp::export(rng = false)]]
double cpp_agreeing_share(const Rcpp::List& one, const Rcpp::List& other) {
  const Scores first(one), second(other);
  double both = 0, agreeing = 0;
  for (R_xlen_t i = 0; i < first.z.size(); ++i) {
    if (std::isnan(first[i].z + second[i].z)) continue;
    ++both;
    agreeing += h2d2r::can_be_same(first[i], second[i]) ? 1 : 0;
  }
  return both > 0 ? agreeing / both : 1;
}

// Replaces the scores whose error is above `negligible`, and counts the
// `moved`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_refine_scores(const Rcpp::List& present, const Rcpp::List& other,
                             bool other_is_signed, double negligible) {
  const Scores rough(present), finer(other);
  const R_xlen_t size = rough.z.size();
  Rcpp::NumericVector z(Rcpp::no_init(size)), error(Rcpp::no_init(size));
  double moved = 0;
  for (R_xlen_t i = 0; i < size; ++i) {
    const h2d2r::Score before = rough[i];
    const h2d2r::Score after =
        before.error > negligible
            ? h2d2r::finer_score(before, finer[i], other_is_signed)
            : before;
    z[i] = std::isnan(after.z) ? NA_REAL : after.z;
    error[i] = after.error;
    moved += std::abs(after.z - before.z) > 0 ? 1 : 0;
  }
  return Rcpp::List::create(Rcpp::Named("z") = z, Rcpp::Named("error") = error,
                            Rcpp::Named("moved") = moved);
}

// |z| from the logarithms of two-sided p-values.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_normal_sizes(const Rcpp::NumericVector& log_p) {
  return Rcpp::sapply(log_p, [](double value) {
    const double tail = value - M_LN2;
    const double z = R::qnorm(tail, 0, 1, 0, 1);
    // Before version 4.3, R's qnorm() is off in the fifth digit this far out.
    return z > 27 ? z - (tail - R::pnorm(z, 0, 1, 0, 1)) / z : z;
  });
}
