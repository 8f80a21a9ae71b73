# Far above any real association, and the most that floats resolve.
max_z <- 3000

# Turns z, R and n into the scores that the fit and check_ld() both read:
# `mu` in z units at the largest n, each score's `own` error variance, and the
# `reason` for any variant that cannot be used.
as_scores <- function(z, R, n, z_method, threads, source = "z") {
  check_variant_count(length(z), source)
  R <- as_square_matrix(R, "R")
  variants <- locus_variants(z, R)
  z <- unname(z)
  if (any(is.infinite(z))) {
    stop_variants(
      source, "is infinite", variants, is.infinite(z),
      "If a p-value underflowed, compute z as beta / se instead."
    )
  }
  sizes <- as_sample_sizes(n, variants, is.na(z))
  ld <- prepare_ld(align_matrix(R, variants, "R", source), variants, threads)
  reason <- rep(NA_character_, length(z))
  reason <- add_reason(reason, is.na(z), "missing z")
  reason <- add_reason(reason, is.na(sizes), "missing n")
  reason <- add_reason(reason, ld$absent, "no LD")
  usable <- is.na(reason)
  if (!any(usable)) {
    stop_h2d2(
      "bad_argument", "No variant has a value in all of `", source, "`, `R` ",
      "and `n`. Check how they were read."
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
  sample_error <- ifelse(usable, n / sizes - 1, 0)
  list(
    variants = variants, z = z, z_unit = z_unit, n = n, mu = mu,
    reason = reason, usable = usable, R = ld$R, ld = ld$handle,
    neighbours = ld$scan$neighbours, has_negative = ld$scan$has_negative,
    threads = threads, in_sample = FALSE,
    # Rounding, and the tests' own approximations, leave this much.
    own = sample_error + 3e-4 + (0.002 * mu)^2,
    uneven_n = max(sample_error) > 1e-3
  )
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
