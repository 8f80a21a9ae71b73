#' Fine-map a locus in several ancestries or traits together
#'
#' Samples one h2-D2 posterior from the z-scores of up to 16 studies. A study is
#' one trait in one group of people. Each effect acts in some of the studies,
#' with sizes that may be correlated, so a signal that they share is placed more
#' sharply than any one could place it. See `vignette("joint")`.
#'
#' The variants are those that any study's `z` names, matched by name. A variant
#' that a study's LD lacks does not vary there, unless it has a score: its best
#' proxy in another study then stands in for it. One with LD but no score stays
#' a candidate. An input without names is in the order of its study's `z`.
#'
#' **Every score and all LD must count the same allele of a variant**, as they
#' do in [h2d2_gwas()]. It is an error if names such as `rs1_A_G` and `rs1_G_A`
#' disagree, or if two variants correlate by over 0.8 in one study and under
#' -0.8 in another. These checks miss a variant without a close neighbour, and
#' neighbours that are all reversed, as when each study counts its minor allele.
#'
#' Each study's scores are checked against its LD as in [h2d2_rss()], and its
#' likelihood alone is widened if they disagree. A study in which they are
#' wholly at odds is left out, with a warning. With one study the results are
#' [h2d2_rss()]'s.
#'
#' @param z Named list with a named numeric vector of signed z-scores for each
#'   study, or a numeric matrix or data frame with a column for each. A data
#'   frame's first column may name the variants.
#' @param R,X The LD, as in [h2d2_rss()]: one matrix for all the studies, or a
#'   list with one for each. Lists are matched to the studies by name, or else
#'   by order. Named lists may give some studies an `R` and the others an `X`.
#' @param n The sample sizes: a number for all, a numeric vector with one for
#'   each study, or a list or table with a number or vector for each study.
#' @param ... Arguments of [h2d2_rss()]: `a`, `b` (a number), `R_mismatch`,
#'   `polygenic`, `observed_only`, and `position` named by variant. `R_finite`
#'   is one for all, or a list with one for each study. Arguments that only
#'   SuSiE needs are ignored with a message.
#' @param maf Minor allele frequencies: a numeric vector for all the studies, or
#'   a list or table with one for each. `X` supplies them. Where they are
#'   known, effects are expected to be alike per allele, and otherwise per
#'   standard deviation of the genotype.
#' @param overlap The correlation of null z-scores between the studies: a
#'   numeric matrix, or one number for every pair. For traits measured in the
#'   same people it is the traits' correlation, and for separate people 0. By
#'   default it is 0 between studies with different LD. Between those with the
#'   same LD it is estimated from the locus, with a warning, since that is
#'   rough; runs estimate it from the genome.
#' @param z_method `"wald"` or `"score"`, as in [h2d2_rss()], or a character
#'   vector with one for each study.
#' @param sharing How effects are expected to be shared: `"ancestries"`,
#'   `"traits"` or the result of [learn_sharing()], which explains them. The
#'   default is `"traits"` if all the studies have the same LD.
#' @param prior_weights Numeric vector of non-negative weights, named by
#'   variant; see [h2d2_rss()].
#' @param min_abs_corr Number. Any two members of a set must have this absolute
#'   correlation in some study.
#' @inheritParams h2d2_rss
#' @return A list of class `h2d2_joint`, with [methods][h2d2_joint-methods].
#'   * `pip`: each variant's probability of an effect of over two standard
#'     errors in any study.
#'   * `sets`: the credible sets, as from [h2d2_get_cs()]. They are ranked by
#'     `level`, the highest of a variant's `pip` and `cl`.
#'   * `cl`, `mean` and `sd`: matrices of variants by studies, with the credible
#'     level and the posterior of the standardised effect. So are `z`, `maf` and
#'     `observed`.
#'   * `signals`: a data frame with a row for each signal: its `lead`, the
#'     `probability` that it is real, its set `cs` or else `why_no_set`, its
#'     `variants`, the studies that it `acts_in`, and whether it has
#'     `opposite_signs` in two of them with probability 0.9.
#'   * `effects`: a data frame with a row for each signal and study. Given that
#'     the signal is real, it has the `probability` that it acts there, and its
#'     standardised `effect` for the lead's allele with a 95% interval from
#'     `lower` to `upper`. An effect does not count if it is under two standard
#'     errors and under 5%, per allele, of the signal's largest. `status`
#'     is `"effect"` from a probability of 0.9, and `"no effect"` up to 0.1.
#'     Between them it is `"no power"` if the signal's largest effect would give
#'     the study a z under 4, and otherwise `"unclear"`: the effect there is
#'     small, and may be none. It is `"not measured"` if the causal
#'     variant does not vary in the study, or has an r^2 under 0.1 with its
#'     scores. A weaker cause in LD with the signal, which has no signal of its
#'     own, adds to its effect.
#'   * `h2`, `n`, `mismatch` and `set_aside`: as in an [h2d2 fit][h2d2-fit], for
#'     each study. `n_signals`, `p_signal` and `diagnostics` are as there.
#'   * `overlap`: the matrix that was used.
#' @seealso [h2d2_gwas()] and [h2d2_qtl()] take several studies too.
#' @examples
#' # Two halves of one study stand in for two ancestries
#' halves <- split(seq_along(fam118a$y), c("first", "second"))
#' X <- lapply(halves, function(i) fam118a$X[i, ])
#' z <- lapply(halves, function(i) {
#'   r <- cor(fam118a$X[i, ], fam118a$y[i])[, 1]
#'   r * sqrt((length(i) - 2) / (1 - r^2))
#' })
#' fit <- h2d2_joint(z, X = X, n = lengths(halves))
#' fit
#' fit$effects
#' @export
h2d2_joint <- function(z, R = NULL, n = NULL, ..., X = NULL, maf = NULL,
                       overlap = NULL, z_method = "wald", sharing = NULL,
                       prior_weights = NULL, coverage = 0.95,
                       min_abs_corr = 0.5, control = h2d2_control()) {
  if (any(c("bhat", "shat") %in% ...names())) {
    stop_h2d2("bad_argument", "h2d2_joint() takes no `bhat` and `shat`. Give ",
              "their ratio as `z`.")
  }
  check_given("z")
  z <- as_study_scores(z)
  studies <- names(z)
  options <- joint_options(c(list(...), list(
    z_method = z_method, prior_weights = prior_weights, coverage = coverage,
    min_abs_corr = min_abs_corr, control = control
  )), studies, "h2d2_joint")
  if (!is.null(overlap)) overlap <- as_overlap(overlap, studies)
  references <- study_references(R, X, studies)
  z <- name_scores(z, references)
  check_allele_names(name_sources(z, references))
  z <- agree_on_names(z)
  n <- by_study(n, studies, "n", spread = TRUE)
  maf <- spread_columns(maf)
  check_shared_order(z, c(
    list(R = R, X = X, maf = maf, n = if (length(unique(n)) == 1) n[[1]]),
    options[[1]][c("prior_weights", "position", "a")]
  ))
  loci <- joint_loci(z, references, n, by_study(maf, studies, "maf"), options)
  on.exit(for (locus in loci) cpp_release_matrix(locus$ld))
  alike <- compare_study_ld(loci)
  if (length(alike) && is.null(overlap)) {
    warn_h2d2(
      "overlap_assumed", enumerate(unique(unlist(alike))), " have parts of ",
      "the same LD, yet are taken to share no people. Give `overlap`, or the ",
      "whole matrix once for all so that it is estimated."
    )
  }
  is_one_group <- all(same_ld(loci) == 1)
  sharing <- sharing %||% if (is_one_group) "traits" else "ancestries"
  fit_joint_loci(loci, options, overlap, as_sharing(sharing, studies))
}

# The summary_options() of each study, from `settings` for them all.
joint_options <- function(settings, studies, caller) {
  known <- c("a", "b", "R_finite", "R_mismatch", "polygenic", "observed_only",
             "position", "z_method", "prior_weights", "coverage",
             "min_abs_corr", "control")
  check_joint_arguments(settings[!names(settings) %in% known], caller)
  settings <- settings[names(settings) %in% known]
  if (!is.null(settings[["b"]])) {
    check_number(settings$b, 0, open = TRUE, name = "b")
  }
  own <- intersect(c("R_finite", "z_method"), names(settings))
  spread <- Map(by_study, settings[own], list(studies), own, TRUE)
  sapply(studies, simplify = FALSE, function(study) {
    settings[own] <- lapply(spread, `[[`, study)
    run_options(settings)
  })
}

# Arguments of single fits and of susieR, which are ignored if they change
# nothing.
check_joint_arguments <- function(dots, caller) {
  if (isFALSE(dots[["estimate_residual_variance"]])) {
    dots[["estimate_residual_variance"]] <- NULL
  }
  if (!is.null(dots[["estimate_residual_variance"]])) {
    stop_h2d2("bad_argument", "A joint fit holds each study's residual ",
              "variance at 1. Leave out `estimate_residual_variance`.")
  }
  check_susie_arguments(dots, caller, list())
}
