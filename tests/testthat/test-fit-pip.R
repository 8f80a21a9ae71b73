# Draws of n sigma^2 psi, the variances of the effects in z units.
prior_variances <- function(count, a, b, n) {
  gammas <- sapply(c(a, b), rgamma, n = count)
  n * gammas[, seq_along(a), drop = FALSE] / rowSums(gammas) *
    rexp(count * length(a))
}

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

test_that("PIPs match numerical integration", {
  set.seed(1)
  for (case in exact_cases()[c("single", "null_pair", "tight_pair")]) {
    fit <- precise_fit(case)
    exact <- grid_posterior(case)
    expect_lt(max(abs(fit$pip - exact$pip)), 0.005)
    expect_lt(abs(fit$n_signals[["0"]] - exact$none), 0.005)
    expect_equal(fit$p_signal, sum(fit$n_signals[-1]))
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

test_that("the prior probability of no signal matches draws from the prior", {
  set.seed(1)
  a <- rep(0.01, 100)
  for (b in c(100, 5000)) {
    variances <- prior_variances(1e4, a, b, 1e4)
    none <- mean(rowSums(abs(rnorm(1e6) * sqrt(variances)) > 2) == 0)
    expect_lt(abs(h2d2r:::prior_of_no_signal(1, b, 1e4) - none), 0.02)
  }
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
