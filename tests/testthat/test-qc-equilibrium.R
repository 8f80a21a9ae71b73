# Calls of people whose two alleles are one with probability `f`.
inbred_calls <- function(people, variants, f, p = runif(variants, 0.05, 0.95)) {
  draw <- function() rbinom(people * variants, 1, rep(p, each = people))
  first <- draw()
  matrix(first + ifelse(runif(length(first)) < f, first, draw()), people)
}

failing <- function(calls, chr = 1) {
  panel <- read_plink(local_plink(calls, chr = chr))
  z <- rnorm(ncol(calls))
  aligned <- align(sumstats_for(panel, z), panel, min_maf = 0)
  setdiff(seq_len(ncol(calls)), aligned$index)
}

test_that("inbred lines lose only variants with too many heterozygotes", {
  set.seed(1)
  for (f in c(0.9, 1)) {
    calls <- inbred_calls(400, 200, f)
    calls[, 7] <- rbinom(400, 2, 0.5)
    calls[, 50] <- rbinom(400, 1, 0.4)
    calls[, 90] <- rep(0:2, c(195, 10, 195))
    expect_equal(failing(calls), c(7, 50))
  }
})

test_that("the frequencies of inbred lines may be as noisy as haploids'", {
  set.seed(5)
  p <- runif(3000, 0.2, 0.8)
  panel <- read_plink(local_plink(inbred_calls(100, 3000, 1, p)))
  study <- cbind(sumstats_for(panel, rnorm(3000)), eaf = p)
  # Four standard errors of 100 outbred people would drop about 14.
  expect_gte(nrow(align(study, panel)), 2998)
})

test_that("Z keeps its variants, and hides no error on an autosome", {
  set.seed(2)
  calls <- cbind(inbred_calls(1000, 110, 0), inbred_calls(1000, 190, 0:1))
  calls[, 3] <- rep(c(0, 2), 500)
  # The first ten of Z are pseudo-autosomal.
  expect_equal(failing(calls, rep(c("1", "Z"), c(100, 200))), 3)
})

test_that("structure and crosses are not taken for errors", {
  set.seed(3)
  p <- runif(300, 0.2, 0.8)
  drifted <- function() {
    inbred_calls(500, 300, 0, rbeta(300, 9 * p, 9 * (1 - p)))
  }
  calls <- rbind(drifted(), drifted())
  calls[, 5] <- rep(c(0, 2), 500)
  expect_equal(failing(calls), 5)
  backcross <- matrix(rbinom(600 * 50, 1, 0.5), 600)
  expect_length(failing(backcross), 0)
})

test_that("the test under inbreeding is the exact one", {
  # 30 people with 20 minor alleles, at an inbreeding coefficient of 0.2.
  het <- seq(0, 20, 2)
  chances <- c(1 / 9, 4 / 9, 4 / 9) + 0.2 * c(2, -4, 2) / 9
  mass <- proportions(vapply(het, function(h) {
    dmultinom(c(10 - h / 2, h, 20 - h / 2), prob = chances)
  }, 0))
  expect_equal(cpp_hardy_weinberg(rep(30, 11), het, rep(20, 11), 0.2, 0.2),
               vapply(mass, function(own) sum(mass[mass <= own]), 0))
})

test_that("haploid calls do not fail the Hardy-Weinberg test", {
  set.seed(4)
  calls <- inbred_calls(400, 40, 0)
  calls[, c(1, 40)] <- c(0, 2)
  expect_equal(failing(calls, rep(c(1, 23), each = 20)), 1)
  expect_equal(nrow(panel_quality(read_plink(local_plink(calls)), integer())),
               0)
})
