# Two tissues whose noise correlates by 0.6. Variant 10 acts in both, and 50 in
# the first.
local_tissues <- function(env = parent.frame()) {
  set.seed(1)
  calls <- joint_calls()
  noise <- matrix(rnorm(1000), 500) %*% chol(matrix(c(1, 0.6, 0.6, 1), 2))
  list(calls = calls,
       panel = local_plink(calls, pos = joint_positions(), env = env),
       y = noise + calls[, c(10, 50)] %*% rbind(c(0.7, 0.7), c(0.8, 0)))
}

test_that("tissues overlap by the correlation of their residuals", {
  data <- local_tissues()
  age <- matrix(rnorm(500), dimnames = list(sprintf("%03d", 1:500), "age"))
  y <- data$y + c(3 * age)
  run <- quietly(h2d2_qtl(
    data$panel, list(liver = gene_table(y[, 1]), lung = gene_table(y[, 2])),
    age, seed = 1
  ))
  expect_equal(region_fit(run, "gene1")$overlap[1, 2],
               cor(resid(lm(y ~ age)))[1, 2])
  at <- match(c("v1_10", "v1_50"), run$signals$lead)
  expect_equal(run$signals$acts_in[at], c("liver,lung", "liver"))
  expect_equal(nrow(run$sets), 2)
  expect_equal(run$variants$z_lung[10],
               coef(summary(lm(y[, 2] ~ data$calls[, 10] + age)))[2, 3],
               tolerance = 1e-5)
  expect_equal(coef(run)[c(10, 50), "liver"],
               coef(lm(y[, 1] ~ data$calls[, c(10, 50)] + age))[2:3],
               tolerance = 0.1, ignore_attr = TRUE)
})

test_that("tissues may share some people, and some genes", {
  data <- local_tissues()
  run <- quietly(h2d2_qtl(data$panel, list(
    liver = gene_table(data$y[, c(1, 1)], 1:400),
    lung = gene_table(data$y[, 2], 201:500)
  ), seed = 1))
  expect_equal(region_fit(run, "gene1")$overlap[1, 2],
               cor(data$y)[1, 2] * 200 / sqrt(400 * 300), tolerance = 0.15)
  expect_equal(run$regions$left_out, c(NA, "lung"))
  expect_equal(run$regions$note, rep(NA_character_, 2))
  expect_setequal(run$sets$lead, c("v1_10", "v1_50"))
})

test_that("genotypes are turned to one allele, and a bad trait is named", {
  data <- local_tissues()
  genes <- list(a = gene_table(data$y[, c(1, 1)], 1:250),
                b = gene_table(cbind(data$y[, 2], 0), 251:500))
  fit <- function(second) {
    expect_warning(
      run <- quietly(h2d2_qtl(list(data$panel, second), genes, seed = 1)),
      "gene2.*Study b: .*constant"
    )
    run
  }
  plain <- fit(data$panel)
  expect_equal(plain$regions$left_out, c(NA, "b"))
  expect_equal(fit(local_turned_panel(data$calls, 5:15))$variants,
               plain$variants, tolerance = 1e-3)
  genes$b$id <- c("x", "y")
  expect_error(quietly(h2d2_qtl(data$panel, genes)), "No phenotype is in two")
})

test_that("tissues whose LD differs give no false set", {
  set.seed(3)
  haplotypes <- t(rmultinom(500, 2, c(0.3, 0.3, 0.4)))
  calls <- cbind(haplotypes, grouped_calls(500, rep(1, 20)))
  noise <- matrix(rnorm(1000), 500) %*% chol(matrix(c(1, 0.6, 0.6, 1), 2))
  y <- noise + outer(calls[, 1], c(3, 2.5))
  # One tissue's covariate tilts the direction in which the haplotypes cancel.
  ancestry <- matrix(calls[, 2] + rnorm(500),
                     dimnames = list(sprintf("%03d", 1:500), NULL))
  run <- quietly(h2d2_qtl(
    local_plink(calls), list(a = gene_table(y[, 1]), b = gene_table(y[, 2])),
    list(b = ancestry), seed = 1
  ))
  expect_equal(run$variants$variant[!is.na(run$variants$cs)], "v1_1")
  expect_equal(coef(run)[1, ], c(a = 3, b = 2.5), tolerance = 0.1)
})

test_that("a joint run calls eGenes, and exports each tissue's weights", {
  data <- local_tissues()
  null <- matrix(rnorm(500 * 6), 500)
  run <- quietly(h2d2_qtl(data$panel, list(
    liver = gene_table(cbind(data$y[, 1], null[, 1:3])),
    lung = gene_table(cbind(null[, 4], data$y[, 2], null[, 5:6]))
  ), seed = 1))
  expect_equal(run$regions$fdr < 0.05, c(TRUE, TRUE, FALSE, FALSE))
  file <- write_results(run, withr::local_tempfile(), "plink2",
                        region = "gene1")
  weights <- read.delim(file)
  expect_named(weights, c("ID", "A1", "liver", "lung"))
  expect_equal(weights$liver[c(10, 50)], c(0.7, 0.8), tolerance = 0.2)
  expect_lt(max(abs(weights$lung)), 0.1)
})

test_that("a cause that one tissue drops for missing calls is one signal", {
  data <- local_tissues()
  y <- data$y + 0.8 * data$calls[, 10]
  data$calls[1:100, 10] <- NA
  poor <- local_plink(data$calls, pos = joint_positions())
  run <- quietly(h2d2_qtl(list(data$panel, poor), seed = 1, list(
    liver = gene_table(y[, 1], 1:250), lung = gene_table(y[, 2], 1:500)
  ), overlap = 0.4))
  expect_equal(run$signals$acts_in[run$signals$lead == "v1_10"], "liver,lung")
})

test_that("a variant that one tissue's file lacks may vary there", {
  data <- local_tissues()
  tagged <- seq_len(500) %% 12 > 0
  data$calls[tagged, 11] <- data$calls[tagged, 10]
  whole <- local_plink(data$calls, pos = joint_positions())
  data$calls[, 50] <- 0
  kept <- setdiff(1:80, 10)
  array <- local_plink(data$calls[, kept], id = paste0("v1_", kept),
                       pos = joint_positions()[kept])
  run <- quietly(h2d2_qtl(list(whole, array), seed = 1, list(
    liver = gene_table(data$y[, 1], 1:250),
    lung = gene_table(data$y[, 2], 251:500)
  )))
  expect_equal(nrow(run$signals), 2)
  expect_equal(subset(run$signals, cs == run$variants$cs[10])$acts_in,
               "liver,lung")
  # One that the file shows to be constant does not.
  expect_equal(subset(run$effects, lead == "v1_50")$status,
               c("effect", "not measured"))
})
