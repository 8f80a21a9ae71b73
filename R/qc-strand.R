# The strand of A/T and C/G variants, which their alleles do not show.

# NA where the frequencies are too near one half to tell.
is_other_strand <- function(eaf, alt_freq) {
  clear <- pmax(minor(eaf), minor(alt_freq)) < 0.4 - 1e-9
  ifelse(clear, (eaf > 0.5) != (alt_freq > 0.5), NA)
}

# Whether the alleles of the study's `rows` put them on the other strand, or NA.
allele_strands <- function(kinds, rows) {
  is_other <- c("same strand" = FALSE, "other strand" = TRUE)
  unname(is_other[match_kinds])[kinds[rows]]
}

# How many variants lie on the panel's strand, and how many on the other. A lone
# allele from the other strand shows only by matching nothing.
count_strands <- function(study, kinds) {
  counts <- stats::setNames(tabulate(kinds, length(match_kinds)), match_kinds)
  unmatched <- if (anyNA(study$other_allele)) {
    differ <- match("alleles differ from the panel's", match_kinds)
    kinds == differ & is.na(study$other_allele)
  }
  c(counts[["same strand"]], counts[["other strand"]] + sum(unmatched))
}

# Fills the gaps in `flip`, which belongs to rows[at], with the strand of the
# rest of the file, if it has just one. `rows` are in the panel's order.
follow_file_strand <- function(flip, at, study, kinds, rows) {
  counts <- count_strands(study, kinds)
  usual <- counts[2] > counts[1]
  # Some pipelines align the other variants and leave these as they were.
  dissent <- c(min(counts) / sum(counts), mean(flip != usual, na.rm = TRUE))
  if (sum(counts) < 20 || any(dissent > 0.01, na.rm = TRUE)) {
    return(flip)
  }
  gaps <- which(is.na(flip))
  if (min(counts) > 0) {
    # A stretch that is inverted between builds lies on the other strand whole.
    strands <- allele_strands(kinds, rows)
    telling <- which(!is.na(strands))
    odd <- c(FALSE, strands[telling] != usual, FALSE)
    before <- findInterval(at[gaps], telling) + 1
    gaps <- gaps[!odd[before] & !odd[before + 1]]
  }
  replace(flip, gaps, usual)
}
