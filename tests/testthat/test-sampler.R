test_that("long runs match the exact posteriors", {
  set.seed(1)
  control <- h2d2_control(cl_mcse = 0.0012, progress = FALSE)
  cases <- dget(test_path("fixtures", "exact-posteriors.dput"))
  for (name in names(cases)) {
    case <- cases[[name]]
    fit <- h2d2_rss(case$z, case$R, case$n, a = case$a, b = case$b,
                    R_mismatch = "none", control = control)
    moments <- c(fit$mean - case$mean, fit$sd - case$sd) / max(case$sd)
    set_error <- credible_level(fit, case$set) - case$set_cl
    expect_lt(max(abs(c(fit$cl - case$cl, set_error))), 0.005, label = name)
    expect_lt(max(abs(moments)), 0.02, label = name)
  }
})

test_that("a learned b matches numerical integration", {
  # One variant: integrate over b, sigma^2 and the Laplace effect on grids.
  z <- 4
  n <- 2000
  a <- 0.05
  mu <- z / sqrt(1 + z^2 / n)
  scale <- exp(seq(log(1e-4), log(n * 0.999), length.out = 600))
  half <- function(u) {
    rate <- sqrt(2 / scale)
    rate / 2 * sqrt(2 * pi) *
      exp((u - rate)^2 / 2 + pnorm(u - rate, log.p = TRUE))
  }
  b <- exp(seq(0, log(n), length.out = 48))
  step <- diff(log(scale))[1]
  density <- rowMeans(sapply(b, function(b) dbeta(scale / n, a, b))) *
    scale / n * step
  negligible <- mean(pbeta(scale[1] / n, a, b))
  expected <- sum(density * (half(mu) - half(-mu))) /
    (negligible + sum(density * (half(mu) + half(-mu))))

  set.seed(1)
  fit <- h2d2_rss(z, 1, n, a = a, control = h2d2_control(cl_mcse = 0.001))
  expect_lt(abs(fit$cl - expected), 0.005)
})

test_that("true effects drawn from the prior have uniform ranks", {
  set.seed(1)
  root <- example_root(seq(400, 690, by = 10))
  R <- crossprod(root)
  a <- rep(c(0.01, 0.03, 0.15), 10)
  b <- 5000
  n <- 1e5
  control <- h2d2_control(threads = 1, cl_mcse = 0.5, min_sweeps = 100)
  ranks <- replicate(400, {
    gammas <- rgamma(31, c(a, b))
    scale <- n * gammas[1:30] / sum(gammas)
    theta <- rnorm(30, sd = sqrt(scale * rexp(30)))
    fit <- suppressWarnings(h2d2_rss(
      z_on(root, theta, n), R, n, a = a, b = b, R_mismatch = "none",
      control = control
    ))
    draws <- h2d2r:::dense_draws(fit, 1:30) * sqrt(n)
    # Dormant effects are stored as zero, so their ties are broken at random.
    theta[scale < 0.01] <- 0
    summaries <- function(x) cbind(x[, c(2, 3, 18)], rowSums(x %*% R * x))
    gaps <- sweep(summaries(draws), 2, summaries(rbind(theta, theta))[1, ])
    (colSums(gaps < 0) + runif(4) * (colSums(gaps == 0) + 1)) / (nrow(gaps) + 1)
  })
  for (i in 1:4) {
    expect_gt(chisq.test(tabulate(ceiling(8 * ranks[i, ]), 8))$p.value, 0.001)
  }
})

test_that("the reported Monte Carlo error matches the spread over seeds", {
  set.seed(1)
  root <- example_root()
  R <- crossprod(root)
  z <- z_on(root, effects_at(ncol(R), c(100, 450, 800), c(9, -6, 4.5)))
  fits <- lapply(1:60, function(seed) {
    set.seed(seed)
    h2d2_rss(z, R, 1e5)
  })
  levels <- sapply(fits, `[[`, "cl")
  errors <- sapply(fits, function(fit) fit$diagnostics$cl_mcse)
  sizeable <- rowMeans(levels) > 0.02
  ratio <- sqrt(sum(apply(levels, 1, var)[sizeable]) /
                  sum(rowMeans(errors^2)[sizeable]))
  expect_gt(ratio, 0.7)
  expect_lt(ratio, 1.3)
  expect_lte(max(errors), 0.01)
})

test_that("chains cross between a tag and the two effects that it tags", {
  # Both modes matter, and the states between them are far less likely.
  R <- matrix(c(1, 0.7, 0, 0.7, 1, 0.7, 0, 0.7, 1), 3)
  z <- c(28, 39.37, 28)
  levels <- sapply(1:5, function(seed) {
    set.seed(seed)
    h2d2_rss(z, R, 1e6, z_method = "score", a = 0.005, b = 1000)$cl
  })
  expect_true(all(levels > 0.05 & levels < 0.95))
  expect_lt(max(apply(levels, 1, sd)), 0.02)
})

test_that("chains weigh two modes that differ in three effects", {
  # The first three variants sum to the last three, so the data cannot choose
  # between the triples, and the prior favours the first by two to one.
  side <- rep(c(1, -1), each = 3)
  R <- cov2cor(diag(6) - tcrossprod(side) / 6)
  z <- drop(R %*% c(30, 30, 30, 0, 0, 0))
  set.seed(1)
  fit <- h2d2_rss(z, R, 1e6, z_method = "score", a = c(2, 1, 1, 1, 1, 1) / 1e4,
                  b = 1000, R_mismatch = "none",
                  control = h2d2_control(chains = 24, cl_mcse = 0.005))
  expect_true(fit$converged)
  expect_lt(max(abs(fit$cl - rep(2:1 / 3, each = 3))), 0.02)
})

test_that("susieR's convergence example gives its two signals", {
  skip_if_not_installed("susieR")
  data("FinemappingConvergence", package = "susieR", envir = environment())
  set.seed(1)
  fit <- with(FinemappingConvergence, h2d2_ss(XtX, Xty, yty, n))
  expect_sets_hold(fit, c(34, 87))
})

test_that("a seed fixes the fit at any thread count, also after a fork", {
  panel <- cor(fam118a$X[1:200, ])
  fit <- function(threads) {
    set.seed(3)
    control <- h2d2_control(threads = threads)
    suppressWarnings(h2d2_rss(fam118a$z, panel, 358, control = control))
  }
  threaded <- fit(2)
  expect_identical(fit(1), threaded)
  skip_on_os("windows")
  expect_identical(parallel::mclapply(1:2, fit, mc.cores = 2)[[2]], threaded)
})

test_that("running out of sweeps warns and names variants", {
  set.seed(1)
  for (sweeps in c(4, 50, 300)) {
    control <- h2d2_control(cl_mcse = 0.001, max_sweeps = sweeps)
    expect_warning(
      fit <- h2d2(fam118a$X, fam118a$y, control = control), "variants? 22_",
      class = "h2d2r_not_converged"
    )
    expect_false(fit$diagnostics$converged)
    expect_lte(fit$diagnostics$sweeps, sweeps)
    expect_true(all(is.finite(c(fit$cl, fit$sd, fit$h2))))
  }
})
