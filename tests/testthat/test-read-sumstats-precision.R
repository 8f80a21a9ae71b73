read_columns <- function(...) {
  suppressMessages(read_sumstats(data.frame(SNP = "a", EA = "A", ...)))
}

# The spread of the true errors, in units of the stated ones.
error_spread <- function(read, z) {
  sqrt(mean(((read$z - z) / read$z_error)^2))
}

test_that("the digits of a column are found from its numbers", {
  withr::local_seed(1)
  x <- stats::rnorm(2000) * 10^stats::runif(2000, -3, 1)
  expect_equal(half_unit(round(x, 3)), rep(5e-4, 2000))
  short <- signif(x, 3)
  expect_equal(half_unit(short), 5 * 10^(floor(log10(abs(short))) - 3))
  single <- readBin(writeBin(short, raw(), size = 4), "double", 2000, size = 4)
  expect_equal(half_unit(single), half_unit(short))
  expect_equal(half_unit(c(0.09, signif(x, 6))), numeric(2001))
  # Two sources in one file.
  y <- stats::runif(1000, 0.1, 0.99)
  mixed <- half_unit(c(round(y[1:300], 2), y[-(1:300)]))
  expect_equal(mixed, rep(c(0.005, 0), c(300, 700)))
})

test_that("z comes from p where the effects are rounded", {
  withr::local_seed(2)
  study <- true_study(6000, n = 3e5)
  study <- study[study$p > 1e-290, ]
  for (digits in 3:4) {
    b <- round(study$b, digits)
    se <- round(study$se, digits)
    read <- read_columns(b, se, p = signif(study$p, 4))
    expect_gt(max(abs(b / se - study$z)), 0.2)
    expect_lt(max(abs(read$z - study$z)[b != 0]), 0.002)
    expect_equal(read$z_error[b == 0], abs(study$z[b == 0]), tolerance = 0.05)
    expect_equal(suppressMessages(read_sumstats(read)), read)
  }
})

test_that("z_error is the spread of the rounding that is left", {
  withr::local_seed(3)
  study <- true_study(2000)
  b <- round(study$b, 4)
  se <- round(study$se, 4)
  reads <- list(
    read_columns(b, se), read_columns(OR = round(exp(study$b), 3), se),
    read_columns(z = round(study$z, 1)),
    # These were computed from the rounded columns, and only look precise.
    read_columns(b, se, z = b / se),
    read_columns(b, se, p = signif(2 * stats::pnorm(-abs(b / se)), 4)),
    # This is another test's.
    read_columns(b, se, p = 2 * stats::pnorm(-abs(study$z) / 1.2))
  )
  for (read in reads) {
    expect_equal(error_spread(read, study$z), 1, tolerance = 0.1)
  }
  panel <- study[c("id", "chr", "pos", "alt", "ref")]
  aligned <- align(data.frame(id = study$id, EA = study$ea, b, se), panel)
  expect_equal(aligned$z_error, reads[[1]]$z_error[aligned$index])
  expect_equal(read_columns(study[c("b", "se")])$z_error, numeric(2000))
  simulated <- read_columns(b = c(9, study$z) / 100, se = 0.01)
  expect_equal(simulated$z_error, numeric(2001))
})

test_that("the p-values of a t test give t", {
  withr::local_seed(4)
  study <- true_study(n = 300)
  t <- study$z / 2
  read <- read_columns(b = round(t * study$se, 2), se = round(study$se, 2),
                       p = signif(2 * stats::pt(-abs(t), 298), 4), n = 300)
  expect_lt(max(abs(read$z - t)[abs(t) > 0.2]), 0.005)
})

test_that("the strongest signals survive underflow, floors and rounding to 0", {
  withr::local_seed(5)
  z <- c(45.1, -60.2, 39.3, stats::rnorm(200, sd = 5))
  se <- stats::runif(203, 0.002, 0.003)
  log10_p <- (log(2) + stats::pnorm(-abs(z), log.p = TRUE)) / log(10)
  written <- sprintf("%.3fe%d", 10^(log10_p %% 1), floor(log10_p))
  read <- function(p, error = se) {
    read_lines("SNP A1 b se p", sprintf("a A %.4f %.4f %s", z * se, error, p))
  }
  expect_equal(read(written)$z[1:3], z[1:3], tolerance = 1e-4)
  for (floor in c("0", "1e-300", "2.225e-308")) {
    floored <- read(replace(written, 1:3, floor))[1:3, ]
    expect_true(all(abs(floored$z - z[1:3]) < 3 * floored$z_error))
  }
  se[2] <- 0.00004
  expect_equal(read(written)$z[2], z[2], tolerance = 1e-4)
  mvp <- read_lines("SNP_ID\tea\tnum_samples\tor\tci\tpval",
                    "rs1\tA\t900\t2.718\t2.614,2.827\t0")
  expect_equal(mvp$z, 50, tolerance = 0.01)
})

test_that("three decimals give the credible sets of exact scores", {
  withr::local_seed(6)
  R <- 0.98^abs(outer(1:60, 1:60, "-"))
  z <- drop(R[, c(10, 50)] %*% c(20, -14) + t(chol(R)) %*% stats::rnorm(60))
  se <- stats::runif(60, 0.0026, 0.004)
  read <- read_columns(b = round(z * se, 3), se = round(se, 3),
                       p = signif(2 * stats::pnorm(-abs(z)), 4))
  sets <- h2d2_rss(read$z, R, 3e5)$sets$cs
  expect_length(sets, 2)
  expect_true(all(c(10, 50) %in% unlist(sets)))
})

test_that("the standard error of an odds ratio is not taken for its log's", {
  withr::local_seed(7)
  study <- true_study(n = 500)
  read <- read_columns(OR = exp(study$b), se = study$se * exp(study$b),
                       p = study$p)
  expect_equal(read[c("se", "z")], study[c("se", "z")])
})
