#' The result of a genome-wide run
#'
#' [h2d2_gwas()] and [h2d2_qtl()] return a list of data frames.
#'
#' `variants`, which `as.data.frame()` returns, has a row for each variant of
#' each region:
#' * `variant`, `chr`, `pos`, `effect_allele`, `other_allele`, `region`, `z`.
#' * `cl`, `mean`, `sd`: the credible level and the posterior of the
#'   standardised effect; `NA` if the region failed. With `prune`, a tag's
#'   result is shared with its proxies by prior weight, so `cl` summed by `tag`
#'   is the fitted level.
#' * `cs`: the credible set, named `CS:chr-region-index`, or `NA`.
#' * `maf`: the panel's minor allele frequency.
#' * `ld_score`: the sum of r squared with the region's variants, corrected for
#'   the panel's size; `NA` for QTL. Beyond the nearest 200 to 300 variants it
#'   is estimated from a sample of 256.
#' * `tag`: the variant that stood for this one in the fit.
#' * `observed`: whether the variant's score was used, and `set_aside`: why not,
#'   or `NA`. One without a score is judged by its LD with the others.
#' * `study_pos`: the study's position, if it is on another genome build.
#' * `beta`, `se`, `p`, `eaf`, `n`: the study's own statistics for the effect
#'   allele. For [h2d2_qtl()] they are those of [lm()].
#' * `pip`, `explained_by`: as in an [h2d2 fit][h2d2-fit].
#' * `effect`, `effect_sd`: the posterior mean and SD per effect allele, in the
#'   units of `beta`; or in standard deviations of the trait if the study gave
#'   only z-scores. Those use each variant's variance in the panel. Stored LD
#'   has no genotypes, so there it is taken as 2f(1 - f), and inbred lines need
#'   `beta` and `se`.
#' * `lead_r2`: for a member of a set, its tag's r squared with the lead.
#'
#' `sets` has each credible set's name `cs`, `region`, `chr`, `start`, `end`,
#' `size`, `n_tags`, level `cl`, the `min_abs_corr` between its tags, the
#' variant of highest level as `lead`, with `lead_cl`, `lead_z` and
#' `lead_observed`, the members' `max_abs_z`, and the tags' `mean_r2`.
#'
#' `signals` has a row for each signal, with or without a set: its `region`, the
#' columns of an [h2d2 fit][h2d2-fit]'s `signals`, and the lead's `chr`, `pos`
#' and alleles. `effect` is in the units above.
#'
#' `regions` has `region`, `chr`, `start`, `end`, `n_variants`, `n_tags`,
#' `n_sets`, `max_abs_z`, the local heritability `h2` with its interval, the LD
#' mismatch `tau` and `lambda`, a `status` (`"ok"`, `"not converged"`,
#' `"failed"` or `"no variants"`), and any error or warning as `note`. `h2` is
#' on the observed scale; with a `prevalence`, `h2_liability` and its interval
#' follow. `mean_signals` is the posterior mean number of effects that are not
#' negligible, and `p_signal` the probability of any. `log_bf` is the log Bayes
#' factor against no genetic effect at all, not even a polygenic one. From it,
#' `fdr` is the least false discovery rate over the run at which the region is
#' called, so `fdr < 0.05` picks eGenes.
#'
#' `qc` has the `id`, `chr`, `pos`, `z` and `reason` of each dropped variant.
#'
#' Beside the tables, `record` lists the run's `inputs`, `filters` and `seed`,
#' the package's `version`, and the `warnings` other than those about regions.
#'
#' A run made by h2d2r 0.1.0 opens, but needs running again for `signals`, PIPs,
#' effects per allele and `fdr`.
#'
#' @section A run of several studies:
#' In `variants`, `pip` and `cl` are the `pip` and `level` of [h2d2_joint()].
#' `z`, `p`, `n` and `maf` are those of the `top_study`, whose score is the
#' strongest, and `observed` is whether any study's was used. Each study has the
#' columns `z_<study>`, `maf_<study>`, `cl_<study>`, `effect_<study>`,
#' `effect_sd_<study>` and `set_aside_<study>`, all for the one `effect_allele`.
#'
#' `signals` says which studies each signal `acts_in`, and whether with
#' `opposite_signs`. `effects` has a row for each signal and study, as in
#' [h2d2_joint()], but per allele of the lead. `regions` has `h2_<study>` and
#' the studies that were `left_out`; its Bayes factor is the mean of the
#' studies' own, so `fdr` is for an effect in any. `qc` names each variant's
#' `study`. `overlap` and `sharing` are what the fits used; the first is `NULL`
#' if each phenotype had its own.
#'
#' `coef()` and the PLINK weights of [write_results()] have a column for each
#' study. Its other layouts, [colocalize()] and [regress_heritability()] need a
#' run of one study.
#'
#' @param x,object An `h2d2_run`.
#' @param region `NULL` for all regions, or a character vector of their labels.
#'   Where each region is a trait, name one.
#' @param ... Not used.
#' @return `summary()` returns a list of the `sets` and `signals`, the count of
#'   `regions` by status, and the count of `dropped` variants by reason.
#'
#'   `coef()` gives `effect`, named by variant, without the failed regions. Its
#'   attribute `scale` names the units.
#' @seealso [plot.h2d2_run()], [region_fit()], [results_table()],
#'   [write_results()], [write_report()], [colocalize()]
#' @examples
#' example <- function(name) system.file("extdata", name, package = "h2d2r")
#' run <- h2d2_gwas(example("gwas.fastGWA.gz"), example("eur.bed"))
#' run$regions
#' subset(as.data.frame(run), cl > 0.5)
#' @name h2d2_run
NULL

# Returns the run in the current layout.
check_run <- function(run, name = deparse(substitute(run))) {
  if (!inherits(run, "h2d2_run")) {
    stop_argument(name, "a run from h2d2_gwas() or h2d2_qtl()", run)
  }
  check_run_format(run$format, "This run")
  invisible(if (is.null(run$variants$observed)) upgrade_run(run) else run)
}

# For `what` format 1 did not keep.
check_current_run <- function(run, what, name = deparse(substitute(run))) {
  if (check_run(run, name)$format < 2) stop_needs_refit(what, "run")
  run
}

# In format 1 only measured variants could be in a set. `format` stays as it is,
# since the results are still those of that format's model.
upgrade_run <- function(run) {
  run$variants$observed <- is.na(run$variants$set_aside)
  run$sets$lead_observed <- rep(TRUE, nrow(run$sets))
  run$sets$max_abs_z <- abs(run$sets$lead_z)
  run
}

#' The fit of one region of a run
#'
#' A run keeps its tables but not its fits, whose draws would fill memory and
#' disk. This repeats one region's fit from its stored seed, so the genotype
#' files must still be in place. On another kind of CPU it agrees with the run
#' within Monte Carlo error.
#'
#' @param run An [h2d2_run].
#' @param region String: a label from `run$regions$region`.
#' @return An `h2d2` fit of the region's variants, as from [h2d2_rss()], and
#'   then any from other regions that are in LD with its signals. For several
#'   studies it is an `h2d2_joint` fit.
#' @examples
#' example <- function(name) system.file("extdata", name, package = "h2d2r")
#' run <- h2d2_gwas(example("gwas.fastGWA.gz"), example("eur.bed"))
#' region_fit(run, run$sets$region[1])
#' @export
region_fit <- function(run, region) {
  check_run(run)
  if (run$format < 2) {
    inform_h2d2(
      "old_run", "This run was made by h2d2r 0.1.0. The region is refitted ",
      "under the current model, so it may differ from the run's tables."
    )
  }
  if (length(region) != 1 || !region %in% run$variants$region) {
    wanted <- paste0("a region with variants, such as \"",
                     run$variants$region[1], "\"")
    stop_argument("region", wanted, region)
  }
  task <- region_task(run$study, match(region, run$regions$region))
  fit_region(task, run$study$shared)$fit
}

#' @rdname h2d2_run
#' @export
as.data.frame.h2d2_run <- function(x, ...) check_run(x)$variants
