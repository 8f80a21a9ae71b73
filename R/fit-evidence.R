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

# How many of a signal's likeliest variants keep their LD, for colocalize().
kept_neighbours <- 150

# For each signal, the `index` of those variants and their packed `ld`.
signal_neighbours <- function(fit, ld) {
  lapply(signal_bayes_factors(fit), function(factors) {
    index <- likeliest_variants(factors$lbf)
    list(index = index, ld = packed_ld(ld, index))
  })
}

likeliest_variants <- function(lbf) {
  utils::head(order(-lbf, na.last = NA), kept_neighbours)
}

# Correlations are kept in this many steps, to fit two bytes each, since a run
# holds them for every signal.
ld_steps <- 3e4

packed_ld <- function(ld, index) {
  rounded <- cpp_rounded_triangle(ld, index, ld_steps)
  writeBin(rounded, raw(), size = 2, endian = "little")
}

neighbour_ld <- function(neighbours) {
  R <- diag(0.5, length(neighbours$index))
  R[lower.tri(R)] <- readBin(neighbours$ld, 0L, length(R), size = 2,
                             endian = "little") / ld_steps
  R + t(R)
}

# For each signal, the log Bayes factor `lbf` of a normal effect at each variant
# against none, its score `z` given the other signals, and the effect's prior
# `variance` in z units. `lbf` is NA where the fit knows nothing of a variant.
signal_bayes_factors <- function(fit) {
  evidence <- fit$evidence
  known <- unname(fit$observed | fit$prior$a > 0)
  Map(function(u, tau, members) {
    u <- replace(u, !known, NA) * evidence$precision / tau
    d <- pmax(evidence$d, 1e-9) * evidence$precision / tau
    best <- members[which.max(u[members]^2 / d[members])]
    variance <- max((u[best] / d[best])^2 - 1 / d[best], 1)
    list(lbf = normal_log_bf(u, d, variance), z = u / sqrt(d),
         variance = variance)
  }, evidence$u, evidence$tau, evidence$groups)
}

# For a log likelihood of theta u - theta^2 d / 2.
normal_log_bf <- function(u, d, variance) {
  (u^2 * variance / (1 + d * variance) - log1p(d * variance)) / 2
}

log_sum_exp <- function(x) max(x) + log(sum(exp(x - max(x))))
