# The null model of the pathway test: loci, and the chances of their genes.

# A code for the locus of each of a database's `count` genes, or NA if it is not
# listed. `ids` places the rows of `genes` among them.
gene_locus <- function(genes, ids, count) {
  given <- genes[["locus"]] %||% genes[["cs"]] %||% rep(NA, length(ids))
  rows <- seq_along(ids)
  groups <- lapply(list(given, ids), function(group) {
    fill_gaps(match(group, group, incomparables = c(NA, "")), rows)
  })
  # Each row takes the last of those that it is joined to, by locus or by gene.
  last <- rows
  repeat {
    before <- last
    for (group in groups) {
      last <- union_by(last[last], group, length(rows))[group]
    }
    if (all(last == before)) break
  }
  last[match(seq_len(count), ids)]
}

# How many times likelier than the average each gene is to be `found`.
gene_chances <- function(lengths, known, found) {
  if (is.null(lengths) || !any(found)) {
    return(rep(1, length(known)))
  }
  bases <- union_by(lengths$length, match_genes(lengths, known), length(known))
  excess <- bases / mean(bases, na.rm = TRUE) - 1
  excess[is.na(excess)] <- 0
  slope <- stats::optimize(function(slope) sum(log1p(slope * excess[found])),
                           0:1, maximum = TRUE)$maximum
  1 + slope * excess
}

# `hits` of the loci, which bring these numbers of `genes`, point to a pathway
# of `size`. Unequal chances vary less than their mean would, so using the mean
# errs on the safe side.
locus_test <- function(hits, size, genes, universe) {
  size <- pmin(round(size), universe)
  loci <- tabulate(genes)
  expected <- numeric(length(size))
  for (k in which(loci > 0)) {
    expected <- expected +
      loci[k] * (1 - stats::dhyper(0, size, universe - size, k))
  }
  marked <- ceiling(universe * expected / max(length(genes), 1) - 1e-6)
  data.frame(expected, fold = hits / expected,
             hypergeometric_test(hits, marked, length(genes), universe))
}
