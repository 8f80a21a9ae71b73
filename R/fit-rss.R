#' Fine-map a locus from summary statistics
#'
#' Samples the h2-D2 posterior from z-scores and either an LD matrix or a
#' reference panel's genotypes, and finds credible sets. It takes the place of
#' `susieR::susie_rss()`.
#'
#' By default the fit first measures how far `z` and the LD disagree, as
#' [check_ld()] does. Single wrong scores are set aside with a warning, faults
#' of the whole input are errors, and the likelihood allows for the rest. See
#' `vignette("reference-ld")`.
#'
#' One fit takes at most 250,000 variants, whose `a` sum to at most 250, and
#' z-scores up to 3,000. On Linux, a fit that needs more memory than is free is
#' refused at once. `X` and a sparse `R` are never made into a dense matrix.
#'
#' @param z Numeric vector of signed z-scores. A variant with `NA` stays a
#'   candidate, judged by its LD with the others.
#' @param R Numeric matrix, data frame or `Matrix` of signed correlations
#'   between the variants, for the alleles that `z` refers to. If both carry
#'   variant names, `R` is put in the order of `z`.
#' @param n Number, or numeric vector with one for each variant: the sample
#'   size. For a binary trait, cases plus controls.
#' @param ... Arguments that only SuSiE needs, such as `L` and `refine`, are
#'   ignored with a message. Those that ask for another model, such as
#'   `intercept = FALSE` or a fixed `residual_variance`, are errors, as is any
#'   other.
#' @param X Numeric matrix, data frame or sparse `Matrix` of a reference panel's
#'   genotypes, with a row for each person, in place of `R`. A missing genotype
#'   gets its variant's mean.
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
#' @param R_finite Number of people in the panel that the LD came from; `FALSE`
#'   if it is the study's own; or `NULL`, which means the rows of `X`, and for
#'   `R` that it is unknown.
#' @param R_mismatch `"auto"` (or susieR's `"eb"`) to allow for disagreement
#'   between `z` and `R`, or `"none"` to take `R` as exact. If `"none"` leaves
#'   the effects unbounded, the fit warns and falls back on `"auto"`. Giving
#'   `R_finite` implies `"auto"`.
#' @param polygenic `TRUE` or `FALSE`. Whether to allow for a small effect on
#'   every variant, where the scores show one.
#' @param observed_only `TRUE` or `FALSE`. Whether to keep variants without a
#'   usable score out of every set.
#' @param maf,maf_thresh Numeric vector of minor allele frequencies, and the
#'   number at or below which a variant cannot have an effect. The frequencies
#'   also say where a panel's LD is least sure; `X` supplies them.
#' @param position Numeric vector of the variants' positions, for plots.
#' @param case_fraction,prevalence Numbers between 0 and 1 for a binary trait:
#'   the share of cases in the sample and in the population. With both, the fit
#'   also gives heritability on the liability scale.
#' @param control The result of [h2d2_control()].
#' @return An [h2d2 fit][h2d2-fit].
#' @references Li, Sham and Zhang (2024), \doi{10.1016/j.ajhg.2023.12.007}.
#'   Equation numbers refer to it.
#' @seealso [h2d2()] for individual data, [h2d2_gwas()] for a whole genome, and
#'   [h2d2_joint()] for several ancestries or traits.
#' @examples
#' fit <- h2d2_rss(fam118a$z, cor(fam118a$X), n = 358)
#' summary(fit)
#'
#' # With genotypes of other people as the reference
#' h2d2_rss(fam118a$z, X = fam118a$X[1:250, ], n = 358, maf_thresh = 0.02)
#' @export
h2d2_rss <- function(z = NULL, R = NULL, n = NULL, ..., X = NULL, bhat = NULL,
                     shat = NULL, var_y = NULL, z_method = c("wald", "score"),
                     prior_weights = NULL, a = NULL, b = NULL, coverage = 0.95,
                     min_abs_corr = 0.5, estimate_residual_variance = FALSE,
                     # nolint start: object_name_linter.
                     R_finite = NULL, R_mismatch = c("auto", "none"),
                     # nolint end
                     polygenic = !identical(R_mismatch, "none"),
                     observed_only = FALSE, maf = NULL, maf_thresh = 0,
                     position = NULL, case_fraction = NULL, prevalence = NULL,
                     control = h2d2_control()) {
  check_susie_arguments(list(...), "h2d2_rss", environment())
  options <- summary_options(environment())
  if (!is.null(var_y)) check_number(var_y, 0, open = TRUE)
  statistics <- as_z_scores(z, bhat, shat)
  locus <- locus_of_arguments(
    statistics$z, R, X, n, options$z_method, control$threads, statistics$source
  )
  on.exit(cpp_release_matrix(locus$ld))
  locus$maf <- as_maf(maf, locus$variants) %||% locus$maf
  locus$excluded <- too_rare(locus$maf, maf_thresh)
  locus$var_y <- var_y %||% 1
  if (!is.null(bhat)) {
    locus$allele_scale <- allele_scale(statistics$shat, locus) |>
      with_proxy_units(locus$ld, locus$neighbours)
  }
  fit_summary_locus(locus, options)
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
