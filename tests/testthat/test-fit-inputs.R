columns <- seq(1, 930, by = 3)
X <- fam118a$X[, columns]
y <- fam118a$y
set.seed(1)
weak <- drop(scale(X[, c(40, 200)]) %*% c(0.4, -0.3)) + rnorm(358)

test_that("the three entry points agree", {
  control <- h2d2_control(cl_mcse = 0.003)
  centred <- scale(X, scale = FALSE)
  marginal <- apply(X, 2, function(x) coef(summary(lm(weak ~ x)))[2, 1:2])
  set.seed(1)
  full <- h2d2(X, weak, control = control)
  ss <- h2d2_ss(
    crossprod(centred), crossprod(centred, weak), 357 * var(weak), 358,
    X_colmeans = colMeans(X), y_mean = mean(weak), control = control
  )
  rss <- h2d2_rss(
    bhat = marginal[1, ], shat = marginal[2, ], R = cor(X), n = 358,
    var_y = var(weak), estimate_residual_variance = TRUE, control = control
  )
  for (other in list(ss, rss)) {
    expect_lt(max(abs(other$cl - full$cl)), 0.015)
    expect_lt(max(abs(coef(other) - coef(full))[-1]), 0.015)
    expect_equal(other$z, full$z, tolerance = 1e-6)
    expect_equal(other$residual_variance, full$residual_variance,
                 tolerance = 0.01)
  }
  expect_equal(coef(ss)[1], coef(full)[1], tolerance = 0.05)
  expect_equal(full$residual_variance, 1, tolerance = 0.15)
})

test_that("covariates give the z-scores and effects of lm()", {
  covariates <- data.frame(
    fam118a$covariates[, 1:4], site = rep(c("a", "b", "c"), length.out = 358)
  )
  set.seed(1)
  fit <- h2d2(X, y, covariates = covariates)
  lead <- which.max(abs(fit$z))
  reference <- coef(summary(lm(y ~ X[, lead] + ., covariates)))[2, ]
  expect_equal(fit$z[[lead]], reference[["t value"]], tolerance = 1e-6)
  total <- coef(lm(predict(fit) ~ X[, lead] + ., covariates))[[2]]
  expect_equal(total, reference[["Estimate"]], tolerance = 0.05)
})

test_that("sparse, missing and constant genotypes are handled", {
  skip_if_not_installed("Matrix")
  gaps <- replace(X, cbind(1:50, 1:50), NA)
  filled <- apply(gaps, 2, function(x) {
    replace(x, is.na(x), mean(x, na.rm = TRUE))
  })
  fit <- function(X) withr::with_seed(1, h2d2(X, weak))
  expect_equal(fit(gaps)$z, fit(filled)$z)
  expect_equal(predict(fit(gaps)), predict(fit(gaps), filled))
  expect_equal(fit(Matrix::Matrix(gaps, sparse = TRUE))$cl, fit(gaps)$cl)
  expect_equal(fit(as.data.frame(X))$cl, fit(X)$cl)

  X[, 5] <- 1L
  X[, 6] <- NA
  expect_warning(constant <- fit(X), "no variation")
  expect_equal(constant$set_aside$index, 5:6)
  expect_equal(unname(constant$cl[5:6]), c(0, 0))
})

test_that("people with a missing trait are left out", {
  expect_message(fit <- h2d2(X, replace(weak, 1:8, NA)), "8 of 358")
  r <- cor(X[-(1:8), 40], weak[-(1:8)])
  expect_equal(fit$z[[40]], r * sqrt(348 / (1 - r^2)))
})

test_that("a trait that one variant explains fully still fits", {
  set.seed(1)
  fit <- h2d2(X, X[, 40] + 0)
  expect_true(40 %in% fit$sets$cs$L1)
  expect_gt(fit$h2[["estimate"]], 0.99)
})

test_that("binary traits get a liability-scale heritability", {
  cases <- weak > median(weak)
  fit <- h2d2(X, factor(cases), prevalence = 0.01)
  # Lee et al. (2011) for a prevalence of 1% and half cases.
  expect_equal(fit$h2_liability, fit$h2 * 0.5519, tolerance = 1e-3)
  expect_gt(fit$z[[40]], 0)
  expect_error(h2d2(X, weak, prevalence = 0.01), "binary")
})

test_that("HESS equals its definition on singular LD", {
  z <- fam118a$z[columns]
  R <- cor(X)
  eigen <- eigen(R, symmetric = TRUE)
  k <- min(50, sum(eigen$values > 1))
  betahat <- z / sqrt(358 + z^2)
  f <- sum(crossprod(eigen$vectors[, 1:k], betahat)^2 / eigen$values[1:k])
  h2 <- (358 * f - k) / (358 - k)
  fit <- h2d2_rss(z, R, 358, a = 0.005, b = "hess")
  expect_equal(fit$prior$b, (1 - h2) * 0.005 * length(z) / h2, tolerance = 1e-3)
})

test_that("SuSiE's arguments get one message and unknown ones an error", {
  expect_message(h2d2_rss(5, 1, 1e4, L = 10, refine = TRUE), "`L` and `refine`")
  expect_silent(h2d2_rss(5, 1, 1e4, R_mismatch = "eb"))
  expect_error(h2d2_rss(5, 1, 1e4, covarage = 0.9), "no argument `covarage`")
  expect_error(h2d2(X, y, 10), "unnamed")
})

test_that("bad arguments are named with the variants at fault", {
  z <- c(a = 1, b = 2, c = 3)
  R <- diag(3)
  fails <- function(call, pattern) {
    expect_error(call, pattern, class = "h2d2r_error")
  }
  fails(h2d2_rss(z, R), "`n` is missing")
  fails(h2d2_rss(z, n = 100), "Give `R`")
  fails(h2d2_rss(z, diag(4), 100), "`z` has 3 variants but `R` has 4")
  fails(h2d2_rss(z, R[, 1:2], 100), "must be square")
  fails(h2d2_rss(letters, R, 100), "`z` must be a numeric vector")
  fails(h2d2_rss(numeric(), R, 100), "no variants")
  fails(h2d2_rss(z, R, -5), "`n` must be")
  fails(h2d2_rss(z, R, c(100, 1, 100)), "`n` .* variant b")
  fails(h2d2_rss(z, R, 100, bhat = z, shat = 1), "either `z`")
  fails(h2d2_rss(bhat = z, shat = c(1, 0, 1), R = R, n = 99), "`shat` .* b")
  fails(h2d2_rss(z, R, 100, prior_weights = c(1, 1, -1)), "weights.* c")
  fails(h2d2_rss(z, R, 100, prior_weights = c(0, 0, 0)), "No variant is left")
  fails(h2d2_rss(z, R, 100, a = c(0.1, 1, 0.1)), "`a` .* variant b")
  fails(h2d2_rss(z, R, 100, b = 0), "`b` must be")
  fails(h2d2_rss(z, R, 100, coverage = 95), "`coverage` must be")
  fails(h2d2_rss(z, R, 100, control = list()), "`control` must be")
  fails(h2d2_rss(z, replace(R, c(2, 4), 1.5), 100), "beyond -1 or 1")
  fails(h2d2_rss(z, replace(R + 0.1 - R / 10, 2, 0.5), 100), "not symmetric")
  fails(h2d2_rss(z, `colnames<-`(R, c("b", "a", "d")), 100), "variant c")
  fails(h2d2(X, y[-1]), "357 people")
  fails(h2d2(X, rev(y)), "another order")
  fails(h2d2(X, rep(1, 358)), "constant")
  fails(h2d2(replace(X + 0, 1, Inf), y), "infinite")
  fails(h2d2_ss(diag(3), c(1, 5, 1), 10, 100), "`Xty` .* variant 2")
  fails(h2d2_control(chains = 1), "`chains` must be")
})

test_that("oversized input is refused before it is made dense", {
  skip_if_not_installed("Matrix")
  expect_error(
    h2d2_rss(numeric(1e6), Matrix::Diagonal(1e6), 1e5), "250,000",
    class = "h2d2r_too_large"
  )
  expect_error(h2d2_rss(numeric(600), diag(600), 1e5, a = 0.5),
               class = "h2d2r_too_large")
})

test_that("individual data that would mislead a fit is refused", {
  X <- fam118a$X[, 501:540]
  y <- unname(fam118a$y)
  fails <- function(code, text) expect_error(code, text, class = "h2d2r_error")
  fails(h2d2(X, replace(1 + (y > 5), 1:9, -9)), "`y` holds -9")
  fails(h2d2(replace(X, 7, -9L), y), "`X` holds -9")
  fails(h2d2(X, y, covariates = c(-9, 2:358)), "`covariates` holds -9")
  expect_s3_class(h2d2(X, rep_len(-9:9, 358)), "h2d2")

  reversed <- setNames(y, c("other", rev(rownames(X))[-1]))
  fails(h2d2(X, reversed), "`y` names the people")
  fails(h2d2(X, y, covariates = reversed), "`covariates` names the people")
  fails(h2d2(X, y, covariates = data.frame(age = rep(NA, 358))), "empty column")
  fails(h2d2_ss(crossprod(X), crossprod(X, y), sum(y^2), 358), "uncentred")
  fails(h2d2(X), "Give `y`")
  fails(h2d2_ss(crossprod(X), y), "Give `yty` and `n`")
})

test_that("dates, lists and bare vectors are read as lm() reads them", {
  x <- fam118a$X[, 520]
  y <- fam118a$y
  covariates <- list(day = as.Date("2020-01-01") + 1:358, sex = gl(2, 179))
  fit <- h2d2(x, y, covariates = covariates)
  model <- lm(y ~ x + day + sex, covariates)
  expect_equal(fit$z[[1]], coef(summary(model))["x", 3], tolerance = 1e-3)
  fit <- example_fit()
  expect_equal(predict(fit, fam118a$X[2, ]), fit$fitted[[2]])
})

test_that("every named input is matched to the variants", {
  set.seed(1)
  z <- fam118a$z[501:540]
  R <- cor(fam118a$X[, 501:540])
  level <- function(...) withr::with_seed(1, h2d2_rss(...)$cl)
  expected <- level(z, R, 358)
  shuffled <- sample(40)
  expect_equal(level(z, R[shuffled, ], 358), expected)
  expect_equal(level(z, R, data.frame(n = rep(358L, 40))), expected)
  expect_equal(level(bhat = unname(z), shat = z * 0 + 1, n = 358,
                     R = R[shuffled, shuffled]), expected)
  twice <- c(1:40, 7)
  expect_error(level(z, R[twice, twice], 358), names(z)[7])
  weights <- setNames(runif(933), names(fam118a$z))
  expect_equal(level(z, R, 358, prior_weights = weights),
               level(z, R, 358, prior_weights = weights[501:540]))
  expect_error(level(z, replace(R, abs(R) < 0.99, NA), 358), "every pair",
               class = "h2d2r_error")
})

test_that("h2d2_rss() takes susieR's frequency filter", {
  set.seed(1)
  R <- matrix(c(1, 0.9, 0.9, 1), 2)
  fit <- h2d2_rss(c(8, 7.2), R, 1e4, maf = c(0.004, 0.2), maf_thresh = 0.01)
  expect_equal(unname(fit$cl), c(0, 1), tolerance = 0.01)
})

test_that("a trait with one extreme person is warned of", {
  set.seed(1)
  X <- fam118a$X[, 1:20]
  y <- rnorm(nrow(X))
  expect_no_warning(h2d2(X, y))
  expect_warning(h2d2(X, seq_along(y) == 1), "too few cases")
  expect_warning(h2d2(X, replace(y, 5, 15)), class = "h2d2r_trait_outlier")
})

test_that("mending keeps the entries it can, in any tile of the matrix", {
  set.seed(1)
  for (size in c(2, 31, 33, 70)) {
    R <- cor(matrix(rnorm(100 * size), 100))
    mended <- function(x) {
      suppressMessages(h2d2r:::mend_ld(x, as.character(seq_len(size))))
    }
    expect_equal(mended(R * tcrossprod(runif(size, 1, 9)))$R, R)
    expect_equal(mended(R * lower.tri(R, diag = TRUE))$R, R)
    expect_equal(mended(replace(R, lower.tri(R), NA))$R, R)
    if (size == 2) next
    lost <- sort(sample(size, 3))
    gapped <- R
    gapped[lost[1], ] <- gapped[, lost[1:2]] <- NaN
    gapped[lost[3], -lost[3]] <- Inf
    expect_equal(which(mended(gapped)$absent), lost)
    expect_equal(mended(gapped)$R[-lost, -lost], R[-lost, -lost])
  }
})

test_that("an extreme person gives no false set, and hides no strong signal", {
  X <- fam118a$X
  for (seed in c(1, 5)) {
    set.seed(seed)
    y <- replace(rnorm(358), seed, 40)
    fit <- suppressWarnings(h2d2(X, y))
    expect_null(fit$sets$cs)
  }
  expect_sets_hold(suppressWarnings(h2d2(X, y + 2 * scale(X[, 300]))), 300)
})

test_that("frequencies are folded and checked", {
  set.seed(1)
  fit <- function(...) h2d2_rss(c(8, 8), diag(2), 1e4, ...)
  expect_equal(fit(maf = c(0.999, 0.2), maf_thresh = 0.01)$cl[[1]], 0)
  expect_error(fit(maf = c(5, 20)), "not percentages")
  expect_error(fit(maf_thresh = 0.01), "needs `maf`")
})
