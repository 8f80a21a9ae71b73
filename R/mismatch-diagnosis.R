# The noise model of a fit; see src/mismatch/noise.h.
new_mismatch <- function(tau = 1, lambda = 0, score_error = 0,
                         panel_size = NULL,
                         verdict = if (lambda > 0) "widened" else "exact") {
  list(verdict = verdict, tau = tau, lambda = lambda, score_error = score_error,
       panel_size = panel_size)
}

exact_ld <- new_mismatch(verdict = "assumed")

# Returns the locus with single wrong scores set aside, with its `mismatch`, and
# with the rest of the C++ search's findings as `diagnosis`.
diagnose_scores <- function(locus, panel_size, may_be_exact = TRUE) {
  found <- locus$diagnosis <- diagnose_with_unscored(
    locus, panel_size %||% 0, may_be_exact && is.null(panel_size)
  )
  locus$reason[found$outliers] <- paste(
    ifelse(found$flipped, "likely allele flip,", "outlier,"),
    "inconsistent with variant", locus$variants[found$witnesses]
  )
  locus$usable <- is.na(locus$reason)
  locus$mismatch <-
    new_mismatch(found$tau, found$lambda, found$score_error, panel_size)
  locus
}

# Genotypes of as many people as the study has may be its own.
as_panel_size <- function(R_finite, locus) { # nolint: object_name_linter.
  if (is.null(R_finite)) {
    return(if (!isTRUE(locus$people == locus$n)) locus$people)
  }
  if (isFALSE(R_finite) || identical(R_finite, Inf)) {
    return(NULL)
  }
  if (isTRUE(R_finite) && !is.null(locus$people)) {
    return(locus$people)
  }
  check_number(R_finite, 10)
}

warn_score_error <- function(mismatch) {
  if (mismatch$score_error > 0) {
    warn_h2d2(
      "score_error", "Variants in tight LD have z-scores that differ more ",
      "than error in the LD explains, so the sets are wider. The usual cause ",
      "is an uneven n, as in a meta-analysis, or poor imputation. Give each ",
      "variant's own sample size as `n`."
    )
  }
}

# One line on how far z and LD disagree. Only fits of format 1 have a `cause`.
describe_mismatch <- function(mismatch) {
  switch(mismatch$verdict,
    assumed = "LD was taken as exact.",
    `left out` = "LEFT OUT, since its LD and z-scores are at odds.",
    `no data` = "It has no data here.",
    exact = "LD agrees with the z-scores.",
    paste0(
      mismatch$cause %||% "LD has error",
      if (!is.null(mismatch$panel_size)) {
        paste0(" (panel of ", format_count(mismatch$panel_size), ")")
      },
      if (mismatch$score_error > 0) ", as have the z-scores",
      sprintf(", so the likelihood was widened (tau = %.2f, lambda = %s).",
              mismatch$tau,
              format(signif(mismatch$lambda, 2), scientific = FALSE))
    )
  )
}
