# The strand of A/T and C/G variants, which their alleles do not show.

# NA where the frequencies are too near one half to tell.
is_other_strand <- function(eaf, alt_freq) {
  clear <- pmax(minor(eaf), minor(alt_freq)) < 0.4 - 1e-9
  ifelse(clear, (eaf > 0.5) != (alt_freq > 0.5), NA)
}

# For each row of the study, whether its alleles put it on the other strand, or
# NA. A lone allele from the other strand shows only by matching nothing.
allele_strands <- function(study, matches) {
  is_other <- c("same strand" = FALSE, "other strand" = TRUE)
  strands <- unname(is_other[match_kinds])[matches$kind]
  if (anyNA(study$other_allele)) {
    differ <- match("alleles differ from the panel's", match_kinds)
    strands[matches$kind == differ & is.na(study$other_allele)] <- TRUE
  }
  strands
}

# Fills the gaps in `flip`, which belongs to rows[at], with the strand of the
# rest of the file, if it has just one. `rows` are in the panel's order.
follow_file_strand <- function(flip, at, strands, rows) {
  counts <- tabulate(strands + 1L, 2)
  usual <- counts[2] > counts[1]
  # Some pipelines align the other variants and leave these as they were.
  dissent <- c(min(counts) / sum(counts), mean(flip != usual, na.rm = TRUE))
  if (sum(counts) < 20 || any(dissent > 0.01, na.rm = TRUE)) {
    return(flip)
  }
  gaps <- which(is.na(flip))
  if (min(counts) > 0) {
    # A stretch that is inverted between builds lies on the other strand whole.
    telling <- which(!is.na(strands[rows]))
    odd <- c(FALSE, strands[rows[telling]] != usual, FALSE)
    before <- findInterval(at[gaps], telling) + 1
    gaps <- gaps[!odd[before] & !odd[before + 1]]
  }
  replace(flip, gaps, usual)
}
