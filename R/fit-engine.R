# The one engine behind every entry point. `mismatch` is the noise model, and
# `signals` are variants to start from. Returns NULL if the effects run away.
fit_locus <- function(locus, mismatch, signals, options) {
  if (isTRUE(options$observed_only)) locus$candidate <- locus$usable
  likelihood <- list(mu = locus$mu, w = locus$ld, start = signals,
                     squares = locus$n, bounded = locus$in_sample)
  if (needs_widening(locus, mismatch)) {
    widened <- cpp_widen(locus, mismatch, signals, as.numeric(locus$maf))
    on.exit(cpp_release_matrix(widened$w))
    likelihood[c(names(widened), "bounded")] <- c(widened, TRUE)
    options$estimate_residual_variance <- FALSE
  }
  background <- if (options$polygenic) {
    cpp_allow_polygenic(likelihood, locus$threads)
  }
  if (!is.null(background)) {
    on.exit(cpp_release_matrix(background$w), add = TRUE)
    likelihood[c("mu", "w")] <- background[c("mu", "w")]
    likelihood$squares <- locus$n - background$squares
    locus$polygenic <- background$variance * sum(locus$candidate) / locus$n
  }
  sample_locus(locus, likelihood, mismatch, options)
}

fit_as_exact <- function(locus, options) {
  locus$threads <- options$control$threads
  fit_locus(locus, exact_ld, cpp_pilot_signals(locus), options)
}

# Otherwise mu and W are the scores and the LD themselves. Errors with an SD
# under 0.02 do not count.
needs_widening <- function(locus, mismatch) {
  mismatch$lambda > 0 || any(locus$candidate & !locus$usable) ||
    max(locus$own) > 5e-4
}

# The degrees of freedom of a z-score. In-sample loci count without the mean.
residual_df <- function(locus, options) {
  if (identical(options$z_method, "score")) {
    return(Inf)
  }
  max(locus$n - if (locus$in_sample) 1 else 2, 1)
}

sample_locus <- function(locus, likelihood, mismatch, options) {
  control <- options$control
  locus$position <- if (!is.null(options$position)) {
    as_per_variant(options$position, "position", locus$variants)
  }
  locus$liability <- liability_factor(locus$case_fraction, options$prevalence)
  a <- prior_a(locus, options)
  sampled <- cpp_fine_map(
    c(likelihood, list(
      ld = locus$ld, n = locus$n,
      residual_df = locus$n * options$estimate_residual_variance
    )),
    list(a = a, b = prior_b(locus, a, options)),
    c(control, options[c("coverage", "min_abs_corr")],
      seed = sample.int(.Machine$integer.max, 1)
    ),
    progress_reporter(control)
  )
  if (is.null(sampled)) {
    return(NULL)
  }
  locus$df <- residual_df(locus, options)
  notable <- notable_effects(sampled$draws)
  fit <- new_fit(sampled, locus, a, mismatch, options) |>
    add_effect_counts(notable) |>
    add_signals(sampled, locus, likelihood, notable)
  if (fit$n < 50) {
    warn_h2d2(
      "small_n", "n = ", fit$n, " is too small to fine-map: only a huge ",
      "effect can be found, and the levels are rough."
    )
  }
  warn_set_aside(fit, known = locus$unmeasured)
  fit$diagnostics$converged <- check_convergence(fit, sampled, control)
  structure(fit, class = "h2d2")
}
