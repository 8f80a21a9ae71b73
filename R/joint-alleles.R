# Studies must count the same allele of a variant. Names and LD can each show
# that they do not.

# Between the 1000 Genomes ancestries, correlations of opposite sign were seen
# to reach 0.65 in both.
contradicting_r <- 0.8

# `sources` holds the variant names of each input, and is named as a message
# should call them. An input that has both spellings has two variants.
check_allele_names <- function(sources) {
  sources <- sources[!duplicated(sources)]
  if (length(sources) < 2) {
    return(invisible())
  }
  given <- unlist(sources, use.names = FALSE)
  source <- rep(seq_along(sources), lengths(sources))
  distinct <- unique(given)
  spelt <- spell_names(distinct)
  # PLINK's exported genotypes end in the counted allele alone.
  key <- sub("(?<![ACGT])_[ACGT]+$", "_?", spelt, perl = TRUE)
  swapped <- sub("_([ACGT]+)_([ACGT]+)$", "_\\2_\\1", spelt)
  key <- ifelse(swapped < spelt, swapped, key)[match(given, distinct)]
  spelt <- spelt[match(given, distinct)]
  first <- match(key, key)
  in_one <- key[duplicated(first * length(sources) + source)]
  clash <- which(spelt != spelt[first] & !key %in% in_one)
  if (length(clash)) {
    at <- c(first[clash[1]], clash[1])
    stop_h2d2(
      "bad_argument", "The inputs differ in the alleles of ",
      count_of(length(unique(key[clash])), "variant"), ": ",
      enumerate(paste(names(sources)[source[at]], "has", given[at])), ". ",
      allele_remedy
    )
  }
}

allele_remedy <- paste(
  "Make every study count the same allele: change the sign of the variant's",
  "score and of its row and column of LD, and name it alike. h2d2_gwas() does",
  "this from files."
)

# Compares each two studies' LD at the pairs that are tight in the first.
# Returns the pairs of studies that hold parts of one matrix.
compare_study_ld <- function(loci) {
  loci <- loci[unique(same_ld(loci))]
  alike <- list()
  for (one in names(loci)[-length(loci)]) {
    tight <- tight_pairs(loci[[one]])
    for (other in names(loci)[-seq_len(match(one, names(loci)))]) {
      at <- match(loci[[one]]$variants, loci[[other]]$variants)
      pairs <- take_rows(tight, !is.na(at[tight$row] + at[tight$column]))
      r <- cpp_matrix_entries(loci[[other]]$ld, at[pairs$row], at[pairs$column])
      opposed <- which(r * sign(pairs$r) < -contradicting_r)
      if (length(opposed)) {
        stop_opposed_ld(take_rows(pairs, opposed), loci[c(one, other)])
      }
      if (any(abs(r) < 0.99) && all(abs(r - pairs$r) < 1e-3)) {
        alike <- c(alike, list(c(one, other)))
      }
    }
  }
  alike
}

tight_pairs <- function(locus) {
  column <- c(locus$neighbours)
  row <- rep(seq_along(locus$variants),
             each = length(column) / length(locus$variants))
  known <- which(column > 0)
  pairs <- list2DF(list(row = row[known], column = column[known]))
  pairs$r <- cpp_matrix_entries(locus$ld, pairs$row, pairs$column)
  take_rows(pairs, which(abs(pairs$r) > contradicting_r))
}

# A variant that is coded the other way is at odds with all its neighbours.
stop_opposed_ld <- function(pairs, loci) {
  studies <- names(loci)
  locus <- loci[[1]]
  unsigned <- studies[!vapply(loci, `[[`, NA, "has_negative")]
  counts <- tabulate(c(pairs$row, pairs$column), length(locus$variants))
  worst <- ifelse(counts[pairs$row] > counts[pairs$column], pairs$row,
                  pairs$column)
  stop_h2d2(
    "bad_argument", "The LD of ", enumerate(studies), " counts opposite ",
    "alleles, probably of ",
    name_variants(locus$variants, unique(worst[order(-counts[worst])])), ": ",
    enumerate(locus$variants[c(pairs$row[1], pairs$column[1])]),
    " correlate by ", round(pairs$r[1], 2), " in ", studies[1],
    ", and strongly the other way in ", studies[2], ". ", allele_remedy,
    if (length(unsigned)) {
      paste0(" Or else the LD of ", unsigned[1], ", which has no negative ",
             "entry, lacks its signs: give r, not r^2.")
    }
  )
}
