# The fit of a locus of summary statistics, for h2d2_rss() and the runs.

# What turns a standardised effect into one per allele. A variant with no score
# takes it from its frequency, if that is known.
allele_scale <- function(shat, locus) {
  scale <- shat * locus$z_unit
  spread <- sqrt(locus$maf * (1 - locus$maf))
  fill_gaps(scale, stats::median(scale * spread, na.rm = TRUE) /
              replace(spread, spread == 0, NA))
}

takes_as_exact <- function(options) {
  options$trusted && !isTRUE(options$R_finite > 0 & options$R_finite < Inf)
}

fit_summary_locus <- function(locus, options) {
  locus$case_fraction <- options$case_fraction
  if (takes_as_exact(options)) {
    fit <- fit_as_exact(locus, options)
    if (!is.null(fit)) {
      return(fit)
    }
    warn_not_exact()
  }
  locus <- checked_scores(locus, options)
  fit_locus(locus, locus$mismatch, locus$diagnosis$signals, options) %||%
    stop_runaway("`z` and `R`")
}

warn_not_exact <- function() {
  warn_h2d2(
    "runaway", "The LD is indefinite or cannot have produced `z`, so the ",
    "effects grew without bound. Using R_mismatch = \"auto\" instead."
  )
}

# The locus as from diagnose_scores(), unless it has a fault.
checked_scores <- function(locus, options) {
  stop_fault(input_fault(locus))
  locus <- diagnose_scores(locus, as_panel_size(options$R_finite, locus))
  stop_fault(damage_fault(locus))
  warn_score_error(locus$mismatch)
  locus
}
