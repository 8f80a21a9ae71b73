#' An h2-D2 fit
#'
#' What [h2d2()], [h2d2_ss()] and [h2d2_rss()] return, and its tables.
#'
#' A variant's PIP is the posterior probability that its effect is not
#' negligible: larger than two standard errors, so that it explains over `4 / n`
#' of the trait's variance.
#'
#' `fit$alpha` and SuSiE's other components are errors; [as_susie()] makes them.
#' `fit$sigma2`, `fit$intercept` and `fit$converged` work as in susieR.
#'
#' @section Components:
#' Vectors are named by variant and in the order of the input.
#'
#' * `cl`: each variant's credible level, the absolute difference between the
#'   probabilities that its effect is positive and negative (Equation 7).
#' * `pip`: each variant's PIP.
#' * `signals`: see below.
#' * `n_signals`: the posterior probabilities of 0, 1, 2 and more effects that
#'   are not negligible. `p_signal` is that of at least one.
#' * `mean`, `sd`: the posterior mean and SD of the standardised effects.
#' * `z`, `position`, `n`: the marginal z-scores, positions and sample size.
#' * `df`: the degrees of freedom of the t distribution that gives p-values;
#'   `Inf` for score statistics.
#' * `observed`: whether each variant's score was used. One with LD but no
#'   usable score is still a candidate, judged by its neighbours' scores.
#' * `sets`: the credible sets; see [h2d2_get_cs()].
#' * `h2`: the locus's heritability on the observed scale, as `estimate`, and
#'   the `lower` and `upper` ends of a 95% interval. `h2_liability` is the same
#'   on the liability scale, if a prevalence was given. `h2_polygenic` is the
#'   part of `h2` allowed for as polygenic, which `mean` leaves out.
#' * `residual_variance`: its posterior mean, or the value it was held at.
#' * `prior`: `a`, `b` and `b_method`. A learned `b` is its posterior geometric
#'   mean.
#' * `diagnostics`: `converged`; each variant's `rhat`; the Monte Carlo standard
#'   errors `cl_mcse`, `pip_mcse` and `set_mcse`; `chains`; and `sweeps` for
#'   each chain.
#' * `mismatch`: the noise model of `vignette("method")`: the `verdict` on the
#'   LD (`"assumed"`, `"exact"` or `"widened"`), `tau`, `lambda`, `score_error`
#'   and `panel_size`.
#' * `set_aside`: the `index`, `variant` and `reason` of variants that are not
#'   `observed`.
#' * `format_version`: that of the saved object.
#'
#' The other components are internal.
#'
#' @section Signals:
#' `signals` has a row for each credible set, each other group of variants of
#' level 0.5 or more, and each association with p < 5e-8 that those leave
#' unexplained. See `vignette("method")`.
#'
#' * `lead`: the likeliest variant, or an unexplained association's strongest,
#'   with its `lead_pip` and marginal `z`.
#' * `probability`: that the signal is real.
#' * `effect`, `effect_se`, `conditional_z`: the lead's estimate on the scale of
#'   [coef()], its standard error and their ratio, in a regression on all the
#'   leads that allows for LD error and the polygenic background.
#' * `cs`: the set's number, or `NA` and `why_no_set`.
#' * `size`, `variants`: the set, or else the best group, as names with commas.
#'
#' A fit saved by h2d2r 0.1.0 has PIPs counted from its draws, and needs a refit
#' for `signals`.
#'
#' @param x,object An `h2d2` fit.
#' @param row.names,optional,... Not used.
#' @return `as.data.frame()` gives a row for each variant, with `variant`,
#'   `position` if known, `z`, `cl`, `cl_mcse`, `mean`, `sd`, `cs` (the set's
#'   number, or `NA`), `set_aside` (the reason, or `NA`), `observed`, `p`,
#'   `pip`, `pip_mcse`, and `explained_by`: for a variant with p < 5e-8, the
#'   lead of the signal that explains it.
#'
#'   `summary()` gives a list with `cs`, a table of the sets, `signals`, and
#'   `vars`, the table of variants by falling level. With no set, `candidate`
#'   and `candidate_variants` describe the best that could be built.
#' @seealso [plot.h2d2()], [coef.h2d2()], [as_draws.h2d2()]
#' @examples
#' fit <- with(fam118a, h2d2(X, y, covariates = covariates))
#' summary(fit)
#' subset(as.data.frame(fit), cs == 1)
#' @name h2d2-fit
NULL

# A ported script must not run on with NULL.
#' @export
`[[.h2d2` <- function(x, i, ...) {
  if (is.character(i) && is.null(.subset2(x, i[1]))) {
    if (i[1] %in% susie_components) stop_not_susie("has no `", i[1], "`")
    if (i[1] == "signals") stop_needs_refit("The table of signals", "fit")
    if (i[1] %in% c("pip", "n_signals", "p_signal")) x <- check_fit(x)
  }
  if (identical(i, "intercept")) {
    return(stats::coef(x)[[1]])
  }
  if (identical(i, "sigma2")) i <- "residual_variance"
  if (identical(i, "converged")) i <- c("diagnostics", "converged")
  .subset2(x, i)
}

#' @export
`$.h2d2` <- function(x, name) x[[name]]

#' @rdname h2d2-fit
#' @export
as.data.frame.h2d2 <- function(x,
                               row.names = NULL, # nolint: object_name_linter.
                               optional = FALSE, ...) {
  x <- check_fit(x, "x")
  reason <- rep(NA_character_, length(x$cl))
  columns <- list(
    variant = names(x$cl), position = x$position, z = x$z, cl = x$cl,
    cl_mcse = x$diagnostics$cl_mcse, mean = x$mean, sd = x$sd,
    cs = set_membership(x),
    set_aside = replace(reason, x$set_aside$index, x$set_aside$reason),
    observed = x$observed, p = p_value(x$z, x$df), pip = x$pip,
    pip_mcse = x$diagnostics$pip_mcse,
    explained_by = names(x$cl)[x$evidence$leads[x$evidence$explains]]
  )
  integer_positions(list2DF(lapply(Filter(Negate(is.null), columns), unname)))
}

#' @rdname h2d2-fit
#' @export
print.h2d2 <- function(x, ...) {
  x <- check_fit(x, "x")
  writeLines(describe_fit(x))
  if (length(x$sets$cs)) print_table(set_summary(x, x$sets))
  print_signals_without_sets(.subset2(x, "signals"))
  invisible(x)
}

#' @rdname h2d2-fit
#' @export
summary.h2d2 <- function(object, ...) {
  object <- check_fit(object, "object")
  variants <- as.data.frame(object)
  result <- list(
    description = describe_fit(object), cs = set_summary(object, object$sets),
    signals = .subset2(object, "signals"),
    vars = variants[order(-variants$cl), ]
  )
  if (is.null(object$sets$cs)) {
    best <- best_candidate(object)
    result$reason <- no_set_reason(object, best)
    result$candidate <- set_summary(object, best)[-1]
    result$candidate_variants <- best$cs[[1]]
  }
  structure(result, class = "summary.h2d2")
}

#' @export
print.summary.h2d2 <- function(x, ...) {
  writeLines(x$description)
  shown <- x$vars[!is.na(x$vars$cs), ]
  if (is.null(x$reason)) {
    print_table(x$cs)
    shown <- shown[order(shown$cs), ]
    rank <- stats::ave(shown$cs, shown$cs, FUN = seq_along)
    cat("\nVariants in sets", if (any(rank > 8)) " (up to 8 of each)", ":\n",
      sep = ""
    )
    shown <- shown[rank <= 8, ]
  } else {
    writeLines(c(strwrap(x$reason), "", "Best candidate:"))
    print_table(x$candidate)
    cat("\nVariants with the highest levels:\n")
    shown <- utils::head(x$vars[names(x$vars) != "cs"], 5)
  }
  hidden <- c("set_aside", "cl_mcse", "p", "pip_mcse", "explained_by",
              if (all(shown$observed)) "observed")
  print_table(shown[!names(shown) %in% hidden])
  print_signals_without_sets(x$signals)
  invisible(x)
}

set_summary <- function(fit, sets) {
  lead <- set_leads(sets$cs, fit$cl)
  list2DF(lapply(list(
    cs = seq_along(sets$cs), size = lengths(sets$cs),
    cl = as.double(sets$coverage), mcse = as.double(sets$mcse),
    min_abs_corr = as.double(sets$purity$min.abs.corr),
    lead = names(fit$cl)[lead], lead_cl = fit$cl[lead], lead_z = fit$z[lead]
  ), unname))
}

describe_fit <- function(fit) {
  interval <- function(h2) {
    percent <- paste0(formatC(100 * h2, 3, format = "fg", width = 1), "%")
    sprintf("%s (95%% interval %s to %s)", percent[1], percent[2], percent[3])
  }
  c(
    paste0(
      "h2-D2 fit of ", count_of(length(fit$cl), "variant"), ", n = ",
      format_count(fit$n)
    ),
    paste("Heritability:", interval(fit$h2)),
    if (fit$h2_polygenic > 0) {
      paste0("Of that, ", signif(100 * fit$h2_polygenic, 2), "% is a ",
             "polygenic background.")
    },
    if (!is.null(fit$h2_liability)) {
      paste("On the liability scale:", interval(fit$h2_liability))
    },
    describe_mismatch(fit$mismatch),
    describe_set_aside(fit),
    describe_outcome(fit)
  )
}

describe_outcome <- function(fit) {
  diagnostics <- fit$diagnostics
  sets <- length(fit$sets$cs)
  c(
    describe_unobserved_leads(seq_len(sets), fit$sets$lead_observed),
    sprintf(
      "%s: largest Monte Carlo error %.4f, largest R-hat %.3f.",
      if (diagnostics$converged) "Converged" else "NOT CONVERGED",
      max(diagnostics$cl_mcse, diagnostics$set_mcse), max(diagnostics$rhat)
    ),
    "",
    paste0(
      if (sets) count_of(sets, "credible set") else "No credible set",
      " at level ", fit$sets$requested_coverage, if (sets) ":" else "."
    )
  )
}

no_set_reason <- function(fit, best) {
  strongest <- max(abs(fit$z[fit$prior$a > 0]), 0, na.rm = TRUE)
  cause <- if (length(h2d2_get_cs(fit, min_abs_corr = 0.2)$cs)) {
    paste0(
      "A signal is spread over variants correlated by less than ",
      "min_abs_corr = ", fit$sets$min_abs_corr, "."
    )
  } else {
    paste0(
      "The evidence is too weak",
      if (fit$mismatch$verdict == "widened") " once LD error is allowed for",
      ": the largest |z| is ", signif(strongest, 3), "."
    )
  }
  sprintf("%s The best group of variants reaches %.3f.", cause, best$coverage)
}
