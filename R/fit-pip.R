# An effect is negligible up to this many standard errors; see kNegligible.
negligible_z <- 2

# The effects in the stored draws that are not negligible, and the number of
# draws as `total`.
notable_effects <- function(draws) {
  total <- length(draws$start) - 1
  at <- which(abs(draws$theta) > negligible_z)
  list(draw = findInterval(at - 1, draws$start), variant = draws$variant[at],
       total = total)
}

add_effect_counts <- function(fit, notable) {
  shares <- tabulate(tabulate(notable$draw, notable$total) + 1) / notable$total
  fit$n_signals <- stats::setNames(shares, seq_along(shares) - 1)
  fit$p_signal <- 1 - shares[1]
  fit
}

# The log Bayes factor for some such effect against none. Half a draw on each
# side keeps it finite.
signal_log_bf <- function(fit) {
  total <- length(fit$draws$start) - 1
  b <- if (fit$prior$b_method != "learned") fit$prior$b
  stats::qlogis((fit$p_signal * total + 0.5) / (total + 1)) +
    stats::qlogis(prior_of_no_signal(sum(fit$prior$a), b, fit$scale$n))
}

# While each `a` is small, the effects are a Poisson process in the log of their
# scale. A `b` of NULL has the prior of src/model/prior.h.
prior_of_no_signal <- function(a_sum, b, n) {
  b <- b %||% exp(seq(0, log(n * max(1, a_sum / 3)), length.out = 48))
  step <- 0.1
  scale <- exp(seq(-5, log(n) - step / 2, by = step))
  laplace_tail <- exp(-negligible_z * sqrt(2 / scale))
  rate <- step * exp(outer(b - 1, log1p(-scale / n))) %*% laplace_tail
  min(max(mean(exp(-a_sum * rate)), 1e-12), 1 - 1e-12)
}

# For each region, the least false discovery rate at which it is called. The
# share of regions without a signal is learned from the Bayes factors, with one
# more region of each kind so that a small run cannot put it at 0 or 1.
false_discovery_rates <- function(log_bf) {
  fitted <- which(!is.na(log_bf))
  bf <- exp(log_bf[fitted])
  null <- stats::optimize(function(null) {
    sum(log(null + (1 - null) * bf)) + log(null * (1 - null))
  }, 0:1, maximum = TRUE)$maximum
  local <- null / (null + (1 - null) * bf)
  rates <- cumsum(sort(local)) / seq_along(local)
  replace(log_bf, fitted, rates[rank(local, ties.method = "max")])
}
