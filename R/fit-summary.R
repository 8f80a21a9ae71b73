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

# Effects that run away disprove exact LD, whether it was assumed or diagnosed.
fit_summary_locus <- function(locus, options) {
  locus$case_fraction <- options$case_fraction
  fit_checked <- function(may_be_exact) {
    locus <- checked_scores(locus, options, may_be_exact)
    fit_locus(locus, locus$mismatch, locus$diagnosis$signals, options)
  }
  is_trusted <- takes_as_exact(options)
  fit <- if (is_trusted) fit_as_exact(locus, options) else fit_checked(TRUE)
  if (is.null(fit) && is_trusted) warn_not_exact()
  fit %||% fit_checked(FALSE) %||% stop_runaway("`z` and `R`")
}

warn_not_exact <- function() {
  warn_h2d2(
    "runaway", "The LD is indefinite or cannot have produced `z`, so the ",
    "effects grew without bound. Using R_mismatch = \"auto\" instead."
  )
}

# The locus as from diagnose_scores(), unless it has a fault.
checked_scores <- function(locus, options, may_be_exact) {
  stop_fault(input_fault(locus))
  locus <- diagnose_scores(locus, as_panel_size(options$R_finite, locus),
                           may_be_exact)
  stop_fault(damage_fault(locus))
  warn_score_error(locus$mismatch)
  locus
}
