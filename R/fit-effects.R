#' Effects, intervals and predictions
#'
#' Effects are per allele, in the trait's units, where the input allows: for
#' [h2d2()], [h2d2_ss()], and [h2d2_rss()] with `bhat` and `shat`. From z-scores
#' alone they are standardised. The attribute `scale` says which. A variant
#' without a score is scaled by its frequency or, if that is unknown, like its
#' best proxy.
#'
#' The intercept is `NA` when the means of the genotypes are unknown, and
#' predictions then leave it out. With covariates, both are for a person with
#' average covariates.
#'
#' @param object An [h2d2 fit][h2d2-fit].
#' @param parm Character vector of variant names, or whole numbers giving
#'   positions. The default is all variants.
#' @param level Number. The probability within the equal-tailed interval.
#' @param newx Numeric matrix of genotypes with a column for each variant,
#'   standardised if the effects are. Named columns are matched by name, and a
#'   missing genotype gets its variant's mean. The default is the data of a fit
#'   from [h2d2()].
#' @param type `"response"`, or `"coefficients"` for the result of `coef()`.
#' @param ... Must be empty.
#' @return `coef()` gives the posterior means, intercept first. `confint()`
#'   gives a matrix with a row for each variant. `predict()` gives a value for
#'   each row of `newx`.
#' @examples
#' fit <- with(fam118a, h2d2(X, y, covariates = covariates))
#' lead <- names(which.max(fit$cl))
#' coef(fit)[c("(Intercept)", lead)]
#' confint(fit, lead)
#' cor(predict(fit, fam118a$X), fam118a$y)
#' @export
coef.h2d2 <- function(object, ...) {
  object <- check_fit(object, "object")
  scale <- object$scale
  effects <- object$mean * effect_units(object)
  intercept <- if (is.null(scale$allele)) {
    0
  } else if (is.null(scale$x_mean) || is.null(scale$y_mean)) {
    NA_real_
  } else {
    scale$y_mean - sum(scale$x_mean * effects)
  }
  with_scale(c("(Intercept)" = intercept, effects), object)
}

effect_units <- function(fit) {
  units <- fit$scale$allele %||% rep(1, length(fit$cl))
  replace(units, is.na(units), 0)
}

with_scale <- function(x, fit) {
  scale <- if (is.null(fit$scale$allele)) "standardised" else "per allele"
  structure(x, scale = scale)
}

#' @rdname coef.h2d2
#' @export
confint.h2d2 <- function(object, parm = seq_along(object$cl), level = 0.95,
                         ...) {
  object <- check_fit(object, "object")
  check_dots(list(...), "confint.h2d2")
  check_number(level, 0, 1, open = TRUE)
  index <- variant_index(object, parm, "parm")
  tail <- (1 - level) / 2
  bounds <- cbind(
    lower_quantile(object$draws, object$draws$theta, tail, index),
    -lower_quantile(object$draws, -object$draws$theta, tail, index)
  )
  dimnames(bounds) <- list(
    names(object$cl)[index], paste(100 * c(tail, 1 - tail), "%")
  )
  units <- effect_units(object)[index] / sqrt(object$scale$n)
  with_scale(bounds * units, object)
}

# A quantile of each variant's draws, counting the zeros that are not stored.
lower_quantile <- function(draws, theta, p, index) {
  total <- length(draws$start) - 1
  size <- max(index, draws$variant)
  stored <- tabulate(draws$variant, size)
  negative <- tabulate(draws$variant[theta < 0], size)[index]
  zeros <- total - stored[index]
  rank <- max(ceiling(p * total), 1)
  at <- ifelse(rank <= negative, rank, rank - zeros)
  at[rank > negative & rank <= negative + zeros] <- NA
  sorted <- theta[order(draws$variant, theta)]
  quantiles <- sorted[(cumsum(stored) - stored)[index] + at]
  replace(quantiles, is.na(at), 0)
}

#' @rdname coef.h2d2
#' @export
predict.h2d2 <- function(object, newx = NULL,
                         type = c("response", "coefficients"), ...) {
  check_dots(list(...), "predict.h2d2")
  coefficients <- stats::coef(object)
  if (check_choice(type, c("response", "coefficients")) == "coefficients") {
    return(coefficients)
  }
  if (is.null(newx)) {
    return(object$fitted %||% stop_h2d2(
      "bad_argument", "Give `newx`: a fit to summary statistics holds no ",
      "genotypes."
    ))
  }
  if (is.numeric(newx) && is.null(dim(newx)) && length(object$cl) > 1) {
    newx <- t(newx)
  }
  newx <- matching_genotypes(as_genotypes(newx, "newx"), names(object$cl),
                             "newx")
  effects <- coefficients[-1]
  predicted <- if (anyNA(newx)) {
    means <- object$scale$x_mean %||% colMeans(as.matrix(newx), na.rm = TRUE)
    missing <- is.na(newx)
    newx[missing] <- 0
    newx %*% effects + missing %*% (replace(means, is.na(means), 0) * effects)
  } else {
    newx %*% effects
  }
  stats::setNames(
    as.vector(predicted) + sum(coefficients[1], na.rm = TRUE), rownames(newx)
  )
}

p_value <- function(z, df) 2 * stats::pt(-abs(z), df)

# Fills the gaps in `units`, which turn standardised effects into ones per
# allele. Variants in strong LD have similar frequencies, so each takes those of
# its best proxy among its `neighbours` and the 200 nearest that have them.
with_proxy_units <- function(units, ld, neighbours = NULL) {
  known <- which(!is.na(units))
  gaps <- which(is.na(units))
  if (!length(known) || !length(gaps)) {
    return(units)
  }
  count <- min(length(known), 200)
  before <- pmin(pmax(findInterval(gaps, known) - count %/% 2, 0),
                 length(known) - count)
  nearest <- known[outer(before, seq_len(count), `+`)]
  proxies <- cbind(matrix(nearest, ncol = count),
                   if (length(neighbours)) t(neighbours[, gaps, drop = FALSE]))
  proxies[!proxies %in% known] <- known[1]
  r <- abs(cpp_matrix_entries(ld, rep(gaps, ncol(proxies)), c(proxies)))
  best <- max.col(matrix(replace(r, is.na(r), 0), length(gaps)), "first")
  replace(units, gaps, units[proxies[cbind(seq_along(gaps), best)]])
}
