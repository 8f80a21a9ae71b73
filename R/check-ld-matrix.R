# How far a correlation may stray by rounding, as in two decimals or a .bcor
# file of one byte a value.
ld_tolerance <- 0.02

is_unit_diagonal <- function(diagonal) {
  all(abs(diagonal - 1) < ld_tolerance, na.rm = TRUE)
}

# Missing entries aside.
holds_correlations <- function(R) {
  max(R, 0, na.rm = TRUE) <= 1 + ld_tolerance &&
    min(R, 0, na.rm = TRUE) >= -1 - ld_tolerance && is_unit_diagonal(diag(R))
}

# A square matrix of doubles, copied only if it is not one already.
as_square_matrix <- function(x, name, keep_sparse = FALSE) {
  if (is.numeric(x) && length(x) == 1) x <- as.matrix(x)
  if (length(dim(x)) != 2) stop_argument(name, "a square numeric matrix", x)
  check_variant_count(min(dim(x)), name)
  if (is.data.frame(x) && ncol(x) == nrow(x) + 1 && !is.numeric(x[[1]])) {
    x <- `rownames<-`(as.matrix(x[-1]), as_text(x[[1]]))
  }
  if (nrow(x) != ncol(x)) {
    stop_h2d2(
      "bad_argument", "`", name, "` has ", count_of(nrow(x), "row"), " and ",
      count_of(ncol(x), "column"), ". It must be square, with a row and a ",
      "column for each variant."
    )
  }
  x <- as_doubles(x, name, keep_sparse)
  at <- row_order(rownames(x), colnames(x))
  if (is.null(at)) x else x[at, , drop = FALSE]
}

as_doubles <- function(x, name, keep_sparse) {
  if (keep_sparse && is_sparse(x)) {
    return(as_compressed_columns(x))
  }
  if (!is.matrix(x)) check_dense_size(nrow(x))
  x <- as.matrix(x)
  if (!is.numeric(x)) {
    stop_h2d2(
      "bad_argument", "`", name, "` holds ", typeof(x), " values. Give a ",
      "numeric matrix; read_ld() reads one from a file."
    )
  }
  if (is.integer(x)) storage.mode(x) <- "double"
  x
}

# What puts named rows in the order of the columns, or NULL if nothing need or
# can.
row_order <- function(rows, columns) {
  at <- match(columns, rows)
  if (!anyNA(at) && !anyDuplicated(at) && is.unsorted(at)) at
}

# The labels that R makes up, such as V1, name nothing unless `variants` do too.
matrix_labels <- function(x, variants = NULL) {
  automatic <- function(labels) {
    identical(sub("^[VX]", "", labels), as.character(seq_along(labels))) &&
      !any(grepl("^[VX]", intersect(labels, variants)))
  }
  labels <- Filter(Negate(automatic), list(colnames(x), rownames(x)))
  Find(Negate(is.null), labels)
}

# The variants of `values`, named by them or else by the matrix `x`.
locus_variants <- function(values, x) {
  count <- length(values)
  given <- names(values) %||% if (nrow(x) == count) matrix_labels(x)
  variant_names(given, count)
}

# Rows and columns in the order of `variants`, which come from `source`.
align_matrix <- function(x, variants, name, source) {
  labels <- matrix_labels(x, variants)
  if (nrow(x) != length(variants) && !names_all(labels, variants)) {
    stop_h2d2(
      "bad_argument", "`", source, "` has ",
      count_of(length(variants), "variant"), " but `", name, "` has ",
      format_count(nrow(x)), ". Give both the same variants."
    )
  }
  at <- match_variants(variants, labels, nrow(x), name)
  if (identical(at, seq_len(nrow(x)))) x else x[at, at, drop = FALSE]
}

# A copy of `R` as whole correlations, and which variants are `absent` from it.
mend_ld <- function(R, variants) {
  scale <- correlation_scale(diagonal_of(R), variants)
  mended <- if (isS4(R)) mend_sparse_ld(R, scale) else cpp_mend_ld(R, scale)
  if (nzchar(mended$mirrored)) {
    inform_h2d2(
      "ld_mended", "The ", mended$mirrored, " triangle of `R` is empty, so ",
      "the other was mirrored."
    )
  }
  lost <- length(mended$cleared)
  if (lost > max(sum(scale > 0) / 2, 5)) {
    stop_h2d2(
      "bad_argument", "`R` has so many missing entries that ",
      format_count(lost), " of ", count_of(nrow(R), "variant"), " would be ",
      "lost. Compute the LD of every pair, or set those left out as weak to 0."
    )
  }
  list(R = mended$R, absent = replace(scale == 0, mended$cleared, TRUE))
}

# What gives each variant unit variance, or zero if it has no variance.
correlation_scale <- function(diagonal, variants) {
  if (all(diagonal == 0, na.rm = TRUE)) {
    inform_h2d2(
      "ld_mended", "The diagonal of `R` is zero or missing; it was set to one."
    )
    return(rep(1, length(diagonal)))
  }
  if (any(diagonal < 0, na.rm = TRUE)) {
    stop_variants(
      "R", "has a negative diagonal", variants, which(diagonal < 0),
      "Give the correlation matrix of the genotypes."
    )
  }
  if (any(abs(diagonal[diagonal > 0] - 1) > 0.05, na.rm = TRUE)) {
    inform_h2d2(
      "ld_mended", "`R` is a covariance matrix, since its diagonal is not ",
      "one. It was rescaled to correlations."
    )
  }
  ifelse(is.finite(diagonal) & diagonal > 0, 1 / sqrt(diagonal), 0)
}

# `scale` turns the entries of `x` into correlations.
check_scan <- function(scan, x, name, variants, scale = rep(1, ncol(x))) {
  if (any(scan$peak > 1 + ld_tolerance)) {
    stop_variants(
      name, "implies a correlation beyond -1 or 1", variants,
      scan$peak > 1 + ld_tolerance,
      "Check how the matrix was computed and read."
    )
  }
  if (!all(is.finite(scan$asymmetry))) {
    stop_variants(
      name, "has missing or infinite entries", variants,
      !is.finite(scan$asymmetry), "Remove those variants."
    )
  }
  doubtful <- which(abs(scan$asymmetry) > ld_tolerance / 2)
  doubtful <- doubtful[order(-abs(scan$asymmetry[doubtful]))]
  uneven <- Filter(function(j) {
    any(abs(x[, j] - x[j, ]) * scale * scale[j] > ld_tolerance, na.rm = TRUE)
  }, utils::head(doubtful, 5))
  if (length(uneven)) {
    stop_variants(
      name, "is not symmetric: the row differs from the column", variants,
      sort(uneven), "Put its rows and columns in the same order."
    )
  }
}
