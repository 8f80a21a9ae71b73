#' Write a run in a layout that other tools load
#'
#' Writes one tab-separated file of plain text.
#'
#' | `layout` | A row for each | Like |
#' |---|---|---|
#' | `"finngen"` | variant | FinnGen's `SUSIE.snp` |
#' | `"finngen_sets"` | credible set | FinnGen's `SUSIE.cred` |
#' | `"eqtl_catalogue"` | set member | eQTL Catalogue `credible_sets` |
#' | `"plink2"` | variant | Weights for `plink2 --score FILE 1 2 3 header` |
#'
#' The panel's counted allele is written as ALT and its other allele as REF, at
#' the panel's positions. Both archives expect GRCh38, and nothing is lifted.
#' Posterior means and SDs are per allele. `cs_log10bf` is the signal's Bayes
#' factor of [as_susie()], averaged over the region's variants. `alpha1` to
#' `alpha10`, or more if a region has more signals, are each variant's share of
#' a signal's Bayes factors under the prior weights, and 0 for no signal. The
#' Catalogue's `gene_id` repeats the trait's name.
#'
#' The weights are [coef()] of the run, under the names in `run$variants`.
#' With `cols=+scoresums`, PLINK's sum is the predicted trait up to a constant.
#' They are the effects of the fine-mapped variants, without the polygenic
#' background, and so predict almost as well as with it: in
#' `inst/bench/polygenic-weights.R`, r squared with a locus's genetic value is
#' 0.83 against 0.85 where five sixths of that value is polygenic.
#'
#' A run of several studies has only this layout, with a column of weights for
#' each study that was fitted: choose among them with `--score-col-nums`.
#'
#' @param run An [h2d2_run].
#' @param file String: the path to write. An existing file is replaced.
#' @param layout String: one of those above.
#' @param trait String: the name of a GWAS's trait. Where each region is a
#'   trait, its label is used.
#' @param region `NULL` for all regions, or a character vector of their labels.
#'   Weights are for one trait, so where each region is a trait, name one.
#' @return `file`, invisibly.
#' @seealso [results_table()]
#' @examples
#' example <- function(name) system.file("extdata", name, package = "h2d2r")
#' run <- h2d2_gwas(example("gwas.fastGWA.gz"), example("eur.bed"))
#' file <- write_results(run, tempfile(), "finngen_sets", trait = "example")
#' read.delim(file)
#' @export
write_results <- function(run, file, layout, trait = "trait", region = NULL) {
  check_given(c("run", "file", "layout"))
  run <- check_current_run(run, "PIPs and effects per allele")
  check_string(file)
  check_string(trait)
  if (grepl("\\.(b?gz|zst|zip)$", file, ignore.case = TRUE)) {
    stop_h2d2("bad_argument", "`file` is written as plain text. Name it .tsv, ",
              "and compress it afterwards.")
  }
  layouts <- list(finngen = finngen_variants, finngen_sets = finngen_sets,
                  eqtl_catalogue = catalogue_members)
  layout <- check_choice(layout, c(names(layouts), "plink2"))
  table <- if (layout == "plink2") {
    score_weights(run, region)
  } else {
    check_single_run(run, paste0("The layout \"", layout, "\""),
                     "Use results_table(), or run each study alone")
    wanted <- is_among_regions(run$regions, region, run)
    regions <- take_rows(run$regions, wanted)
    regions$trait <- if (is_molecular(run$study)) regions$region else trait
    regions$span <- sprintf("chr%s:%.0f-%.0f", regions$chr, regions$start,
                            regions$end)
    layouts[[layout]](run, regions)
  }
  write_atomically(file, tsv_writer(table))
  invisible(file)
}

# A variant that does not vary in a study has no weight there.
score_weights <- function(run, region) {
  variants <- additive_variants(run, region)
  weights <- cbind(BETA = stats::coef(run, region))
  unknown <- colnames(weights)[colSums(!is.na(weights)) == 0]
  if (length(unknown) == ncol(weights)) {
    stop_h2d2("bad_argument", "The run has no effects per allele. They need ",
              "standard errors or allele frequencies in its summary ",
              "statistics.")
  }
  weights[is.na(weights)] <- 0
  data.frame(ID = variants$variant, A1 = variants$effect_allele,
             weights[, !colnames(weights) %in% unknown, drop = FALSE],
             check.names = FALSE)
}

# The rows of `table` in `regions`, with their region's `trait` and `span`.
within_regions <- function(table, regions) {
  at <- match(table$region, regions$region)
  cbind(take_rows(table, !is.na(at)),
        take_rows(regions[c("trait", "span")], at[!is.na(at)]))
}

finngen_variants <- function(run, regions) {
  spans <- run$study$regions
  variants <- run$variants
  variants$row <- sequence(spans$last - spans$first + 1L, spans$first)
  variants <- take_rows(variants, !is.na(variants$pip))
  set <- match(variants$cs, run$sets$cs)
  variants$cs <- data.table::rowid(run$sets$region)[set]
  # A set's number counts within its own region, also for members beyond it.
  variants$region <- fill_gaps(run$sets$region[set], variants$region)
  v <- within_regions(variants, regions)
  data.frame(
    trait = v$trait, region = v$span,
    v = paste(v$chr, v$pos, v$other_allele, v$effect_allele, sep = ":"),
    rsid = v$variant, chromosome = sprintf("chr%s", v$chr), position = v$pos,
    allele1 = v$other_allele, allele2 = v$effect_allele,
    maf = fill_gaps(minor(v$eaf), v$maf), v[c("beta", "se", "p")],
    mean = v$effect, sd = v$effect_sd, prob = v$pip,
    cs = replace(v$cs, is.na(v$cs), -1L),
    cs_specific_prob = replace(v$pip, is.na(v$cs), NA), lead_r2 = v$lead_r2,
    single_effect_shares(run, v)
  )
}

# A column for each signal of a region, its sets first. `variants` have their
# `region` and their `row` of the study.
single_effect_shares <- function(run, variants) {
  number <- data.table::rowid(run$signals$region)
  alpha <- matrix(0, nrow(variants), max(number, 10))
  colnames(alpha) <- paste0("alpha", seq_len(ncol(alpha)))
  by_region <- split(seq_len(nrow(variants)),
                     factor(variants$region, run$regions$region))
  region <- match(run$signals$region, run$regions$region)
  for (k in which(lengths(by_region)[region] > 0)) {
    rows <- fitted_rows(run$study, region[k])
    odds <- run$evidence[[k]]$lbf + log(run$study$variants$weight[rows])
    share <- exp(odds - log_sum_exp(stats::na.omit(odds)))
    at <- by_region[[region[k]]]
    alpha[at, number[k]] <- share[match(variants$row[at], rows)]
  }
  replace(alpha, is.na(alpha), 0)
}

finngen_sets <- function(run, regions) {
  sets <- run$sets
  evidence <- run$evidence[match(sets$cs, run$signals$cs)]
  sets$log_bf <- vapply(evidence, function(signal) {
    lbf <- stats::na.omit(signal$lbf)
    log_sum_exp(lbf) - log(length(lbf))
  }, 0)
  sets <- within_regions(sets, regions)
  data.frame(
    trait = sets$trait, region = sets$span, cs = data.table::rowid(sets$region),
    cs_log10bf = sets$log_bf / log(10), cs_avg_r2 = sets$mean_r2,
    cs_min_r2 = sets$min_abs_corr^2, cs_size = sets$size
  )
}

catalogue_members <- function(run, regions) {
  sets <- within_regions(run$sets, regions)
  v <- within_regions(member_table(run), regions)
  set <- match(v$cs, sets$cs)
  data.frame(
    molecular_trait_id = v$trait, gene_id = v$trait,
    cs_id = sprintf("%s_L%d", v$trait, data.table::rowid(sets$trait)[set]),
    variant = sprintf("chr%s_%.0f_%s_%s", v$chr, v$pos, v$other_allele,
                      v$effect_allele),
    rsid = v$variant, v[c("cs_size", "pip")], pvalue = v$p,
    v[c("beta", "se", "z")], cs_min_r2 = sets$min_abs_corr[set]^2,
    region = v$span
  )
}
