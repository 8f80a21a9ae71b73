# What a joint run learns from all its regions before it fits any, and how it
# shows its results.

# The most regions that are fitted twice, first to learn the sharing.
most_pilot_regions <- 50

# The study's `shared`, with the sharing that every region will use.
learn_from_genome <- function(study, filled, folder) {
  shared <- study$shared
  inform_h2d2("overlap", paste(describe_overlap(shared), collapse = "\n"))
  if (shared$learns) {
    shared[c("sharing", "pilot_signals")] <-
      stored_step(folder, "sharing", pilot_sharing(study, filled, folder))
  }
  inform_h2d2("sharing", paste(describe_run_sharing(shared), collapse = "\n"))
  shared
}

# `code` is evaluated once for a folder. A resumed run must not learn anew from
# a task that failed the first time, since regions have been fitted meanwhile.
stored_step <- function(folder, label, code) {
  path <- if (!is.null(folder)) part_paths(folder, paste0("learned-", label), 1)
  read_part(path) %||% {
    if (!is.null(path)) save_atomically(code, path)
    code
  }
}

# A GWAS shows which regions have signals. They are taken at even steps of their
# strength, since the strongest alone would favour the largest study.
pilot_sharing <- function(study, filled, folder) {
  if (study$shared$kind == "gwas") {
    strength <- vapply(filled, function(i) {
      max(abs(study$variants$z[fitted_rows(study, i)]), 0, na.rm = TRUE)
    }, 0)
    filled <- filled[order(-strength)][seq_len(sum(strength > significant_z))]
  }
  pilot <- filled[spaced_rows(length(filled), most_pilot_regions)]
  found <- map_tasks(length(pilot), function(i) region_task(study, pilot[i]),
                     region_patterns, study$shared, folder, "pilot")
  signals <- unlist(Filter(Negate(is_failure), found), recursive = FALSE)
  list(fit_sharing(study$shared$sharing, signals),
       sum(unlist(lapply(signals, `[[`, "probability"))))
}

# The region's own fit reports any warnings.
region_patterns <- function(task, shared) {
  fit <- suppressMessages(suppressWarnings(fit_region(task, shared)))$fit
  z <- fit$z[strongest_scores(fit$z)]
  fit$evidence$patterns[own_signals(fit$evidence$groups, z, task)]
}

describe_overlap <- function(shared) {
  overlap <- shared$overlap
  if (is.null(overlap)) {
    return(paste("Overlap is the correlation of each phenotype's residuals,",
                 "through the people that studies share."))
  }
  if (length(overlap) == 1) {
    return("One study has no overlap.")
  }
  is_apart <- is.na(shared$overlap_se %||% 0)
  pairs <- which(upper.tri(overlap) & !is_apart, arr.ind = TRUE)
  apart <- which(upper.tri(overlap) & is_apart, arr.ind = TRUE)
  pairs <- pairs[order(-abs(overlap[pairs])), , drop = FALSE]
  shown <- utils::head(pairs, 10)
  se <- shared$overlap_se[shown]
  c(
    paste0("Overlap, the correlation of null z-scores, ",
           if (is.null(se)) "as given:" else "as estimated:"),
    paste0(
      study_pairs(overlap, shown), ": ", round(overlap[shown], 2),
      if (is.null(se)) "" else sprintf(" (standard error %.2f)", se),
      recycle0 = TRUE
    ),
    if (nrow(pairs) > 10) paste("and", nrow(pairs) - 10, "smaller ones"),
    if (nrow(apart)) {
      paste0(enumerate(study_pairs(overlap, apart)),
             ": 0, as they differ in ancestry or one was left out")
    }
  )
}

study_pairs <- function(overlap, pairs) {
  studies <- rownames(overlap)
  paste(studies[pairs[, 1]], "with", studies[pairs[, 2]], recycle0 = TRUE)
}

describe_run_sharing <- function(shared) {
  c(
    if (shared$learns) {
      paste0("Sharing, as learned from ",
             count_of(round(shared$pilot_signals), "signal"), ":")
    } else {
      "Sharing, as given:"
    },
    describe_sharing(shared$sharing)
  )
}

# As single_columns(). A failed region keeps a GWAS's strongest scores.
joint_columns <- function(known, found) {
  found$z <- known[["z"]] %||% found$z
  found$observed <- fill_gaps(found$observed, is_measured(known))
  found[union(c("z", "cl", "cs"), names(found))]
}

# Completes what new_run() makes of a joint run. `effects` are all the regions'.
as_joint_run <- function(run, effects) {
  shared <- run$study$shared
  run$regions[c("h2", "h2_lower", "h2_upper", "tau", "lambda")] <- NULL
  run$regions$left_out <- as.character(run$regions$left_out)
  rows <- rep(seq_len(nrow(run$signals)), each = length(shared$studies))
  run$effects <- data.frame(
    take_rows(run$signals[c("region", "cs", "lead", "effect_allele")], rows),
    effects
  )
  run$overlap <- shared$overlap
  run$sharing <- shared$sharing
  run
}

# What summary() adds for a joint run.
joint_summary <- function(run) {
  shared <- run$study$shared
  studies <- names(shared$studies)
  count <- function(status) {
    tabulate(match(run$effects$study[run$effects$status == status], studies),
             length(studies))
  }
  fitted <- vapply(studies, function(study) {
    used <- run$variants[[paste0("set_aside_", study)]]
    out <- unique(run$variants$region[used %in% "study left out"])
    c(sum(is.na(used) & !is.na(run$variants$pip)), length(out))
  }, c(0L, 0L), USE.NAMES = FALSE)
  list(
    effects = run$effects,
    studies = data.frame(
      study = studies, scores = fitted[1, ], regions_left_out = fitted[2, ],
      with_effect = count("effect"), no_effect = count("no effect"),
      unclear = count("unclear"), no_power = count("no power"),
      not_measured = count("not measured")
    ),
    learned = list(describe_overlap(shared), describe_run_sharing(shared))
  )
}

print_joint_summary <- function(x) {
  cat("\nThe studies, and their signals by status:\n")
  print_table(x$studies)
  opposed <- x$signals$lead[x$signals$opposite_signs]
  if (length(opposed)) {
    cat("Opposite signs between studies: ", enumerate(opposed), ".\n", sep = "")
  }
  for (lines in x$learned) {
    writeLines(c("", strwrap(lines[1]),
                 strwrap(lines[-1], indent = 2, exdent = 4)))
  }
}
