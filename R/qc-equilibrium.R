# Inbreeding, structure and haploid calls shift the heterozygotes of a whole
# chromosome. A genotyping error is one variant's departure from the rest.

# panel_stats(), with the p-value of that departure as hwe_p. It is 1 on X, Y
# and MT, which mix stretches of different ploidy. `people` is how many outbred
# ones would give as precise a frequency.
panel_quality <- function(panel, index) {
  stats <- panel_stats(panel, index)
  people <- panel_size(panel)
  chr <- panel$variants$chr[index]
  tested <- setdiff(distinct_values(chr), c("X", "Y", "MT"))
  ranges <- lapply(sampled_inbreeding(panel, tested), usual_inbreeding, people)
  rows <- split(seq_along(index), factor(chr, tested))
  hwe_p <- rep(1, length(index))
  outbred <- rep(people, length(index))
  for (k in seq_along(tested)) {
    own <- take_rows(stats, rows[[k]])
    called <- round(people * (1 - own$missing_rate))
    minors <- replace(round(2 * called * minor(own$alt_freq)), called == 0, 0)
    hwe_p[rows[[k]]] <- cpp_hardy_weinberg(called, own$heterozygotes, minors,
                                           ranges[[k]][1], ranges[[k]][2])
    outbred[rows[[k]]] <- people / (1 + ranges[[k]][2])
  }
  list2DF(c(stats[c("alt_freq", "missing_rate")],
            list(hwe_p = hwe_p, people = outbred)))
}

# For each of `chromosomes`, the inbreeding coefficients of common variants from
# all along it. They come from the panel, whichever variants a study has.
sampled_inbreeding <- function(panel, chromosomes) {
  rows <- split(seq_along(panel$variants$chr),
                factor(panel$variants$chr, chromosomes))
  rows <- lapply(rows, function(rows) rows[spaced_rows(length(rows), 1000)])
  stats <- panel_stats(panel, as.integer(unlist(rows, use.names = FALSE)))
  maf <- minor(stats$alt_freq)
  expected <- 2 * maf * (1 - maf) * panel_size(panel) * (1 - stats$missing_rate)
  lapply(split(seq_along(maf), rep(seq_along(rows), lengths(rows))), \(at) {
    at <- at[which(maf[at] > 0)]
    at <- at[maf[at] >= min(0.05, max(maf[at], 0))]
    1 - stats$heterozygotes[at] / expected[at]
  })
}

# The least and the most inbreeding that is no sign of error, on a chromosome
# with the coefficients `f`. Both are 0 under random mating. Structure gives
# them a long tail, hence the factor of 4. A stretch can be less inbred than the
# rest, as the pseudo-autosomal part of Z is.
usual_inbreeding <- function(f, people) {
  if (!length(f)) {
    return(c(0, 0))
  }
  beyond_chance <- function(f) {
    decile <- sort(f)[max(floor(0.9 * length(f)), 1)]
    min(4 * max(decile - 2 / sqrt(people), 0), 1)
  }
  excess <- beyond_chance(-f)
  deficit <- beyond_chance(f)
  stretches <- if (length(f) >= 5) stats::runmed(f, 5, "constant") else f
  c(min(max(min(stretches) / 2, 0), deficit) - excess, deficit)
}

# No human population is near this.
is_inbred <- function(panel, chromosome) {
  isTRUE(stats::median(sampled_inbreeding(panel, chromosome)[[1]]) > 0.5)
}
