# Sparse LD stays sparse: a dgCMatrix, which the C++ core reads in place.

is_sparse <- function(x) isS4(x) && inherits(x, "sparseMatrix")

as_compressed_columns <- function(x) {
  Reduce(methods::as, c("dMatrix", "generalMatrix", "CsparseMatrix"), x)
}

diagonal_of <- function(x) {
  if (isS4(x)) unname(Matrix::diag(x)) else diag(x, names = FALSE)
}

# What cpp_mend_ld() does for a dense matrix.
mend_sparse_ld <- function(R, scale) {
  size <- ncol(R)
  pairs <- list(i = R@i + 1L, j = rep(seq_len(size), diff(R@p)), x = R@x)
  filled <- which(pairs$x != 0)
  is_empty <- c(upper = !any(pairs$i[filled] < pairs$j[filled]),
                lower = !any(pairs$i[filled] > pairs$j[filled]))
  mirrored <- if (sum(is_empty) == 1) names(which(is_empty)) else ""
  factor <- scale[pairs$i] * scale[pairs$j]
  pairs$x <- pairs$x * factor
  side <- if (is_empty[["upper"]]) pairs$i > pairs$j else pairs$i < pairs$j
  if (!nzchar(mirrored)) side <- pairs$i != pairs$j
  pairs <- take_rows(pairs, factor > 0 & side)
  if (nzchar(mirrored)) pairs <- Map(c, pairs, pairs[c("j", "i", "x")])
  cleared <- cover_pairs(take_rows(pairs, !is.finite(pairs$x)), size)
  pairs <- take_rows(pairs, !pairs$i %in% cleared & !pairs$j %in% cleared)
  whole <- Matrix::sparseMatrix(
    c(pairs$i, seq_len(size)), c(pairs$j, seq_len(size)),
    x = c(pairs$x, rep(1, size)), dims = dim(R)
  )
  list(R = whole, mirrored = mirrored, cleared = cleared)
}

# The fewest variants, roughly, that take part in every one of `pairs`.
cover_pairs <- function(pairs, size) {
  ends <- distinct_rows(Map(c, pairs[c("i", "j")], pairs[c("j", "i")]))
  partners <- split(ends$j, factor(ends$i, seq_len(size)))
  lacks <- lengths(partners, use.names = FALSE)
  cover <- integer()
  while (lacks[worst <- which.max(lacks)] > 0) {
    lacks[partners[[worst]]] <- lacks[partners[[worst]]] - 1L
    lacks[worst] <- 0L
    cover <- c(cover, worst)
  }
  cover
}
