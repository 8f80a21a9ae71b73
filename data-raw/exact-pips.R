# Makes the PIPs of the tests' exact cases, without the package. Their standard
# errors are below 0.0006. Run it from the repository root.

# The PIPs and levels, by importance sampling of the
# effects' variances. Given those, the effects are jointly normal.
sampled_posterior <- function(case, count) {
  size <- length(case$z)
  # A small `a` seldom gives an effect that matters, so half come from a larger.
  shapes <- matrix(case$a, count, size, TRUE)
  gammas <- rgamma(count * size, ifelse(runif(count * size) < 0.5, shapes, 0.5))
  gammas <- matrix(pmax(gammas, 1e-100), count)
  log_weight <- -rowSums(log1p(
    dgamma(gammas, 0.5) / dgamma(gammas, shapes)
  ))
  variance <- case$n * gammas / (rowSums(gammas) + rgamma(count, case$b)) *
    rexp(count * size)

  # Each effect's variance is let in by a rank-one update, in all draws at once.
  score <- matrix(case$z / sqrt(1 + case$z^2 / case$n), count, size, TRUE)
  information <- matrix(case$R, count, size^2, TRUE)
  for (j in seq_len(size)) {
    column <- information[, (j - 1) * size + seq_len(size), drop = FALSE]
    gain <- 1 / (1 / variance[, j] + column[, j])
    log_weight <- log_weight +
      (score[, j]^2 * gain + log(gain / variance[, j])) / 2
    score <- score - column * score[, j] * gain
    information <- information - gain * column[, rep(seq_len(size), size)] *
      column[, rep(seq_len(size), each = size)]
  }
  mean <- variance * score
  sd <- sqrt(variance - variance^2 * information[, diag(size) == 1])
  weight <- proportions(exp(log_weight - max(log_weight)))
  rbind(pip = colSums(weight * (pnorm(-2, mean, sd) + pnorm(-2, -mean, sd))),
        cl = colSums(weight * (2 * pnorm(mean / sd) - 1)))
}

set.seed(1)
cases <- dget("tests/testthat/fixtures/exact-posteriors.dput")
pips <- lapply(cases, function(case) {
  batches <- replicate(40, sampled_posterior(case, 2e5))
  found <- rowMeans(batches, dims = 2)
  stopifnot(apply(batches, 1:2, sd)["pip", ] / sqrt(40) < 6e-4,
            abs(abs(found["cl", ]) - case$cl) < 0.003)
  round(unname(found["pip", ]), 4)
})
dput(pips, "tests/testthat/fixtures/exact-pips.dput")
