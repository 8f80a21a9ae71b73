# A variant belongs to the signal whose lead it is most correlated with, if that
# is by this much.
least_signal_r <- 0.3

# Adds `signals` to a new fit, and what as_susie(), colocalize() and a run's
# `fdr` need to its `evidence`.
add_signals <- function(fit, sampled, locus, likelihood, notable, guests) {
  groups <- signal_groups(sampled)
  found <- account_for_associations(fit, groups, locus, likelihood)
  leads <- found$leads
  signals <- describe_signals(fit, groups, leads, found$r, notable)
  joint <- joint_effects(leads, likelihood, locus)
  units <- effect_units(fit)[leads] / sqrt(locus$n)
  reasons <- why_no_set(fit, signals$probability, leads, c(
    if (fit$mismatch$verdict == "widened") "LD error",
    if (fit$h2_polygenic > 0) "the polygenic background"
  ))
  fit$signals <- list2DF(lapply(list(
    lead = names(fit$cl)[leads], probability = signals$probability,
    lead_pip = fit$pip[leads], z = fit$z[leads],
    conditional_z = joint$theta / joint$se, effect = joint$theta * units,
    effect_se = joint$se * units, cs = signals$cs,
    why_no_set = replace(reasons, !is.na(signals$cs), NA),
    size = lengths(signals$groups), variants = signals$variants
  ), unname))
  fit$evidence <- c(fit$evidence, list(
    leads = leads, groups = signals$groups, owner = signals$owner,
    explains = found$explains
  ), signal_evidence(sampled, likelihood, signals$owner, length(leads)))
  fit$evidence$neighbours <- signal_neighbours(fit, locus$ld)
  fit$evidence$log_bf <-
    region_log_bf(locus, fit$prior$a * is_host(fit$pip, guests))
  fit
}

signal_groups <- function(sampled) {
  lapply(sampled$signals, function(signal) {
    sort(sampled$candidates[signal$members])
  })
}

# For each of `leads`, whose LD is in the columns of `r`: its `probability`, its
# set `cs` and its group. `owner` is each variant's signal.
describe_signals <- function(fit, groups, leads, r, notable) {
  count <- length(leads)
  groups <- c(groups, as.list(leads[seq_len(count) > length(groups)]))
  owner <- strongest_column(r, least_signal_r)
  owner[unlist(groups)] <- rep(seq_len(count), lengths(groups))
  has_set <- seq_len(count) <= length(fit$sets$cs)
  reach <- lapply(seq_len(count), function(i) {
    signal_reach(which(owner == i), fit$pip, notable)
  })
  for (i in which(!has_set)) {
    groups[[i]] <- sort(union(leads[i], reach[[i]]$group))
  }
  list(
    groups = groups, owner = owner, cs = replace(seq_len(count), !has_set, NA),
    probability = vapply(reach, `[[`, 0, "probability"),
    variants = vapply(groups, function(k) {
      paste(names(fit$cl)[k], collapse = ",")
    }, "")
  )
}

# The `leads` of the groups, followed by each significant variant that those
# before it leave unexplained, with their LD as the columns of `r`. `explains`
# is the signal that gives each significant variant most of its score.
account_for_associations <- function(fit, groups, locus, likelihood) {
  leads <- set_leads(groups, fit$cl)
  size <- length(fit$cl)
  r <- ld_columns(locus$ld, leads, size)
  theta <- joint_effects(leads, likelihood, locus)$theta
  residual <- locus$mu - drop(r %*% theta)
  # The noise model discounts a lead's score, but the whole of it is shared with
  # the lead's neighbours.
  for (i in which(locus$usable[leads])) {
    theta[i] <- theta[i] + residual[leads[i]]
    residual <- residual - r[, i] * residual[leads[i]]
  }
  significant <- locus$usable &
    abs(fit$z) > stats::qt(2.5e-8, fit$df, lower.tail = FALSE)
  noise <- sqrt(fit$mismatch$tau + fit$mismatch$lambda + locus$own)
  open <- setdiff(which(significant), unlist(groups))
  repeat {
    if (length(leads)) {
      allowed <- pmax(abs(locus$mu[open]) / 2, 3 * noise[open])
      open <- open[abs(residual[open]) > allowed]
    }
    if (length(open) == 0) break
    lead <- open[which.max(abs(residual[open]))]
    column <- ld_column(locus$ld, lead)
    leads <- c(leads, lead)
    r <- cbind(r, column)
    theta <- c(theta, residual[lead])
    residual <- residual - column * residual[lead]
    open <- setdiff(open, lead)
  }
  explains <- strongest_column(r * rep(theta, each = size), 0)
  explains[unlist(groups)] <- rep(seq_along(groups), lengths(groups))
  explains[leads] <- seq_along(leads)
  list(leads = leads, r = r, explains = replace(explains, !significant, NA))
}

# The column of each row's largest absolute value, or NA if that is below
# `least`.
strongest_column <- function(x, least) {
  column <- max.col(cbind(abs(x), least), "first")
  replace(column, column > ncol(x), NA)
}

# The regression on all the leads at once, in z units.
joint_effects <- function(leads, likelihood, locus) {
  if (length(leads) == 0) {
    return(list(theta = numeric(), se = numeric()))
  }
  # The ridge is for leads that the data cannot tell apart.
  inverse <- solve(ld_block(likelihood$w, leads) + diag(1e-6, length(leads)))
  theta <- drop(inverse %*% likelihood$mu[leads])
  explained <- sum(theta * likelihood$mu[leads]) / locus$n
  variance <- if (is.finite(locus$df)) max(1 - explained, 1e-6) else 1
  list(theta = theta, se = sqrt(variance * abs(diag(inverse))))
}

# The `probability` of an effect among `variants`, and the `group` of those with
# the highest PIPs that holds it 95% of the time that it is there.
signal_reach <- function(variants, pip, notable) {
  variants <- variants[order(-pip[variants], method = "radix")]
  rank <- match(notable$variant, variants)
  held <- which(!is.na(rank))
  sorted <- held[order(rank[held], method = "radix")]
  best <- rank[sorted][!duplicated(notable$draw[sorted])]
  last <- max(best[ceiling(0.95 * length(best))], 1)
  # The margin keeps variants in perfect LD together.
  list(probability = length(best) / notable$total,
       group = variants[pip[variants] > 0.99 * pip[variants[last]]])
}

why_no_set <- function(fit, probability, leads, allowed_for) {
  weak <- paste(c("too weak", if (length(allowed_for)) {
    c("given", enumerate(allowed_for))
  }), collapse = " ")
  reason <- rep(weak, length(leads))
  reason[fit$prior$a[leads] == 0] <- "its lead is excluded"
  spread <- probability >= fit$sets$requested_coverage
  replace(reason, spread, "spread over variants in weak LD")
}

# Prints the signals that have no set, if any, the `most` probable first.
print_signals_without_sets <- function(signals, most = 20) {
  signals <- signals[is.na(signals$cs), ]
  if (NROW(signals)) {
    cat("\n", count_of(nrow(signals), "signal"), " without a set",
        if (nrow(signals) > most) paste(", the likeliest", most), ":\n",
        sep = "")
    shown <- c("region", "lead", "probability", "z", "size", "why_no_set")
    print_table(utils::head(
      signals[order(-signals$probability), intersect(shown, names(signals))],
      most
    ))
  }
}
