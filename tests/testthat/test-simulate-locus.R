correlated_genotypes <- function(people = 200, variants = 12) {
  haplotypes <- function() {
    latent <- matrix(rnorm(people * variants), people) %*%
      chol(0.8^abs(outer(seq_len(variants), seq_len(variants), "-")))
    latent > 0.5
  }
  X <- haplotypes() + haplotypes()
  colnames(X) <- paste0("v", seq_len(variants))
  X
}

# The z-scores' departure from the model, one row a replicate.
simulated_noise <- function(R, ...) {
  arguments <- list(R = R, ...)
  t(replicate(600, {
    locus <- do.call(simulate_locus, arguments)
    locus$z - sqrt(locus$n) * drop(R %*% locus$beta)
  }))
}

test_that("z-scores are those of lm() on the returned trait", {
  set.seed(1)
  X <- correlated_genotypes()
  locus <- simulate_locus(X, n_causal = 2, h2 = 0.3)
  by_lm <- apply(X, 2, function(x) coef(summary(lm(locus$y ~ x)))[2, 3])
  expect_equal(locus$z, by_lm)
  expect_equal(locus$R, cor(X))
  expect_equal(var(drop(scale(X) %*% locus$beta)), 0.3)
  expect_equal(unname(which(locus$beta != 0)), locus$causal)
  expect_output(print(locus), "12 variants, n = 200, h2 = 0.3")
})

test_that("z-scores have the model's mean and covariance from every source", {
  set.seed(2)
  X <- correlated_genotypes()
  R <- cor(X)
  for (genotypes in list(X, NULL)) {
    for (prevalence in list(NULL, 0.1)) {
      noise <- simulated_noise(
        R, X = genotypes, n = 1e5, h2 = 0.002, prevalence = prevalence
      )
      expect_lt(max(abs(crossprod(noise) / nrow(noise) - R)), 0.25)
    }
  }
})

test_that("a binary trait's h2 is on the observed scale", {
  set.seed(3)
  locus <- simulate_locus(R = diag(5), n = 1e4, h2 = 0.01, prevalence = 0.5)
  expect_equal(locus$h2, 0.01 * 2 / pi)
})

test_that("null and polygenic loci have no causal variants", {
  set.seed(4)
  null <- simulate_locus(R = diag(20), n = 1000, n_causal = 0)
  expect_equal(c(null$h2, null$beta), rep(0, 21))
  polygenic <- simulate_locus(
    R = diag(20), n = 1000, n_causal = 0, h2_polygenic = 0.1
  )
  expect_length(polygenic$causal, 0)
  expect_true(all(polygenic$beta != 0))
  expect_equal(polygenic$h2, 0.1)
})

test_that("a panel's LD has the sampling error of its size", {
  set.seed(5)
  X <- correlated_genotypes()
  R <- cor(X)
  for (genotypes in list(X, NULL)) {
    r <- replicate(300, {
      simulate_locus(genotypes, 1000, R, panel_size = 400)$R[1, 12]
    })
    expect_lt(abs(mean(r) - R[1, 12]), 0.01)
    expect_equal(sd(r) * sqrt(400), 1 - R[1, 12]^2, tolerance = 0.15)
    tiny <- simulate_locus(genotypes, 1000, R, panel_size = 3)$R
    expect_equal(unname(diag(tiny)), rep(1, 12))
    expect_lte(max(abs(tiny)), 1 + 1e-12)
  }
})

test_that("singular, rounded and incomplete input is accepted", {
  set.seed(6)
  X <- correlated_genotypes(20, 40)
  R <- cor(X[, c(1, 1:40)])
  locus <- simulate_locus(R = R, n = 1e4)
  expect_equal(locus$z[[1]], locus$z[[2]])
  repaired <- simulate_locus(R = round(R, 2), n = 1e4)$R
  expect_gt(min(eigen(repaired)$values), -1e-8)
  expect_lt(max(abs(repaired - R)), 0.03)
  X[1:3] <- NA
  expect_true(all(is.finite(simulate_locus(as.data.frame(X), 100)$z)))
})

test_that("bad arguments are named", {
  X <- cbind(a = rep(0:1, 30), b = 1)
  expect_error(simulate_locus(n = 100), "Give genotypes")
  expect_error(simulate_locus(R = diag(3)), "`n` must be")
  expect_error(simulate_locus(X), "do not vary: b")
  expect_error(simulate_locus(R = X, n = 100), "square matrix")
  expect_error(simulate_locus(R = diag(3), n = 100), "`n_causal`")
  expect_error(simulate_locus(X, h2 = 0.6, h2_polygenic = 0.4), "below 1")
  expect_error(simulate_locus(matrix(0, 1, 50001), 100), "at most 50,000")
})

test_that("hard calls with gaps give the LD of their imputed genotypes", {
  set.seed(1)
  X <- matrix(rbinom(600, 2, 0.3), 100, dimnames = list(NULL, letters[1:6]))
  X[1:5, 2] <- NA
  R <- simulate_locus(X, n_causal = 1)$R
  X[1:5, 2] <- mean(X[, 2], na.rm = TRUE)
  expect_equal(R, cor(X), tolerance = 1e-12)
})
