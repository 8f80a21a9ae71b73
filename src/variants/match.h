#ifndef H2D2R_VARIANTS_MATCH_H
#define H2D2R_VARIANTS_MATCH_H

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace h2d2r {

// Alleles are in upper case, and empty where unknown.
struct AllelePair {
  std::string_view counted;
  std::string_view other;
};

// Variants at one site share a non-negative key; a negative key matches none.
struct VariantList {
  int size = 0;
  std::function<std::int64_t(int)> site;
  std::function<AllelePair(int)> alleles;
};

// `match_kinds` in R/qc-match.R names these, in this order.
enum class MatchKind : std::uint8_t {
  kAbsent,
  kAllelesDiffer,
  kAmbiguous,
  kReversedIndel,
  kSameStrand,
  kOtherStrand,
  kPalindromic,  // A/T or C/G, oriented as if on the same strand
  kIndel,
};

struct Match {
  int index = -1;  // The panel's variant, or one at the site if unmatched
  MatchKind kind = MatchKind::kAbsent;
  bool swapped = false;  // The study counts the panel's other allele
  // An ambiguous indel is `index` as it stands, or this variant if swapped.
  int rival = -1;
};

// One match for each of the study's variants, whatever the order of either.
std::vector<Match> match_variants(const VariantList& study,
                                  const VariantList& panel);

}  // namespace h2d2r

#endif
