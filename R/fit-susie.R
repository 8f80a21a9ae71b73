#' Convert a fit for tools that expect SuSiE's
#'
#' Makes an object that `coloc::coloc.susie()`, `susieR::susie_plot()` and
#' similar tools accept. Each signal becomes one single effect.
#'
#' `lbf_variable` holds real log Bayes factors: for each signal and variant,
#' that of a normal effect at the variant against none, given the posterior
#' means of the other signals and under the fit's allowance for LD error. As in
#' SuSiE, the effect's prior variance is estimated from the signal. `alpha` and
#' `pip` follow from those factors and the prior weights, so they describe the
#' signals alone and differ a little from the credible levels.
#'
#' The fit's credible sets come first in `sets`. A set of SuSiE's says only
#' where an effect is if it exists, which asks less than a credible level does,
#' and coloc skips a signal that has no set. So a borderline signal, of level
#' 0.5 or more, follows if SuSiE's rule gives it a set: the variants that hold
#' `coverage` of its `alpha` must be correlated by `min_abs_corr`. Such a set's
#' `mcse` is `NA`.
#'
#' @param fit An [h2d2 fit][h2d2-fit]. The sets found when it was fitted are
#'   used.
#' @return A list of class `susie`, with `alpha`, `mu`, `mu2`, `lbf`,
#'   `lbf_variable`, `V`, `pip`, `sets` and `z`. A fit with no signal gives one
#'   effect of zero variance.
#' @examples
#' fit <- h2d2_rss(fam118a$z, cor(fam118a$X), n = 358)
#' converted <- as_susie(fit)
#' sort(converted$lbf_variable[1, ], decreasing = TRUE)[1:3]
#' @export
as_susie <- function(fit) {
  fit <- check_fit(fit)
  evidence <- fit$evidence
  weights <- fit$prior$a / sum(fit$prior$a)
  d <- pmax(evidence$d, 0) * evidence$precision
  usable <- fit$observed | fit$prior$a > 0
  effects <- Map(function(u, tau, members) {
    u <- u * evidence$precision / tau
    d <- d / tau
    variance <- max((u[members] / d[members])^2 - 1 / d[members], 1)
    single_effect(u * usable, d * usable, variance, weights)
  }, evidence$u, evidence$tau, c(evidence$sets$cs, evidence$borderline))
  sets <- sets_of_effects(fit, effects)
  effects <- effects[lengths(sets) > 0]
  if (length(effects) == 0) effects <- list(single_effect(0, d, 0, weights))

  stack <- function(part) {
    rows <- do.call(rbind, lapply(effects, `[[`, part))
    `dimnames<-`(rows, list(NULL, names(fit$cl)))
  }
  n <- fit$scale$n
  variances <- vapply(effects, `[[`, 0, "variance") / n
  alpha <- stack("alpha")
  structure(
    list(
      alpha = alpha, mu = stack("mean") / sqrt(n), mu2 = stack("square") / n,
      lbf = vapply(effects, `[[`, 0, "lbf"), lbf_variable = stack("lbfs"),
      V = variances, pi = weights, sigma2 = 1 / evidence$precision,
      pip = -expm1(colSums(log1p(-alpha * (variances > 0)))),
      sets = set_table(
        fit, sets[lengths(sets) > 0], evidence$sets$requested_coverage,
        evidence$sets$min_abs_corr
      ),
      z = fit$z, intercept = 0, null_index = 0,
      X_column_scale_factors = rep(1, length(d)),
      converged = fit$diagnostics$converged
    ),
    class = "susie"
  )
}

# One normal effect whose log likelihood at each variant is
# theta u - theta^2 d / 2.
single_effect <- function(u, d, variance, weights) {
  spread <- variance / (1 + d * variance)
  lbfs <- (u^2 * spread - log1p(d * variance)) / 2
  log_odds <- lbfs + log(weights)
  odds <- exp(log_odds - max(log_odds))
  list(
    variance = variance, lbfs = lbfs, lbf = max(log_odds) + log(sum(odds)),
    alpha = odds / sum(odds), mean = u * spread,
    square = (u * spread)^2 + spread
  )
}

# Each effect's set as set_table() takes it, or NULL if it has none.
sets_of_effects <- function(fit, effects) {
  own <- fit$evidence$sets
  index <- fit$candidates$index
  lapply(seq_along(effects), function(i) {
    if (i <= length(own$cs)) {
      return(list(members = match(own$cs[[i]], index), level = own$coverage[i],
                  mcse = own$mcse[i]))
    }
    alpha <- effects[[i]]$alpha
    sorted <- sort(alpha, decreasing = TRUE)
    last <- sum(cumsum(sorted) < own$requested_coverage) + 1
    # The margin keeps variants in perfect LD together.
    cs <- which(alpha >= sorted[min(last, length(alpha))] * (1 - 1e-4))
    members <- match(cs, index)
    is_pure <- !anyNA(members) &&
      min(abs(fit$candidates$ld[members, members])) >= own$min_abs_corr
    if (is_pure && !any(cs %in% unlist(own$cs))) {
      list(members = members, level = sum(alpha[cs]), mcse = NA_real_)
    }
  })
}
