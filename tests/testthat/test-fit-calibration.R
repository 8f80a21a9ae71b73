# Variants with up to `most` carriers, some of which are copies of each other.
rare_calls <- function(people = 1000, variants = 100, most = 30) {
  X <- matrix(0L, people, variants)
  for (j in seq_len(variants)) {
    X[sample(people, ceiling(most^runif(1, -0.2, 1))), j] <- 1L
  }
  X[, sort(sample(variants, replace = TRUE))]
}

rare_cases <- function(people) sample(people) <= people / 100

test_that("null loci have no sets, whatever the trait's tails", {
  traits <- list(
    rare_cases, function(n) exp(rnorm(n)), function(n) rt(n, 2),
    function(n) rbinom(n, 1, 0.03) * rexp(n), function(n) rnbinom(n, 0.2, 0.5),
    function(n) sample(c(5, numeric(n - 1)))
  )
  set.seed(1)
  has_set <- replicate(4, vapply(traits, function(trait) {
    X <- if (runif(1) < 0.7) rare_calls() else fam118a$X[, 1:300]
    length(suppressWarnings(h2d2(X, trait(nrow(X))))$sets$cs) > 0
  }, NA))
  expect_lte(mean(has_set), 0.05)
})

test_that("a rare effect is found, with lm()'s z, effect and R squared", {
  set.seed(2)
  X <- rare_calls(2000)
  y <- rare_cases(2000)
  X[, 7] <- 0L
  X[c(which(y)[1:8], which(!y)[1:6]), 7] <- 1L
  fit <- h2d2(X, y)
  model <- summary(lm(y ~ X[, 7]))
  expect_equal(unname(fit$sets$cs), list(7))
  expect_equal(fit$z[[7]], coef(model)[2, "t value"])
  expect_equal(coef(fit)[[8]], coef(model)[2, "Estimate"], tolerance = 0.1)
  expect_equal(fit$mean[[7]], cor(X[, 7], y), tolerance = 0.1)
  expect_equal(fit$h2[["estimate"]], model$r.squared, tolerance = 0.1)
  expect_equal(predict(fit), predict(fit, X))
})

test_that("a strong signal in a long-tailed trait keeps a narrow set", {
  set.seed(1)
  fit <- with(fam118a, h2d2(X, y, covariates = covariates))
  expect_length(fit$sets$cs, 1)
  expect_lte(length(fit$sets$cs[[1]]), 4)
  expect_true(which.max(abs(fit$z)) %in% fit$sets$cs[[1]])
})

test_that("the exact test is the G test of a two-by-two table", {
  x <- rep(c(1, 0, 1, 0), c(6, 14, 4, 1976))
  y <- rep(1:0, c(20, 1980))
  counts <- table(x, y)
  expected <- outer(rowSums(counts), colSums(counts)) / 2000
  expect_equal(exact_test(1, cbind(x), y - mean(y))$evidence,
               2 * sum(counts * log(counts / expected)), tolerance = 1e-3)
})

test_that("normal noise is fitted as it is, under large rare effects too", {
  set.seed(3)
  X <- rare_calls()
  X[, 1] <- sample(1000) <= 12
  calibration <- function(y) {
    design <- matrix(1, 1000)
    calibrated_regression(X, adjust_trait(y, design), design, 1)
  }
  expect_null(calibration(rnorm(1000)))
  expect_null(calibration(rbinom(1000, 1, 0.4)))
  expect_null(calibration(rnorm(1000) + 8 * X[, 1]))
  expect_equal(calibration(exp(rnorm(1000)) + 30 * X[, 1])$signals, 1)
})

test_that("LD given as genotypes is refused", {
  R <- cor(fam118a$X[, 1:40])
  for (X in list(R, R^2, round(R, 2), cov(fam118a$X[, 1:40]), data.frame(R),
                 R * lower.tri(R, diag = TRUE), replace(R, 2, NA))) {
    expect_error(h2d2(X, fam118a$z[1:40]), "Use h2d2_rss")
  }
  expect_s3_class(h2d2(fam118a$X[1:60, 1:60], rnorm(60)), "h2d2")
})
