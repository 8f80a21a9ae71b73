# Returns `scores` with single wrong variants set aside, and with `diagnosis`
# from the C++ search.
diagnose_scores <- function(scores, panel_size, may_be_exact = TRUE) {
  diagnosis <- cpp_diagnose(scores, panel_size %||% 0, may_be_exact)
  if (is_widened(diagnosis)) {
    diagnosis$lambda <- max(diagnosis$lambda, rounding_lambda(scores))
  }
  scores$reason[diagnosis$outliers] <- paste(
    ifelse(diagnosis$flipped, "likely allele flip,", "outlier,"),
    "inconsistent with variant", scores$variants[diagnosis$witnesses]
  )
  scores$usable <- is.na(scores$reason)
  scores$diagnosis <- diagnosis
  scores
}

# Rounding moves the eigenvalues of R by up to 2 sd sqrt(M). It also gives each
# of a signal's proxies a column with its own errors, which over all the scores
# would favour one at random unless lambda is well above sqrt(M) (z sd)^2.
rounding_lambda <- function(scores) {
  sd <- rounding_step(scores$R) / sqrt(12)
  sqrt(length(scores$mu)) * max(2 * sd, 16 * max(scores$mu^2) * sd^2)
}

# The spacing of the grid that the entries lie on, or zero.
rounding_step <- function(R) {
  values <- sort(unique(c(R[, spaced_rows(ncol(R), 5)])))
  if (length(values) < 20) {
    return(0)
  }
  step <- min(diff(values))
  if (all(abs(values / step - round(values / step)) < 0.01)) step else 0
}

as_panel_size <- function(R_finite) { # nolint: object_name_linter.
  if (is.null(R_finite) || isFALSE(R_finite) || identical(R_finite, Inf)) {
    return(NULL)
  }
  check_number(R_finite, 10)
}

# One line on how far z and LD disagree.
describe_mismatch <- function(mismatch) {
  switch(mismatch$verdict,
    assumed = "LD was taken as exact.",
    exact = "LD agrees with the z-scores.",
    sprintf(
      "%s%s, so the likelihood was widened (tau = %.2f, lambda = %s).",
      mismatch$cause %||% "LD has error",
      if (is.null(mismatch$panel_size)) {
        ""
      } else {
        paste0(" (panel of ", format_count(mismatch$panel_size), ")")
      },
      mismatch$tau, format(signif(mismatch$lambda, 2), scientific = FALSE)
    )
  )
}

is_widened <- function(diagnosis) diagnosis$tau > 1 || diagnosis$lambda > 0

mismatch_record <- function(diagnosis, panel_size) {
  list(
    verdict = if (is_widened(diagnosis)) "widened" else "exact",
    tau = diagnosis$tau, lambda = diagnosis$lambda, panel_size = panel_size
  )
}
