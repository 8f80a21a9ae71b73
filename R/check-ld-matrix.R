# A square matrix of doubles, copied only if it is not one already.
as_square_matrix <- function(x, name) {
  if (is.numeric(x) && length(x) == 1) x <- as.matrix(x)
  if (length(dim(x)) != 2) stop_argument(name, "a square numeric matrix", x)
  check_variant_count(min(dim(x)), name)
  if (is.data.frame(x) && ncol(x) == nrow(x) + 1 && !is.numeric(x[[1]])) {
    x <- `rownames<-`(as.matrix(x[-1]), as.character(x[[1]]))
  }
  if (nrow(x) != ncol(x)) {
    stop_h2d2(
      "bad_argument", "`", name, "` has ", count_of(nrow(x), "row"), " and ",
      count_of(ncol(x), "column"), ". It must be square, with a row and a ",
      "column for each variant."
    )
  }
  x <- as.matrix(x)
  if (!is.numeric(x)) {
    stop_h2d2(
      "bad_argument", "`", name, "` holds ", typeof(x), " values. Give a ",
      "numeric matrix; read_ld() reads one from a file."
    )
  }
  if (is.integer(x)) storage.mode(x) <- "double"
  rows_as_columns(x)
}

# Puts named rows in the order of the columns.
rows_as_columns <- function(x) {
  at <- match(colnames(x), rownames(x))
  if (anyNA(at) || anyDuplicated(at) || !is.unsorted(at)) {
    return(x)
  }
  x[at, , drop = FALSE]
}

matrix_labels <- function(x) {
  automatic <- function(labels) {
    identical(sub("^[VX]", "", labels), as.character(seq_along(labels)))
  }
  labels <- Filter(Negate(automatic), list(colnames(x), rownames(x)))
  Find(Negate(is.null), labels)
}

# The variants of `values`, named by them or else by the matrix `x`.
locus_variants <- function(values, x) {
  count <- length(values)
  variant_names(names(values) %||% if (nrow(x) == count) matrix_labels(x), count)
}

# Rows and columns in the order of `variants`, which come from `source`.
align_matrix <- function(x, variants, name, source) {
  labels <- matrix_labels(x)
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

# Checks `R` in one pass and mends faults that have only one reading. Returns
# the matrix, a handle to it, its scan, and which variants have no LD.
prepare_ld <- function(R, variants, threads) {
  scanned <- function(R, absent) {
    handle <- cpp_view_matrix(R)
    scan <- cpp_scan_ld(handle, threads)
    list(R = R, handle = handle, scan = scan, absent = absent)
  }
  ld <- scanned(R, logical(length(variants)))
  if (!isTRUE(all(
    abs(diag(R, names = FALSE) - 1) < 1e-4, abs(ld$scan$asymmetry) < 0.01
  ))) {
    R <- with_unit_diagonal(mirror_triangle(R), variants)
    absent <- lacks_ld(R)
    R[absent, ] <- R[, absent] <- 0
    diag(R) <- 1
    ld <- scanned(R, absent)
  }
  check_scan(ld$scan, ld$R, "R", variants)
  ld
}

mirror_triangle <- function(R) {
  is_empty <- function(x) all(x == 0, na.rm = TRUE)
  upper <- upper.tri(R)
  flipped <- t(R)
  empty <- c(is_empty(R[upper]), is_empty(flipped[upper]))
  if (empty[1] == empty[2]) {
    return(R)
  }
  inform_h2d2(
    "ld_mended", "The ", if (empty[1]) "upper" else "lower",
    " triangle of `R` is empty, so the other was mirrored."
  )
  gaps <- if (empty[1]) upper else t(upper)
  replace(R, gaps, flipped[gaps])
}

# A variant with no variance comes back as a row of NaN.
with_unit_diagonal <- function(R, variants) {
  diagonal <- diag(R, names = FALSE)
  if (all(diagonal == 0, na.rm = TRUE)) {
    inform_h2d2(
      "ld_mended", "The diagonal of `R` is zero or missing; it was set to one."
    )
    return(`diag<-`(R, 1))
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
  R / tcrossprod(sqrt(diagonal))
}

# The fewest variants, roughly, that account for every missing entry.
lacks_ld <- function(R) {
  missing <- !is.finite(R)
  absent <- diag(missing, names = FALSE)
  missing <- missing | t(missing)
  complete <- !absent
  counts <- colSums(missing[!absent, , drop = FALSE]) * !absent
  while (any(counts > 0)) {
    worst <- which.max(counts)
    absent[worst] <- TRUE
    counts <- (counts - missing[, worst]) * !absent
  }
  lost <- sum(absent & complete)
  if (lost > max(sum(complete) / 2, 5)) {
    stop_h2d2(
      "bad_argument", "`R` has so many missing entries that ",
      format_count(lost), " of ", count_of(nrow(R), "variant"), " would be ",
      "lost. Compute the LD of every pair, or set those left out as weak to 0."
    )
  }
  unname(absent)
}

# `scale` turns the entries of `x` into correlations.
check_scan <- function(scan, x, name, variants, scale = rep(1, ncol(x))) {
  tolerance <- 0.02
  if (any(scan$peak > 1 + tolerance)) {
    stop_variants(
      name, "implies a correlation beyond -1 or 1", variants,
      scan$peak > 1 + tolerance, "Check how the matrix was computed and read."
    )
  }
  if (!all(is.finite(scan$asymmetry))) {
    stop_variants(
      name, "has missing or infinite entries", variants,
      !is.finite(scan$asymmetry), "Remove those variants."
    )
  }
  doubtful <- which(abs(scan$asymmetry) > tolerance / 2)
  doubtful <- doubtful[order(-abs(scan$asymmetry[doubtful]))]
  uneven <- Filter(function(j) {
    any(abs(x[, j] - x[j, ]) * scale * scale[j] > tolerance, na.rm = TRUE)
  }, utils::head(doubtful, 5))
  if (length(uneven)) {
    stop_variants(
      name, "is not symmetric: the row differs from the column", variants,
      sort(uneven), "Put its rows and columns in the same order."
    )
  }
}
