# An effect is negligible up to this many standard errors; see kNegligible.
negligible_z <- 2

# The effects in the stored draws that are not negligible, and the number of
# draws as `total`.
notable_effects <- function(draws) {
  total <- length(draws$start) - 1
  at <- which(abs(draws$theta) > negligible_z)
  list(draw = findInterval(at - 1, draws$start), variant = draws$variant[at],
       entry = at, total = total)
}

# In a run, the last `guests` variants of a fit belong to other regions, which
# count their effects.
is_host <- function(variants, guests) {
  seq_along(variants) <= length(variants) - (guests %||% 0)
}

add_effect_counts <- function(fit, notable, guests = NULL) {
  draws <- notable$draw[is_host(fit$pip, guests)[notable$variant]]
  shares <- tabulate(tabulate(draws, notable$total) + 1) / notable$total
  fit$n_signals <- stats::setNames(shares, seq_along(shares) - 1)
  fit$p_signal <- 1 - shares[1]
  fit
}

# The prior variances, in z units, of the effect that a region is tested for.
tested_variances <- c(16, 64, 256)

# The log Bayes factor for an effect at one variant against none at all. It
# reads each score alone, so its mean under the null is 1 whatever the LD. The
# posterior will not serve: it credits part of a weak effect to the polygenic
# background or to negligible ones, and its prior expects several.
region_log_bf <- function(locus, a) {
  tested <- which(locus$usable & a > 0)
  if (length(tested) == 0) {
    return(0)
  }
  squares <- locus$mu[tested]^2 / (1 + locus$own[tested])
  lbf <- vapply(tested_variances, function(variance) {
    explained <- squares * variance / (1 + variance)
    if (is.finite(locus$df)) {
      explained <- -locus$n * log1p(-pmin(explained / locus$n, 1 - 1e-12))
    }
    (explained - log1p(variance)) / 2
  }, squares)
  log_sum_exp(lbf + log(proportions(a[tested]) / length(tested_variances)))
}

# For each region, the least false discovery rate at which it is called. The
# share of regions without a signal is learned from the Bayes factors, with one
# more region of each kind so that a small run cannot put it at 0 or 1.
false_discovery_rates <- function(log_bf) {
  fitted <- which(!is.na(log_bf))
  bf <- exp(pmin(log_bf[fitted], 500))
  null <- stats::optimize(function(null) {
    sum(log(null + (1 - null) * bf)) + log(null * (1 - null))
  }, 0:1, maximum = TRUE)$maximum
  local <- null / (null + (1 - null) * bf)
  rates <- cumsum(sort(local)) / seq_along(local)
  replace(log_bf, fitted, rates[rank(local, ties.method = "max")])
}
