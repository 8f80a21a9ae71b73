skip_if_not_installed("coloc")

chain_ld <- 0.8^abs(outer(1:100, 1:100, "-"))

chain_fit <- function(z, kept = 1:100, ...) {
  names(z) <- paste0("v", 1:100)
  h2d2_rss(z[kept], chain_ld[kept, kept], 1e5, ...)
}

test_that("each pair of signals gets coloc's probabilities and a direction", {
  set.seed(1)
  x <- chain_fit(9 * chain_ld[, 20] + 8 * chain_ld[, 70])
  y <- chain_fit(-7 * chain_ld[, 20] + 7 * chain_ld[, 73])
  pairs <- colocalize(x, y)
  expect_equal(unlist(pairs[1, c("lead_x", "lead_y", "variant", "direction")]),
               c("v20", "v20", "v20", "opposite"), ignore_attr = TRUE)
  expect_equal(pairs$PP.H4 > 0.99, c(TRUE, FALSE, FALSE, FALSE))
  theirs <- coloc::coloc.susie(as_susie(x), as_susie(y))$summary
  expect_equal(pairs$PP.H4, sort(theirs$PP.H4.abf, decreasing = TRUE))
  expect_equal(colocalize(x, chain_fit(chain_ld[, 1])), pairs[0, ])
})

test_that("a variant that one study lacks does not count against sharing", {
  set.seed(1)
  z <- 12 * chain_ld[, 20] + 0.5 * chain_ld[, 21]
  x <- chain_fit(z)
  unscored <- replace(z, 20, NA)
  lacking <- suppressWarnings(list(
    chain_fit(z, -20), chain_fit(unscored),
    chain_fit(unscored, observed_only = TRUE)
  ))
  best <- do.call(rbind, lapply(lacking, function(y) colocalize(x, y)[1, ]))
  expect_true(all(best$PP.H4 > 0.95))
  expect_equal(best$overlap > 0.9, c(FALSE, TRUE, FALSE))
})

test_that("runs are matched by position and alleles, whatever their panels", {
  set.seed(1)
  calls <- grouped_calls(400, rep(4, 6))
  R <- cor(calls)
  run_on <- function(prefix, z) {
    panel <- read_plink(prefix)
    sumstats <- data.frame(panel$variants[c("chr", "pos")], effect_allele = "A",
                           other_allele = "G", z = z, n = 1e5)
    regions <- data.frame(chr = 1, start = c(1, 12500), end = c(12499, 3e4))
    quietly(h2d2_gwas(sumstats, panel, regions, R_mismatch = "none"))
  }
  x <- run_on(local_plink(calls), 9 * R[, 2] + 9 * R[, 14])
  swapped <- local_plink(2 - calls, id = paste0("rs", 1:24))
  bim <- paste0(swapped, ".bim")
  writeLines(sub("A\tG", "G\tA", readLines(bim)), bim)
  pairs <- colocalize(x, run_on(swapped, 8 * R[, 2] - 8 * R[, 14]))
  pairs <- pairs[order(pairs$region_x), ]
  expect_equal(pairs$variant, c("v1_2", "v1_14"))
  expect_equal(pairs$lead_y, c("rs2", "rs14"))
  expect_equal(pairs$direction, c("same", "opposite"))
  expect_true(all(pairs$PP.H4 > 0.99))

  moved <- run_on(local_plink(calls, pos = 1:24 * 1000 + 1), 8 * R[, 2])
  expect_error(colocalize(x, moved), "genome build")
})

test_that("fits that cannot be matched are refused", {
  fit <- function(size) h2d2_rss(c(9, numeric(size - 1)), diag(size), 1e5)
  expect_error(colocalize(fit(3), fit(4)), "same names")
  expect_error(colocalize(fit(3), 1), "`y` must be a fit or a run")
})
