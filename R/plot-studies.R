# What the panels draw of a joint fit or a joint run. `variants` are rows of its
# plot_variants().

# NULL unless `x` is joint.
studies_of <- function(x) {
  if (inherits(x, "h2d2_joint")) {
    names(x$n)
  } else if (inherits(x, "h2d2_run")) {
    names(x$study$shared$studies)
  }
}

# The `variants` with each signal's lead labelled, the studies' `scores`, and
# the `effects` of the signals in view, each with its `name` and `set`. Those
# without a set fill up to `most`, and the less likely ones are `hidden`.
joint_view <- function(x, variants, studies = studies_of(x), most = 6) {
  effects <- signal_effects(x, variants)
  in_view <- effects$lead %in% variants$variant |
    effects$set %in% levels(variants$set)
  effects <- take_rows(effects, in_view & effects$study %in% studies)
  ranked <- unique(effects$name[order(is.na(effects$set), -effects$real)])
  hidden <- intersect(ranked[-seq_len(most)], effects$name[is.na(effects$set)])
  effects <- take_rows(effects, !effects$name %in% hidden)
  effects$study <- factor(effects$study, studies)
  effects$set <- factor(effects$set, levels(variants$set))
  effects$name <- factor(effects$name, unique(effects$name))
  signal <- match(variants$variant, effects$lead)
  variants$label <- ifelse(is.na(signal), NA_character_, sprintf(
    "%s (%s)", shorten(variants$variant, 30), effects$name[signal]
  ))
  list(variants = variants, scores = stacked_scores(x, variants, studies),
       effects = effects, hidden = length(hidden))
}

signal_effects <- function(x, variants) {
  count <- length(studies_of(x))
  effects <- x$effects
  effects$real <- rep(x$signals$probability, each = count)
  if (inherits(x, "h2d2_joint")) {
    # Users may have replaced the sets.
    cs <- variant_table(x)$cs[x$evidence$leads[effects$signal]]
  } else {
    effects <- take_rows(effects, effects$region %in% variants$region |
                           effects$cs %in% levels(variants$set))
    cs <- effects$cs
  }
  effects$set <- as.character(cs)
  sets <- effects$set[count * seq_len(nrow(effects) / count)]
  names <- sprintf("S%d", seq_along(sets))
  names[!is.na(sets)] <- short_set_names(sets[!is.na(sets)])
  effects$name <- rep(make.unique(names), each = count)
  effects
}

# A copy of `variants` for each `study`, with its own heights. Leads are ringed
# there, and named among the probabilities.
stacked_scores <- function(x, variants, studies = studies_of(x)) {
  kept <- variants[c("pos", "set", "label", "faded")]
  kept$label[!is.na(kept$label)] <- ""
  stack_tables(lapply(studies, function(study) {
    own <- own_scores(x, variants, study)
    height <- minus_log10_p(list2DF(own["z"]), own$df)
    rows <- order(!is.na(kept$set), !kept$faded)
    rows <- unhidden(kept, height, rows[!is.na(height[rows])])
    c(take_rows(kept, rows), list(
      study = factor(study, studies)[rep(1, length(rows))],
      height = height[rows],
      status = c("Set aside", "Measured")[1 + own$observed[rows]]
    ))
  }))
}

# One study's `z`, whether each was `observed`, and their degrees of freedom.
own_scores <- function(x, variants, study) {
  z <- variants[[paste0("z_", study)]]
  if (inherits(x, "h2d2_joint")) {
    rows <- match(variants$variant, names(x$pip))
    return(list(z = z, observed = x$observed[rows, study], df = x$df[[study]]))
  }
  k <- match(study, studies_of(x))
  own <- x$study$shared$studies[[k]]
  n <- x$study$variants[[own_column("n", k)]][study_rows(x, variants)]
  list(z = z, observed = is.na(variants[[paste0("set_aside_", study)]]),
       df = study_df(own, n %||% length(own$samples)))
}
