# Bayes factors for the variants that only one of two studies knows. Here each
# signal is laid out on the variants of both, with alleles aligned:
#   lbf, z    its log Bayes factors and scores; NA where its study knows nothing
#   measured  whether a score is the variant's own
#   near, ld  its likeliest variants, and their LD in its study

# Added to the diagonal of the LD, which comes from other people than the
# scores.
imputation_ridge <- 0.03

# `signal` with the `lbf` and `z` of the variants that only `other` knows.
impute_signal <- function(signal, other) {
  lacking <- is.na(signal$lbf) & !is.na(other$lbf)
  if (!any(lacking)) {
    return(signal)
  }
  common <- !is.na(signal$lbf + other$lbf)
  imputed <- from_common_scores(signal, common, other)
  signal$z[lacking] <- imputed$z[lacking]
  lbf <- fill_gaps(signal$lbf, imputed$lbf)

  # Neither study has the LD between a variant that it alone knows and one that
  # the other alone knows. So what the former add to the evidence is credited to
  # the latter too, as far as they can be proxies.
  reduced <- fill_gaps(from_common_scores(signal, common, signal)$lbf, lbf)
  gain <- log_sum_exp(stats::na.omit(lbf)) -
    log_sum_exp(stats::na.omit(reduced))
  signal$lbf <- lbf + lacking * pmax(gain + imputed$as_proxy, 0)
  signal
}

# A study that lacks a causal variant can split it into two signals. So one that
# only `other` knows may stand for both `signal` and one of its `siblings`,
# which saves the `prior` of a second effect. `imputed` is from impute_signal().
allow_for_split <- function(imputed, signal, siblings, other, prior) {
  common <- !is.na(signal$lbf + other$lbf)
  if (all(common[other$near])) {
    return(imputed)
  }
  for (sibling in siblings) {
    lead <- which.max(replace(sibling$lbf, !common, NA))
    if (!lead %in% other$near) next
    effect <- sibling$z[lead]
    whole <- signal
    whole$z[other$near] <- signal$z[other$near] +
      effect * other$ld[, match(lead, other$near)]
    whole$lbf <- normal_log_bf(whole$z, 1, effect_variance(whole))
    found <- from_common_scores(whole, common, other)
    # The signal's factors are against the sibling alone, so these must be too.
    lbf <- found$lbf - effect * signal$z[lead] -
      log_sum_exp(c(0, log(prior) + stats::na.omit(sibling$lbf)))
    better <- which(is.finite(found$as_proxy) & lbf > imputed$lbf)
    imputed$lbf[better] <- lbf[better]
    imputed$z[better] <- found$z[better]
  }
  imputed
}

effect_variance <- function(signal) max(signal$z^2 - 1, 1, na.rm = TRUE)

# The `lbf` and `z` that the `common` variants' scores give to the rest of the
# variants of `source`, through its LD. `as_proxy` is the log of a weight that
# is small if those scores say little of a variant, or deny it an effect as
# large as the signal's.
from_common_scores <- function(signal, common, source) {
  unknown <- ifelse(is.na(source$lbf), NA, 0)
  found <- list(lbf = ifelse(common, signal$lbf, unknown), z = unknown,
                as_proxy = rep(-Inf, length(common)))
  if (is.null(source$near)) {
    stop_needs_refit("The LD for variants that one study lacks", "fit or run",
                     "an earlier h2d2r")
  }
  given <- which((common & signal$measured)[source$near])
  wanted <- which(!common[source$near])
  if (length(given) == 0 || length(wanted) == 0) {
    return(found)
  }
  # Rounded LD can have negative eigenvalues.
  parts <- eigen(source$ld[given, given], symmetric = TRUE)
  whiten <- t(parts$vectors) / sqrt(abs(parts$values) + imputation_ridge)
  loadings <- whiten %*% source$ld[given, , drop = FALSE]
  u <- drop(crossprod(loadings, whiten %*% signal$z[source$near[given]]))
  d <- pmax(colSums(loadings^2), 1e-9)
  variance <- effect_variance(signal)
  lbf <- normal_log_bf(u, d, variance)

  # Each is counted from its best proxy, so that the ridge and the study's own
  # noise model cancel, and a perfect proxy has the same factor.
  proxy <- given[strongest_column(source$ld[wanted, given, drop = FALSE], 0)]
  at <- source$near[wanted]
  found$lbf[at] <- signal$lbf[source$near[proxy]] + lbf[wanted] - lbf[proxy]
  found$z[at] <- (u / sqrt(d))[wanted]
  shortfall <- pmax(sqrt(variance) * d - abs(u), 0)
  found$as_proxy[at] <- (log(d) - shortfall^2 / d / 2)[wanted]
  found
}
