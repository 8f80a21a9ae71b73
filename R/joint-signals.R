# Where a signal acts, it counts unless it is under two standard errors and
# also, per allele, under this share of its largest effect in any study.
least_effect_share <- 0.05

# The probability at which a verdict for or against is given.
verdict_probability <- 0.9

# A study has no power if an effect as large as the signal's largest would give
# it a smaller z than this.
powered_z <- 4

# A study has not measured a signal if it holds less than this share of the
# information that a score at the causal variant would give.
least_information <- 0.1

# Adds `signals` and `effects` to a new joint fit, and their patterns to its
# `evidence`.
add_joint_signals <- function(fit, sampled, loci, model, notable) {
  merged <- searchable(fit)
  groups <- signal_groups(sampled)
  leads <- joint_leads(merged, groups, loci, model)
  r <- merged_columns(model$ld, leads, length(fit$pip))
  found <- describe_signals(merged, groups, leads, r, notable)
  information <- 1 - vapply(model$completed, function(scores) {
    pmin(scores$error, 1)
  }, numeric(length(fit$pip)))
  information <- replace(matrix(information, length(fit$pip)), fit$observed, 1)
  drawn <- lapply(seq_along(leads), function(i) {
    signal_draws(sampled, notable, found$owner == i, r[, i], model$gain,
                 information)
  })
  ids <- names(fit$pip)
  fit$effects <- joint_effect_table(drawn, leads, fit)
  acting <- fit$effects[fit$effects$status == "effect", ]
  fit$signals <- list2DF(lapply(list(
    lead = ids[leads], probability = found$probability,
    lead_pip = fit$pip[leads], cs = found$cs,
    acts_in = vapply(seq_along(leads), function(i) {
      paste(acting$study[acting$signal == i], collapse = ",")
    }, ""),
    opposite_signs = vapply(drawn, function(x) isTRUE(x$opposed), NA),
    why_no_set = replace(
      why_no_set(merged, found$probability, leads, NULL), !is.na(found$cs), NA
    ),
    size = lengths(found$groups), variants = found$variants
  ), unname))
  fit$evidence[c("leads", "groups", "owner", "patterns")] <- list(
    leads, found$groups, found$owner, lapply(drawn, `[[`, "patterns")
  )
  fit
}

# The groups' leads, then whatever significant score of any study they leave
# unexplained.
joint_leads <- function(merged, groups, loci, model) {
  z <- study_matrix(loci, "z", NA_real_)
  usable <- study_matrix(loci, "usable", FALSE)
  for (k in seq_along(loci)) {
    scores <- model$completed[[k]]
    study <- list(cl = merged$cl, z = z[, k], df = loci[[k]]$df,
                  mismatch = loci[[k]]$mismatch)
    locus <- list(ld = model$ld[[k]], mu = scores$mu, usable = usable[, k],
                  own = scores$error, n = loci[[k]]$n, df = loci[[k]]$df)
    leads <- account_for_associations(
      study, groups, locus, list(mu = scores$mu, w = locus$ld)
    )$leads
    groups <- c(groups, as.list(leads[seq_along(leads) > length(groups)]))
  }
  leads
}

# Each variant's strongest LD with each of `leads` in any study.
merged_columns <- function(ld, leads, size) {
  columns <- lapply(unique(ld), ld_columns, leads, size)
  Reduce(function(x, y) ifelse(abs(y) > abs(x), y, x), columns)
}

# A signal's effect on each study, in the draws in which it has one among the
# variants that are its `own`. Of several, it is the one that its lead tags
# most; `r` is their LD.
signal_draws <- function(sampled, notable, own, r, gain, information) {
  held <- which(own[notable$variant])
  if (length(held) == 0) {
    return(list())
  }
  tagged <- sampled$draws$theta[notable$entry[held]] * r[notable$variant[held]]
  held <- held[order(-abs(tagged))]
  held <- held[!duplicated(notable$draw[held])]
  entry <- notable$entry[held]
  variant <- notable$variant[held]
  theta <- if (is.null(sampled$by_study)) {
    cbind(sampled$draws$theta[entry])
  } else {
    t(sampled$by_study$theta[, entry, drop = FALSE])
  }
  size <- abs(theta) / pmax(gain[variant, , drop = FALSE], 1e-12)
  largest <- size[cbind(seq_along(entry), max.col(size, "first"))]
  acts <- abs(theta) > negligible_z | size > least_effect_share * largest
  theta <- theta * sign(r[variant])
  counts <- tabulate(sampled$by_study$pattern[entry] %||% 2L)
  list(
    theta = theta, acts = colMeans(acts),
    expected_z = colMeans(largest * gain[variant, , drop = FALSE]),
    information = colMeans(information[variant, , drop = FALSE]),
    opposed = mean(rowSums(acts & theta > 0) & rowSums(acts & theta < 0)) >=
      verdict_probability,
    patterns = list(
      pattern = which(counts > 0),
      probability = prop.table(counts[counts > 0]) * nrow(theta) / notable$total
    )
  )
}

# A row for each signal and study.
joint_effect_table <- function(drawn, leads, fit) {
  studies <- names(fit$n)
  by_row <- function(summarise) {
    c(vapply(drawn, function(signal) {
      if (length(signal)) summarise(signal) else NA * fit$n
    }, fit$n))
  }
  bound <- function(p) {
    by_row(function(x) apply(x$theta, 2, stats::quantile, p, names = FALSE))
  }
  measured <- by_row(function(x) x$information) >= least_information
  measured[is.na(measured)] <- c(t(fit$observed[leads, ]))[is.na(measured)]
  probability <- replace(by_row(function(x) x$acts), !measured, NA)
  status <- rep("no power", length(probability))
  status[by_row(function(x) x$expected_z) >= powered_z] <- "unclear"
  status[probability >= verdict_probability] <- "effect"
  status[probability <= 1 - verdict_probability] <- "no effect"
  unit <- replace(rep(1 / sqrt(fit$n), length(leads)), !measured, NA)
  list2DF(lapply(list(
    signal = rep(seq_along(leads), each = length(studies)),
    lead = rep(names(fit$pip)[leads], each = length(studies)),
    study = rep(studies, length(leads)),
    status = replace(status, !measured, "not measured"),
    probability = probability, z = c(t(fit$z[leads, ])),
    effect = by_row(function(x) colMeans(x$theta)) * unit,
    lower = bound(0.025) * unit, upper = bound(0.975) * unit
  ), unname))
}
