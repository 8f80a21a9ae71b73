# A population is a list of `root`, a matrix whose cross-product is the LD;
# `has_people`, whether its rows are people; and `R`, the LD if already known,
# or else any hard `calls` that it comes from.
as_population <- function(X, R) {
  if (is.null(X) && is.null(R)) {
    stop_h2d2("bad_argument", "Give genotypes as `X` or an LD matrix as `R`.")
  }
  if (!is.null(R)) R <- as_correlations(R)
  if (is.null(X)) {
    return(ld_population(R))
  }
  root <- genotype_root(X)
  if (!is.null(R) && ncol(R) != ncol(root)) {
    stop_h2d2(
      "bad_argument", "`X` has ", count_of(ncol(root), "variant"),
      " but `R` has ", format_count(ncol(R)), ". Give only one of them."
    )
  }
  X <- as.matrix(X)
  list(root = root, has_people = TRUE, R = R,
       calls = if (is.null(R) && all(X %in% c(0:2, NA))) X)
}

as_simulation_matrix <- function(x, name) {
  if (length(dim(x)) != 2) stop_argument(name, "a numeric matrix", x)
  check_variant_count(ncol(x), name)
  check_dense_size(ncol(x), "Simulate a smaller locus.")
  values <- as.matrix(x)
  if (!is.numeric(values) || length(values) == 0 || any(is.infinite(values))) {
    stop_argument(name, "a matrix of finite numbers", x)
  }
  values
}

as_correlations <- function(R) {
  R <- as_simulation_matrix(R, "R")
  if (nrow(R) != ncol(R) || anyNA(R) || !holds_correlations(R)) {
    stop_h2d2(
      "bad_argument", "`R` must be a square matrix of correlations, with ones ",
      "on its diagonal and nothing missing. Give genotypes as `X`."
    )
  }
  if (any(diag(R) != 1)) diag(R) <- 1
  R
}

genotype_root <- function(X) {
  X <- as_simulation_matrix(X, "X")
  X <- X - rep(colMeans(X, na.rm = TRUE), each = nrow(X))
  X[is.na(X)] <- 0
  root <- unit_columns(X)
  constant <- which(colSums(root^2) == 0)
  if (length(constant)) {
    stop_h2d2(
      "bad_argument", "Remove the columns of `X` that do not vary: ",
      enumerate(colnames(X)[constant] %||% constant), "."
    )
  }
  root
}

ld_population <- function(R) {
  if (max(abs(R - t(R))) > ld_tolerance) {
    stop_h2d2("bad_argument", "`R` must be symmetric: give both triangles.")
  }
  # Pivoting handles singular LD, at a tenth of the cost of eigen().
  root <- suppressWarnings(chol(R, pivot = TRUE))
  kept <- seq_len(attr(root, "rank"))
  root <- root[kept, order(attr(root, "pivot")), drop = FALSE]
  probe <- cos(seq_len(ncol(R)))
  exact <- max(abs(crossprod(root, root %*% probe) - R %*% probe)) < 1e-6
  if (!exact) {
    # Rounded LD is indefinite, so the nearest valid LD takes its place.
    spectrum <- eigen(R, symmetric = TRUE)
    kept <- spectrum$values > 0
    root <- t(spectrum$vectors[, kept, drop = FALSE])
    root <- unit_columns(root * sqrt(spectrum$values[kept]))
  }
  colnames(root) <- colnames(R) %||% rownames(R)
  list(root = root, has_people = FALSE, R = if (exact) R)
}

# Columns that are zero but for rounding become exactly zero.
unit_columns <- function(x) {
  norm <- sqrt(colSums(x^2))
  x * rep(ifelse(norm > 1e-10, 1 / norm, 0), each = nrow(x))
}

# The root of a sample that holds `copies[i]` copies of person i.
weighted_root <- function(people, copies) {
  centre <- drop(crossprod(people, copies)) / sum(copies)
  unit_columns(sqrt(copies) * (people - rep(centre, each = nrow(people))))
}

population_ld <- function(population) {
  calls <- population$calls
  if (is.null(calls)) {
    return(population$R %||% ld_among(population$root))
  }
  # Counting bits is many times quicker than the reference BLAS.
  R <- cpp_correlate_calls(cpp_pack_calls(calls + 0), nrow(calls), FALSE, 1)
  if (!is.null(colnames(calls))) dimnames(R) <- rep(list(colnames(calls)), 2)
  R
}

ld_among <- function(root) {
  # The reference BLAS is about twice as fast with this layout.
  R <- tcrossprod(t(root))
  diag(R) <- 1
  R
}

resampled_ld <- function(population, panel_size) {
  root <- population$root
  if (population$has_people) {
    copies <- drop(stats::rmultinom(1, panel_size, rep(1, nrow(root))))
    drawn <- copies > 0
    ld_among(weighted_root(root[drawn, , drop = FALSE], copies[drawn]))
  } else {
    ld_among(unit_columns(wishart_root(panel_size - 1, nrow(root)) %*% root))
  }
}

# Bartlett's factor of a standard Wishart matrix, whose size does not grow
# with the degrees of freedom.
wishart_root <- function(df, dimension) {
  rank <- min(df, dimension)
  root <- matrix(stats::rnorm(rank * dimension), rank)
  root[lower.tri(root)] <- 0
  diag(root) <- sqrt(stats::rchisq(rank, df - seq_len(rank) + 1))
  root
}
