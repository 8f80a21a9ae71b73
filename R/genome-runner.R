# A study holds all that is needed to fit any one region, now or again later:
#   variants  sorted by position, within each trait of a file of many: index
#             (row of the panel), variant, chr, pos, effect_allele,
#             other_allele, maf and weight; for a GWAS, the statistics of
#             harmonize() and unmeasured
#   guests    for a GWAS, see find_guests()
#   regions   region, chr, start, end; run_study() adds seed, and first and last
#             unless they are there
#   traits    for QTL, a samples x regions matrix
#   shared    what every region needs: kind, panel, settings and so on
# genome-studies.R says how a joint run differs.
run_study <- function(study, qc, record, out_dir) {
  regions <- study$regions
  if (is.null(regions$first)) {
    regions <- cbind(regions, region_spans(regions, study$variants))
  }
  regions$seed <- with_seed(record$seed, draw_seeds(nrow(regions)))
  study$regions <- regions
  filled <- which(regions$last >= regions$first)
  if (length(filled) < nrow(regions)) {
    inform_h2d2(
      "empty_regions", "Skipping ",
      count_of(nrow(regions) - length(filled), "region"), " with no variant (",
      enumerate(regions$region[-filled], 3), ")."
    )
  }
  if (is_joint(study)) study$shared <- learn_from_genome(study, filled, out_dir)
  results <- vector("list", nrow(regions))
  results[filled] <- map_tasks(
    length(filled), function(i) region_task(study, filled[i]), region_result,
    study$shared, out_dir, "regions"
  )
  if (all(vapply(results[filled], is_failure, NA))) {
    stop_h2d2("failed_regions", "Every region failed. The first said: ",
              conditionMessage(results[[filled[1]]]))
  }
  run <- new_run(study, results, qc)
  run$record <- as.list(record, sorted = TRUE)
  if (!is.null(out_dir)) write_run(run, out_dir)
  warn_about_regions(run$regions)
  run
}

region_task <- function(study, i) {
  needed <- is_joint(study) | names(study$variants) %in% c(
    "index", "variant", "pos", "weight", "z", "n", "z_error", "unmeasured",
    "maf", "se", "chr", "effect_allele", "other_allele"
  )
  list(variants = take_rows(study$variants[needed], fitted_rows(study, i)),
       guests = study$guests[[i]], trait = study$traits[, i],
       seed = study$regions$seed[i])
}

# A list of the `fit`, and of `variants`: a data frame that gives each variant's
# tag (a row of itself), the tag's `column` in the fit, and its
# `share` of the tag's effect and `sign` relative to it. For a GWAS it also says
# why a variant is `unmeasured`.
fit_region <- function(task, shared) {
  fit <- switch(shared$kind, gwas = fit_gwas_region, qtl = fit_qtl_region)
  if (!is.null(shared$studies)) fit <- fit_joint_region
  with_seed(task$seed, fit(task, shared))
}

# What a run keeps of a region. The fit and its draws are let go.
region_result <- function(task, shared) {
  notes <- character()
  region <- withCallingHandlers(
    fit_region(task, shared),
    warning = function(w) {
      in_tables <- inherits(w, c("h2d2r_set_aside", "h2d2r_not_converged"))
      if (!in_tables) notes <<- c(notes, conditionMessage(w))
      invokeRestart("muffleWarning")
    },
    h2d2r_message = function(m) invokeRestart("muffleMessage")
  )
  summarise <- if (is.null(shared$studies)) single_result else joint_result
  result <- summarise(region, task, shared)
  notes <- c(notes, result$notes)
  converged <- region$fit$diagnostics$converged
  result$region$status <- if (converged) "ok" else "not converged"
  result$region$note <-
    if (length(notes)) paste(notes, collapse = " ") else NA_character_
  result[names(result) != "notes"]
}

single_result <- function(region, task, shared) {
  fit <- region$fit
  r2 <- set_r2(fit)
  found <- part_from_guests(
    c(expand_to_proxies(fit, region$variants),
      list(lead_r2 = r2$lead[region$variants$column]),
      Filter(length, list(units = region$variants$units,
                          variance = region$variants$variance)),
      if (shared$kind == "qtl") marginal_statistics(fit)),
    set_columns(fit, r2), task
  )
  liability <- unname(fit$h2_liability) %||% rep(NA_real_, 3)
  c(found, region_signals(fit, region$variants, task), list(
    notes = lost_lead_note(fit),
    region = list(
      n_tags = length(fit$cl), h2 = fit$h2[["estimate"]],
      h2_lower = fit$h2[["lower"]], h2_upper = fit$h2[["upper"]],
      tau = fit$mismatch$tau, lambda = fit$mismatch$lambda, status = NA,
      note = NA, mean_signals = sum(found$variants$pip),
      p_signal = fit$p_signal,
      log_bf = fit$evidence$log_bf, h2_liability = liability[1],
      h2_liability_lower = liability[2], h2_liability_upper = liability[3]
    )
  ))
}

set_columns <- function(fit, r2) {
  list(n_tags = lengths(fit$sets$cs), cl = fit$sets$coverage,
       min_abs_corr = fit$sets$purity$min.abs.corr, mean_r2 = r2$mean)
}

# Other variants that were set aside are only listed in the tables.
lost_lead_note <- function(fit) {
  lead <- which.max(abs(fit$z))
  reason <- fit$set_aside$reason[fit$set_aside$index == lead]
  if (length(reason) && abs(fit$z[[lead]]) > significant_z) {
    paste0("The lead variant, ", names(lead), ", was set aside (", reason,
           "). Check it before trusting any set here.")
  }
}

# The tag's effect belongs to one of its group, with probability `share`. For
# exact copies this is what a fit without pruning gives.
expand_to_proxies <- function(fit, variants) {
  tags <- take_rows(as.data.frame(fit), variants$column)
  share <- variants$share
  list(
    z = variants$z, cl = share * tags$cl,
    mean = share * variants$sign * tags$mean,
    sd = sqrt(share * (tags$sd^2 + (1 - share) * tags$mean^2)),
    cs = tags$cs, ld_score = variants$ld_score, tag = variants$tag,
    set_aside = fill_gaps(variants$unmeasured, tags$set_aside),
    pip = share * tags$pip, explained_by = tags$explained_by
  )
}

warn_about_regions <- function(regions) {
  report <- function(kind, selected, ...) {
    if (any(selected)) {
      warn_h2d2(kind, count_of(sum(selected), "region"), " (",
                enumerate(regions$region[selected]), ") ", ...)
    }
  }
  failed <- regions$status == "failed"
  noted <- !failed & !is.na(regions$note)
  report("failed_regions", failed, "failed; see the run's `regions`. The ",
         "first said: ", regions$note[failed][1])
  report("not_converged", regions$status == "not converged",
         "did not converge. Raise `max_sweeps` in h2d2_control().")
  report("region_notes", noted, "gave warnings; see the run's `regions`. The ",
         "first said: ", regions$note[noted][1])
}
