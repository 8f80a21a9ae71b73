# LD as the C++ core holds it, which R code reads only through the functions
# below. `absent` marks variants that have none, and `scan` is the result of
# checking a user's matrix. `people` and `maf` describe a panel's genotypes.
new_ld <- function(handle, absent = FALSE, scan = NULL, people = NULL,
                   maf = NULL) {
  list(handle = handle, absent = absent, scan = scan, people = people,
       maf = maf)
}

ld_of_panel <- function(handle, frequency, people = NULL) {
  variants <- seq_along(frequency)
  is_frequency <- all(frequency >= 0 & frequency <= 1, na.rm = TRUE) &&
    max(frequency, 0, na.rm = TRUE) > 1e-6
  new_ld(handle, cpp_matrix_entries(handle, variants, variants) < 0.5,
         people = people, maf = if (is_frequency) minor(frequency))
}

ld_from_genotypes <- function(X, variants, threads) {
  if (nrow(X) < 10) {
    stop_h2d2(
      "bad_argument", "`X` has ", count_of(nrow(X), "row"), ". Give the ",
      "genotypes of a panel, with a row for each of at least 10 people."
    )
  }
  # Hard calls are held as bits, and dosages as floats.
  sampled <- as.matrix(X[, spaced_rows(ncol(X), 5)])
  bytes <- if (all(sampled %in% c(0:2, NA))) 1 / 2 else 4
  check_locus_size(ncol(X), bytes * nrow(X))
  panel <- cpp_panel_matrix(X, dim(X), threads)
  check_finite_genotypes(panel$mean, variants)
  ld_of_panel(panel$ld, panel$mean / 2, nrow(X))
}

matching_genotypes <- function(X, variants, name) {
  if (ncol(X) != length(variants) && !names_all(colnames(X), variants)) {
    stop_h2d2(
      "bad_argument", "`", name, "` has ", count_of(ncol(X), "column"), " for ",
      count_of(length(variants), "variant"), ". Give one for each variant."
    )
  }
  at <- match_variants(variants, colnames(X), ncol(X), name)
  if (identical(at, seq_len(ncol(X)))) X else X[, at, drop = FALSE]
}

ld_column <- function(handle, variant) cpp_combine_columns(handle, variant, 1)

ld_columns <- function(handle, variants, size) {
  matrix(vapply(variants, ld_column, numeric(size), handle = handle), size)
}

ld_block <- function(handle, variants) cpp_matrix_block(handle, variants)

# A scan finds neighbours anywhere in the locus, but among all its variants.
usable_neighbours <- function(ld, usable, threads) {
  if (!is.null(ld$scan) && mean(usable) > 0.5) {
    return(ld$scan$neighbours)
  }
  cpp_nearby_neighbours(ld$handle, which(usable), threads)
}

# Every fit starts from a locus.
#   z, mu      the scores as given, and in z units at sample size `n`
#   own        each score's known error variance
#   reason     why a score is not `usable`, or NA
#   candidate  whether a variant can have an effect, for which it needs LD
# `...` adds or replaces fields.
new_locus <- function(variants, z, mu, n, ld, reason, threads = 1, ...) {
  locus <- list(
    variants = variants, z = z, mu = mu, n = n, own = numeric(length(z)),
    reason = reason, usable = is.na(reason),
    candidate = !rep_len(ld$absent, length(z)), ld = ld$handle,
    neighbours = integer(), has_negative = ld$scan$has_negative %||% TRUE,
    people = ld$people, maf = ld$maf, var_y = 1, polygenic = 0,
    in_sample = FALSE, threads = threads
  )
  utils::modifyList(locus, list(...))
}

# Checks `R` in one pass, and mends faults that have only one reading. The
# result also holds the mended `R`.
ld_from_matrix <- function(R, variants, threads) {
  scanned <- function(R, absent = FALSE) {
    handle <- if (isS4(R)) cpp_view_sparse(R) else cpp_view_matrix(R)
    c(new_ld(handle, absent, cpp_scan_ld(handle, threads)), list(R = R))
  }
  ld <- if (isTRUE(all(abs(diagonal_of(R) - 1) < 1e-4))) scanned(R)
  if (is.null(ld) || !isTRUE(max(abs(ld$scan$asymmetry)) < ld_tolerance / 2)) {
    mended <- mend_ld(R, variants)
    ld <- scanned(mended$R, mended$absent)
  }
  check_scan(ld$scan, ld$R, "R", variants)
  ld
}

# Why each variant's score is not used, or NA. Earlier reasons stand.
add_reason <- function(reasons, which, reason) {
  replace(reasons, which & is.na(reasons), reason)
}
