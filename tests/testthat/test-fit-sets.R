test_that("sets are disjoint, pure, and reach the level of Equation 8", {
  root <- example_root()
  R <- crossprod(root)
  for (seed in 1:4) {
    set.seed(seed)
    theta <- effects_at(ncol(R), sample(ncol(R), 3), c(10, -7, 6))
    fit <- h2d2_rss(z_on(root, theta), R, 1e5)
    expect_identical(h2d2_get_cs(fit), fit$sets)
    sets <- h2d2_get_cs(fit, coverage = 0.9, min_abs_corr = 0.7)
    expect_gt(length(sets$cs), 0)
    expect_equal(anyDuplicated(unlist(sets$cs)), 0)
    for (i in which(lengths(sets$cs) > 1)) {
      set <- sets$cs[[i]]
      direction <- eigen(R[set, set])$vectors[, 1]
      level <- abs(mean(sign(h2d2r:::dense_draws(fit, set) %*% direction)))
      expect_equal(sets$coverage[i], level, tolerance = 0.002)
      expect_gte(sets$coverage[i], 0.9)
      expect_equal(sets$purity$min.abs.corr[i], min(abs(R[set, set])))
      expect_gte(sets$purity$min.abs.corr[i], 0.7)
    }
  }
})

test_that("perfect proxies are in a set together, however many", {
  set.seed(1)
  block <- c(rep(1, 400), 2:101)
  R <- diag(101)[block, block]
  fit <- h2d2_rss(c(9, rnorm(100))[block], R, 1e5)
  expect_equal(fit$sets$cs, list(L1 = 1:400))
})

test_that("two signals in LD get a set each", {
  set.seed(1)
  R <- matrix(0.6, 4, 4)
  R[1:2, 1:2] <- R[3:4, 3:4] <- 0.995
  diag(R) <- 1
  fit <- h2d2_rss(drop(R %*% c(5, 5, 4, 4)), R, 1e6)
  expect_setequal(unname(fit$sets$cs), list(1:2, 3:4))
})
