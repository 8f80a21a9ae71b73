# In the order of MatchKind in src/variants/match.h: failures, then successes.
match_kinds <- c(
  "not in the panel", "alleles differ from the panel's",
  "fits several panel variants", "indel reversed in the panel",
  "same strand", "other strand", "palindromic", "indel"
)

drop_reasons <- c(
  match_kinds[1:4], "no z-score", "no sample size", "low imputation quality",
  "rare in the panel", "often missing in the panel",
  "out of Hardy-Weinberg equilibrium", "A/T or C/G of unknown strand",
  "frequency differs from the panel's", "unexpected standard error",
  "duplicate", "conflicting duplicate"
)

# For each row of the study: `index` (its panel variant, or else one at its
# site), `kind` (in match_kinds) and `swapped`.
match_study <- function(study, reference, match_by) {
  unplaced <- if (anyNA(study$pos) || anyNA(study$chr) || min(study$pos) <= 0) {
    which(is.na(study$pos) | is.na(study$chr) | study$pos <= 0)
  }
  if (match_by == "id" || length(unplaced) == nrow(study)) {
    matches <- match_by_id(study, reference)
  } else {
    matches <- match_by_position(study, reference)
    check_same_build(study, reference$variants, matches)
    if (length(unplaced)) {
      rest <- match_by_id(take_rows(study, unplaced), reference)
      matches <- Map(replace, matches, list(unplaced), rest)
    }
  }
  check_alleles_agree(matches$kind)
  matches
}

match_at_sites <- function(study, reference, sites) {
  variants <- reference$variants
  matches <- cpp_match_variants(
    c(sites(study),
      list(counted = study$effect_allele, other = study$other_allele)),
    c(sites(variants), list(counted = variants$alt, other = variants$ref))
  )
  settle_indels(matches, study$eaf, reference)[c("index", "kind", "swapped")]
}

# A panel can have both AT>A and A>AT at a site. The study's variant is the one
# whose frequency is clearly nearer its own.
settle_indels <- function(matches, eaf, reference) {
  rows <- matches$tied
  if (!length(rows)) {
    return(matches)
  }
  gap <- function(index, eaf) abs(reference$stats(index)$alt_freq - eaf)
  lead <- gap(matches$index[rows], eaf[rows]) -
    gap(matches$rival, 1 - eaf[rows])
  matches$kind[rows[which(abs(lead) > 0.1)]] <- match("indel", match_kinds)
  turned <- which(lead > 0.1)
  matches$index[rows[turned]] <- matches$rival[turned]
  matches$swapped[rows[turned]] <- TRUE
  matches
}

match_by_position <- function(study, reference) {
  match_at_sites(study, reference, function(table) {
    list(group = data.table::chmatch(table$chr, reference$chromosomes),
         pos = table$pos)
  })
}

# The variants that share an ID form one site.
match_by_id <- function(study, reference) {
  match_at_sites(study, reference, function(table) {
    list(group = data.table::chmatch(table$id, reference$variants$id),
         pos = as.integer(!is.na(table$id)))
  })
}

# Part of a genome may not show whether its 23 to 26 are human codes, so the two
# sources can have read them differently. Shared positions settle it.
name_like_panel <- function(study, reference) {
  spellings <- list(c("X", "23"), c("X", "25"), c("Y", "24"), c("MT", "25"),
                    c("MT", "26"))
  ours <- distinct_values(study$chr)
  variants <- reference$variants
  for (pair in c(spellings, lapply(spellings, rev))) {
    if (pair[1] %in% ours && pair[2] %in% reference$chromosomes) {
      rows <- which(study$chr == pair[1])
      theirs <- lapply(pair, function(name) variants$pos[variants$chr == name])
      shared <- vapply(theirs, function(pos) sum(study$pos[rows] %in% pos), 0)
      possible <- min(length(rows), length(theirs[[2]]))
      if (shared[2] > max(2 * shared[1], 0.2 * possible)) {
        study$chr[rows] <- pair[2]
      }
    }
  }
  study
}

# A column of the first and last position for each chromosome.
chromosome_spans <- function(table, chromosomes) {
  rows <- spaced_rows(nrow(table), 1e5)
  positions <- split(table$pos[rows], factor(table$chr[rows], chromosomes))
  vapply(positions, function(pos) {
    c(min(pos, Inf, na.rm = TRUE), max(pos, -Inf, na.rm = TRUE))
  }, c(0, 0))
}

# About how many of the table's variants lie where `other` has variants.
count_within <- function(table, other) {
  chromosomes <- setdiff(other$chr[spaced_rows(nrow(other), 1e5)], NA)
  rows <- spaced_rows(nrow(table), 1e5)
  spans <- chromosome_spans(other, chromosomes)
  at <- match(table$chr[rows], chromosomes)
  inside <- table$pos[rows] >= spans[1, at] & table$pos[rows] <= spans[2, at]
  sum(inside, na.rm = TRUE) / length(rows) * nrow(table)
}

# Across builds, shared IDs have other positions, and only the few positions
# that coincide by chance are found.
check_same_build <- function(study, variants, matches) {
  rows <- spaced_rows(nrow(study), 1e5)
  rows <- rows[which(startsWith(study$id[rows], "rs") & study$pos[rows] > 0)]
  # Where most are found in place, the panel's other IDs need no search.
  at <- matches$index[rows]
  in_place <- (variants$id[at] == study$id[rows]) %in% TRUE
  if (sum(in_place) >= max(10, length(rows) / 2)) {
    return(invisible())
  }
  at <- data.table::chmatch(study$id[rows], variants$id)
  moved <- stats::na.omit(study$pos[rows] != variants$pos[at])
  if (length(moved) >= 10) {
    if (mean(moved) > 0.5) {
      stop_build(
        study, round(100 * mean(moved)), "% of their shared rsIDs have ",
        "different positions. Pass `match_by = \"id\"`, or pass "
      )
    }
    return(invisible())
  }
  matched <- sum(matches$kind > match("not in the panel", match_kinds))
  possible <- min(count_within(study, variants), count_within(variants, study))
  if (possible >= 50 && matched < 0.05 * possible) {
    stop_build(
      study, "where they overlap, they share ", format_count(matched),
      " of about ", count_of(possible, "position"), ". Pass "
    )
  }
}

stop_build <- function(study, ...) {
  stop_h2d2(
    "genome_build", "The summary statistics and the panel seem to be on ",
    "different genome builds",
    if (!is.null(study[["study_pos"]])) " even after `chain`", ": ", ...,
    "as `chain` the path of a chain file from the study's build to the panel's."
  )
}

check_alleles_agree <- function(kinds) {
  counts <- tabulate(kinds, length(match_kinds))
  shared <- sum(counts[-1])
  if (shared >= 20 && counts[2] > shared / 2) {
    stop_h2d2(
      "alleles_differ", "The alleles differ from the panel's at ",
      format_count(counts[2]), " of ", count_of(shared, "shared site"), ". ",
      "Check that both use one genome build and write alleles as bases."
    )
  }
}

# MungeSumstats writes REF as A1 and the effect allele as A2, under a header
# that others use for the reverse. A panel that counts minor alleles has the
# true REF as its `ref` for only about three variants in four.
check_a1_is_effect <- function(matches) {
  is_ref <- matches$swapped[matches$kind == match("same strand", match_kinds)]
  if (isTRUE(mean(is_ref) > max(0.6, 0.5 + 2 / sqrt(length(is_ref))))) {
    stop_h2d2(
      "bad_columns", "`A1` is the panel's reference allele for ",
      round(100 * mean(is_ref)), "% of variants, as MungeSumstats writes it, ",
      "whose effect allele is `A2`. Look up which allele the effects refer ",
      "to, and ", reread_with("effect_allele = \"", c("A2", "A1"), "\""), "."
    )
  }
}
