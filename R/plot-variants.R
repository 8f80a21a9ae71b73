# What the panels draw. `variants` are rows of variant_table(), and gain
#   height   -log10 p, on `df` degrees of freedom where it has to be computed
#   set      a factor of the sets that are present
#   label    the name of each set's lead, and otherwise NA
#   status   one of `status_shapes`
#   pruned   whether a tag stood for it, which then has their `cl` and `pip`
#   faded    whether to draw it faintly
plot_variants <- function(variants, df) {
  variants$height <- minus_log10_p(variants, df)
  cs <- as.character(variants$cs)
  sets <- setdiff(distinct_values(cs), c(NA, ""))
  sets <- sets[order(nchar(sets), sets, method = "radix")]
  variants$set <- as_factor(cs, sets)

  members <- which(!is.na(variants$set))
  members <- members[order(-variants$cl[members], -abs(variants$z[members]))]
  leads <- members[!duplicated(variants$set[members])]
  variants$label <- NA_character_
  variants$label[leads] <- shorten(variants$variant[leads], 24)

  unused <- !(variants[["observed"]] %||% TRUE)
  variants$status <- names(status_shapes)[
    replace(rep_len(1 + 2 * unused, length(cs)), is.na(variants$z), 2)
  ]
  variants$r2 <- NULL
  tag_row <- tag_rows(variants)
  variants$pruned <- variants$faded <- tag_row != seq_along(tag_row)
  if (any(variants$pruned)) {
    shared <- intersect(names(probability_labels), names(variants))
    variants[shared] <- lapply(variants[shared], tag_totals, tag_row)
  }
  variants
}

# factor() of text, which is slow on millions of rows.
as_factor <- function(text, levels) {
  structure(data.table::chmatch(as.character(text), levels), levels = levels,
            class = "factor")
}

# plot_variants() of a run, with only the columns that plots need.
run_variants <- function(run, rows = NULL) {
  variants <- run$variants[intersect(names(run$variants), c(
    "variant", "chr", "pos", "region", "z", "p", "n", "cl", "pip", "cs", "tag",
    "observed", outer(c("z_", "set_aside_"), studies_of(run), paste0)
  ))]
  if (!is.null(rows)) variants <- take_rows(variants, rows)
  plot_variants(variants, degrees_of_freedom(run, variants))
}

# A table's own `p` where it is above the floor at which programs cut it off,
# and otherwise from t, whose logarithm is finite for any z.
minus_log10_p <- function(variants, df) {
  size <- nrow(variants)
  p <- variants[["p"]]
  height <- if (is.numeric(p)) -log10(p) else rep(NA_real_, size)
  at <- which(is.na(height) | height >= 300)
  df <- rep_len(df, size)[at]
  tail <- stats::pt(-abs(variants$z[at]), replace(df, is.na(df), Inf),
                    log.p = TRUE)
  replace(height, at, -(tail + log(2)) / log(10))
}

# The degrees of freedom of `variants`, which are rows of the table of `x`.
degrees_of_freedom <- function(x, variants) {
  if (inherits(x, "h2d2")) {
    return(check_fit(x)$df)
  }
  study_df(if (inherits(x, "h2d2_run")) x$study$shared,
           sample_sizes(x, variants))
}

study_df <- function(shared, n) {
  if (identical(shared$settings$z_method, "score")) {
    return(Inf)
  }
  pmax((n %||% Inf) - 2 - (ncol(shared$covariates) %||% 0), 1)
}

# A run of format 1 kept them only with its study.
sample_sizes <- function(x, variants) {
  variants[["n"]] %||% if (inherits(x, "h2d2_run")) {
    x$study$variants[["n"]][study_rows(x, variants)] %||%
      length(x$study$shared$samples)
  }
}

study_rows <- function(run, variants) {
  data.table::chmatch(variants$variant, run$study$variants$variant)
}

# Colours for the levels of `set`, after `skip` that other panels have taken.
colours_of <- function(set, skip = 0) {
  count <- nlevels(set)
  stats::setNames(set_colours(skip + count)[skip + seq_len(count)], levels(set))
}

# "CS2" for "CS:22-7-2", if all the sets are of one region.
short_set_names <- function(sets) {
  if (length(unique(sub("[0-9]+$", "", sets))) > 1) {
    return(sets)
  }
  sub("^(CS:.*-)?([0-9]+)$", "CS\\2", sets)
}

# The legend's entries for the levels of `set`. `cs` holds all their members.
set_entries <- function(set, cs = set) {
  sizes <- tabulate(match(cs, levels(set)), nlevels(set))
  stats::setNames(
    sprintf("%s (%s)", short_set_names(levels(set)),
            vapply(sizes, count_of, "", "variant")),
    levels(set)
  )
}

# Colour alone must not be what ties a lead to its set.
name_sets_in_labels <- function(variants) {
  leads <- which(!is.na(variants$label) & !is.na(variants$set))
  if (nlevels(variants$set) > 1) {
    names <- short_set_names(levels(variants$set))[variants$set[leads]]
    variants$label[leads] <- sprintf("%s (%s)", variants$label[leads], names)
  }
  variants
}

# Each variant's squared correlation with the one in row `lead`, from the user's
# matrix `ld` or else a run's own reference.
r2_with_lead <- function(x, variants, lead, ld) {
  if (!is.null(ld)) {
    ld <- as_square_matrix(ld, "ld", keep_sparse = TRUE)
    ids <- if (inherits(x, "h2d2")) names(x$cl) else variants$variant
    at <- match(variants$variant, ids)
    return(align_matrix(ld, ids, "ld", "x")[at, at[lead]]^2)
  }
  if (!inherits(x, "h2d2_run")) {
    stop_h2d2("bad_argument", "Only a run knows its LD. To colour by LD, pass ",
              "the variants' correlation matrix as `ld`.")
  }
  source <- ld_source(x$study$shared$panel)
  known <- take_rows(x$study$variants, study_rows(x, variants))
  ends <- source$reach(take_rows(known, lead))
  near <- which(known$pos >= ends[1] & known$pos <= ends[2])
  handle <- source$ld(take_rows(known, near), 1)$handle
  on.exit(cpp_release_matrix(handle))
  r <- ld_column(handle, match(lead, near))
  replace(rep(NA_real_, nrow(variants)), near, r^2)
}

# The signal of `x` that has this set or lead, and in a run is in one of
# `regions`: its `lead`, and each variant's `log10_bf` given the other signals.
find_signal <- function(x, signal, regions) {
  if (inherits(x, "h2d2_run")) {
    signals <- check_current_run(x, "One signal's evidence")$signals
    here <- signals$region %in% regions
  } else if (inherits(x, "h2d2")) {
    x <- check_fit(x)
    leads <- names(x$cl)[x$evidence$leads]
    sets <- as.character(names(x$evidence$sets$cs))
    signals <- data.frame(lead = leads, cs = sets[seq_along(leads)])
    here <- TRUE
  } else {
    stop_h2d2("bad_argument", "`signal` needs a fit or a run, not a table.")
  }
  sets <- signals$cs[here & !is.na(signals$cs)]
  names <- c(signal, sets[short_set_names(sets) %in% signal])
  k <- which(here & (signals$cs %in% names | signals$lead %in% names))[1]
  if (is.na(k)) {
    known <- fill_gaps(signals$cs, signals$lead)[here]
    stop_argument("signal", paste0(
      "a set or a signal's lead at this locus (",
      if (length(known)) enumerate(known) else "it has none", ")"
    ), signal)
  }
  if (inherits(x, "h2d2")) {
    lbf <- stats::setNames(signal_bayes_factors(x)[[k]]$lbf, names(x$cl))
  } else {
    rows <- fitted_rows(x$study, match(signals$region[k], x$regions$region))
    lbf <- stats::setNames(x$evidence[[k]]$lbf, x$study$variants$variant[rows])
  }
  list(lead = signals$lead[k], log10_bf = lbf / log(10))
}
