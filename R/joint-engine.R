# The joint fit of named `loci`, each as from summary_locus() with the variants
# of its own LD. Their attribute `variants` lists those of them all. `options`
# has those of summary_options() for each study, and `overlap` may be NULL.
fit_joint_loci <- function(loci, options, overlap, sharing) {
  fit_checked <- function(may_be_exact) {
    sample_joint(checked_studies(loci, options, may_be_exact), options[[1]],
                 overlap, sharing)
  }
  fit <- fit_checked(TRUE)
  if (is.null(fit) && any(vapply(options, takes_as_exact, NA))) warn_not_exact()
  fit %||% fit_checked(FALSE) %||% stop_runaway("`z`, `R` and `overlap`")
}

# Gives each locus its `mismatch`, its `signals` and its `places` among all the
# variants. A study whose scores and LD are at odds is left out, with its
# `fault`, unless that is true of them all. A run's locus may come with one.
checked_studies <- function(loci, options, may_be_exact) {
  variants <- attr(loci, "variants")
  loci[] <- Map(function(locus, options, study) {
    locus$places <- match(locus$variants, variants)
    locus$guests <- sum(!is_host(variants, options$guests)[locus$places])
    if (is_left_out(locus)) {
      return(left_out_study(locus, locus$fault))
    }
    if (isTRUE(options$observed_only)) locus$candidate <- locus$usable
    tryCatch(in_study(study, checked_study(locus, options, may_be_exact)),
             h2d2r_error = function(error) {
               if (inherits(error, "h2d2r_bad_argument")) stop(error)
               left_out_study(locus, error)
             })
  }, loci, options, names(loci))
  faults <- Filter(length, lapply(loci, `[[`, "fault"))
  is_absent <- vapply(faults, inherits, NA, "h2d2r_no_data")
  if (length(faults) == length(loci)) stop(faults[[which.min(is_absent)]])
  for (fault in faults[!is_absent]) {
    warn_h2d2("study_left_out", conditionMessage(fault), " THIS STUDY WAS ",
              "LEFT OUT, and the others were fitted without it.")
  }
  loci
}

checked_study <- function(locus, options, may_be_exact) {
  locus$df <- residual_df(locus, options)
  if (may_be_exact && takes_as_exact(options)) {
    locus[c("mismatch", "signals")] <- list(exact_ld, cpp_pilot_signals(locus))
    return(locus)
  }
  locus <- checked_scores(locus, options, may_be_exact)
  locus$signals <- locus$diagnosis$signals
  locus
}

left_out_study <- function(locus, fault) {
  locus$fault <- fault
  verdict <- if (inherits(fault, "h2d2r_no_data")) "no data" else "left out"
  locus$mismatch <- new_mismatch(verdict = verdict)
  locus$usable[] <- locus$candidate[] <- FALSE
  locus$mu[] <- 0
  locus$signals <- integer()
  locus$df <- Inf
  locus
}

is_left_out <- function(locus) !is.null(locus$fault)

# One of the loci's fields as a matrix of all the variants by the studies.
study_matrix <- function(loci, field, absent) {
  variants <- attr(loci, "variants")
  columns <- lapply(loci, function(locus) {
    replace(rep(absent, length(variants)), locus$places,
            locus[[field]] %||% absent)
  })
  matrix(unlist(columns, use.names = FALSE), ncol = length(loci),
         dimnames = list(variants, names(loci)))
}

# The prior SD of each effect in z units, relative to the largest study's. It
# makes effects alike per allele where frequencies are known.
study_gains <- function(loci, sizes) {
  maf <- pmax(study_matrix(loci, "maf", NA_real_), 1e-4)
  varies <- vapply(loci, function(locus) {
    embed_values(locus$candidate, locus) != 0
  }, logical(nrow(maf)))
  spread <- replace(maf * (1 - maf), !varies, NA)
  widest <- do.call(pmax, c(unname(asplit(spread, 2)), na.rm = TRUE))
  relative <- replace(spread / c(widest), is.na(spread), 1)
  sqrt(relative * varies * rep(sizes / max(sizes), each = nrow(maf)))
}

# The likelihoods of the independent sources, one for each study, and each
# study's `completed` scores.
joint_sources <- function(loci, overlap, options) {
  mixing <- decorrelation(overlap, loci)
  is_mixed <- rowSums(mixing != 0) > 1
  sources <- Map(function(locus, is_mixed) {
    if (!is_mixed) study_likelihood(locus, options$polygenic)
  }, loci, is_mixed)
  completed <- Map(function(locus, source) {
    if (is.null(source) && any(locus$candidate & !locus$usable)) {
      source <- study_likelihood(locus, FALSE)
      on.exit(release_likelihood(source))
    }
    completed_scores(locus, source$widened)
  }, loci, sources)
  is_exact <- vapply(loci, function(x) x$mismatch$verdict != "widened", NA)
  twins <- same_ld(loci)
  for (k in which(is_mixed)) {
    parts <- mixing[k, ] != 0
    residual <- residual_locus(
      loci[[k]], mixing[k, ], completed, all(is_exact[parts]),
      one_ld = all(twins[parts] == twins[k])
    )
    sources[[k]] <- study_likelihood(residual, options$polygenic)
  }
  for (k in seq_along(loci)) sources[[k]]$mixing <- mixing[k, ]
  list(sources = sources, completed = completed)
}

study_likelihood <- function(locus, polygenic) {
  locus_likelihood(locus, locus$mismatch, locus$signals,
                   list(polygenic = polygenic && !is_left_out(locus),
                        guests = locus$guests))
}

sample_joint <- function(loci, options, overlap, sharing) {
  variants <- attr(loci, "variants")
  loci[] <- lapply(loci, add_embedding, loci)
  overlap <- overlap %||% locus_overlap(loci)
  made <- joint_sources(loci, overlap, options)
  on.exit(lapply(made$sources, release_likelihood))
  sources <- Map(function(source, w, locus) {
    source$mu <- embed_values(source$mu, locus)
    source[c("w", "start")] <- list(w, locus$places[source$start])
    source
  }, made$sources, embed_matrices(lapply(made$sources, `[[`, "w"), loci), loci)

  sizes <- vapply(loci, `[[`, 0, "n")
  n <- max(sizes[!vapply(loci, is_left_out, NA)])
  gain <- study_gains(loci, pmin(sizes, n))
  a <- prior_a(list(variants = variants, candidate = rowSums(gain) > 0),
               options)
  ld <- embed_matrices(lapply(loci, `[[`, "ld"), loci)
  sampled <- run_sampler(
    sources, ld, gain, n,
    list(a = a, b = options$b, correlations = pattern_correlations,
         weights = pattern_weights(sharing)),
    options
  )
  if (is.null(sampled)) {
    return(NULL)
  }
  model <- list(a = a, gain = gain, sharing = sharing, overlap = overlap,
                sources = sources, completed = made$completed, ld = ld)
  fit <- new_joint_fit(sampled, loci, model, options)
  warn_joint_set_aside(fit, loci)
  fit$diagnostics$converged <-
    check_convergence(searchable(fit), sampled, options$control)
  fit
}
