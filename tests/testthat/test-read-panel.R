test_that("LD equals cor() under both treatments of missing calls", {
  set.seed(1)
  tidy_cor <- function(x) {
    R <- suppressWarnings(cor(x, use = "pairwise.complete.obs"))
    `diag<-`(replace(R, is.na(R), 0), 1)
  }
  for (people in c(3, 31, 64, 97, 260)) {
    calls <- cbind(random_calls(people, 40), random_calls(people, 40, 0.2),
                   2, NA)[, sample(82)]
    panel <- read_plink(local_plink(calls))
    filled <- apply(calls, 2, function(x) {
      replace(x, is.na(x), mean(x, na.rm = TRUE))
    })
    expect_equal(unname(ld_matrix(panel)), tidy_cor(calls))
    expect_equal(unname(ld_matrix(panel, missing = "mean")), tidy_cor(filled))
    expect_identical(ld_matrix(panel, threads = 1), t(ld_matrix(panel)))
  }
})

test_that("LD and variant statistics agree with PLINK", {
  set.seed(2)
  calls <- panel_genotypes(read_plink(example_path("eur.bed")), 1:300)
  calls[runif(length(calls)) < 0.03] <- NA
  calls[, 1] <- rep(c(0, 2), 179)
  prefix <- local_plink(calls)
  out <- run_plink("plink1.9", "--bfile", prefix, "--keep-allele-order",
                   "--r square --hardy --freq")
  report <- function(ext, ...) utils::read.table(paste0(out, ext), ...)
  expect_lt(max(abs(ld_matrix(prefix) - report(".ld"))), 1e-5)

  stats <- panel_quality(read_plink(prefix), 1:300)
  expect_lt(max(abs(stats$alt_freq - report(".frq", header = TRUE)$MAF)), 1e-4)
  expect_lt(max(abs(stats$hwe_p / report(".hwe", header = TRUE)$P - 1)), 1e-3)
  expect_equal(stats$missing_rate, colMeans(is.na(calls)))
})

test_that("variants are chosen by ID, row or flag", {
  set.seed(3)
  panel <- read_plink(
    local_plink(random_calls(20, 4), id = c("a", "b", "c", "c"))
  )
  expect_equal(ld_matrix(panel, c("b", "a")), ld_matrix(panel)[2:1, 2:1])
  expect_equal(ld_matrix(panel, 1:4 < 3), ld_matrix(panel, 1:2))
  expect_error(ld_matrix(panel, c("a", "c", "d")), "do not: c and d")
  expect_error(ld_matrix(panel, c(0, 1.5, 5)), "do not: 0, 1.5 and 5")
  expect_error(ld_matrix(panel, rep(1, 1e5)), class = "h2d2r_too_large")
})
