#' Align summary statistics with a reference panel
#'
#' Finds each variant in the panel, turns its effect to the allele that the
#' panel counts, and applies the quality filters of Li, Sham and Zhang (2024).
#' Every dropped variant is on record with its reason.
#'
#' @section Matching:
#' Variants are matched by position and alleles, in either order and on either
#' strand. Indels may be spelled out or coded `I` and `D`. Where the study and
#' the panel both list alleles in REF/ALT order, an indel in the opposite order
#' is a different variant. Otherwise, if the panel has it in both orders, it is
#' the one whose frequency is nearer the study's by more than 0.1. Rows that
#' repeat a variant count once if their z-scores agree, and are all dropped if
#' not.
#'
#' It is an error if the study's frequencies seem to be those of the other
#' allele, or if the two sources seem to be on different genome builds. For
#' those, pass `chain` or `match_by = "id"`.
#'
#' A warning of class `h2d2r_lead_lost` names each dropped variant with
#' p < 5e-8 that is stronger than every kept variant within about 500 kb. One of
#' class `h2d2r_chromosome_lost` names each chromosome that is dropped whole.
#'
#' @section Hardy-Weinberg equilibrium:
#' A variant is tested against the rest of its chromosome, so inbred lines,
#' crosses, structured panels and sex chromosomes such as Z keep their variants.
#' Inbreeding coefficients come from up to 1,000 variants along it, those with a
#' MAF of 0.05 or more. The exact test then allows four times the amount by
#' which their top or bottom decile exceeds two standard errors. Where all are
#' inbred, it allows down to half their least running median of five. Under
#' random mating it is PLINK's test. It is skipped on X, Y and MT.
#'
#' @param sumstats A data frame from [read_sumstats()] or of your own, or a
#'   file's path. It must hold one trait.
#' @param reference A panel from [read_plink()] or its path; or a data frame of
#'   `id`, `chr`, `pos`, `alt` (the counted allele), `ref` and optionally
#'   `alt_freq`, such as the `"variants"` attribute of [read_ld()]'s result.
#'   Filters that need what the reference lacks are skipped.
#' @param n One number: the sample size. It replaces any in `sumstats`.
#' @param match_by `"position"`, under which only rows without a position are
#'   matched by ID, or `"id"`, which works across genome builds.
#' @param palindromic What to do with A/T and C/G variants, whose alleles do not
#'   show their strand. `"frequency"` orients those with a MAF below 0.4 in both
#'   sources and drops the others. `"auto"` also keeps the others if the file
#'   has one strand: at least 20 variants show theirs by their alleles, and 99%
#'   of these, and of those oriented by frequency, agree. It still drops one
#'   whose neighbour disagrees. `"drop"` drops all. `"keep"` is for a study
#'   known to be on the panel's strand.
#' @param min_info Number: the least imputation quality.
#' @param min_maf Number: the least minor allele frequency in the panel.
#' @param min_hwe_p Number: the least Hardy-Weinberg p-value in the panel; see
#'   below.
#' @param max_missing Number: the largest share of missing calls in the panel.
#' @param max_logit_diff Number: the largest difference between the logits of
#'   the two allele frequencies. A difference within four standard errors of
#'   the panel's sampling noise always passes.
#' @param max_se_ratio Number: the largest factor by which a standard error may
#'   differ from that expected from the variant's sample size and frequency.
#' @param max_fst Number: the largest Fst between the study and the panel, which
#'   is an error of class `h2d2r_panel_misfit` to exceed; `Inf` goes on with any
#'   panel. It is estimated from the 80th percentile of the gaps between the two
#'   frequencies, if at least 50 variants have a MAF of 0.05 or more. Ten times
#'   the part expected from sampling is allowed on top.
#' @param chain `NULL`, or the path of a UCSC chain file from the study's genome
#'   build to the panel's, such as `hg38ToHg19.over.chain.gz`. A variant that it
#'   does not place is matched by ID.
#' @return A data frame of the kept variants in the panel's order: `index` (the
#'   row in the panel), `variant` (the panel's ID), `id` (the study's), `chr`,
#'   `pos`, `effect_allele` (the counted allele), `other_allele`, `beta`, `se`,
#'   `z`, `p`, `n`, `eaf`, `maf` (the panel's) and `z_error` (see
#'   [read_sumstats()]). Its attribute `"dropped"` is a data frame of `id`,
#'   `chr`, `pos`, `z` (as given), `reason`, `index` (the panel's row of the
#'   variant with these alleles, or `NA`) and `lead` (whether it led a signal).
#'   In both, `pos` is in the panel's build; if the study's is another, its
#'   positions are in `study_pos`.
#' @export
#' @examples
#' folder <- system.file("extdata", package = "h2d2r")
#' gwas <- read_sumstats(file.path(folder, "gwas.fastGWA.gz"))
#' panel <- read_plink(file.path(folder, "eur"))
#' aligned <- harmonize(gwas, panel)
#' head(aligned)
#' table(attr(aligned, "dropped")$reason)
harmonize <- function(sumstats, reference, n = NULL,
                      match_by = c("position", "id"),
                      palindromic = c("auto", "frequency", "drop", "keep"),
                      min_info = 0.3, min_maf = 0.01, min_hwe_p = 1e-6,
                      max_missing = 0.1, max_logit_diff = 0.5,
                      max_se_ratio = 2, max_fst = 0.02, chain = NULL) {
  match_by <- check_choice(match_by, c("position", "id"))
  limits <- list(
    palindromic = check_choice(palindromic,
                               c("auto", "frequency", "drop", "keep")),
    info = check_number(min_info, 0, 1),
    maf = check_number(min_maf, 0, 0.5),
    hwe_p = check_number(min_hwe_p, 0, 1),
    missing = check_number(max_missing, 0, 1),
    logit_diff = check_ceiling(max_logit_diff, 0),
    se_ratio = check_ceiling(max_se_ratio, 1),
    fst = check_ceiling(max_fst, 0)
  )
  study <- as_study(sumstats, n)
  reference <- as_reference(reference)
  study <- if (is.null(chain)) {
    name_like_panel(study, reference)
  } else {
    lift_study(study, chain)
  }
  matches <- match_study(study, reference, match_by)
  if (doubts_a1(study) && is_absent(study$eaf)) check_a1_is_effect(matches)
  outcome <- screen_variants(study, reference, matches, limits)
  variants <- reference$variants
  kept <- outcome$kept
  moved <- !is.null(chain) || match_by == "id" &&
    any(study$pos[kept$row] != variants$pos[kept$index], na.rm = TRUE)
  report_harmonized(kept, matches$kind, outcome$reasons, moved)
  leads <- name_losses(study, kept$row, outcome$reasons, matches$index,
                       variants)
  if (moved && is.null(chain)) {
    study$study_pos <- study$pos
    study$pos <- variants$pos[matches$index]
  }
  collect_garbage(nrow(kept))
  structure(
    align_study(study, kept, variants),
    dropped = list_dropped(study, outcome$reasons, matches, variants, leads)
  )
}

# `kept` (see filter_matches()), and for each row of the study its place in
# drop_reasons, or NA, as `reasons`.
screen_variants <- function(study, reference, matches, limits) {
  reasons <- match(match_kinds, drop_reasons)[matches$kind]
  # In the panel's order, which lets its genotypes be read in one pass.
  rows <- which(is.na(reasons))
  if (is.unsorted(matches$index[rows])) rows <- rows[order(matches$index[rows])]
  found <- filter_matches(study, rows, matches, reference, limits)
  reasons[rows] <- found$reason <- mark_duplicates(found, study)
  kept <- take_rows(found[names(found) != "reason"], which(is.na(found$reason)))
  list(kept = kept, reasons = reasons)
}

# Left to itself, R lets a gigabyte of temporaries pile up on a whole genome.
collect_garbage <- function(rows) if (rows > 5e6) gc()

# A run reads its table first, to see whether it holds `several` traits.
as_study <- function(sumstats, n, several = FALSE) {
  if (isTRUE(attr(sumstats, "checked"))) {
    return(sumstats)
  }
  study <- load_sumstats(sumstats, n = n)
  if (is_absent(study$effect_allele)) {
    stop_h2d2(
      "no_alleles", "The summary statistics have no alleles, so their signs ",
      "cannot be aligned with the panel. Add an `effect_allele` column."
    )
  }
  if (!several && !is.null(study[["trait"]])) {
    stop_h2d2(
      "several_traits", "The summary statistics hold several traits (",
      enumerate(unique(study$trait), 3), "). Pass the rows of one, or give ",
      "them all to h2d2_gwas()."
    )
  }
  if (!"effect_allele" %in% names(sumstats)) {
    inform_h2d2("read", attr(study, "reading"))
  }
  structure(study, checked = TRUE)
}

# The reference's variants, its size, and a function giving their statistics.
as_reference <- function(reference) {
  if (!is.data.frame(reference)) {
    panel <- as_panel(reference)
    variants <- panel$variants
    stats <- function(index) panel_quality(panel, index)
    people <- panel_size(panel)
  } else {
    variants <- as_reference_table(reference)
    stats <- function(index) {
      list(alt_freq = (variants[["alt_freq"]] %||% NA_real_)[index])
    }
    people <- Inf
  }
  variants$alt <- normalize_allele(variants$alt)
  variants$ref <- normalize_allele(variants$ref)
  list(variants = variants, stats = stats, people = people,
       chromosomes = distinct_values(variants$chr))
}

align_study <- function(study, found, variants) {
  sign <- 1L - 2L * found$swapped
  from_panel <- function(column) variants[[column]][found$index]
  from_study <- function(column) study[[column]][found$row]
  aligned <- list2DF(list(
    index = found$index, variant = from_panel("id"), id = from_study("id"),
    chr = from_panel("chr"), pos = from_panel("pos"),
    effect_allele = from_panel("alt"), other_allele = from_panel("ref"),
    beta = from_study("beta") * sign, se = from_study("se"),
    z = from_study("z") * sign, p = from_study("p"), n = from_study("n"),
    eaf = turn_frequency(from_study("eaf"), found$swapped), maf = found$maf,
    z_error = from_study("z_error")
  ))
  aligned$study_pos <- from_study("study_pos")
  aligned
}
