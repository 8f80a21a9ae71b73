#' Fine-map a locus from summary statistics
#'
#' Samples the h2-D2 posterior from z-scores and an LD matrix, and finds
#' credible sets. It takes the place of `susieR::susie_rss()`.
#'
#' By default the fit first measures how far `z` and `R` disagree, as
#' [check_ld()] does. Single wrong variants are set aside with a warning, faults
#' of the whole input are errors, and the likelihood is widened only as far as
#' the data ask. See `vignette("reference-ld")`.
#'
#' One fit takes at most 50,000 variants, whose `a` sum to at most 250, and
#' z-scores up to 3,000.
#'
#' @param z Numeric vector of signed z-scores. A variant with `NA` is set aside.
#' @param R Numeric matrix, data frame or `Matrix` of signed correlations
#'   between the variants, for the alleles that `z` refers to. If both carry
#'   variant names, `R` is put in the order of `z`.
#' @param n Number, or numeric vector with one for each variant: the sample
#'   size. For a binary trait, cases plus controls.
#' @param ... Arguments that only SuSiE needs, such as `L` and `refine`, are
#'   ignored with a message. Any other is an error.
#' @param bhat,shat Numeric vectors of effect estimates and their standard
#'   errors, in place of `z`. With them, [coef()] gives per-allele effects.
#' @param var_y Number. The trait's variance, which sets the units of
#'   `residual_variance`.
#' @param z_method `"wald"` for statistics from linear regression, or `"score"`
#'   for those from logistic and mixed models, which are not shrunk by
#'   Equation 6.
#' @param prior_weights Numeric vector of non-negative weights, such as
#'   per-variant heritabilities. Each variant's `a` is multiplied by its weight
#'   over the mean weight, and kept below 1. A zero excludes the variant.
#' @param a Number or numeric vector between 0 and 1: the Dirichlet parameter of
#'   each variant in Equation 3. Larger values expect more causal variants. The
#'   default for `M` variants is `2 / (M + 400)`: the paper's 0.005 in a tiny
#'   locus, and a total of 2 in a large one.
#' @param b The Dirichlet parameter of the unexplained variance. `NULL` learns
#'   it from the data, a positive number fixes it, and `"hess"` sets it from the
#'   HESS estimate of heritability (Equations 9 and 10).
#' @param coverage Number. The credible level that a set must reach.
#' @param min_abs_corr Number. The least absolute correlation between any two
#'   members of a set.
#' @param estimate_residual_variance `TRUE` or `FALSE`. Whether to learn the
#'   residual variance, which needs in-sample LD. It stays at 1 when the
#'   likelihood is widened.
#' @param R_finite Number of people in the panel that `R` came from, or `NULL`
#'   if unknown or in-sample.
#' @param R_mismatch `"auto"` (or susieR's `"eb"`) to allow for disagreement
#'   between `z` and `R`, or `"none"` to take `R` as exact. If `"none"` leaves
#'   the effects unbounded, the fit warns and falls back on `"auto"`. Giving
#'   `R_finite` implies `"auto"`.
#' @param maf,maf_thresh Numeric vector of minor allele frequencies, and the
#'   number at or below which a variant cannot have an effect.
#' @param position Numeric vector of the variants' positions, for plots.
#' @param case_fraction,prevalence Numbers between 0 and 1 for a binary trait:
#'   the share of cases in the sample and in the population. With both, the fit
#'   also gives heritability on the liability scale.
#' @param control The result of [h2d2_control()].
#' @return An [h2d2 fit][h2d2-fit].
#' @references Li, Sham and Zhang (2024), \doi{10.1016/j.ajhg.2023.12.007}.
#'   Equation numbers refer to it.
#' @seealso [h2d2()] for individual data, [h2d2_gwas()] for a whole genome.
#' @examples
#' fit <- h2d2_rss(fam118a$z, cor(fam118a$X), n = 358)
#' summary(fit)
#' @export
h2d2_rss <- function(z = NULL, R, n = NULL, ..., bhat = NULL, shat = NULL,
                     var_y = NULL, z_method = c("wald", "score"),
                     prior_weights = NULL, a = NULL, b = NULL, coverage = 0.95,
                     min_abs_corr = 0.5, estimate_residual_variance = FALSE,
                     # nolint start: object_name_linter.
                     R_finite = NULL, R_mismatch = c("auto", "none"),
                     # nolint end
                     maf = NULL, maf_thresh = 0, position = NULL,
                     case_fraction = NULL, prevalence = NULL,
                     control = h2d2_control()) {
  check_dots(list(...), "h2d2_rss", susie_only)
  options <- fit_options(environment())
  z_method <- check_choice(z_method, c("wald", "score"))
  trusted <- !identical(R_mismatch, "eb") &&
    check_choice(R_mismatch, c("auto", "none")) == "none"
  panel_size <- as_panel_size(R_finite)
  if (!is.null(var_y)) check_number(var_y, 0, open = TRUE)
  check_given("R")
  statistics <- as_z_scores(z, bhat, shat)

  scores <- as_scores(
    statistics$z, R, n, z_method, control$threads, statistics$source
  )
  locus <- c(scores, list(
    var_y = var_y %||% 1, case_fraction = case_fraction,
    excluded = too_rare(maf, maf_thresh, scores$variants),
    allele_scale = if (!is.null(bhat)) statistics$shat * scores$z_unit
  ))
  if (trusted && is.null(panel_size)) {
    fit <- fit_locus(locus, exact_ld, cpp_pilot_signals(locus), options)
    if (!is.null(fit)) {
      return(fit)
    }
    warn_h2d2(
      "runaway", "`R` is indefinite or cannot have produced `z`, so the ",
      "effects grew without bound. Using R_mismatch = \"auto\" instead."
    )
  }
  fit_with_mismatch(locus, panel_size, options)
}

as_z_scores <- function(z, bhat, shat) {
  if (is.null(z) == is.null(bhat) || is.null(bhat) != is.null(shat)) {
    stop_h2d2("bad_argument", "Give either `z`, or both `bhat` and `shat`.")
  }
  if (!is.null(z)) {
    return(list(z = as_numeric_vector(z, "z"), source = "z"))
  }
  bhat <- as_numeric_vector(bhat, "bhat")
  shat <- as_numeric_vector(shat, "shat")
  if (length(shat) == length(bhat)) names(bhat) <- names(bhat) %||% names(shat)
  variants <- variant_names(names(bhat), length(bhat))
  shat <- as_per_variant(shat, "shat", variants, recycle = TRUE)
  known <- !is.na(bhat) & !is.na(shat)
  check_positive(
    shat[known], "shat", variants[known],
    "Give standard errors, or NA to leave a variant out."
  )
  list(z = bhat / shat, shat = shat, source = "bhat")
}

# Error that the diagnosis missed shows as runaway effects. Each retry rules out
# exact LD and widens the likelihood further, and a widened W is never
# indefinite.
fit_with_mismatch <- function(locus, panel_size, options) {
  fault <- input_fault(locus)
  if (!is.null(fault)) stop_h2d2(fault$kind, fault$text)
  tried <- -1
  for (least_lambda in c(0, 0.001, 0.01, 0.1, 1, 10)) {
    if (least_lambda <= tried) next
    diagnosed <- diagnose_scores(locus, panel_size, may_be_exact = tried < 0)
    diagnosis <- diagnosed$diagnosis
    tried <- diagnosis$lambda <- max(diagnosis$lambda, least_lambda)
    mismatch <- mismatch_record(diagnosis, panel_size)
    fit <- fit_locus(diagnosed, mismatch, diagnosis$signals, options)
    if (!is.null(fit)) {
      return(fit)
    }
  }
  stop_runaway("`z` and `R`")
}
