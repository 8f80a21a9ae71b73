# A cause at variant 14 whose score is missing, and a weak one at 25.
unscored_locus <- function(seed, size) {
  set.seed(seed)
  calls <- grouped_calls(500, rep(10, 3))
  z <- scores_with_ld(calls, c(14, 25), c(size, 8))
  list(z = replace(z, 14, NA), R = cor(calls))
}

test_that("a strong cause without a score is no error in exact LD", {
  for (seed in 1:4) {
    for (size in c(30, 60)) {
      data <- unscored_locus(seed, size)
      check <- check_ld(data$z, data$R, 1e5)
      expect_equal(which(!is.na(check$flag)), 14)
      expect_equal(attr(check, "diagnosis")$mismatch$verdict, "exact")
    }
  }
  fit <- suppressWarnings(h2d2_rss(data$z, data$R, 1e5),
                          classes = "h2d2r_set_aside")
  expect_equal(fit$mean[[14]] * sqrt(1e5), 60, tolerance = 0.05)
})

test_that("a large panel keeps that cause's proxies too", {
  set.seed(1)
  R <- cor(grouped_calls(500, rep(10, 3)))
  check <- check_ld(replace(30 * R[, 14], 14, NA), R, 1e5, R_finite = 3e5)
  expect_equal(which(!is.na(check$flag)), 14)
})

test_that("a flipped proxy of that cause is still set aside, and no other", {
  for (seed in 1:4) {
    data <- unscored_locus(seed, 30)
    data$z[17] <- -data$z[17]
    check <- check_ld(data$z, data$R, 1e5)
    expect_equal(which(!is.na(check$flag)), c(14, 17))
    expect_match(check$flag[17], "allele flip")
  }
})
