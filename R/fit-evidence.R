# What as_susie() needs of the LD, which a fit does not keep. Given the other
# signals, the log likelihood of signal i's effect at each variant is
# (theta u[[i]] - theta^2 d / 2) * precision / tau[i].
signal_evidence <- function(sampled, likelihood) {
  signals <- lapply(sampled$signals, `[[`, "members")
  theta <- sampled$mean[sampled$candidates]
  others <- lapply(signals, other_effects, signals, theta, sampled$ld)
  list(
    u = lapply(others, function(k) {
      likelihood$mu -
        cpp_combine_columns(likelihood$w, sampled$candidates[k], theta[k])
    }),
    d = sampled$diagonal, tau = rep(1, length(signals)),
    precision = 1 / sampled$residual_variance,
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
