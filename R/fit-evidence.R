# What as_susie() needs of the LD, which a fit does not keep. Given the other
# signals, the log likelihood of signal i's effect at each variant is
# (theta u[[i]] - theta^2 d / 2) * precision / tau[i].
signal_evidence <- function(sampled, locus, likelihood, mismatch) {
  signals <- lapply(sampled$signals, `[[`, "members")
  theta <- sampled$mean[sampled$candidates]
  others <- lapply(signals, other_effects, signals, theta, sampled$ld)
  d <- sampled$diagonal
  tau <- rep(1, length(signals))
  if (is_panel_error(mismatch, locus)) {
    # The scores themselves are exact, so a panel's error reaches a signal only
    # through the other effects that are taken out of them.
    likelihood <- list(mu = locus$mu, w = locus$ld)
    d[] <- 1
    explained <- function(k) sum(theta[k] * sampled$ld[k, k] %*% theta[k])
    share <- vapply(others, explained, 0) / explained(seq_along(theta))
    tau <- 1 + (mismatch$tau - 1) * pmin(pmax(share, 0), 1)
  }
  list(
    u = lapply(others, function(k) {
      likelihood$mu -
        cpp_combine_columns(likelihood$w, sampled$candidates[k], theta[k])
    }),
    d = d, tau = tau, precision = 1 / sampled$residual_variance,
    borderline = lapply(
      signals[seq_along(signals) > length(sampled$sets)],
      function(members) sampled$candidates[members]
    )
  )
}

# The other signals, and any sizeable effect that is not in LD with this one.
other_effects <- function(members, signals, theta, ld) {
  unlinked <- which(abs(ld[, members[1]]) < 0.3 & abs(theta) > 0.05)
  setdiff(c(unlist(signals), unlinked), members)
}

# A finite panel gives a lambda of a few percent of tau - 1. More than that
# points to errors in the scores.
is_panel_error <- function(mismatch, locus) {
  !locus$uneven_n && mismatch$lambda < 0.1 * (mismatch$tau - 1)
}
