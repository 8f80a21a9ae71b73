# Far above any real association, and the most that floats resolve.
max_z <- 3000

# The locus of z-scores whose LD is `R` or that of genotypes `X`. `source` names
# the argument that gave the scores.
locus_of_arguments <- function(z, R, X, n, z_method, threads, source = "z") {
  check_variant_count(length(z), source)
  check_one_ld(R, X)
  if (is.null(X)) {
    R <- as_square_matrix(R, "R", keep_sparse = TRUE)
    variants <- locus_variants(z, R)
    check_locus_size(length(z), 0)
    R <- align_matrix(R, variants, "R", source)
    ld <- ld_from_matrix(R, variants, threads)
  } else {
    X <- refuse_ld(as_genotypes(X, "X"))
    variants <- variant_names(
      names(z) %||% if (ncol(X) == length(z)) colnames(X), length(z)
    )
    X <- matching_genotypes(X, variants, "X")
    ld <- ld_from_genotypes(X, variants, threads)
  }
  summary_locus(unname(z), n, ld, variants, z_method, threads,
                coarse_rounding(z), source)
}

check_one_ld <- function(R, X) {
  if (is.null(R) == is.null(X)) {
    stop_h2d2(
      "bad_argument", "Give `R`, an LD matrix, or else `X`, the genotypes of ",
      "a reference panel."
    )
  }
}

# The SD of the error in z-scores that were rounded to one or two decimals.
coarse_rounding <- function(z) {
  z <- unique(z[is.finite(z)])
  steps <- c(0.1, 0.01)
  fits <- vapply(steps, function(x) all(abs(z / x - round(z / x)) < 1e-6), NA)
  if (length(z) < 10) 0 else max(steps[fits], 0) / sqrt(12)
}

# Puts z-scores in z units at the largest n. `z_error` is the SD of what
# rounding has done to each.
summary_locus <- function(z, n, ld, variants, z_method, threads, z_error = 0,
                          source = "z") {
  if (any(is.infinite(z))) {
    stop_variants(
      source, "is infinite", variants, is.infinite(z),
      "If a p-value underflowed, compute z as beta / se instead."
    )
  }
  sizes <- as_sample_sizes(n, variants, is.na(z))
  reason <- rep(NA_character_, length(z))
  reason <- add_reason(reason, ld$absent, "no LD")
  reason <- add_reason(reason, is.na(z), "missing z")
  reason <- add_reason(reason, is.na(sizes), "missing n")
  usable <- is.na(reason)
  if (!any(usable)) {
    stop_h2d2(
      "bad_argument", "No variant has a value in all of `", source, "`, the ",
      "LD and `n`. Check how they were read."
    )
  }

  n <- max(sizes[usable])
  # z / z_unit is the standardised marginal effect, Equation 6.
  z_unit <- sqrt(sizes + if (z_method == "wald") z^2 else 0)
  mu <- ifelse(usable, sqrt(n) * z / z_unit, 0)
  if (any(abs(mu) > max_z)) {
    stop_variants(
      source, paste("gives a z-score beyond", format_count(max_z)), variants,
      abs(mu) > max_z, "Check the units of the effects and their errors."
    )
  }
  locus <- new_locus(
    variants, z, mu, n, ld, reason, threads, z_unit = z_unit,
    own = ifelse(usable, n / sizes * (1 + z_error^2) - 1, 0)
  )
  locus$neighbours <- usable_neighbours(ld, usable, threads)
  locus
}

as_sample_sizes <- function(n, variants, ignored) {
  if (is.null(n)) {
    stop_h2d2(
      "bad_argument", "`n` is missing. Give the study's sample size: cases ",
      "plus controls for a binary trait."
    )
  }
  n <- as_numeric_vector(n, "n")
  if (length(n) == 1) check_number(n, 3, 1e12)
  n <- as_per_variant(n, "n", variants, recycle = TRUE)
  bad <- !ignored & !is.na(n) & (n < 3 | n > 1e12)
  if (any(bad)) {
    stop_variants(
      "n", "is below 3 or above 1e12", variants, bad,
      "Give each variant's sample size, or NA to leave it out."
    )
  }
  n
}
