#include "variants/match.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace h2d2r {
namespace {

using Site = std::pair<std::int64_t, int>;  // key, row
using SiteIterator = std::vector<Site>::const_iterator;

// Single-base variants needed to conclude that two lists order alleles alike.
constexpr int kEvidenceOfOrder = 100;

std::vector<Site> sorted_sites(const VariantList& variants) {
  std::vector<Site> sites;
  sites.reserve(variants.size);
  for (int row = 0; row < variants.size; ++row) {
    const std::int64_t key = variants.site(row);
    if (key >= 0) sites.emplace_back(key, row);
  }
  if (!std::is_sorted(sites.begin(), sites.end())) {
    std::sort(sites.begin(), sites.end());
  }
  return sites;
}

// Empty unless the allele is one base.
std::string_view complement(std::string_view allele) {
  if (allele.size() != 1) return {};
  constexpr std::string_view kBases = "ACGT";
  const std::size_t at = kBases.find(allele[0]);
  return at == kBases.npos ? std::string_view() : kBases.substr(3 - at, 1);
}

bool is_indel(AllelePair pair) {
  return pair.counted.size() != pair.other.size();
}

bool is_palindromic(AllelePair pair) {
  return !pair.other.empty() && complement(pair.counted) == pair.other;
}

// Splitting a multi-allelic site leaves shared bases, as in ATT/AT for AT/A.
AllelePair trimmed(AllelePair pair) {
  while (pair.counted.size() > 1 && pair.other.size() > 1 &&
         pair.counted.back() == pair.other.back()) {
    pair.counted.remove_suffix(1);
    pair.other.remove_suffix(1);
  }
  return pair;
}

// Whether the study's alleles are the panel's, in the same order.
bool agrees(AllelePair study, AllelePair panel) {
  if (study.other.empty()) return study.counted == panel.counted;
  if (is_indel(panel)) {
    const bool longer = panel.counted.size() > panel.other.size();
    if (study.counted == "I" && study.other == "D") return longer;
    if (study.counted == "D" && study.other == "I") return !longer;
  }
  study = trimmed(study);
  panel = trimmed(panel);
  return study.counted == panel.counted && study.other == panel.other;
}

// The panel's variants at one site that fit a pair of alleles.
struct Candidates {
  int same = -1;
  int swapped = -1;
  bool several = false;  // Different variants fit, in one order
};

Candidates find_candidates(AllelePair study, const VariantList& panel,
                           SiteIterator first, SiteIterator last) {
  Candidates found;
  for (; first != last; ++first) {
    const AllelePair pair = panel.alleles(first->second);
    if (pair.counted == pair.other) continue;
    const bool same = agrees(study, pair);
    if (!same && !agrees(study, {pair.other, pair.counted})) continue;
    int& slot = same ? found.same : found.swapped;
    if (slot < 0) {
      slot = first->second;
    } else if (!agrees(panel.alleles(slot), pair)) {
      found.several = true;
    }
  }
  return found;
}

// `order`, when known, is whether the study swaps the panel's REF/ALT order.
// An indel in the opposite order is then another variant: A/AT is an insertion
// and AT/A a deletion.
Match match_at_site(AllelePair study, const VariantList& panel,
                    SiteIterator first, SiteIterator last,
                    std::optional<bool> order) {
  const int site = first->second;
  if (study.counted.empty()) return {site, MatchKind::kAllelesDiffer};
  MatchKind kind = MatchKind::kSameStrand;
  Candidates found = find_candidates(study, panel, first, last);
  const AllelePair flipped{complement(study.counted), complement(study.other)};
  if (found.same < 0 && found.swapped < 0 && !flipped.counted.empty() &&
      !flipped.other.empty()) {
    kind = MatchKind::kOtherStrand;
    found = find_candidates(flipped, panel, first, last);
  }
  if (found.same < 0 && found.swapped < 0) {
    return {site, MatchKind::kAllelesDiffer};
  }
  if (found.several) return {site, MatchKind::kAmbiguous};

  const bool swapped =
      found.same < 0 || (found.swapped >= 0 && found.swapped < found.same);
  const int index = swapped ? found.swapped : found.same;
  const AllelePair pair = panel.alleles(index);
  if (is_indel(pair) && order) {
    const int in_order = *order ? found.swapped : found.same;
    if (in_order < 0) return {index, MatchKind::kReversedIndel};
    return {in_order, MatchKind::kIndel, *order};
  }
  const bool both = found.same >= 0 && found.swapped >= 0;
  if (both && study.other.empty()) return {site, MatchKind::kAmbiguous};
  if (both && is_indel(pair)) {
    return {found.same, MatchKind::kAmbiguous, false, found.swapped};
  }
  if (is_indel(pair)) kind = MatchKind::kIndel;
  if (is_palindromic(trimmed(pair))) kind = MatchKind::kPalindromic;
  return {index, kind, swapped};
}

std::optional<bool> shared_order(const std::vector<Match>& matches) {
  int counts[2] = {0, 0};
  for (const Match& match : matches) {
    if (match.kind == MatchKind::kSameStrand) ++counts[match.swapped ? 1 : 0];
  }
  const auto [fewer, more] = std::minmax(counts[0], counts[1]);
  if (more < kEvidenceOfOrder || fewer > more / 1000) return std::nullopt;
  return counts[1] > counts[0];
}

}  // namespace

std::vector<Match> match_variants(const VariantList& study,
                                  const VariantList& panel) {
  const std::vector<Site> panel_sites = sorted_sites(panel);
  const std::vector<Site> study_sites = sorted_sites(study);
  std::vector<Match> matches(study.size);

  const auto sweep = [&](std::optional<bool> order) {
    auto first = panel_sites.cbegin();
    const auto end = panel_sites.cend();
    for (const auto& [key, row] : study_sites) {
      const MatchKind before = matches[row].kind;
      if (order && before != MatchKind::kIndel &&
          before != MatchKind::kAmbiguous) {
        continue;
      }
      while (first != end && first->first < key) ++first;
      auto last = first;
      while (last != end && last->first == key) ++last;
      if (first == last) continue;
      matches[row] =
          match_at_site(study.alleles(row), panel, first, last, order);
    }
  };
  sweep(std::nullopt);
  if (const auto order = shared_order(matches)) sweep(order);
  return matches;
}

}  // namespace h2d2r
