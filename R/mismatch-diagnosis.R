# Returns `scores` with single wrong variants set aside, and with `diagnosis`
# from the C++ search.
diagnose_scores <- function(scores, panel_size, may_be_exact = TRUE) {
  diagnosis <- cpp_diagnose(scores, panel_size %||% 0, may_be_exact)
  scores$reason[diagnosis$outliers] <- paste(
    ifelse(diagnosis$flipped, "likely allele flip,", "outlier,"),
    "inconsistent with variant", scores$variants[diagnosis$witnesses]
  )
  scores$usable <- is.na(scores$reason)
  scores$diagnosis <- diagnosis
  scores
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
      paste(
        "LD has error%s, so the likelihood was widened",
        "(tau = %.2f, lambda = %s)."
      ),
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
