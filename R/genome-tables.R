# Joins the regions' results into a run's tables.

# `results` has for each region a region_result(), an error, or NULL if empty.
new_run <- function(study, results, qc) {
  regions <- study$regions
  sizes <- regions$last - regions$first + 1L
  prefixes <- paste0(
    "CS:", if (is_molecular(study)) paste0(regions$chr, "-"),
    regions$region, "-"
  )
  results <- Map(complete_result, results, sizes)
  part <- function(name) {
    tables <- lapply(results, `[[`, name)
    data.table::setDF(data.table::rbindlist(tables, fill = TRUE))
  }

  owner <- rep(seq_along(sizes), sizes)
  rows <- sequence(sizes, regions$first)
  known <- take_rows(study$variants, rows)
  found <- part("variants")
  in_set <- which(!is.na(found$cs))
  cs <- rep(NA_character_, length(owner))
  cs[in_set] <- paste0(prefixes[owner[in_set]], found$cs[in_set])
  cs <- label_guests(cs, rows, results, prefixes)
  in_set <- which(!is.na(cs))
  found$cs <- cs
  if (is_joint(study)) {
    columns <- joint_columns(known, found)
  } else {
    if (study$shared$kind == "gwas") {
      units <- gwas_units(known, owner, study$shared$settings, found$variance)
      found$units <- fill_gaps(units, found$units)
    }
    found$tag <- known$variant[(cumsum(sizes) - sizes)[owner] + found$tag]
    columns <- single_columns(known, found, study$shared$kind == "qtl")
  }
  variants <- list2DF(c(
    known[c("variant", "chr", "pos", "effect_allele", "other_allele")],
    list(region = regions$region[owner]), columns
  ))

  n_sets <- vapply(results, function(result) length(result$sets$cl), 0L)
  set_names <- paste0(rep(prefixes, n_sets), sequence(n_sets))
  fitted <- part("region")
  fitted$fdr <- false_discovery_rates(fitted$log_bf)
  if (is.null(study$shared$settings$prevalence)) {
    fitted <- fitted[!startsWith(names(fitted), "h2_liability")]
  }
  scored <- !is.na(variants$z)
  run <- structure(
    list(
      variants = variants,
      sets = run_sets(take_rows(variants, in_set), set_names, part("sets")),
      regions = data.frame(
        integer_positions(regions[c("region", "chr", "start", "end")]),
        n_variants = sizes, fitted["n_tags"], n_sets,
        max_abs_z = as.vector(tapply(
          abs(variants$z[scored]), factor(owner[scored], seq_along(sizes)), max
        )),
        fitted[-1], check.names = FALSE
      ),
      qc = qc,
      signals = run_signals(study, results, prefixes, variants, rows,
                            found$units),
      evidence = do.call(c, lapply(results, `[[`, "evidence")),
      study = study, format = run_format
    ),
    class = "h2d2_run"
  )
  if (is_joint(study)) as_joint_run(run, part("effects")) else run
}

# The columns of a run of one study, from what was `known` and what was `found`.
single_columns <- function(known, found, is_qtl) {
  c(
    list(z = known$z %||% found$z), found[c("cl", "mean", "sd", "cs")],
    list(maf = known$maf), found[c("ld_score", "tag", "set_aside")],
    list(observed = is.na(found$set_aside) & is_measured(known)),
    known[names(known) == "study_pos"],
    (if (is_qtl) found else known)[c("beta", "se", "p", "eaf", "n")],
    list(pip = found$pip, effect = found$mean * found$units,
         effect_sd = found$sd * found$units),
    found[c("explained_by", "lead_r2")]
  )
}

# Gives a failed or empty region a result, whose absent columns will be NA.
complete_result <- function(result, size) {
  if (!is.null(result) && !is_failure(result)) {
    return(result)
  }
  list(
    variants = list(z = rep(NA_real_, size)),
    region = list(
      n_tags = NA_integer_, h2 = NA, h2_lower = NA, h2_upper = NA, tau = NA,
      lambda = NA,
      status = if (size) "failed" else "no variants",
      note = if (size) conditionMessage(result) else NA_character_
    )
  )
}

run_sets <- function(members, names, fitted) {
  set <- factor(members$cs, names)
  first_by <- function(...) {
    rows <- order(set, ...)
    take_rows(members, rows[!duplicated(set[rows])])
  }
  lead <- first_by(-members$cl, -abs(members$z))
  data.frame(
    lead[c("cs", "region", "chr")], start = first_by(members$pos)$pos,
    end = first_by(-members$pos)$pos, size = tabulate(set, length(names)),
    n_tags = as.integer(fitted$n_tags), cl = as.numeric(fitted$cl),
    min_abs_corr = as.numeric(fitted$min_abs_corr), lead = lead$variant,
    lead_cl = lead$cl, lead_z = lead$z, lead_observed = lead$observed,
    max_abs_z = abs(first_by(-abs(members$z))$z),
    mean_r2 = as.numeric(fitted$mean_r2)
  )
}
