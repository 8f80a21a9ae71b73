#' Simulate a locus with known causal variants
#'
#' Simulates an association study on real LD, as in the paper: causal variants
#' are chosen at random and their standardised effects are normal, scaled to
#' explain exactly `h2`. Fit the result, then score the fit with
#' [evaluate_fit()].
#'
#' The people in `X` stand for the population, so the cost does not depend on
#' `n`. A binary trait follows the liability threshold model: cases and
#' controls are drawn from the people in `X`, or, given only `R`, the z-scores
#' come from their large-sample distribution.
#'
#' @param X Numeric matrix of genotypes, people by variants. Missing values
#'   are replaced by the variant's mean.
#' @param n Number, at least 50. The study's sample size.
#' @param R Numeric matrix of correlations between variants, used when there
#'   are no genotypes. Given together with `X`, it is taken to be `cor(X)`,
#'   which saves computing that for every replicate.
#' @param n_causal Whole number of causal variants. Zero gives a null locus.
#' @param h2 Number between 0 and 1. The share of the trait's variance (of the
#'   liability, for a binary trait) that the causal variants explain.
#' @param h2_polygenic Number between 0 and 1. A further share, spread over all
#'   variants. These small effects do not count as causal.
#' @param prevalence `NULL` for a quantitative trait, or a number: the
#'   prevalence of a binary one.
#' @param case_fraction Number. The share of cases in a binary trait's study.
#' @param panel_size `NULL` to return the exact LD, or a whole number of people
#'   to resample as a reference panel. A variant that does not vary among them
#'   is uncorrelated with the rest.
#' @return A list of class `h2d2_simulation`:
#' * `z`, `R`, `n`: the input for [h2d2_rss()] or `susieR::susie_rss()`.
#' * `y`: the standardised trait of the people in `X`, when the trait is
#'   quantitative and `n` is `nrow(X)`.
#' * `causal`: the indices of the causal variants.
#' * `beta`: the true standardised effect of every variant.
#' * `h2`: the share of variance that `beta` explains.
#'
#' For a binary trait `beta` and `h2` are on the observed scale, as a fit's are.
#' @examples
#' set.seed(1)
#' R <- 0.9^abs(outer(1:100, 1:100, "-"))
#' locus <- simulate_locus(R = R, n = 50000, n_causal = 3, h2 = 0.004)
#' locus
#' locus$z[locus$causal]
#' @export
simulate_locus <- function(X = NULL, n = nrow(X), R = NULL, n_causal = 5,
                           h2 = min(0.2, 200 / n), h2_polygenic = 0,
                           prevalence = NULL, case_fraction = 0.5,
                           panel_size = NULL) {
  check_number(n, lower = 50, upper = .Machine$integer.max)
  check_number(h2, 0, 1)
  check_number(h2_polygenic, 0, 1)
  if (h2 + h2_polygenic >= 1) {
    stop_argument("h2 + h2_polygenic", "below 1", h2 + h2_polygenic)
  }
  if (!is.null(prevalence)) check_number(prevalence, 0, 1, open = TRUE)
  check_number(case_fraction, 1 / n, 1 - 1 / n)
  if (!is.null(panel_size)) check_number(panel_size, 2, 1e6, whole = TRUE)
  population <- as_population(X, R)
  root <- population$root
  check_number(n_causal, 0, ncol(root), whole = TRUE)

  causal <- sort(sample.int(ncol(root), n_causal))
  beta <- draw_effects(root, causal, h2) +
    draw_effects(root, seq_len(ncol(root)), h2_polygenic)
  study <- if (is.null(prevalence)) {
    quantitative_study(population, beta, n)
  } else {
    binary_study(population, beta, n, prevalence, case_fraction)
  }
  R <- if (is.null(panel_size)) {
    population_ld(population)
  } else {
    resampled_ld(population, panel_size)
  }
  z <- study$r * sqrt((n - 2) / (1 - study$r^2))
  structure(
    list(
      z = stats::setNames(z, colnames(root)), R = R, n = n, y = study$y,
      causal = causal, beta = stats::setNames(study$beta, colnames(root)),
      h2 = sum((root %*% study$beta)^2)
    ),
    class = "h2d2_simulation"
  )
}

#' @export
print.h2d2_simulation <- function(x, ...) {
  cat(
    "Simulated locus: ", count_of(length(x$z), "variant"), ", n = ",
    format_count(x$n), ", h2 = ", signif(x$h2, 3), ", largest |z| = ",
    signif(max(abs(x$z)), 3), "\nCausal variants: ",
    if (length(x$causal)) enumerate(x$causal, 10) else "none", "\n",
    sep = ""
  )
  invisible(x)
}

draw_effects <- function(root, variants, h2) {
  beta <- numeric(ncol(root))
  if (length(variants) == 0 || h2 == 0) {
    return(beta)
  }
  beta[variants] <- stats::rnorm(length(variants))
  beta * sqrt(h2 / sum((root %*% beta)^2))
}

# The share of variance left to chance. Causal and polygenic effects covary,
# so the sum of their shares does not settle it.
residual_share <- function(genetic) {
  share <- 1 - sum(genetic^2)
  if (share <= 0) {
    stop_h2d2(
      "bad_argument", "The simulated effects explain all of the trait's ",
      "variance. Lower `h2` or `h2_polygenic`."
    )
  }
  share
}

# A study is a list of `r`, each variant's sample correlation with the trait,
# the true `beta` on the scale of the fit, and perhaps the trait `y`.
quantitative_study <- function(population, beta, n) {
  root <- population$root
  genetic <- drop(root %*% beta)
  residual <- residual_share(genetic)
  # The trait's coordinates in the span of the genotypes are sufficient.
  y <- sqrt(n - 1) * genetic + stats::rnorm(nrow(root), sd = sqrt(residual))
  score <- drop(crossprod(root, y))
  if (population$has_people && n == nrow(root)) {
    y <- y - mean(y)
    return(list(r = score / sqrt(sum(y^2)), beta = beta, y = y / stats::sd(y)))
  }
  explained <- if (residual < 1) sum(genetic * y)^2 / sum(genetic^2) else 0
  total <- explained + residual * stats::rchisq(1, n - 1 - (residual < 1))
  list(r = score / sqrt(total), beta = beta)
}

binary_study <- function(population, beta, n, prevalence, case_fraction) {
  threshold <- stats::qnorm(prevalence, lower.tail = FALSE)
  observed <- beta * stats::dnorm(threshold) *
    sqrt(case_fraction * (1 - case_fraction)) / (prevalence * (1 - prevalence))
  if (!population$has_people) {
    return(quantitative_study(population, observed, n))
  }
  root <- population$root
  genetic <- drop(root %*% beta)
  risk <- stats::pnorm(
    sqrt(nrow(root) - 1) * genetic, threshold, sqrt(residual_share(genetic))
  )
  n_cases <- round(n * case_fraction)
  cases <- drop(stats::rmultinom(1, n_cases, risk))
  copies <- cases + drop(stats::rmultinom(1, n - n_cases, 1 - risk))
  score <- crossprod(weighted_root(root, copies), cases / sqrt(pmax(copies, 1)))
  list(r = drop(score) / sqrt(n_cases * (1 - n_cases / n)), beta = observed)
}
