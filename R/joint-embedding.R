# A study's likelihood is built on the variants of its own LD, and is then seen
# from all the variants. Each of those is `scale` times the study's variant
# `index`, and a scale of zero means that it does not vary there.
add_embedding <- function(locus, loci) {
  variants <- attr(loci, "variants")
  index <- match(seq_along(variants), locus$places)
  scale <- as.double(!is.na(index))
  # A variant with a score does vary, though the LD lacks it. Its best proxy in
  # another study stands in, or it could never explain this study's signal.
  lost <- match(names(locus$lost), variants)
  held <- locus$places[locus$candidate]
  for (other in if (length(lost)) loci) {
    found <- best_proxies(other, lost, held)
    better <- which(abs(found$r) > abs(scale[lost]))
    index[lost[better]] <- match(found$proxy[better], locus$places)
    scale[lost[better]] <- found$r[better]
  }
  locus[c("index", "scale")] <- list(replace(index, is.na(index), 1L), scale)
  locus
}

# For each of `wanted`, its nearest neighbour in a locus that is among `held`,
# and their LD there, or NA. All are places among the variants of every study.
best_proxies <- function(locus, wanted, held) {
  own <- match(wanted, locus$places)
  proxy <- rep(NA_integer_, length(wanted))
  for (rank in rev(seq_len(NROW(locus$neighbours)))) {
    neighbour <- locus$neighbours[rank, own]
    is_held <- c(NA, locus$places)[neighbour + 1] %in% held
    proxy[is_held] <- neighbour[is_held]
  }
  found <- !is.na(proxy)
  r <- cpp_matrix_entries(locus$ld, own[found], proxy[found])
  list(proxy = locus$places[proxy], r = replace(NA * wanted, found, r))
}

embed_values <- function(x, locus) x[locus$index] * locus$scale

# Views of the studies' `matrices` among all the variants. Studies that would
# have the same view share it.
embed_matrices <- function(matrices, loci) {
  embedding <- c("index", "scale")
  views <- Map(function(matrix, locus) {
    if (identical(locus$places, seq_along(locus$index))) {
      return(matrix)
    }
    cpp_embed_matrix(matrix, locus$index, locus$scale)
  }, matrices, loci)
  views[first_identical(Map(list, matrices, lapply(loci, `[`, embedding)))]
}
