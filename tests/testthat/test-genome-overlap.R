# Two GWAS of one polygenic trait in 2,000 people each, of whom they share
# `shared`, with two panels of others. Each stretch of 250 variants is simulated
# on its own, so that distant effects do not add chance LD.
local_cohorts <- function(shared, h2, env = parent.frame()) {
  cohorts <- list(a = 1:2000, b = 2001:4000 - shared)
  stretches <- lapply(1:8, function(i) {
    calls <- grouped_calls(5000, c(rep(c(1, 4, 20), 6), 50, 50))
    y <- scale(calls) %*% rnorm(250, 0, sqrt(h2 / 250)) + rnorm(5000)
    list(panel = calls[4001:5000, ], z = sapply(cohorts, function(people) {
      cor(calls[people, ], y[people]) * sqrt(2000)
    }))
  })
  calls <- do.call(cbind, lapply(stretches, `[[`, "panel"))
  z <- do.call(rbind, lapply(stretches, `[[`, "z"))
  panel <- read_plink(local_plink(calls[1:500, ], env = env))
  list(panel = panel, other = local_plink(calls[-(1:500), ], env = env), z = z,
       sumstats = lapply(asplit(z, 2), function(z) sumstats_for(panel, c(z))))
}

# The run fits a few variants, and must look beyond them.
overlap_run <- function(data, panels = data$panel) {
  quietly(h2d2_gwas(data$sumstats, panels,
                    data.frame(chr = 1, start = 1, end = 5000), seed = 1))
}

test_that("shared polygenic effects do not pass for shared people", {
  set.seed(1)
  data <- local_cohorts(shared = 0, h2 = 0.015)
  expect_gt(cor(data$z)[1, 2], 0.5)
  run <- overlap_run(data)
  expect_lt(abs(run$overlap["a", "b"]), 0.1)
  apart <- overlap_run(data, list(data$panel, data$other))
  expect_equal(apart$overlap["a", "b"], 0)
})

test_that("the overlap of one trait is the share of people in common", {
  set.seed(2)
  data <- local_cohorts(shared = 1000, h2 = 0.015)
  expect_gt(cor(data$z)[1, 2], 0.7)
  run <- overlap_run(data)
  expect_lt(abs(run$overlap["a", "b"] - 0.5), 0.1)
  expect_equal(region_fit(run, "1-1")$overlap, run$overlap)
  apart <- overlap_run(data, list(data$panel, data$other))
  expect_lt(abs(apart$overlap["a", "b"] - 0.5), 0.1)
})

test_that("too few variants give a warning, and other ancestries no overlap", {
  data <- local_ancestries()
  data$sumstats$B$z <- scores_with_ld(data$calls$A)
  expect_warning(ancestry_run(data, panels = data$panels$A), "too few variants")

  rarer <- data$calls$A * rbinom(500, 1, 0.3)
  data$sumstats$B$z <- scores_with_ld(rarer)
  data$panels$B <- local_plink(rarer, pos = joint_positions())
  run <- ancestry_run(data, qc = list(B = list(min_hwe_p = 0)))
  expect_equal(run$regions$left_out, rep(NA_character_, 2))
  expect_output(print(summary(run)), "A with B: 0, as they differ in ancestry")
})

test_that("rough estimates among many traits are drawn together", {
  data <- local_ancestries()
  traits <- replicate(8, simplify = FALSE, {
    sumstats_for(data$panels$A, scores_with_ld(data$calls$A))
  })
  expect_warning(
    run <- ancestry_run(data, sumstats = traits, panels = data$panels$A),
    "too few variants"
  )
  expect_gt(min(run$study$shared$overlap_se, na.rm = TRUE), 0.12)
  expect_lt(max(abs(run$overlap - diag(8))), 0.15)
  expect_equal(nrow(run$sets), 0)
})
