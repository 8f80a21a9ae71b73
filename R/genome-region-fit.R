# The fit of one region of a GWAS; see fit_region().
fit_gwas_region <- function(task, shared) {
  variants <- task$variants
  variants$unmeasured <- variants$unmeasured %||% NA_character_
  options <- run_options(shared$settings)
  threads <- options$control$threads
  region_ld <- ld_source(shared$panel)$ld
  ld <- region_ld(variants, threads)
  on.exit(cpp_release_matrix(ld$handle))
  z <- variants$z
  if (shared$dentist) {
    outliers <- cpp_dentist_filter(ld$handle, z)
    variants$unmeasured[outliers] <- "DENTIST-S outlier"
    variants$z[outliers] <- NA
  }
  tag <- rows <- seq_along(z)
  if (!is.null(shared$prune)) {
    tag <- choose_tags(ld$handle, variants$z, shared$prune)
  }
  tags <- which(tag == rows)
  total <- rowsum(variants$weight, tag)[match(tag, tags)]
  found <- list(
    z = z, ld_score = ld_scores(ld$handle, panel_size(shared$panel), threads),
    tag = tag, column = match(tag, tags), share = variants$weight / total,
    sign = sign(cpp_matrix_entries(ld$handle, rows, tag)),
    unmeasured = variants$unmeasured,
    variance = if (is_absent(variants$se)) ld$variance,
    units = if (anyNA(variants$maf)) region_units(variants, ld, shared$settings)
  )
  if (length(tags) < length(rows)) {
    variants <- take_rows(variants, tags)
    cpp_release_matrix(ld$handle)
    ld <- region_ld(variants, threads)
  }
  options$prior_weights <- (total / tabulate(tag)[tag])[tags]
  options$position <- variants$pos
  options$guests <- sum(!is_host(rows, length(task$guests))[tags])
  list(fit = fit_summary_locus(region_locus(variants, ld, options), options),
       variants = found)
}

region_locus <- function(variants, ld, options) {
  locus <- summary_locus(
    variants$z, variants$n, ld, variants$variant, options$z_method,
    options$control$threads, variants$z_error %||% 0
  )
  locus$unmeasured <- which(!is_measured(variants))
  locus$reason[locus$unmeasured] <- variants$unmeasured[locus$unmeasured]
  locus
}

# Stops before a long run if the panel fails at many of the strongest signals.
# `traits` are the regions of a study of several, or NULL.
check_panel_suits <- function(variants, shared, traits, probes = 10,
                              reach = 250) {
  options <- run_options(shared$settings)
  if (takes_as_exact(options)) {
    return(invisible())
  }
  measured <- which(is_measured(variants))
  size <- abs(variants$z[measured])
  faults <- list()
  for (probe in seq_len(probes)) {
    lead <- which.max(size)
    if (probe > 1 && size[lead] < significant_z) break
    near <- max(lead - reach, 1):min(lead + reach, length(size))
    rows <- measured[near]
    if (!is.null(traits)) {
      trait <- findInterval(measured[lead], traits$first)
      rows <- rows[findInterval(rows, traits$first) == trait]
      # A stretch is probed once, however many traits have a signal there.
      near <- variants$index[measured] %in% variants$index[rows]
    }
    size[near] <- -1
    site <- take_rows(variants, measured[lead])
    ends <- ld_source(shared$panel)$reach(site)
    pos <- variants$pos[rows]
    rows <- rows[variants$chr[rows] == site$chr & pos >= ends[1] &
                   pos <= ends[2]]
    faults <- c(faults, list(
      panel_fault(take_rows(variants, rows), shared$panel, options)
    ))
  }
  if (mean(lengths(faults) > 0) >= 0.4) stop_fault(Find(length, faults))
}

panel_fault <- function(variants, panel, options) {
  ld <- ld_source(panel)$ld(variants, options$control$threads)
  on.exit(cpp_release_matrix(ld$handle))
  locus <- region_locus(variants, ld, options)
  sign_fault(locus) %||% damage_fault(
    diagnose_scores(locus, as_panel_size(options$R_finite, locus))
  )
}
