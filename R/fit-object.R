fit_format_version <- 2L

# The components of a fit, from the sampler's output in z units.
new_fit <- function(sampled, locus, a, mismatch, options) {
  labels <- as.vector(locus$variants)
  named <- function(x) stats::setNames(x, labels)
  mean <- sampled$mean / sqrt(locus$n)
  h2 <- summarise_heritability(sampled$explained / locus$n + locus$polygenic)
  fit <- list(
    cl = named(sampled$level),
    pip = named(pmin(pmax(sampled$pip, 0), 1)),
    mean = named(mean),
    sd = named(sqrt(pmax(sampled$square / locus$n - mean^2, 0))),
    z = named(locus$z),
    observed = named(locus$usable),
    position = locus$position,
    sets = NULL,
    h2 = h2,
    h2_polygenic = locus$polygenic,
    h2_liability = if (!is.null(locus$liability)) h2 * locus$liability,
    residual_variance = sampled$residual_variance * locus$var_y,
    prior = list(a = named(a), b = sampled$b, b_method = b_method(options$b)),
    diagnostics = list(
      converged = NA, rhat = named(sampled$rhat), cl_mcse = named(sampled$mcse),
      pip_mcse = named(sampled$pip_mcse), chains = options$control$chains,
      sweeps = sampled$sweeps
    ),
    mismatch = mismatch,
    set_aside = set_aside_table(locus$variants, locus$reason),
    n = locus$n_people %||% locus$n,
    df = locus$df,
    scale = list(
      n = locus$n, allele = locus$allele_scale, x_mean = locus$x_mean,
      y_mean = locus$y_mean
    ),
    draws = sampled$draws,
    candidates = list(index = sampled$candidates, ld = sampled$ld),
    evidence = list(),
    format_version = fit_format_version
  )
  # as_susie() keeps its own sets, as users may replace the fit's.
  fit$sets <- fit$evidence$sets <- set_table(
    fit, sampled$sets, options$coverage, options$min_abs_corr
  )
  fit$diagnostics$set_mcse <- fit$sets$mcse
  fit
}

b_method <- function(b) {
  if (is.null(b)) "learned" else if (is.numeric(b)) "given" else "HESS"
}

# Returns the fit in the current layout.
check_fit <- function(fit, name = "fit", joint = FALSE) {
  if (!inherits(fit, c("h2d2", if (joint) "h2d2_joint"))) {
    stop_argument(name, "a fit from h2d2(), h2d2_ss() or h2d2_rss()", fit)
  }
  if (fit$format_version > fit_format_version) {
    stop_h2d2(
      "newer_format", "This fit was saved by a newer h2d2r (format ",
      fit$format_version, "). Update the package to use it."
    )
  }
  invisible(if (fit$format_version == 1) upgrade_fit(fit) else fit)
}

# Format 1 had no unmeasured candidates and no polygenic background. Its draws
# give the PIPs, but the table of signals needs the LD.
upgrade_fit <- function(fit) {
  fit$format_version <- fit_format_version
  observed <- !seq_along(fit$cl) %in% fit$set_aside$index
  fit$observed <- stats::setNames(observed, names(fit$cl))
  fit$h2_polygenic <- fit$mismatch$score_error <- 0
  if (length(fit$sets$cs)) {
    fit$sets$lead_observed <- rep(TRUE, length(fit$sets$cs))
  }
  notable <- notable_effects(fit$draws)
  fit$pip <- 0 * fit$cl + tabulate(notable$variant, length(fit$cl)) /
    notable$total
  fit$diagnostics$pip_mcse <- NA * fit$cl
  fit$df <- max(fit$scale$n - 1, 1)
  groups <- unname(c(fit$evidence$sets$cs, fit$evidence$borderline))
  none <- rep(NA_integer_, length(fit$cl))
  fit$evidence[c("groups", "leads", "explains", "owner")] <- list(
    groups, set_leads(groups, fit$cl), none,
    replace(none, unlist(groups), rep(seq_along(groups), lengths(groups)))
  )
  add_effect_counts(fit, notable)
}

stop_needs_refit <- function(what, kind, version = "h2d2r 0.1.0") {
  stop_h2d2(
    "needs_refit", what, " cannot be had from a ", kind, " made by ", version,
    ", which did not keep enough. Fit the data again."
  )
}
