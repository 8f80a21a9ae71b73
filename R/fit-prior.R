# Each variant's Dirichlet parameter; zero for one that cannot have an effect.
prior_a <- function(locus, options) {
  variants <- locus$variants
  weights <- rep(1, length(variants))
  if (!is.null(options$prior_weights)) {
    weights <- as_per_variant(options$prior_weights, "prior_weights", variants)
    bad <- locus$candidate & (!is.finite(weights) | weights < 0)
    if (any(bad)) {
      stop_variants(
        "prior_weights", "is missing or negative", variants, bad,
        "Give weights of zero or more."
      )
    }
  }
  excluded <- (locus$excluded %||% FALSE) %in% TRUE
  eligible <- locus$candidate & weights > 0 & !excluded
  if (!any(eligible)) {
    stop_h2d2(
      "bad_argument", "No variant is left to fit: each is constant, set ",
      "aside, within `maf_thresh`, or has zero `prior_weights`."
    )
  }
  a <- options$a %||% (2 / (sum(eligible) + 400))
  if (length(a) == 1) check_number(a, 0, 1, open = TRUE)
  a <- as_per_variant(a, "a", variants, recycle = TRUE)
  bad <- !(a > 0 & a < 1) %in% TRUE
  if (any(bad)) {
    stop_variants(
      "a", "is not between 0 and 1", variants, bad,
      "To exclude a variant, give it zero `prior_weights`."
    )
  }
  weighted <- a * weights / mean(weights[eligible])
  # The floor keeps log a within the range of a float.
  a <- ifelse(eligible, pmin(pmax(weighted, 1e-20), pmax(a, 0.99)), 0)
  if (sum(a) > 250) {
    stop_h2d2(
      "too_large", "`a` sums to ", format_count(sum(a)), " over the variants, ",
      "which expects thousands of effects; the limit is 250. The paper ",
      "suggests 0.001 to 0.01 for each."
    )
  }
  a
}

as_maf <- function(maf, variants) {
  if (is.null(maf)) {
    return(NULL)
  }
  maf <- minor(as_per_variant(maf, "maf", variants))
  if (any(maf < 0, na.rm = TRUE)) {
    stop_variants("maf", "is not between 0 and 1", variants, which(maf < 0),
                  "Give frequencies, not percentages.")
  }
  maf
}

too_rare <- function(maf, maf_thresh) {
  check_number(maf_thresh, 0, 0.5)
  if (is.null(maf) && maf_thresh > 0) {
    stop_h2d2("bad_argument", "`maf_thresh` needs `maf`.")
  }
  if (!is.null(maf)) maf <= maf_thresh + 1e-12
}

# A number, or NULL when the sampler is to learn it.
prior_b <- function(locus, a, options) {
  if (!identical(options$b, "hess")) {
    return(options$b)
  }
  h2 <- min(max(hess_heritability(locus), 1 / locus$n), 0.9)
  (1 - h2) * sum(a) / h2
}

# Equation 9 on the leading eigenvectors alone, since real LD has no inverse.
hess_heritability <- function(locus, most = 50) {
  eigen <- leading_eigen(locus$ld, locus$usable, most)
  kept <- which(eigen$values > 1 - 1e-4)
  kept <- utils::head(kept, min(most, floor(locus$n / 2)))
  scores <- crossprod(eigen$vectors[, kept, drop = FALSE], locus$mu)
  (sum(scores^2 / eigen$values[kept]) - length(kept)) / (locus$n - length(kept))
}

# Subspace iteration, in time proportional to the size of the matrix.
leading_eigen <- function(ld, usable, count) {
  multiply <- function(x) cpp_multiply_matrix(ld, x * usable) * usable
  size <- length(usable)
  basis <- sin(outer(seq_len(size)^2, seq_len(min(2 * count, size))))
  for (step in 1:6) {
    basis <- qr.Q(qr(if (step > 1) multiply(basis) else basis, LAPACK = TRUE))
  }
  small <- eigen(crossprod(basis, multiply(basis)), symmetric = TRUE)
  list(values = small$values, vectors = basis %*% small$vectors)
}
