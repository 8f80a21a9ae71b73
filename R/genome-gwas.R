#' Fine-map a whole GWAS
#'
#' Aligns summary statistics to a reference panel with [harmonize()], splits the
#' genome with [ld_blocks()], and fits each region as [h2d2_rss()] would with
#' the panel's genotypes. See `vignette("genome-wide", "h2d2r")`.
#'
#' The panel's other variants within 50 kb of a measured one are candidates too,
#' as are those whose statistics fail QC, provided that they pass the panel's
#' own filters. A signal in LD with one in another region is fitted beside it,
#' so the two give one set. The call stops early if the LD at the strongest
#' signals does not fit the study.
#'
#' @section Stored LD:
#' In place of genotypes, `reference` can be any of these:
#' * **A folder of matrices**, each for a window or block of one chromosome, in
#'   layouts that [read_ld()] reads. PolyFun's UK Biobank store works as it is,
#'   as do `.bcor` files. Any other matrix (`.ld`, `.vcor1`, `.vcor`, `.bin`,
#'   `.mtx`, `.txt`, `.csv` or `.tsv`) needs its variants in a `.bim` or `.pvar`
#'   file of the same name.
#' * **A table of matrices**: a data frame, or a `.tsv`, `.csv` or `.txt` file,
#'   with a column `file` and perhaps `variants` (a path) and `counted`, as for
#'   [read_ld()]. Paths in a file start from its folder.
#' * **A function** of `chr`, `start` and `end`, which needs `regions`. It
#'   returns a region's correlations with attribute `"variants"`, as [read_ld()]
#'   does, or `NULL` if it has none. It is called once for each region to list
#'   the variants, and again whenever their LD is needed. Workers and saved runs
#'   do not see global variables, so it must not use them.
#'
#' Each matrix gives one region, and overlapping windows are divided in the
#' middle of their overlap: PolyFun's give regions of 1 Mb. Your own `regions`
#' must each lie within one matrix. Variants beyond a region join its fit if
#' they share a signal and its matrix holds them. Separate blocks are taken as
#' independent.
#'
#' Stored LD seldom has allele frequencies or a sample size. The filters that
#' need the panel's genotypes are then skipped, `maf` is the study's, and the
#' error in the LD is judged from the z-scores unless you give `R_finite`.
#'
#' @section Parallel and resumed runs:
#' Regions run under [future::plan()], with a progress bar that
#' [suppressMessages()] hides. Every worker must see the input files and
#' `out_dir` at the same paths. Each region has its own seed, so [set.seed()]
#' gives the same result under any plan. A region that fails is reported in a
#' warning and in the run's `regions`, and the rest finish.
#'
#' With `out_dir`, each region's result is stored as it finishes. The same call
#' then resumes a stopped run with its first seed, and retries failed regions; a
#' call with other inputs or settings is refused, as is any while a run is using
#' the folder. Ctrl-C stops every worker within a region. A finished run leaves
#' `variants.tsv`, `sets.tsv`, `signals.tsv`, `regions.tsv`, `qc.tsv`, for
#' several studies `effects.tsv`, and itself as `run.rds`.
#'
#' @section Several ancestries or traits:
#' With a named list of up to 16 studies as `sumstats`, each region is fitted as
#' [h2d2_joint()] would; see `vignette("joint", "h2d2r")`. `reference` is one
#' for all or a list with one for each, and [read_plink()] can take one
#' ancestry's people from a file of several. `n`, `z_method`, `R_finite` and
#' `qc` are each one for all, or named by the studies that they are for.
#'
#' Each study is aligned to its own reference. The references must have one
#' genome build and strand. Their variants are matched by position and alleles,
#' and take the name and effect allele of the first study that has them. A>AT
#' and AT>A stay apart if the references order all SNPs' alleles alike. Blocks
#' are cut only where every panel allows; with stored LD, wherever any store's
#' matrices meet. A study that does not fit its reference is left out of the
#' run, or of a region, with a warning. `prune`, `dentist`, `case_fraction`,
#' `prevalence` and `b = "hess"` are for one study.
#'
#' Where a study has a |z| above 4 at a variant that only others' references
#' have, the variant's best proxy stands in for it, as in [h2d2_joint()]. Its
#' effect per allele in that study assumes the others' largest `maf`.
#'
#' **Overlap** is estimated from up to 200 windows of 250 variants that two
#' studies measured, in or outside `regions`. Windows with a significant signal
#' are used only to make up 50, with the signal taken out.
#' Along each eigenvector of a window's LD (of eigenvalue above 0.2), polygenic
#' effects make the scores covary in proportion to the eigenvalue, and shared
#' people add a constant. That intercept is the estimate. Among studies with one
#' reference, noisy estimates are drawn towards their mean. Between others, one
#' within three standard errors of zero is taken as zero, and none is made if
#' their allele frequencies differ by more than [harmonize()]'s default
#' `max_fst` allows.
#'
#' **Sharing** is learned as by [learn_sharing()], from a first fit of up to 50
#' regions with a significant score. `out_dir` keeps both for a resumed run.
#'
#' @section Many molecular traits:
#' A file with a column of traits, as the eQTL Catalogue and GTEx publish, gives
#' a region for each trait that spans its variants. `regions` then only limits
#' the variants. A trait with results on several chromosomes has a region on
#' each, named `trait:chr`. QC judges each variant once, by its strongest row
#' and without its standard error. The file must hold every tested variant, not
#' only the significant ones.
#'
#' @section Chromosome X and other species:
#' X is fitted like an autosome, with the sexes pooled in the panel's LD and
#' frequencies. A haploid call counts as homozygous, so males are 0 or 2, and
#' the study should have coded them so too. The pseudo-autosomal regions are
#' part of X.
#'
#' Any diploid species works, with any names for its chromosomes;
#' [read_sumstats()] says when 23 to 26 are taken for PLINK's codes. Inbred
#' lines and other sex chromosomes need no setting; see [harmonize()].
#'
#' The MHC's place is fitted if the reference is not human: it has a chromosome
#' numbered above 22, or longer ones than humans do, or most of them end below
#' 85% of the human length. One short chromosome 6 is enough if it has variants
#' in its first 60 kb, and any part of one if its median inbreeding coefficient
#' is above 0.5. Any other extract cannot show its species, and a message says
#' that it is taken as human.
#'
#' @section The paper's settings:
#' ```
#' h2d2_gwas(sumstats, reference, a = 0.005, b = 2e5, R_mismatch = "none",
#'           prune = 0.95, dentist = TRUE, observed_only = TRUE,
#'           exclude = data.frame(chr = 6, start = 25e6, end = 33e6))
#' ```
#' They take the LD as exact, which suited a panel of 275,768 people and risks
#' false sets with a small one.
#'
#' @param sumstats A data frame as from [read_sumstats()], or the path of a file
#'   for it; or a named list of these, for several studies.
#' @param reference An `h2d2_panel` from [read_plink()], or the path of PLINK,
#'   VCF or BCF files; or stored LD, as a folder, table or function (see below).
#'   For several studies it may be a list.
#' @param regions `NULL` to find LD blocks, joining any that a signal spans; or
#'   a data frame, `GRanges` or file with `chr`, `start`, `end` (or `stop`) and
#'   perhaps `name`. Positions count from 1 and include both ends, except that
#'   starts count from 0 in a file that is named `.bed`, such as LDetect's, or
#'   has no header.
#' @param n `NULL`, or a number: the sample size (cases plus controls), in place
#'   of any in `sumstats`.
#' @param out_dir `NULL`, or the path of a folder for the results.
#' @param ... Named arguments for [h2d2_rss()], such as `coverage`, `control`
#'   and `observed_only`, or for [harmonize()], such as `match_by`. `R_finite`
#'   defaults to the panel's size, unless `R_mismatch` is `"none"`; set it to
#'   `FALSE` if the panel is the GWAS's own sample.
#' @param prior_weights `NULL`, or a data frame or file of prior weights, which
#'   count relative to others in the region: a column `weight` or PolyFun's
#'   `SNPVAR`, with `id` (`SNP`) or with `chr` and `pos` (`BP`). A variant that
#'   is not listed gets the median weight, and one of weight 0 is dropped.
#' @param prune `NULL` to fit every variant, or a number: the `threshold` of
#'   [prune_ld()]. A tag then has the mean prior weight of its group, as in the
#'   paper.
#' @param dentist Logical: apply the paper's filter, which sets aside the less
#'   significant of any pair with |r| >= 0.5 and a DENTIST-S statistic of 30 or
#'   more. It can remove real signals, and the default mismatch model does not
#'   need it.
#' @param exclude Regions to skip, in any form that `regions` takes; `"MHC"` for
#'   chr6:25-34 Mb, which covers it in GRCh37 and GRCh38; or `NULL`.
#' @param qc Named list of arguments for [harmonize()].
#' @param overlap For several studies: `NULL` to estimate the correlation of
#'   their null z-scores, or a number or matrix as in [h2d2_joint()].
#' @param sharing For several studies: `"ancestries"` or `"traits"`, the prior
#'   from which the patterns of sharing are learned, or an earlier run's
#'   `sharing` to use as it is. `NULL` means `"traits"` for GWAS that have one
#'   reference, and otherwise `"ancestries"`.
#' @param seed `NULL` to draw the run's seed from R's generator, or a whole
#'   number. An earlier run's `record$seed` repeats that run.
#' @return An [h2d2_run].
#' @examples
#' example <- function(name) system.file("extdata", name, package = "h2d2r")
#' gwas <- read_sumstats(example("gwas.fastGWA.gz"))
#' panel <- read_plink(example("eur.bed"))
#' set.seed(1)
#' run <- h2d2_gwas(gwas, panel)
#' summary(run)
#' @export
h2d2_gwas <- function(sumstats, reference, regions = NULL, n = NULL,
                      out_dir = NULL, ..., prior_weights = NULL, prune = NULL,
                      dentist = FALSE, exclude = "MHC", qc = list(),
                      overlap = NULL, sharing = NULL, seed = NULL) {
  record <- start_record(seed)
  inputs <- c("sumstats", "reference", "regions", "prior_weights", "exclude")
  recording(record, inputs, {
    studies <- listed_studies(sumstats, "sumstats", overlap, sharing)
    record$warnings <- union(record$warnings, reading_warnings(sumstats))
    panels <- open_references(reference, studies, "reference", function(x) {
      as_gwas_reference(x, regions)
    })
    genome <- all_chromosomes(panels)
    if (!is.null(regions)) regions <- as_regions(regions, panel = genome)
    check_chromosomes(regions, genome, "regions")
    check_threshold(prune)
    check_flag(dentist)
    if (!is.list(qc)) stop_argument("qc", "a list of arguments", qc)
    dots <- list(...)
    for_qc <- names(dots) %in% qc_arguments()
    qc[names(dots)[for_qc]] <- dots[for_qc]
    record$filters <- Filter(is.atomic, qc)
    settings <- dots[!seq_along(dots) %in% which(for_qc)]
    shared <- if (is.null(studies)) {
      list(kind = "gwas", panel = genome["files"],
           settings = gwas_settings(settings, genome), prune = prune,
           dentist = dentist)
    } else {
      refuse_single_settings(list(prune = prune, dentist = dentist))
      joint_gwas_shared(panels, settings, overlap, sharing)
    }
    out_dir <- as_out_dir(out_dir)
    unlock <- lock_run_folder(out_dir)
    on.exit(unlock())

    state <- if (is.null(studies)) {
      gwas_state(sumstats, n, genome, qc, shared, exclude, regions,
                 prior_weights)
    } else {
      joint_gwas_state(sumstats, n, panels, qc, shared, exclude, regions,
                       prior_weights)
    }
    rm(sumstats)
    shared$by_trait <- !is.null(state[["regions"]])
    regions <- state[["regions"]] %||% regions
    variants <- state$variants
    record$seed <- open_run_folder(out_dir, record$seed, c(list(
      `variants or summary statistics` = variants[names(variants) != "weight"],
      `prior weights` = variants$weight, regions = regions,
      `genotypes or LD` = reference_fingerprint(variants, panels, shared),
      settings = list(decisive_settings(shared$settings), prune, dentist)
    ), joint_inputs(shared)))
    if (!is.null(state$genome)) {
      shared <- with_overlap(shared, state$genome, out_dir)
    }
    regions <- regions %||% as_regions(
      default_regions(variants, panels, shared, out_dir), panel = genome
    )
    study <- list(variants = variants, regions = regions, shared = shared)
    if (!shared$by_trait) {
      study$variants <- without_stray_unmeasured(variants, regions)
      find <- if (is_joint(study)) joint_guests else find_guests
      study$guests <- find(study$variants, regions, shared)
    }
    run_study(study, state$qc, record, out_dir)
  })
}
