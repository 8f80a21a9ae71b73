# A region's signals, less those whose strongest member is a guest, which its
# own region reports. `lead` counts among the task's variants, as do the Bayes
# factors in `evidence`.
region_signals <- function(fit, variants, task) {
  members <- lapply(fit$evidence$groups, function(columns) {
    which(variants$column %in% columns)
  })
  kept <- own_signals(members, variants$z, task)
  table <- fit$signals
  table$lead <- variants$tag[match(fit$evidence$leads, variants$column)]
  table$size <- lengths(members)
  table$variants <- vapply(members, function(rows) {
    paste(task$variants$variant[rows], collapse = ",")
  }, "")
  table <- take_rows(table, kept)
  # Sets come first, and part_from_guests() keeps the same ones.
  table$cs <- replace(seq_along(kept), is.na(table$cs), NA)
  in_fit <- effect_units(fit)[fit$evidence$leads[kept]]
  table[c("effect", "effect_se")] <- table[c("effect", "effect_se")] / in_fit
  evidence <- Map(expand_evidence, signal_bayes_factors(fit)[kept],
                  fit$evidence$neighbours[kept], list(variants))
  list(signals = table, evidence = evidence)
}

# Which of the signals with these `members` have their strongest in the region.
own_signals <- function(members, z, task) {
  strongest <- vapply(members, function(rows) {
    rows[order(-abs(z[rows]), task$variants$index[rows])[1]]
  }, 0L)
  which(strongest <= length(z) - length(task$guests))
}

# Gives each of `variants` the evidence and the LD of its tag.
expand_evidence <- function(factors, neighbours, variants) {
  if (length(variants$column) == length(factors$lbf)) {
    return(list(lbf = factors$lbf, z = factors$z, neighbours = neighbours))
  }
  lbf <- factors$lbf[variants$column]
  sign <- variants$sign
  slot <- match(variants$column, neighbours$index)
  index <- likeliest_variants(replace(lbf, is.na(slot), NA))
  R <- neighbour_ld(neighbours)[slot[index], slot[index]] *
    tcrossprod(sign[index])
  ld <- packed_ld(cpp_view_matrix(R), seq_along(index))
  list(lbf = lbf, z = factors$z[variants$column] * sign,
       neighbours = list(index = index, ld = ld))
}

# The study's rows that a region was fitted with.
fitted_rows <- function(study, i) {
  c(study$regions$first[i]:study$regions$last[i], study$guests[[i]])
}

# `units` turn the standardised effects of `variants`, a run's table, into
# effects per allele. `rows` are the study's rows that the table stands for.
run_signals <- function(study, results, prefixes, variants, rows, units) {
  tables <- lapply(results, `[[`, "signals")
  counts <- vapply(tables, NROW, 0L)
  owner <- rep(seq_along(tables), counts)
  found <- stack_tables(tables)
  lead <- as.integer(unlist(lapply(which(counts > 0), function(i) {
    fitted_rows(study, i)[tables[[i]]$lead]
  })))
  # Windows overlap, so a lead is looked for in its own region first.
  first <- study$regions$first[owner]
  is_own <- lead >= first & lead <= study$regions$last[owner]
  at <- match(study$regions$region, variants$region)[owner] + lead - first
  at[!is_own] <- match(lead[!is_own], rows)
  sized <- intersect(c("effect", "effect_se"), names(found))
  found[sized] <- lapply(found[sized], `*`, units[at])
  found$cs <- paste0(prefixes[owner], found$cs)[ifelse(
    is.na(found$cs), NA_integer_, seq_along(owner)
  )]
  data.frame(
    region = study$regions$region[owner], lead = variants$variant[at],
    take_rows(variants[c("chr", "pos", "effect_allele", "other_allele")], at),
    found[names(found) != "lead"]
  )
}
