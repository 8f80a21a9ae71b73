#' Convert a fit for tools that expect SuSiE's
#'
#' Makes an object that `coloc::coloc.susie()`, `susieR::susie_plot()` and
#' similar tools accept. On it, susieR's `coef()`, `predict()`,
#' `susie_get_pip()`, `susie_get_posterior_mean()` and
#' `susie_get_posterior_sd()` give the fit's own values.
#'
#' Each of the fit's `signals` is one single effect, and a last one holds the
#' variants that belong to no signal. A row of `alpha` holds those variants'
#' PIPs, so unlike SuSiE's it sums to their expected number of effects, not to
#' one. `mu` and `mu2` are the posterior moments divided by `alpha`.
#'
#' `lbf_variable` holds real log Bayes factors: for each signal and variant,
#' that of a normal effect at the variant against none, given the posterior
#' means of the other signals and under the fit's allowance for LD error. As in
#' SuSiE, the effect's prior variance is estimated from the signal. The last
#' row is zero.
#'
#' The fit's credible sets come first in `sets`. A set of SuSiE's says only
#' where an effect is if it exists, which asks less than a credible level does,
#' and coloc skips a signal that has no set. So any other signal follows if
#' SuSiE's rule gives it a set: the variants that hold `coverage` of its
#' weighted Bayes factors must be correlated by `min_abs_corr`. Such a set's
#' `mcse` is `NA`.
#'
#' @param fit An [h2d2 fit][h2d2-fit]. The sets found when it was fitted are
#'   used.
#' @return A list of class `susie`, with `alpha`, `mu`, `mu2`, `lbf`,
#'   `lbf_variable`, `V`, `pip`, `sets` and `z`.
#' @examples
#' fit <- h2d2_rss(fam118a$z, cor(fam118a$X), n = 358)
#' converted <- as_susie(fit)
#' sort(converted$lbf_variable[1, ], decreasing = TRUE)[1:3]
#' @export
as_susie <- function(fit) {
  fit <- check_fit(fit)
  factors <- signal_bayes_factors(fit)
  count <- length(factors) + 1
  size <- length(fit$cl)
  as_rows <- function(values) {
    matrix(values, count, size, TRUE, list(NULL, names(fit$cl)))
  }
  lbf <- as_rows(c(unlist(lapply(factors, `[[`, "lbf")), numeric(size)))
  lbf[is.na(lbf)] <- 0
  weights <- fit$prior$a / sum(fit$prior$a)
  log_odds <- lbf + as_rows(log(weights))
  owner <- fit$evidence$owner
  owned <- as_rows(replace(owner, is.na(owner), count)) == seq_len(count)
  # The floor lets a variant of no PIP carry its small mean.
  pip <- pmax(fit$pip, 1e-12)
  var_y <- fit$residual_variance * fit$evidence$precision
  variances <- c(vapply(factors, `[[`, 0, "variance"), negligible_z^2)
  structure(
    list(
      alpha = owned * as_rows(pip),
      mu = owned * as_rows(sqrt(var_y) * fit$mean / pip),
      mu2 = owned * as_rows(var_y * (fit$mean^2 + fit$sd^2) / pip),
      lbf = apply(log_odds, 1, log_sum_exp), lbf_variable = lbf,
      V = variances * var_y / fit$scale$n, pi = weights,
      sigma2 = fit$residual_variance, pip = fit$pip,
      sets = susie_sets(fit, log_odds), z = fit$z, intercept = fit$intercept,
      fitted = fit$fitted, null_index = 0,
      X_column_scale_factors = sqrt(var_y) / unname(effect_units(fit)),
      converged = fit$diagnostics$converged
    ),
    class = "susie"
  )
}

susie_sets <- function(fit, log_odds) {
  own <- fit$evidence$sets
  found <- lapply(seq_len(nrow(log_odds) - 1), function(i) {
    if (i > length(own$cs)) {
      return(set_by_susie_rule(fit, log_odds[i, ]))
    }
    list(members = match(own$cs[[i]], fit$candidates$index),
         level = own$coverage[i], mcse = own$mcse[i])
  })
  kept <- which(lengths(found) > 0)
  set_table(fit, found[kept], own$requested_coverage, own$min_abs_corr, kept)
}

# A set as set_table() takes it, or NULL.
set_by_susie_rule <- function(fit, log_odds) {
  own <- fit$evidence$sets
  alpha <- exp(log_odds - log_sum_exp(log_odds))
  sorted <- sort(alpha, decreasing = TRUE)
  last <- sum(cumsum(sorted) < own$requested_coverage) + 1
  # The margin keeps variants in perfect LD together.
  cs <- which(alpha >= sorted[min(last, length(alpha))] * (1 - 1e-4))
  members <- match(cs, fit$candidates$index)
  is_pure <- !anyNA(members) &&
    min(abs(fit$candidates$ld[members, members])) >= own$min_abs_corr
  if (is_pure && !any(cs %in% unlist(own$cs))) {
    list(members = members, level = sum(alpha[cs]), mcse = NA_real_)
  }
}

susie_components <- c(
  "alpha", "mu", "mu2", "lbf", "lbf_variable", "V", "KL", "elbo", "niter", "Xr"
)

stop_not_susie <- function(...) {
  stop_h2d2(
    "not_susie", "An h2d2 fit ", ..., ". Use `fit$pip`, `fit$cl` and ",
    "coef(fit), or as_susie(fit) for tools that expect a SuSiE fit."
  )
}

# susieR takes what is not its own fit for a matrix or vector of numbers.
#' @export
Ops.h2d2 <- function(e1, e2) stop_not_susie("is not a number")

#' @export
Math.h2d2 <- function(x, ...) stop_not_susie("is not a number")

#' @export
as.double.h2d2 <- function(x, ...) stop_not_susie("is not a number")

# All of a fit is still a fit, as susie_plot() needs to reach the error above.
#' @export
`[.h2d2` <- function(x, ...) {
  part <- NextMethod()
  if (identical(names(part), names(x))) x else part
}
