# The posterior on a grid of effects, for one or two variants. The prior is that
# of independent scales, which the Dirichlet's are when b is large.
grid_posterior <- function(case) {
  edges <- seq(-12, 12, by = 0.04)
  theta <- edges[-1] - 0.02
  scale <- exp(seq(log(1e-7), log(case$n / 2), by = 0.02))
  above <- 0.5 * exp(-outer(abs(edges), sqrt(2 / scale)))
  priors <- lapply(case$a, function(a) {
    mass <- diff(c(0, pbeta(scale * exp(0.01) / case$n, a, case$b)))
    abs(diff(drop(above %*% mass)))
  })
  mu <- case$z / sqrt(1 + case$z^2 / case$n)
  alone <- Map(function(prior, mu) prior * exp(theta * mu - theta^2 / 2),
               priors, mu)
  large <- abs(theta) > 2
  if (length(mu) == 1) {
    pip <- sum(proportions(alone[[1]])[large])
    return(list(pip = pip, none = 1 - pip))
  }
  joint <- proportions(outer(alone[[1]], alone[[2]]) *
                         exp(-case$R[1, 2] * outer(theta, theta)))
  list(pip = c(sum(joint[large, ]), sum(joint[, large])),
       none = sum(joint[!large, !large]))
}

exact_cases <- function() dget(test_path("fixtures", "exact-posteriors.dput"))

# The number of signals is counted from draws, which takes more than a level.
precise_fit <- function(case) {
  control <- h2d2_control(cl_mcse = 0.0012, min_sweeps = 8e4, progress = FALSE)
  h2d2_rss(case$z, case$R, case$n, a = case$a, b = case$b, R_mismatch = "none",
           control = control)
}

test_that("PIPs match importance sampling and numerical integration", {
  set.seed(1)
  cases <- exact_cases()
  sampled <- dget(test_path("fixtures", "exact-pips.dput"))
  expect_named(sampled, names(cases))
  for (name in names(cases)) {
    fit <- precise_fit(cases[[name]])
    expect_lt(max(abs(fit$pip - sampled[[name]])), 0.005, label = name)
    expect_equal(fit$p_signal, sum(fit$n_signals[-1]))
    if (length(fit$pip) <= 2) {
      exact <- grid_posterior(cases[[name]])
      expect_lt(max(abs(fit$pip - exact$pip)), 0.005)
      expect_lt(abs(fit$n_signals[["0"]] - exact$none), 0.005)
    }
  }
})

test_that("PIPs are small where there is no signal, and their error is right", {
  set.seed(1)
  root <- example_root()
  R <- crossprod(root)
  sums <- replicate(8, sum(h2d2_rss(z_on(root, numeric(933)), R, 1e5)$pip))
  expect_lt(mean(sums), 0.5)

  z <- z_on(root, effects_at(933, c(100, 800), c(9, 4.5)))
  fits <- replicate(25, h2d2_rss(z, R, 1e5), simplify = FALSE)
  pips <- sapply(fits, `[[`, "pip")
  errors <- sapply(fits, function(fit) fit$diagnostics$pip_mcse)
  sizeable <- rowMeans(pips) > 0.02
  ratio <- sum(apply(pips, 1, var)[sizeable]) /
    sum(rowMeans(errors^2)[sizeable])
  expect_lt(abs(log(sqrt(ratio))), log(1.5))
})

test_that("a region's Bayes factor is exact, and averages 1 if null", {
  set.seed(1)
  X <- fam118a$X[1:80, c(1, 300, 600)]
  y <- rnorm(80) + X[, 2]
  residual <- resid(lm(y ~ 1))
  # Under the prior 1 / variance, the trait has a multivariate t distribution.
  log_density <- function(x, variance) {
    S <- diag(80) + variance * tcrossprod(scale(x)) / 79
    -(determinant(S)$modulus + 79 * log(sum(residual * solve(S, residual)))) / 2
  }
  exact <- outer(1:3, c(16, 64, 256), Vectorize(function(j, variance) {
    exp(log_density(X[, j], variance) - log_density(X[, j], 0))
  }))
  expect_equal(h2d2(X, y, prior_weights = 1:3)$evidence$log_bf,
               log(sum(rowMeans(exact) * 1:3 / 6)), tolerance = 1e-4)

  weighted_bf <- Vectorize(function(z) {
    locus <- list(mu = 2 * z, own = 3, usable = TRUE, df = Inf)
    exp(h2d2r:::region_log_bf(locus, 1) + dnorm(z, log = TRUE))
  })
  expect_equal(integrate(weighted_bf, -100, 100)$value, 1, tolerance = 1e-4)
})

test_that("the false discovery rate holds for normal Bayes factors", {
  set.seed(1)
  for (share in c(0.05, 0.5)) {
    real <- runif(2e4) < share
    z <- rnorm(2e4, sd = ifelse(real, 4, 1))
    log_bf <- dnorm(z, sd = 4, log = TRUE) - dnorm(z, log = TRUE)
    rates <- h2d2r:::false_discovery_rates(c(NA, log_bf))
    expect_true(is.na(rates[1]))
    expect_lt(abs(mean(!real[rates[-1] < 0.05]) - 0.05), 0.02)
  }
})
