turn_frequency <- function(frequency, turn) abs(turn - frequency)

minor <- function(frequency) 0.5 - abs(frequency - 0.5)

# The margin keeps a MAF of exactly the limit from failing by rounding.
is_rare <- function(maf, min_maf) maf < max(min_maf - 1e-12, 1e-12)

# The matched `rows` of the study as a data frame of `row`, `index`, `swapped`,
# `maf` and `reason`: the first of drop_reasons that applies, or NA.
filter_matches <- function(study, rows, matches, reference, limits) {
  reasons <- rep(NA_integer_, length(rows))
  drop <- function(reason, failing) {
    failing <- failing[is.na(reasons[failing])]
    reasons[failing] <<- match(reason, drop_reasons)
  }
  index <- matches$index[rows]
  panel <- reference$stats(index)
  maf <- minor(panel$alt_freq)
  if (anyNA(study$z)) drop("no z-score", which(is.na(study$z)[rows]))
  if (anyNA(study$n) && !is_absent(study$n)) {
    drop("no sample size", which(is.na(study$n)[rows]))
  }
  drop("low imputation quality", which(study[["info"]][rows] < limits$info))
  drop("rare in the panel", which(is_rare(maf, limits$maf)))
  drop("often missing in the panel", which(panel$missing_rate > limits$missing))
  drop("out of Hardy-Weinberg equilibrium", which(panel$hwe_p < limits$hwe_p))

  swapped <- matches$swapped[rows]
  eaf <- turn_frequency(study$eaf[rows], swapped)
  at <- which(matches$kind[rows] == match("palindromic", match_kinds))
  some <- spaced_rows(length(rows), 1e5)
  some <- some[match_kinds[matches$kind[rows[some]]] != "palindromic"]
  check_frequency_side(eaf[some], panel$alt_freq[some])
  check_panel_fits(eaf[some], panel$alt_freq[some], study$n[rows[some]],
                   reference$people, limits$fst)
  flip <- switch(
    limits$palindromic,
    keep = logical(length(at)), drop = rep(NA, length(at)),
    is_other_strand(eaf[at], panel$alt_freq[at])
  )
  if (limits$palindromic == "auto") {
    flip <- follow_file_strand(flip, at, study, matches$kind, rows)
  }
  drop("A/T or C/G of unknown strand", at[is.na(flip)])
  at <- at[which(flip)]
  swapped[at] <- !swapped[at]
  eaf[at] <- 1 - eaf[at]
  drop(
    "frequency differs from the panel's",
    which_differ(eaf, panel$alt_freq, panel$people %||% Inf, limits$logit_diff)
  )
  drop(
    "unexpected standard error",
    which_odd_se(study, rows, fill_gaps(eaf, maf), limits$se_ratio)
  )
  list2DF(list(
    row = rows, index = index, swapped = swapped, maf = maf, reason = reasons
  ))
}

# The paper's rule, for a panel of 275,768, with a floor for smaller panels.
which_differ <- function(eaf, alt_freq, people, limit) {
  gap <- abs(log((1 / alt_freq - 1) / (1 / eaf - 1)))
  at <- which(gap > limit)
  if (length(people) > 1) people <- people[at]
  noise <- 1 / sqrt(2 * people * alt_freq[at] * (1 - alt_freq[at]))
  at[which(gap[at] > 4 * noise)]
}

# A per-allele effect has se^2 = var(y) / (2 f (1 - f) (n + z^2)), and a
# standardised one lacks the 2 f (1 - f). The scale that fits better is used,
# with var(y) taken from the median.
which_odd_se <- function(study, rows, frequency, limit) {
  has_n <- !is_absent(study$n)
  log_variance <- function(rows, frequency) {
    log(
      study$se[rows]^2 * (if (has_n) study$n[rows] + study$z[rows]^2 else 1) *
        ((1 - frequency) * frequency)
    )
  }
  some <- spaced_rows(length(rows))
  per_allele <- log_variance(rows[some], frequency[some])
  standardised <- log_variance(rows[some], 0.5)
  if (sum(is.finite(per_allele)) < 20) {
    return(integer())
  }
  usual <- stats::median(per_allele, na.rm = TRUE)
  if (isTRUE(stats::mad(standardised, na.rm = TRUE) <
               stats::mad(per_allele, na.rm = TRUE))) {
    usual <- stats::median(standardised, na.rm = TRUE)
    frequency <- 0.5
  }
  excess <- log_variance(rows, frequency) - usual
  at <- which(abs(excess) > 2 * log(limit))
  # Without n, a small error cannot be told from a very strong effect.
  at <- at[has_n | excess[at] > 0]
  # A large log odds ratio can move the variance by up to exp(|beta|).
  at[which(abs(excess[at]) > 2 * log(limit) + abs(study$beta[rows[at]]))]
}

# The reasons of `found`, which is sorted by panel variant, with the repeats
# among its survivors added. The outcome does not depend on the study's order.
mark_duplicates <- function(found, study) {
  reasons <- found$reason
  if (!is.unsorted(found$index, strictly = TRUE)) {
    return(reasons)
  }
  repeats <- tabulate(found$index[is.na(reasons)], max(found$index))
  at <- which(repeats[found$index] > 1 & is.na(reasons))
  rows <- found$row[at]
  at <- at[order(found$index[at], study$id[rows], abs(study$z[rows]),
                 method = "radix")]
  group <- found$index[at]
  z <- study$z[found$row[at]] * (1 - 2 * found$swapped[at])
  conflicts <- unique(group[abs(z - z[match(group, group)]) > 1e-3])
  if (length(conflicts) >= max(20, sum(repeats > 0) / 2)) {
    stop_h2d2(
      "several_traits", "Most variants have several rows with different ",
      "z-scores. Pass the rows of one trait and one test."
    )
  }
  reasons[at[duplicated(group)]] <- match("duplicate", drop_reasons)
  reasons[at[group %in% conflicts]] <-
    match("conflicting duplicate", drop_reasons)
  reasons
}
