exact_ld <- list(verdict = "assumed", tau = 1, lambda = 0, panel_size = NULL)

# The one engine behind every entry point. `mismatch` says how far to widen the
# likelihood, and `signals` are variants to start from. Returns NULL if the
# effects run away.
fit_locus <- function(locus, mismatch, signals, options) {
  likelihood <- list(mu = locus$mu, w = locus$ld)
  if (mismatch$verdict == "widened" || locus$uneven_n) {
    likelihood <- cpp_widen(locus, mismatch$tau, mismatch$lambda, signals)
    on.exit(cpp_release_matrix(likelihood$w))
    options$estimate_residual_variance <- FALSE
  }
  likelihood$in_sample <- locus$in_sample
  sample_locus(locus, likelihood, signals, mismatch, options)
}

# `likelihood` holds mu and W.
sample_locus <- function(locus, likelihood, signals, mismatch, options) {
  control <- options$control
  locus$position <- if (!is.null(options$position)) {
    as_per_variant(options$position, "position", locus$variants)
  }
  locus$liability <- liability_factor(locus$case_fraction, options$prevalence)
  a <- prior_a(locus, options)
  sampled <- cpp_fine_map(
    c(likelihood, list(
      ld = locus$ld, n = locus$n, start = signals,
      residual_df = locus$n * options$estimate_residual_variance
    )),
    list(
      a = a, b = prior_b(locus, a, options),
      smallest_b = smallest_b(locus, mismatch)
    ),
    c(control, options[c("coverage", "min_abs_corr")],
      seed = sample.int(.Machine$integer.max, 1)
    ),
    progress_reporter(control)
  )
  if (is.null(sampled)) {
    return(NULL)
  }
  sampled$evidence <- signal_evidence(sampled, locus, likelihood, mismatch)
  fit <- new_fit(sampled, locus, a, mismatch, options)
  if (fit$n < 50) {
    warn_h2d2(
      "small_n", "n = ", fit$n, " is too small to fine-map: only a huge ",
      "effect can be found, and the levels are rough."
    )
  }
  warn_set_aside(fit$set_aside, locus$z)
  fit$diagnostics$converged <- check_convergence(fit, sampled, control)
  structure(fit, class = "h2d2")
}
