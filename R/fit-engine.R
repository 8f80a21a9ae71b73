# The fit of one study. `mismatch` is the noise model, and `signals` are
# variants to start from. Returns NULL if the effects run away.
fit_locus <- function(locus, mismatch, signals, options) {
  if (isTRUE(options$observed_only)) locus$candidate <- locus$usable
  likelihood <- locus_likelihood(locus, mismatch, signals, options)
  on.exit(release_likelihood(likelihood))
  locus$polygenic <- likelihood$polygenic
  sample_locus(locus, likelihood, mismatch, options)
}

# A Source of src/model/likelihood.h. `widened` is the likelihood before any
# polygenic background, if that is not the scores and the LD themselves.
locus_likelihood <- function(locus, mismatch, signals, options) {
  likelihood <- list(mu = locus$mu, w = locus$ld, start = signals, mixing = 1,
                     squares = locus$n, bounded = locus$in_sample,
                     polygenic = 0)
  if (needs_widening(locus, mismatch)) {
    widened <- cpp_widen(locus, mismatch, signals, as.numeric(locus$maf))
    likelihood[c(names(widened), "bounded")] <- c(widened, TRUE)
    likelihood$widened <- widened
  }
  background <- if (options$polygenic) {
    cpp_allow_polygenic(likelihood, locus$threads)
  }
  if (!is.null(background)) {
    likelihood[c("mu", "w")] <- background[c("mu", "w")]
    likelihood$squares <- locus$n - background$squares
    own <- locus$candidate & is_host(locus$candidate, options$guests)
    likelihood$polygenic <- background$variance * sum(own) / locus$n
  }
  likelihood
}

release_likelihood <- function(likelihood) {
  if (likelihood$polygenic > 0) cpp_release_matrix(likelihood[["w"]])
  if (!is.null(likelihood$widened)) cpp_release_matrix(likelihood$widened$w)
}

# The one engine behind every entry point. `ld` and `gain` are by study, and `n`
# is the largest study's. Returns NULL if the effects run away.
run_sampler <- function(sources, ld, gain, n, prior, options,
                        residual_df = 0) {
  control <- options$control
  field <- function(name) unlist(lapply(sources, `[[`, name))
  cpp_fine_map(
    list(sources = sources, ld = ld, gain = gain, n = n,
         start = as.integer(unique(field("start"))),
         bounded = all(field("bounded")), squares = sum(field("squares")),
         residual_df = residual_df, guests = options$guests %||% 0),
    prior,
    c(control, options[c("coverage", "min_abs_corr")],
      seed = sample.int(.Machine$integer.max, 1)
    ),
    progress_reporter(control)
  )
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
  learns_variance <-
    options$estimate_residual_variance && is.null(likelihood$widened)
  sampled <- run_sampler(
    list(likelihood), list(locus$ld), rep(1, length(a)), locus$n,
    list(a = a, b = prior_b(locus, a, options), correlations = 0,
         weights = 0:1),
    options, locus$n * learns_variance
  )
  if (is.null(sampled)) {
    return(NULL)
  }
  locus$df <- residual_df(locus, options)
  notable <- notable_effects(sampled$draws)
  fit <- new_fit(sampled, locus, a, mismatch, options) |>
    add_effect_counts(notable, options$guests) |>
    add_signals(sampled, locus, likelihood, notable, options$guests)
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
