#' Fine-map a locus from individual data
#'
#' Takes the place of `susieR::susie()`. Missing genotypes get their variant's
#' mean, and people with a missing trait or covariate are left out. A missing
#' value must be `NA`: PLINK's -9 is an error.
#'
#' @section Binary, skewed and sparse traits:
#' When a few people have extreme values, as cases do where they are rare, a
#' normal likelihood gives false sets to the variants that they happen to carry.
#' Such a trait is calibrated, at no cost in power for common variants:
#'
#' 1. A value that a share `p` of people reach is worth a chi-squared of
#'    `-2 log(p)`. If the squared standardised residuals exceed this by less
#'    than 10 in all, the trait is taken as normal.
#' 2. Otherwise up to 20 signals are taken out in turn. Each is the best of five
#'    candidates by the likelihood ratio of a logistic regression of genotype on
#'    trait, which holds for any trait and must exceed 20. If all exceed 30 and
#'    the rest is normal, the trait is taken as normal.
#' 3. Otherwise a person with standardised residual `e` counts `(2 + e^2) / 3`
#'    times in the variances of the scores and in their LD. The signals are put
#'    back: in full if their likelihood ratio exceeds 30, and otherwise at the
#'    strength of that ratio.
#'
#' The purity of sets then refers to that weighted LD. `z` is still that of
#' [lm()], so a large one need not give a set. Heritability, and the effects of
#' the signals and their proxies (r squared above 0.5), keep the trait's units.
#' The fit warns if one person holds a quarter of the variance, and 40 times
#' their share.
#'
#' @param X Numeric matrix, data frame or sparse `Matrix` of genotypes, with a
#'   row for each person and at most 250,000 columns.
#' @param y Numeric vector, logical vector or two-level factor: the trait. One
#'   with two values is binary, and its larger value or second level is a case.
#' @param covariates Numeric matrix or data frame, with a row for each person,
#'   to remove from both `X` and `y`. Text and factor columns are expanded.
#'   Heritability is then a share of the variance that they leave.
#' @param prevalence Number between 0 and 1: the share of cases in the
#'   population, for heritability on the liability scale.
#' @inheritParams h2d2_ss
#' @return An [h2d2 fit][h2d2-fit].
#' @examples
#' fit <- with(fam118a, h2d2(X, y, covariates = covariates))
#' fit
#' plot(fit)
#' @export
h2d2 <- function(X, y, ..., covariates = NULL, prior_weights = NULL, a = NULL,
                 b = NULL, coverage = 0.95, min_abs_corr = 0.5,
                 estimate_residual_variance = TRUE, position = NULL,
                 prevalence = NULL, polygenic = TRUE,
                 control = h2d2_control()) {
  check_susie_arguments(list(...), "h2d2", environment())
  options <- fit_options(environment())
  check_given(c("X", "y"))
  if (!inherits(X, "h2d2_packed")) X <- refuse_ld(as_genotypes(X, "X"))
  data <- individual_locus(X, y, covariates, control$threads)
  on.exit(cpp_release_matrix(data$locus$ld))
  fit <- fit_as_exact(data$locus, options) %||% stop_runaway("`X` and `y`")
  if (!is.null(data$plain)) {
    fit <- restore_units(fit, data$locus, data$regression, data$plain)
  }
  fit$fitted <- fitted_values(fit, data$X)
  fit
}

# The `locus` of the `complete` people, with their `X`, the trait's `residual`
# and the `regression`. If that is calibrated, `plain` is the locus without.
individual_locus <- function(X, y, covariates, threads) {
  variants <- variant_names(colnames(X), ncol(X))
  y <- as_trait(y, X)
  design <- covariate_design(covariates, X)
  complete <- stats::complete.cases(y, design)
  if (!any(complete)) {
    stop_h2d2(
      "bad_argument", "Every person has a missing value in `y` or ",
      "`covariates`. Check for an empty column."
    )
  }
  if (!all(complete)) {
    inform_h2d2(
      "people_dropped", "Leaving out ", sum(!complete), " of ", length(y),
      " people for a missing trait or covariate."
    )
    X <- keep_people(X, complete)
    y <- y[complete]
    design <- design[complete, , drop = FALSE]
  }
  # The LD is held as the genotypes or as every pair; see src/model/genotypes.h.
  held <- if (2 * nrow(X) <= ncol(X)) nrow(X) else ncol(X) + min(nrow(X), 4096)
  check_locus_size(ncol(X), 4 * held, "Give fewer variants.", in_sample = TRUE)
  trait <- adjust_trait(y, design)
  case_fraction <- if (length(unique(y)) == 2) mean(y == max(y))
  warn_of_outlier(trait, is_binary = !is.null(case_fraction))

  locus_of <- function(regression, with_ld = TRUE) {
    statistics <- cpp_summarise_genotypes(X, dim(X), regression, with_ld,
                                          threads)
    check_finite_genotypes(statistics$mean, variants)
    in_sample_locus(statistics, variants, regression$yty, trait$df, mean(y),
                    n_people = length(y), case_fraction = case_fraction)
  }
  plain <- list(scale = rep(1, length(y)), basis = trait$basis, yty = trait$yty,
                trait = trait$residual / sqrt(trait$yty))
  calibrated <- calibrated_regression(X, trait, design, threads)
  list(locus = locus_of(calibrated %||% plain), complete = complete, X = X,
       residual = trait$residual, regression = calibrated %||% plain,
       plain = if (!is.null(calibrated)) locus_of(plain, FALSE))
}

fitted_values <- function(fit, X) {
  coefficients <- stats::coef(fit)
  used <- which(coefficients[-1] != 0)
  genetic <- cpp_combine_genotypes(X, dim(X), used, coefficients[-1][used])
  stats::setNames(coefficients[[1]] + genetic, rownames(X))
}

as_trait <- function(y, X) {
  if (is.factor(y) && nlevels(y) == 2) y <- y == levels(y)[2]
  if (is.logical(y)) y <- y + 0
  y <- as_numeric_vector(y, "y")
  check_people(length(y), names(y), X, "y")
  check_missing_code(y, "y")
  if (any(is.infinite(y))) {
    stop_h2d2(
      "bad_argument", "`y` is infinite in row ",
      enumerate(which(is.infinite(y))), ". Code a missing trait as NA."
    )
  }
  unname(y)
}

check_people <- function(count, ids, X, name) {
  if (count != nrow(X)) {
    stop_h2d2(
      "bad_argument", "`", name, "` has ", format_count(count), " people but ",
      "`X` has ", count_of(nrow(X), "row"), ". Give each person one row."
    )
  }
  shared <- ids %in% rownames(X)
  moved <- shared & ids != rownames(X)
  if (sum(shared) > count / 2 && any(moved, na.rm = TRUE)) {
    stop_h2d2(
      "bad_argument", "`", name, "` names the people of `X` in another order. ",
      "Sort it by rownames(X), or remove names that are not IDs."
    )
  }
}

# The intercept and the covariates, with NA kept.
covariate_design <- function(covariates, X) {
  if (is.null(covariates)) {
    return(matrix(1, nrow(X)))
  }
  if (is.list(covariates)) covariates <- as.data.frame(covariates)
  ids <- if (is.null(dim(covariates))) {
    names(covariates)
  } else if (!is.data.frame(covariates) || .row_names_info(covariates) > 0) {
    rownames(covariates)
  }
  check_people(NROW(covariates), ids, X, "covariates")
  cbind(rep(1, nrow(X)), covariate_matrix(as.data.frame(covariates)))
}

adjust_trait <- function(y, design) {
  decomposition <- qr(design)
  df <- length(y) - decomposition$rank
  if (df < 3) {
    stop_h2d2(
      "bad_argument", "`y` has ", length(y), " complete people, too few for ",
      "a fit with ", count_of(max(decomposition$rank - 1, 0), "covariate"),
      ". Check `covariates` for a column of IDs."
    )
  }
  residual <- qr.resid(decomposition, y)
  yty <- sum(residual^2)
  if (yty <= 1e-20 * sum(y^2)) {
    stop_h2d2(
      "bad_argument", "`y` is constant, or the covariates explain all of it. ",
      "Check that the trait is not among `covariates`."
    )
  }
  # The first column is the intercept, which centring removes.
  basis <- orthonormal_basis(decomposition)[, -1, drop = FALSE]
  list(residual = residual, yty = yty, df = df, basis = basis)
}

# Among few people, a large share for one of them is no surprise.
warn_of_outlier <- function(trait, is_binary) {
  share <- max(trait$residual^2) / trait$yty
  if (share >= max(0.25, 40 / length(trait$residual))) {
    remedy <- if (is_binary) "The trait has too few cases." else paste(
      "Normalise it, as with",
      "qnorm(rank(y, \"keep\") / (sum(!is.na(y)) + 1))."
    )
    warn_h2d2(
      "trait_outlier", "One person accounts for ", round(100 * share), "% of ",
      "the trait's variance, which leaves little power. ", remedy
    )
  }
}
