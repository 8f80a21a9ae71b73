# The components of a joint fit, from the sampler's output in z units. `model`
# is what sample_joint() gave the sampler.
new_joint_fit <- function(sampled, loci, model, options) {
  variants <- attr(loci, "variants")
  named <- function(x) stats::setNames(x, variants)
  columns <- function(x) {
    matrix(x, length(variants), dimnames = list(variants, names(loci)))
  }
  n <- vapply(loci, `[[`, 0, "n")
  sizes <- rep(n, each = length(variants))
  mean <- sampled$mean / sqrt(sizes)
  z <- study_matrix(loci, "z", NA_real_)
  for (k in seq_along(loci)) z[names(loci[[k]]$lost), k] <- loci[[k]]$lost
  fit <- structure(list(
    pip = named(pmin(pmax(sampled$pip, 0), 1)),
    level = named(sampled$level),
    cl = columns(pmin(abs(sampled$sign), 1)),
    mean = columns(mean),
    sd = columns(sqrt(pmax(sampled$square / sizes - mean^2, 0))),
    z = z,
    observed = study_matrix(loci, "usable", FALSE),
    maf = study_matrix(loci, "maf", NA_real_),
    position = if (!is.null(options$position)) {
      as_per_variant(options$position, "position", variants)
    },
    sets = NULL,
    h2 = joint_heritability(sampled$explained, model$sources, n),
    n = n,
    df = vapply(loci, `[[`, 0, "df"),
    overlap = model$overlap,
    prior = list(a = named(model$a), b = sampled$b,
                 b_method = b_method(options$b), sharing = model$sharing),
    diagnostics = list(
      converged = NA, rhat = named(sampled$rhat),
      cl_mcse = columns(sampled$sign_mcse),
      level_mcse = named(sampled$level_mcse),
      pip_mcse = named(sampled$pip_mcse), chains = options$control$chains,
      sweeps = sampled$sweeps
    ),
    mismatch = lapply(loci, `[[`, "mismatch"),
    set_aside = joint_set_aside(loci),
    draws = sampled$draws,
    candidates = list(index = sampled$candidates, ld = sampled$ld),
    evidence = list(d = sampled$diagonal),
    format_version = fit_format_version
  ), class = "h2d2_joint")
  fit$sets <- set_table(searchable(fit), sampled$sets, options$coverage,
                        options$min_abs_corr)
  fit$diagnostics$set_mcse <- fit$sets$mcse
  notable <- notable_effects(sampled$draws)
  fit <- add_effect_counts(fit, notable, options$guests)
  add_joint_signals(fit, sampled, loci, model, notable)
}

joint_heritability <- function(explained, sources, n) {
  explained <- matrix(explained, ncol = length(n))
  h2 <- vapply(seq_along(n), function(k) {
    background <- sources[[k]]$polygenic / sources[[k]]$mixing[k]^2
    summarise_heritability(explained[, k] / n[k] + background)
  }, numeric(3))
  t(`colnames<-`(h2, names(n)))
}

# The scores that were given and not used.
joint_set_aside <- function(loci) {
  variants <- attr(loci, "variants")
  stack_tables(Map(function(locus, study) {
    reason <- rep(NA_character_, length(variants))
    reason[locus$places] <- replace(locus$reason, is.na(locus$z), NA)
    reason[match(names(locus$lost), variants)] <- "no LD"
    table <- set_aside_table(variants, reason)
    list2DF(c(list(study = rep(study, nrow(table))), table))
  }, loci, names(loci)))
}

# What describe_set_aside() reads, for one study.
study_set_aside <- function(fit, study) {
  set_aside <- fit$set_aside[fit$set_aside$study == study, ]
  list(set_aside = set_aside, z = fit$z[, study], prior = fit$prior)
}

warn_joint_set_aside <- function(fit, loci) {
  for (study in names(loci)) {
    locus <- loci[[study]]
    in_study(study, warn_set_aside(study_set_aside(fit, study),
                                   known = locus$places[locus$unmeasured]))
  }
}
