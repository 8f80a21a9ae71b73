#' Fine-map the cis-QTL of many phenotypes
#'
#' Fits [h2d2()] to each phenotype and the variants near it. Samples are matched
#' by the panel's individual IDs. A missing call takes the variant's mean, and a
#' sample with a missing phenotype is left out of that fit. See
#' `vignette("qtl", "h2d2r")`.
#'
#' @section Several ancestries or tissues:
#' With a named list of up to 16 tables as `phenotypes`, phenotypes of one ID
#' are fitted together as by [h2d2_joint()]. `genotypes` and `covariates` are
#' each one for all, or a list named by study. Variants are matched as in
#' [h2d2_gwas()], and a phenotype that a study lacks is fitted in the others.
#' Where a study's genotypes lack a variant, or have too many missing calls of
#' it, its best proxy stands in for it. Only a variant below `min_maf` is taken
#' not to vary there. If a strong cause has no close proxy in that study, its
#' other proxies can give the study a false second signal, so impute the studies
#' to the same variants where you can.
#'
#' Samples with one ID are one person. Unless it is given, each phenotype's
#' `overlap` is the correlation of its residuals after the covariates, counting
#' zero for a person whom a study lacks. The sharing is learned from a first fit
#' of up to 50 phenotypes. Residual variances are held at the traits' own, and
#' `prevalence` and `b = "hess"` are for one study.
#'
#' @inheritSection h2d2_gwas Parallel and resumed runs
#' @param genotypes An `h2d2_panel` from [read_plink()], or the path of PLINK,
#'   VCF or BCF files.
#' @param phenotypes A data frame or file in the BED layout of QTLtools and
#'   tensorQTL: chromosome, start (from 0), end and the phenotype's ID, then a
#'   column for each sample. Other columns are ignored. Or a named list of
#'   these, for several studies.
#' @param covariates `NULL`, or a data frame, matrix or file. Samples are either
#'   columns, as in QTLtools, or rows, with their IDs in a column or as row
#'   names. Text is taken as categories. Samples without complete covariates
#'   are left out.
#' @param window Number of base pairs on each side of a phenotype's interval.
#' @param ... Named arguments for [h2d2()], such as `coverage` and `control`.
#' @param min_maf,max_missing Numbers: the least minor allele frequency and the
#'   greatest share of missing calls, among the samples used.
#' @inheritParams h2d2_gwas
#' @return An [h2d2_run] whose regions are the phenotypes.
#' @examples
#' example <- function(name) system.file("extdata", name, package = "h2d2r")
#' set.seed(1)
#' run <- h2d2_qtl(example("eur.bed"), example("expression.bed.gz"),
#'                 example("covariates.txt.gz"), window = 5e4)
#' run$sets
#' @export
h2d2_qtl <- function(genotypes, phenotypes, covariates = NULL, window = 1e6,
                     out_dir = NULL, ..., prior_weights = NULL, min_maf = 0.01,
                     max_missing = 0.1, overlap = NULL, sharing = NULL,
                     seed = NULL) {
  record <- start_record(seed)
  inputs <- c("genotypes", "phenotypes", "covariates", "window",
              "prior_weights")
  recording(record, inputs, {
    studies <- listed_studies(phenotypes, "phenotypes", overlap, sharing)
    panels <- open_references(genotypes, studies, "genotypes", function(x) {
      as_panel(x, "genotypes")
    })
    check_number(window, 0)
    check_number(min_maf, 0, 0.5)
    check_number(max_missing, 0, 1)
    record$filters <- list(min_maf = min_maf, max_missing = max_missing)
    settings <- fit_settings(
      list(...), "h2d2_qtl", h2d2,
      supplied = c("X", "y", "covariates", "prior_weights", "position"),
      trial = list(X = cbind(sin(1:50), cos(1:50)), y = 1:50 %% 7)
    )
    out_dir <- as_out_dir(out_dir)
    unlock <- lock_run_folder(out_dir)
    on.exit(unlock())

    if (is.null(studies)) {
      state <- qtl_state(panels[[1]], phenotypes, covariates, window,
                         record$filters)
      state[c("variants", "qc")] <-
        add_prior_weights(state, prior_weights)[c("variants", "qc")]
      shared <- c(list(kind = "qtl", panel = panels[[1]]["files"],
                       settings = settings), state$own)
    } else {
      state <- joint_qtl_state(panels, phenotypes, covariates, window,
                               record$filters, prior_weights)
      shared <- joint_qtl_shared(state$own, settings, overlap, sharing)
    }
    variants <- state$variants
    record$seed <- open_run_folder(out_dir, record$seed, c(list(
      variants = variants[names(variants) != "weight"],
      `prior weights` = variants$weight, windows = state$regions,
      genotypes = reference_fingerprint(variants, panels, shared),
      phenotypes = list(samples = shared$samples, traits = state$traits),
      covariates = shared$covariates, settings = decisive_settings(settings)
    ), joint_inputs(shared)))
    study <- list(variants = variants, regions = state$regions,
                  traits = state$traits, shared = shared)
    run_study(study, state$qc, record, out_dir)
  })
}

# The state of one study, with its `regions`, its `traits`, and its `own` part
# of what they share.
qtl_state <- function(panel, phenotypes, covariates, window, filters) {
  data <- qtl_data(phenotypes, covariates, panel$samples$iid,
                   panel$variants$chr)
  regions <- data$phenotypes
  check_chromosomes(regions, panel, "phenotypes")
  regions$start <- pmax(regions$start - window, 1)
  regions$end <- regions$end + window
  c(
    qtl_variants(panel, regions, data$samples, filters$min_maf,
                 filters$max_missing),
    list(regions = regions, traits = data$traits,
         own = data[c("samples", "covariates")])
  )
}

qtl_variants <- function(panel, regions, samples, min_maf, max_missing) {
  variants <- panel$variants
  names(variants)[match(c("alt", "ref"), names(variants))] <-
    c("effect_allele", "other_allele")
  variants$index <- seq_len(nrow(variants))
  variants <- sort_by_position(variants)
  state <- drop_variants(list(variants = variants, qc = empty_qc()),
                         region_depth(regions, variants) == 0,
                         "outside every window")
  index <- state$variants$index
  state$variants$variant <- distinct_ids(panel, index)
  state$variants[c("maf", "missing")] <- stack_tables(
    lapply(batches(index, 8 * panel_size(panel)), function(batch) {
      X <- panel_genotypes(panel, batch)[samples, , drop = FALSE]
      list(minor(colMeans(X, na.rm = TRUE) / 2), colMeans(is.na(X)))
    })
  )
  state <- drop_variants(state, state$variants$missing > max_missing,
                         "too many missing calls")
  drop_variants(state, !is_common(state$variants$maf, min_maf), "low MAF")
}

qtl_genotypes <- function(panel, variants, samples) {
  check_locus_size(nrow(variants), panel_size(panel) / 4,
                   "Narrow `window`, or raise `min_maf`.", in_sample = TRUE)
  packed_genotypes(panel, variants$index, samples, variants$variant)
}

fit_qtl_region <- function(task, shared) {
  variants <- task$variants
  X <- qtl_genotypes(shared$panel, variants, shared$samples)
  data <- list(
    X = X, y = task$trait, covariates = shared$covariates,
    prior_weights = variants$weight, position = variants$pos
  )
  fit <- call_with(h2d2, c(data, shared$settings))
  rows <- seq_len(ncol(X))
  list(
    fit = fit,
    variants = list(z = unname(fit$z), ld_score = rep(NA_real_, ncol(X)),
                    tag = rows, column = rows, share = 1, sign = 1)
  )
}
