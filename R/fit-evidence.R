# What Bayes factors need of the LD, which a fit does not keep. Given the other
# signals, the log likelihood of signal i's effect at each variant is
# (theta u[[i]] - theta^2 d / 2) * precision / tau[i]. `owner` is each variant's
# signal, of `count`.
signal_evidence <- function(sampled, likelihood, owner, count) {
  candidates <- sampled$candidates
  theta <- sampled$mean[candidates]
  owner <- owner[candidates]
  list(
    u = lapply(seq_len(count), function(i) {
      others <- which(ifelse(is.na(owner), abs(theta) > 0.05, owner != i))
      likelihood$mu -
        cpp_combine_columns(likelihood$w, candidates[others], theta[others])
    }),
    d = sampled$diagonal, tau = rep(1, count),
    precision = 1 / sampled$residual_variance
  )
}

# For each signal, the log Bayes factor `lbf` of a normal effect at each variant
# against none, whether that effect would be `positive`, and its prior
# `variance` in z units. `lbf` is NA where the fit knows nothing of a variant.
signal_bayes_factors <- function(fit) {
  evidence <- fit$evidence
  known <- fit$observed | fit$prior$a > 0
  Map(function(u, tau, members) {
    u <- u * evidence$precision / tau
    d <- pmax(evidence$d, 1e-9) * evidence$precision / tau
    best <- members[which.max(u[members]^2 / d[members])]
    variance <- max((u[best] / d[best])^2 - 1 / d[best], 1)
    lbf <- (u^2 * variance / (1 + d * variance) - log1p(d * variance)) / 2
    list(lbf = replace(lbf, !known, NA), positive = u > 0, variance = variance)
  }, evidence$u, evidence$tau, evidence$groups)
}

log_sum_exp <- function(x) max(x) + log(sum(exp(x - max(x))))
