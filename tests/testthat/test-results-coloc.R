chain_ld <- 0.8^abs(outer(1:100, 1:100, "-"))

chain_fit <- function(z, kept = 1:100, ...) {
  names(z) <- paste0("v", 1:100)
  h2d2_rss(z[kept], chain_ld[kept, kept], 1e5, ...)
}

test_that("each pair of signals gets coloc's probabilities and a direction", {
  skip_if_not_installed("coloc")
  set.seed(1)
  x <- chain_fit(9 * chain_ld[, 20] + 8 * chain_ld[, 70])
  y <- chain_fit(-7 * chain_ld[, 20] + 7 * chain_ld[, 73])
  pairs <- colocalize(x, y)
  expect_equal(unlist(pairs[1, c("lead_x", "lead_y", "variant", "direction")]),
               c("v20", "v20", "v20", "opposite"), ignore_attr = TRUE)
  expect_equal(pairs$PP.H4 > 0.99, c(TRUE, FALSE, FALSE, FALSE))
  theirs <- coloc::coloc.susie(as_susie(x), as_susie(y))$summary
  expect_equal(colocalize(x, y, linkage = 1)$PP.H4,
               sort(theirs$PP.H4.abf, decreasing = TRUE))
  expect_equal(colocalize(x, chain_fit(chain_ld[, 1])), pairs[0, ])
})

test_that("distinct variants in partial LD get the prior that `linkage` says", {
  set.seed(1)
  x <- chain_fit(9 * chain_ld[, 20])
  y <- chain_fit(5.2 * chain_ld[, 21])
  first <- exp(as_susie(x)$lbf_variable[1, ])
  second <- exp(as_susie(y)$lbf_variable[1, ])
  prior <- 1e-8 * (1 + 36 * chain_ld^2 * (1 - chain_ld^2))
  diag(prior) <- 0
  odds <- c(1, 1e-4 * sum(first), 1e-4 * sum(second),
            first %*% prior %*% second, 5e-6 * sum(first * second))
  for (pair in list(colocalize(x, y), colocalize(y, x))) {
    expect_equal(c(pair$PP.H3, pair$PP.H4), odds[4:5] / sum(odds),
                 tolerance = 1e-4)
  }
  expect_lt(colocalize(x, y)$PP.H4, 0.5)
  expect_gt(colocalize(x, y, linkage = 1)$PP.H4, 0.8)
})

test_that("perfect proxies are not taken for linked variants", {
  set.seed(1)
  R <- diag(3)[rep(1:3, 10), rep(1:3, 10)]
  fit <- h2d2_rss(9 * R[, 1], R, 1e5)
  expect_equal(colocalize(fit, fit)$PP.H4, 5e-6 / (5e-6 + 9e-8))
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

test_that("a lacking variant stands for two signals only if it explains both", {
  set.seed(1)
  x <- chain_fit(12 * chain_ld[, 20])
  split <- colocalize(x, chain_fit(-20 * chain_ld[, 20], -20))
  expect_setequal(split$lead_y, c("v19", "v21"))
  expect_true(all(split$PP.H4 > 0.99 & split$direction == "opposite"))
  two <- colocalize(x, chain_fit(12 * (chain_ld[, 18] + chain_ld[, 22]), -20))
  expect_equal(two$PP.H3 > 0.99, c(TRUE, TRUE))
})

test_that("an imputed Bayes factor is that of the measured scores", {
  set.seed(1)
  z <- 7 * chain_ld[, 20] + drop(rnorm(100) %*% chol(chain_ld))
  kept <- setdiff(1:100, c(18, 20, 21))
  signal_of <- function(fit, at) {
    locus <- h2d2r:::signal_catalogue(fit, "x")$locus(1)
    h2d2r:::lay_out_signal(locus, 1, at, rep(1, length(at)), 100)
  }
  lacking <- signal_of(chain_fit(z, kept), kept)
  imputed <- h2d2r:::impute_signal(lacking, signal_of(chain_fit(z), 1:100))
  log_density <- function(S) {
    -(determinant(S)$modulus + sum(z[kept] * solve(S, z[kept]))) / 2
  }
  null <- chain_ld[kept, kept]
  exact <- sapply(c(18, 20, 21), function(j) {
    spread <- (max(z[kept]^2) - 1) * tcrossprod(chain_ld[kept, j])
    log_density(null + spread) - log_density(null)
  })
  expect_lt(max(abs(imputed$lbf[-kept] - exact)), 0.5)
  expect_equal(imputed$lbf[kept], lacking$lbf[kept])
})

test_that("a shared proxy is no sharing if the other scores deny it", {
  set.seed(1)
  # Of the variants that both have, v22 is the strongest in each.
  x <- chain_fit(18 * chain_ld[, 22], -(20:21))
  y <- chain_fit(18 * chain_ld[, 21])
  expect_gt(colocalize(x, y)$PP.H3, 0.99)
})

test_that("leads that each study alone has are judged by their neighbours", {
  set.seed(1)
  pair <- function(R, first, second) {
    fit <- function(causal, lacked) {
      z <- setNames(25 * R[, causal], paste0("v", 1:101))
      h2d2_rss(z[-lacked], R[-lacked, -lacked], 1e5)
    }
    colocalize(fit(first, second), fit(second, first))
  }
  twins <- pair(chain_ld[c(1:100, 20), c(1:100, 20)], 20, 101)
  expect_gt(twins$PP.H4, 0.95)
  expect_equal(twins$direction, "same")
  expect_gt(pair(0.8^abs(outer(1:101, 1:101, "-")), 20, 30)$PP.H3, 0.99)
  expect_gt(pair(diag(101), 20, 30)$PP.H3, 0.99)
})

test_that("a run imputes through the other's LD, whatever its alleles", {
  set.seed(1)
  latent <- matrix(rnorm(2000 * 30), 2000) %*% chol(chain_ld[1:30, 1:30]^0.3)
  calls <- (latent[1:1000, ] > 0) + (latent[1001:2000, ] > 0)
  R <- cor(calls)
  run_on <- function(z, kept, turned = integer(), ...) {
    calls[, turned] <- 2 - calls[, turned]
    prefix <- local_plink(calls[, kept], pos = kept * 1000,
                          id = paste0("v", kept))
    bim <- readLines(paste0(prefix, ".bim"))
    bim[kept %in% turned] <- sub("A\tG", "G\tA", bim[kept %in% turned])
    writeLines(bim, paste0(prefix, ".bim"))
    sumstats <- data.frame(chr = 1, pos = kept * 1000, effect_allele = "A",
                           other_allele = "G", z = z[kept], n = 1e5)
    sumstats[1, 3:5] <- list("G", "A", -z[kept[1]])
    quietly(h2d2_gwas(sumstats, prefix, R_mismatch = "none", ...))
  }
  sparse <- run_on(-10 * R[, 15], seq(2, 30, by = 2))
  dense <- run_on(10 * R[, 15], 1:30, turned = c(13, 14, 15))
  found <- rbind(colocalize(sparse, dense), colocalize(dense, sparse))
  expect_true(all(found$PP.H4 > 0.99))
  expect_equal(found$variant, c("v15", "v15"))
  expect_equal(found$direction, c("opposite", "opposite"))
  expect_gt(colocalize(sparse, run_on(10 * R[, 11], 1:30))$PP.H3, 0.99)

  pruned <- run_on(10 * R[, 15], 1:30, turned = 13:15, prune = 0.7)
  expect_lt(sum(pruned$regions$n_tags), 20)
  near <- pruned$evidence[[1]]$neighbours
  tags <- match(pruned$variants$tag, pruned$variants$variant)[near$index]
  turned <- ifelse(near$index %in% 13:15, -1, 1)
  expect_equal(h2d2r:::neighbour_ld(near), R[tags, tags] * tcrossprod(turned),
               tolerance = 1e-3, ignore_attr = TRUE)

  # As runs were stored before they kept any LD.
  dense$evidence <- lapply(dense$evidence, function(signal) {
    list(lbf = signal$lbf, positive = signal$z > 0)
  })
  whole <- run_on(-10 * R[, 15], 1:30)
  expect_equal(colocalize(dense, whole)$direction, "opposite")
  expect_error(colocalize(dense, sparse), class = "h2d2r_needs_refit")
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
  expect_error(colocalize(fit(3), fit(3), linkage = 0), "`linkage` must")
  expect_error(colocalize(fit(3), 1), "`y` must be a fit or a run")
})
