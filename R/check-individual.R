# A double or integer matrix, or a dgCMatrix.
as_genotypes <- function(X, name) {
  wanted <- "a numeric matrix with a row for each person"
  if (is.numeric(X) && is.null(dim(X))) X <- as.matrix(X)
  if (length(dim(X)) != 2) stop_argument(name, wanted, X)
  check_variant_count(ncol(X), name)
  if (is_sparse(X)) {
    X <- as_compressed_columns(X)
    check_missing_code(X@x, name)
    return(X)
  }
  X <- as.matrix(X)
  if (!is.numeric(X)) {
    stop_h2d2(
      "bad_argument", "`", name, "` holds ", typeof(X), " values. Give ",
      "allele counts or dosages, with no column of IDs."
    )
  }
  check_missing_code(X, name)
  X
}

# Genotypes are never symmetric, nor a triangle of correlations.
refuse_ld <- function(X) {
  if (nrow(X) != ncol(X) || nrow(X) < 4) {
    return(X)
  }
  rows <- spaced_rows(nrow(X), 200)
  part <- as.matrix(X[rows, rows])
  is_symmetric <- all(abs(part - t(part)) < 0.01, na.rm = TRUE) &&
    any(part != part[1], na.rm = TRUE) && mean(diag(part) %in% 0) < 0.5
  is_triangle <- is_unit_diagonal(diag(part)) &&
    all(part * t(part) == 0 | row(part) == col(part), na.rm = TRUE)
  if (is_symmetric || is_triangle) {
    stop_h2d2(
      "bad_argument", "`X` is a correlation or covariance matrix, but must ",
      "hold genotypes, with a row for each person. Use h2d2_rss(z, R, n) for ",
      "z-scores and LD, or h2d2_ss() for cross-products."
    )
  }
  X
}

check_finite_genotypes <- function(means, variants) {
  if (!all(is.finite(means))) {
    stop_variants("X", "has infinite values", variants, !is.finite(means),
                  "Code a missing genotype as NA.")
  }
}

# PLINK writes -9 for a missing value. A real -9 has others near it.
check_missing_code <- function(x, name) {
  if (min(x, Inf, na.rm = TRUE) == -9 && all(x == -9 | x > -4, na.rm = TRUE)) {
    stop_h2d2(
      "bad_argument", "`", name, "` holds -9, PLINK's code for a missing ",
      "value. Replace it with NA."
    )
  }
}

# A table of covariates as numbers, with NA kept and without an intercept.
covariate_matrix <- function(covariates) {
  columns <- unname(lapply(covariates, covariate_columns))
  design <- unname(do.call(cbind, columns))
  if (any(is.infinite(design))) {
    stop_h2d2(
      "bad_argument", "`covariates` has infinite values. Code them as NA."
    )
  }
  design
}

# Dates are numbers, and each category but the first has an indicator.
covariate_columns <- function(x) {
  if (all(is.na(x))) {
    return(rep(NA_real_, NROW(x)))
  }
  if (is.character(x) || is.factor(x)) {
    labels <- unique(as.character(x[!is.na(x)]))
    # A lone category keeps its column, which shows who lacks it.
    if (length(labels) > 1 || !anyNA(x)) labels <- labels[-1]
    return(1 * outer(as.character(x), labels, "=="))
  }
  check_missing_code(unclass(x), "covariates")
  unclass(x) + 0
}
