test_that("long runs match the exact posteriors", {
  set.seed(1)
  # An SD can hang on a rare mode, and settles more slowly than a level.
  control <- h2d2_control(cl_mcse = 0.0012, min_sweeps = 5e5, progress = FALSE)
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

# Effects drawn from the prior, in z units.
prior_effects <- function(a, b, n) {
  gammas <- rgamma(length(a) + 1, c(a, b))
  scale <- n * gammas[seq_along(a)] / sum(gammas)
  # Dormant effects are stored as zero.
  structure(rnorm(length(a), sd = sqrt(scale * rexp(length(a)))),
            dormant = scale < 0.01 * min(1, n / b))
}

# Where the truth's `summaries` fall among the draws', with ties broken at
# random.
rank_among_draws <- function(fit, theta, summaries) {
  draws <- dense_draws(fit, seq_along(theta)) * sqrt(fit$scale$n)
  theta <- replace(c(theta), attr(theta, "dormant"), 0)
  gaps <- sweep(summaries(draws), 2, summaries(rbind(theta, theta))[1, ])
  ties <- runif(ncol(gaps)) * (colSums(gaps == 0) + 1)
  (colSums(gaps < 0) + ties) / (nrow(gaps) + 1)
}

test_that("true effects drawn from the prior have uniform ranks", {
  set.seed(1)
  root <- example_root(seq(400, 690, by = 10))
  R <- crossprod(root)
  a <- rep(c(0.01, 0.03, 0.15), 10)
  expect_uniform(replicate(400, {
    theta <- prior_effects(a, 5000, 1e5)
    fit <- suppressWarnings(h2d2_rss(
      z_on(root, theta), R, 1e5, a = a, b = 5000, R_mismatch = "none",
      control = brief
    ))
    rank_among_draws(fit, theta, function(x) {
      cbind(x[, c(2, 3, 18)], rowSums(x %*% R * x))
    })
  }))
})

test_that("ranks are uniform with more variants than the hot window holds", {
  set.seed(2)
  root <- example_root(1:930)
  R <- crossprod(root)
  a <- rep(c(0.001, 0.003), 465)
  # The sums over parts of the locus take in hot and cold variants alike.
  parts <- outer(1:930, 0:2, function(j, k) (j - 1) %/% 310 == k)
  expect_uniform(replicate(250, {
    theta <- prior_effects(a, 5000, 1e5)
    fit <- suppressWarnings(h2d2_rss(
      z_on(root, theta), R, 1e5, a = a, b = 5000, R_mismatch = "none",
      control = brief
    ))
    rank_among_draws(fit, theta, function(x) {
      cbind(x %*% R[, c(100, 600)], x^2 %*% parts)
    })
  }))
})

test_that("a sampled residual variance matches numerical integration", {
  # One variant: the residual variance integrates out in closed form.
  n <- 40
  r <- 0.55
  a <- 0.1
  b <- 4
  beta <- seq(-1.5, 2, by = 0.002) + 0.001
  share <- exp(seq(log(1e-6), log(0.9999), length.out = 1500))
  weight <- dbeta(share, a, b) * share * diff(log(share))[1]
  # The prior's mass in each cell of beta, for a Laplace of each variance.
  rate <- sqrt(2 / share)
  edges <- outer(abs(beta) - 0.001, rate, function(x, y) exp(-pmax(x, 0) * y))
  prior <- drop(edges %*% (weight * -expm1(-0.002 * rate))) / 2
  prior <- prior + (abs(beta) < 0.002) * pbeta(share[1], a, b) / 2
  squares <- 1 - 2 * r * beta + beta^2
  posterior <- prop.table(prior * squares^(-n / 2))

  set.seed(1)
  fit <- h2d2_ss(matrix(n), n * r, n, n + 1, a = a, b = b,
                 control = h2d2_control(cl_mcse = 0.001)) |> suppressWarnings()
  expect_lt(abs(fit$cl - sum(posterior * sign(beta))), 0.005)
  expect_lt(abs(fit$mean - sum(posterior * beta)), 0.005)
  expect_equal(fit$residual_variance, sum(posterior * squares) * n / (n - 2),
               tolerance = 0.01)
})

test_that("ranks are uniform when the residual variance is sampled", {
  set.seed(3)
  X <- example_root(seq(1, 930, by = 3)) * sqrt(357)
  a <- rep(0.005, 310)
  expect_uniform(replicate(250, {
    theta <- prior_effects(a, 30, 357)
    genetic <- drop(X %*% theta) / sqrt(357)
    # The fit takes the trait's variance as 1, so the noise must make it so.
    noise <- rnorm(358, sd = sqrt(max(1 - var(genetic), 0.1)))
    fit <- suppressWarnings(h2d2(X, genetic + noise, a = a, b = 30,
                                 polygenic = FALSE, control = brief))
    theta[] <- theta / sd(genetic + noise)
    rank_among_draws(fit, theta, function(x) {
      cbind(x %*% crossprod(X, X[, c(40, 200)]), rowSums(x^2))
    })
  }))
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

test_that("chains cross between two pairs that explain the scores alike", {
  # Neither pair is an improvement on half of the other, and each variant hides
  # among 75 weaker proxies.
  pairs <- rbind(c(1, 1, 0), c(1, -1, 0), c(1, 0, 1), c(1, 0, -1))
  loadings <- pairs[rep(1:4, 76), ]
  R <- cov2cor(tcrossprod(loadings) + diag(rep(c(0.002, 0.6), c(4, 300))))
  z <- rowSums(R[, 1:4]) * 7
  levels <- sapply(1:5, function(seed) {
    set.seed(seed)
    h2d2_rss(z, R, 1e5, R_mismatch = "none")$cl[1:4]
  })
  expect_lt(max(abs(levels - 0.5)), 0.04)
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
