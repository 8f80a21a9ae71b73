test_that("by default only variants that the data cannot tell apart merge", {
  sign <- c(1, -1, 1, 1, 1)
  R <- outer(sign, sign)
  R[5, -5] <- R[-5, 5] <- 0.999 * sign[-5]
  z <- c(6, -6, 5.9, -6, 6)
  expect_equal(prune_ld(R, z), c(1, 1, 3, 4, 5))
  expect_equal(prune_ld(R), c(1, 1, 1, 1, 5))
  expect_equal(prune_ld(R, c(1, 2, 3, 4, 5), threshold = 0.95), rep(5, 5))
})

test_that("tags are unlinked, and no weaker than their linked proxies", {
  set.seed(1)
  R <- ld_matrix(example_path("eur.bed"), 1:400)
  for (threshold in c(0.3, 0.8, 0.95)) {
    z <- rnorm(400)
    tag <- prune_ld(R, z, threshold)
    among_tags <- R[unique(tag), unique(tag)]
    expect_lt(max(abs(among_tags[upper.tri(among_tags)])), threshold)
    expect_gte(min(abs(R[cbind(1:400, tag)])), threshold)
    expect_true(all(abs(z[tag]) >= abs(z) & tag[tag] == tag))
  }
})

test_that("bad arguments are named", {
  expect_error(prune_ld(matrix(0, 2, 3)), "`R`")
  expect_error(prune_ld(diag(2), c(1, NA)), "`z`")
  expect_error(prune_ld(diag(2), threshold = 0), "`threshold`")
})

test_that("LD scores are free of the panel's noise", {
  set.seed(2)
  calls <- matrix(rbinom(100 * 100, 2, 0.4), 100)[, rep(1:100, each = 5)]
  scores <- ld_scores(cpp_view_matrix(cor(calls)), 100, threads = 1)
  expect_equal(mean(scores), 5, tolerance = 0.05)
})

test_that("sampled LD scores of a large locus are close to the full sums", {
  R <- cor(fam118a$X)
  ratio <- cpp_sum_r2(cpp_view_matrix(R), 2) / colSums(R^2)
  expect_lt(abs(mean(ratio) - 1), 0.02)
  expect_lt(sd(ratio), 0.12)
})
