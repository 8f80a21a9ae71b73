#' Fine-map a whole GWAS
#'
#' Aligns summary statistics to a reference panel with [harmonize()], splits the
#' genome with [ld_blocks()], merges variants with [prune_ld()], and fits each
#' region with [h2d2_rss()]. See `vignette("genome-wide", "h2d2r")`.
#'
#' @section Parallel and resumed runs:
#' Regions run under [future::plan()] and report to
#' [progressr::with_progress()]. Every worker must see the genotype files and
#' `out_dir` at the same paths. Each region has its own seed, so [set.seed()]
#' gives the same result under any plan. A region that fails is reported in a
#' warning and in the run's `regions`, and the rest finish.
#'
#' With `out_dir`, each region's result is stored as it finishes. The same call
#' then resumes a stopped run with its first seed, and retries failed regions; a
#' call with other inputs or settings is refused, as is any while a run is using
#' the folder. Ctrl-C stops every worker within a region. A finished run leaves
#' `variants.tsv`, `sets.tsv`, `regions.tsv`, `qc.tsv`, and itself as `run.rds`.
#'
#' @section The paper's settings:
#' ```
#' h2d2_gwas(sumstats, reference, a = 0.005, b = 2e5, R_mismatch = "none",
#'           prune = 0.95, dentist = TRUE,
#'           exclude = data.frame(chr = 6, start = 25e6, end = 33e6))
#' ```
#' They take the LD as exact, which suited a panel of 275,768 people and risks
#' false sets with a small one.
#'
#' @param sumstats A data frame as from [read_sumstats()], or the path of a file
#'   for it.
#' @inheritParams ld_matrix
#' @param regions `NULL` to find LD blocks, joining any that a signal spans; or
#'   a data frame, `GRanges` or file with `chr`, `start`, `end` (or `stop`) and
#'   perhaps `name`. Positions count from 1 and include both ends, except that
#'   starts count from 0 in a file that is named `.bed`, such as LDetect's, or
#'   has no header.
#' @param n `NULL`, or a number: the sample size (cases plus controls), in place
#'   of any in `sumstats`.
#' @param out_dir `NULL`, or the path of a folder for the results.
#' @param ... Named arguments for [h2d2_rss()], such as `coverage` and
#'   `control`. `R_finite` defaults to the panel's size, unless `R_mismatch` is
#'   `"none"`; set it to `NULL` if the panel is the GWAS's own sample.
#' @param prior_weights `NULL`, or a data frame or file of prior weights, which
#'   count relative to others in the region: a column `weight` or PolyFun's
#'   `SNPVAR`, with `id` (`SNP`) or with `chr` and `pos` (`BP`). A variant that
#'   is not listed gets the median weight, and one of weight 0 is dropped.
#' @param prune `NULL` or a number: the `threshold` of [prune_ld()]. By default
#'   a tag has the summed prior weight of its group. With a number it has their
#'   mean weight, as in the paper. Either way, `a` is the mean over tags.
#' @param dentist Logical: apply the paper's filter, which sets aside the less
#'   significant of any pair with |r| >= 0.5 and a DENTIST-S statistic of 30 or
#'   more. It can remove real signals, and the default mismatch model does not
#'   need it.
#' @param exclude Regions to skip, in any form that `regions` takes; `"MHC"` for
#'   chr6:25-34 Mb, which covers it in GRCh37 and GRCh38; or `NULL`.
#' @param qc Named list of arguments for [harmonize()].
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
                      dentist = FALSE, exclude = "MHC", qc = list()) {
  seed <- draw_seeds(1)
  panel <- as_panel(reference)
  if (!is.null(regions)) regions <- as_regions(regions, panel = panel)
  check_chromosomes(regions, panel, "regions")
  check_threshold(prune)
  check_flag(dentist)
  settings <- gwas_settings(list(...), panel)
  out_dir <- as_out_dir(out_dir)
  unlock <- lock_run_folder(out_dir)
  on.exit(unlock())

  state <- gwas_variants(sumstats, panel, n, qc) |>
    drop_excluded(exclude, panel) |>
    drop_outside(regions) |>
    add_prior_weights(prior_weights)
  variants <- state$variants
  seed <- open_run_folder(out_dir, seed, list(
    `variants or summary statistics` = variants[names(variants) != "weight"],
    `prior weights` = variants$weight, regions = regions,
    genotypes = panel_fingerprint(panel, variants$index),
    settings = list(decisive_settings(settings), prune, dentist)
  ))
  regions <- regions %||% as_regions(
    find_blocks(panel, variants, settings$control$threads, folder = out_dir),
    panel = panel
  )
  shared <- list(kind = "gwas", panel = panel["files"], settings = settings,
                 prune = prune, dentist = dentist)
  run_study(list(variants = variants, regions = regions, shared = shared),
            state$qc, seed, out_dir)
}

gwas_settings <- function(settings, panel) {
  trusted <- identical(settings$R_mismatch, "none")
  if (!trusted && !"R_finite" %in% names(settings)) {
    settings$R_finite <- panel_size(panel)
  }
  fit_settings(
    settings, "h2d2_gwas", h2d2_rss,
    supplied = c("z", "R", "n", "bhat", "shat", "var_y", "prior_weights",
                 "position", "maf", "maf_thresh"),
    trial = list(z = c(1, 0), R = diag(2), n = 1000)
  )
}

gwas_variants <- function(sumstats, panel, n, qc) {
  if (!is.list(qc)) stop_argument("qc", "a list of arguments", qc)
  allowed <- setdiff(names(formals(harmonize)), c("sumstats", "reference", "n"))
  if (sum(names(qc) %in% allowed) < length(qc)) {
    stop_h2d2("bad_argument", "Each entry of `qc` must be named as one of ",
              toString(allowed), ".")
  }
  matched <- do.call(harmonize, c(alist(sumstats, panel, n = n), qc))
  if (all(is.na(matched$n))) {
    stop_h2d2("bad_argument", "The summary statistics have no sample size. ",
              "Pass it as `n` (cases plus controls for a binary trait).")
  }
  matched$variant <- distinct_ids(panel, matched$index)
  columns <- c("index", "variant", "id", "chr", "pos", "effect_allele",
               "other_allele", "maf", "z", "n")
  state <- list(variants = sort_by_position(matched[columns]),
                qc = attr(matched, "dropped")[names(empty_qc())])
  drop_variants(state, !is_placed(state$variants), "no position in the panel")
}

drop_excluded <- function(state, exclude, panel) {
  if (is.null(exclude)) {
    return(state)
  }
  is_mhc <- is.character(exclude) && identical(toupper(exclude), "MHC")
  if (is_mhc) exclude <- data.frame(chr = 6, start = 25e6, end = 34e6)
  exclude <- as_regions(exclude, panel = panel)
  check_chromosomes(exclude, panel, "exclude")
  inside <- region_depth(exclude, state$variants) > 0
  if (is_mhc && any(inside)) {
    inform_h2d2(
      "skipped_mhc", "Skipping ", count_of(sum(inside), "variant"), " in the ",
      "MHC (chr6:25-34 Mb). Pass `exclude = NULL` to fit them."
    )
  }
  drop_variants(state, inside, if (is_mhc) "in the MHC" else "excluded")
}

drop_outside <- function(state, regions) {
  if (is.null(regions)) {
    return(state)
  }
  depth <- region_depth(regions, state$variants)
  if (any(depth > 1)) {
    inform_h2d2(
      "overlapping_regions", "Regions overlap at ",
      count_of(sum(depth > 1), "variant"), ", which are fitted in each. A ",
      "signal there can give a set in more than one region."
    )
  }
  drop_variants(state, depth == 0, "outside every region")
}

fit_gwas_region <- function(task, shared) {
  variants <- task$variants
  z <- variants$z
  R <- panel_ld(shared$panel, variants$index,
                threads = shared$settings$control$threads)
  among <- function(rows) {
    if (length(rows) == ncol(R)) R else R[rows, rows, drop = FALSE]
  }
  tag <- rows <- seq_along(z)
  kept <- if (shared$dentist) which(!cpp_dentist_filter(R, z)) else rows
  tag[kept] <- kept[choose_tags(among(kept), z[kept], shared$prune)]
  tags <- kept[tag[kept] == kept]

  group_sum <- function(x) rowsum(x, tag)[match(tag, sort(unique(tag)))]
  total <- group_sum(variants$weight)
  weight <- if (is.null(shared$prune)) total else total / tabulate(tag)[tag]
  data <- list(
    z = stats::setNames(z, variants$variant)[tags], R = among(tags),
    n = variants$n[tags], prior_weights = weight[tags],
    position = variants$pos[tags]
  )
  list(
    fit = call_with(h2d2_rss, c(data, shared$settings)),
    variants = list(
      z = z, ld_score = ld_scores(R, panel_size(shared$panel)), tag = tag,
      column = match(tag, tags), share = variants$weight / total,
      sign = sign(R[cbind(rows, tag)])
    )
  )
}
