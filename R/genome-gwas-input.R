# What h2d2_gwas() makes of a study and its settings, before any region is
# fitted.

# The state of one study. A file of several traits gives it `regions` too.
gwas_state <- function(sumstats, n, panel, qc, shared, exclude, regions,
                       prior_weights) {
  sumstats <- number_variants(as_study(sumstats, n, several = TRUE))
  state <- distinct_variants(sumstats) |>
    gwas_variants(panel, qc, shared$settings) |>
    drop_excluded(exclude, panel) |>
    drop_outside(regions) |>
    add_prior_weights(prior_weights)
  if (!is.null(sumstats[["trait"]])) {
    state[c("variants", "regions")] <- trait_regions(
      sumstats, state$variants, isTRUE(shared$settings$observed_only)
    )
  }
  check_panel_suits(state$variants, shared, state[["regions"]])
  state
}

qc_arguments <- function() {
  setdiff(names(formals(harmonize)), c("sumstats", "reference", "n"))
}

gwas_settings <- function(settings, panel) {
  trusted <- identical(settings$R_mismatch, "none")
  if (!trusted && !"R_finite" %in% names(settings)) {
    settings$R_finite <- panel_size(panel)
  }
  fit_settings(
    settings, "h2d2_gwas", h2d2_rss,
    supplied = c("z", "R", "X", "n", "bhat", "shat", "var_y", "prior_weights",
                 "position", "maf", "maf_thresh"),
    trial = list(z = c(1, 0), R = diag(2), n = 1000)
  )
}

gwas_variants <- function(sumstats, panel, qc, settings) {
  if (sum(names(qc) %in% qc_arguments()) < length(qc)) {
    stop_h2d2("bad_argument", "Each entry of `qc` must be named as one of ",
              toString(qc_arguments()), ".")
  }
  matched <- do.call(harmonize, c(
    alist(sumstats, ld_source(panel)$catalogue()), qc
  ))
  if (all(is.na(matched$n))) {
    stop_h2d2("bad_argument", "The summary statistics have no sample size. ",
              "Pass it as `n` (cases plus controls for a binary trait).")
  }
  matched$variant <- distinct_ids(panel, matched$index)
  matched$maf <- fill_gaps(matched$maf, minor(matched$eaf))
  columns <- c("index", "variant", "id", "chr", "pos", "study_pos",
               "effect_allele", "other_allele", "maf", "z", "n", "z_error",
               "beta", "se", "p", "eaf")
  variants <- matched[intersect(columns, names(matched))]
  variants$unmeasured <- NA_character_
  dropped <- attr(matched, "dropped")
  state <- drop_variants(
    list(variants = variants, qc = dropped[names(empty_qc())]),
    !is_placed(variants), "no position in the panel"
  )
  if (!isTRUE(settings$observed_only)) {
    state$variants <- add_unmeasured(state$variants, dropped, panel, qc)
  }
  state$variants <- sort_by_position(state$variants)
  state
}

drop_excluded <- function(state, exclude, panel) {
  if (is.null(exclude)) {
    return(state)
  }
  if (is.character(exclude) && identical(toupper(exclude), "MHC")) {
    return(drop_mhc(state, panel))
  }
  exclude <- as_regions(exclude, panel = panel)
  check_chromosomes(exclude, panel, "exclude")
  drop_variants(state, region_depth(exclude, state$variants) > 0, "excluded")
}

drop_mhc <- function(state, panel) {
  mhc <- data.frame(chr = "6", start = 25e6, end = 34e6)
  inside <- region_depth(mhc, state$variants) > 0
  if (!any(inside)) {
    return(state)
  }
  human <- is_human_genome(panel$variants$chr, panel$variants$pos)
  if (is.na(human) && !is_store(panel) && is_inbred(panel, "6")) human <- FALSE
  if (isFALSE(human)) {
    return(state)
  }
  count <- sum(inside & is_measured(state$variants))
  if (count) {
    inform_h2d2(
      "skipped_mhc", "Skipping ", count_of(count, "variant"), " in the MHC ",
      "(chr6:25-34 Mb). ",
      if (is.na(human)) {
        "The reference covers too little to show whether it is human. "
      },
      "Pass `exclude = NULL` to fit them."
    )
  }
  drop_variants(state, inside, "in the MHC")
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
