root <- example_root()
R <- crossprod(root)
size <- ncol(R)

test_that("the widened likelihood equals its formula", {
  set.seed(1)
  # No score is predicted well enough to go unread.
  R <- 0.5^abs(outer(1:150, 1:150, "-"))
  z <- replace(rnorm(150), 20:29, NA)
  locus <- locus_of_arguments(z, R, NULL, runif(150, 8e3, 1e4), "wald", 1)
  maf <- runif(150, 0.1, 0.5)
  widened <- cpp_widen(locus, new_mismatch(1.7, 0.02), integer(), maf)
  read <- !is.na(z)
  covariance <- 1.7 * R + diag(0.02 + 0.7 * 0.004 / maf + locus$own)
  weights <- R[, read] %*% solve(covariance[read, read])
  expect_equal(widened$mu, drop(weights %*% locus$mu[read]), tolerance = 1e-4)
  expect_equal(ld_block(widened$w, 1:150), weights %*% R[read, ],
               tolerance = 1e-4)
})

test_that("so does that of unlinked blocks, which is held in pieces", {
  set.seed(1)
  block <- rep(1:12, each = 130)
  R <- 0.5^abs(outer(1:1560, 1:1560, "-")) * outer(block, block, "==")
  locus <- locus_of_arguments(rnorm(1560), R, NULL, 1e4, "score", 1)
  widened <- cpp_widen(locus, new_mismatch(1, 0.3), 700, numeric())
  weights <- solve(R[1:130, 1:130] + diag(0.3, 130), R[1:130, 1:130])
  expect_equal(widened$mu, c(weights %*% matrix(locus$mu, 130)),
               tolerance = 1e-4)
  W <- kronecker(diag(12), weights %*% R[1:130, 1:130])
  # The signal's own score may add to the diagonal.
  some <- setdiff(sample(1560, 200), 690:710)
  expect_equal(ld_block(widened$w, some), W[some, some], tolerance = 1e-4)
  x <- replace(numeric(1560), some, rnorm(length(some)))
  expect_equal(cpp_combine_columns(widened$w, some, x[some]), drop(W %*% x),
               tolerance = 1e-4)
  expect_equal(cpp_multiply_matrix(widened$w, cbind(x)), W %*% x,
               tolerance = 1e-4)
})

test_that("exact LD is left alone, however strong the signals", {
  for (seed in 1:5) {
    set.seed(seed)
    theta <- effects_at(size, sample(size, 5), rnorm(5, sd = 20))
    check <- check_ld(z_on(root, theta, 1e6), R, 1e6)
    expect_equal(attr(check, "diagnosis")$mismatch$verdict, "exact")
    expect_true(all(is.na(check$flag)))
  }
})

test_that("a panel's error is estimated near its theoretical size", {
  set.seed(1)
  z <- z_on(root, effects_at(size, 300, 40), 1e6)
  panel <- cor(root[sample(358, 400, TRUE), ])
  fit <- h2d2_rss(z, panel, 1e6)
  expect_sets_hold(fit, 300)
  expect_equal(fit$mismatch$tau, 1 + 40^2 / 400, tolerance = 0.5)
  expect_output(print(fit), "LD has error, so the likelihood was widened")
  given <- h2d2_rss(z, panel, 1e6, R_finite = 400)
  expect_equal(given$mismatch$tau, 1 + max(z^2) / 400, tolerance = 0.1)
})

test_that("a flip with no close proxy is found", {
  set.seed(1)
  lonely <- which.min(abs(apply(abs(R - diag(size)), 2, max) - 0.5))
  z <- z_on(root, numeric(size))
  z <- z + (5 - z[lonely]) * R[, lonely]
  z[lonely] <- -z[lonely]
  expect_warning(fit <- h2d2_rss(z, R, 1e5), "THE LEAD VARIANT")
  expect_equal(fit$set_aside$index, lonely)
})

test_that("effects never run away, even with R_mismatch = \"none\"", {
  set.seed(1)
  z <- z_on(root, numeric(size)) + rnorm(size, sd = 0.3)
  warnings <- capture_warnings(fit <- h2d2_rss(z, R, 1e5, R_mismatch = "none"))
  expect_match(warnings[1], "grew without bound")
  expect_null(fit$sets$cs)
})

test_that("check_ld() applies the paper's filter and SLALOM's rule", {
  R <- matrix(c(1, 0.9, 0.4, 0.9, 1, 0.4, 0.4, 0.4, 1), 3)
  check <- check_ld(c(10, 6.5, -4), R, 1e5)
  expect_equal(check$dentist_s[2:3], c(2.5^2 / 0.19, 8^2 / 0.84))
  expect_equal(check$slalom, c(FALSE, TRUE, FALSE))
  expect_equal(check$pairwise_filter, c(FALSE, TRUE, FALSE))
  expect_s3_class(check[1:2, ], "data.frame", exact = TRUE)
})

test_that("damaged input gives finite results or a classed error", {
  damage <- list(
    function(x) within(x, z <- z * sample(c(-1, 1), length(z), TRUE)),
    function(x) within(x, z[sample(length(z), 1)] <- rnorm(1, sd = 100)),
    function(x) within(x, z[sample(length(z), 1)] <- sample(c(NA, Inf), 1)),
    function(x) within(x, z <- abs(z)),
    function(x) within(x, z <- round(z, 1)),
    function(x) within(x, z <- z * 10^sample(-8:8, 1)),
    function(x) within(x, z <- sample(z)),
    function(x) within(x, R <- R^2),
    function(x) within(x, R <- round(R, 1)),
    function(x) within(x, R[abs(R) < 0.3] <- 0),
    function(x) within(x, R[sample(length(R), 3)] <- NA),
    function(x) within(x, R[lower.tri(R)] <- NA),
    function(x) within(x, R[] <- sign(R)),
    function(x) within(x, R <- R * 10^sample(-3:3, 1)),
    function(x) within(x, n <- sample(c(3, 30, 1e12), 1)),
    function(x) within(x, n <- n * runif(length(z))^3 + 3),
    function(x) within(x, R_mismatch <- "none") # nolint: object_name_linter.
  )
  control <- h2d2_control(max_sweeps = 300, progress = FALSE)
  set.seed(1)
  fitted <- 0
  for (trial in 1:150) {
    root <- example_root(sample(800, 1) + seq_len(sample(c(2, 15, 100), 1)))
    theta <- effects_at(ncol(root), 1, sample(c(0, 8, 60), 1))
    input <- list(z = z_on(root, theta), R = crossprod(root), n = 1e5)
    for (harm in sample(damage, sample(3, 1))) input <- harm(input)
    result <- tryCatch(
      suppressMessages(suppressWarnings(
        do.call(h2d2_rss, c(input, control = list(control)))
      )),
      h2d2r_error = function(error) NULL
    )
    expect_true(all(is.finite(c(result$cl, result$mean, result$sd, result$h2))))
    fitted <- fitted + !is.null(result)
  }
  expect_gt(fitted, 50)
})

test_that("real loci with reference LD give the published signals", {
  prostate <- function(block) {
    prefix <- shared_path("data", "prostate", paste0("block", block))
    table <- read.delim(paste0(prefix, ".sumstats.tsv"))
    z <- setNames(table$z, table$rsid)
    h2d2_rss(z, read.table(paste0(prefix, ".ld")), 140254)
  }
  set.seed(1)
  fit <- prostate(56)
  sets <- lapply(fit$sets$cs, function(set) names(fit$cl)[set])
  expect_length(sets, 2)
  expect_equal(sets$L1, "rs5759167")
  expect_true("rs4988417" %in% sets$L2)

  fit <- prostate(55)
  best <- c(fit$sets$cs$L1, summary(fit)$candidate_variants)
  paper <- c("rs5995794", "rs28494590", "rs9611263")
  expect_gte(sum(paper %in% names(fit$cl)[best]), 2)

  load(shared_path("data", "loci", "rss_mismatch_example.RData"))
  fit <- suppressWarnings(with(rss_mismatch_example, h2d2_rss(z, R, n)))
  expect_null(fit$sets$cs)

  bst1 <- read.table(shared_path("data", "loci", "bst1.z"), header = TRUE)
  R <- read.table(shared_path("data", "loci", "bst1.ld"))
  expect_error(h2d2_rss(bst1$beta / bst1$se, R, 1474097),
               class = "h2d2r_unaligned_alleles")
  expect_warning(check_ld(bst1$beta / bst1$se, R, 1474097), "not aligned")
})

test_that("lost signs stop the fit where tight pairs have positive r", {
  z <- fam118a$z[401:600]
  R <- R[401:600, 401:600]
  for (unsigned in list(abs(z), 10 * exp(z / 10), 2 * pnorm(-abs(z)))) {
    expect_error(h2d2_rss(unsigned, R, 358), class = "h2d2r_unsigned_z")
  }
  for (unsigned in list(R^2, abs(R))) {
    expect_error(h2d2_rss(z, unsigned, 358), class = "h2d2r_squared_ld")
  }
})

test_that("input that rightly has one sign is accepted", {
  z <- fam118a$z
  expect_no_warning(check_ld(abs(z), R * tcrossprod(sign(z)), 358))
  set.seed(1)
  place <- runif(200, 0, 200)
  formula <- 0.9^abs(outer(place, place, "-"))
  expect_no_warning(check_ld(8 * formula[, 9], formula, 1e4))
  expect_no_warning(check_ld(8 * formula[, 9], round(formula, 2), 1e4))
})

test_that("check_ld() and the fit settle on the same model", {
  set.seed(7)
  for (panel_size in c(500, 500, 3000, 3000, 1e5)) {
    locus <- simulate_locus(unname(fam118a$X[, 401:600]), 275768, h2 = 0.001,
                            panel_size = panel_size)
    check <- check_ld(locus$z, locus$R, locus$n)
    fit <- suppressWarnings(h2d2_rss(locus$z, locus$R, locus$n))
    expect_identical(fit$mismatch, attr(check, "diagnosis")$mismatch)
    expect_equal(fit$set_aside$index, which(!is.na(check$flag)))
    if (panel_size == 500) expect_equal(fit$mismatch$verdict, "widened")
  }
})

test_that("LD rounded to two decimals gives the set that exact LD gives", {
  set.seed(1)
  exact <- h2d2_rss(fam118a$z, R, 358)
  rounded <- suppressWarnings(h2d2_rss(fam118a$z, round(R, 2), 358))
  expect_length(rounded$sets$cs, 1)
  expect_gt(sum(exact$cl[rounded$sets$cs$L1]), 0.85)
})

# The sets of 15 loci with three signals, when `harm` is done to the LD or the
# scores. A refusal is returned as it is.
sets_under <- function(harm) {
  lapply(1:15, function(seed) {
    set.seed(seed)
    root <- example_root(sample(400, 1) + 1:500)
    causal <- sample(500, 3)
    input <- harm(list(z = z_on(root, effects_at(500, causal, c(20, -8, 7))),
                       R = crossprod(root), n = 1e5))
    # Otherwise Monte Carlo error decides the edge of a broad set.
    input$control <- h2d2_control(cl_mcse = 0.003, progress = FALSE)
    tryCatch({
      sets <- suppressWarnings(do.call(h2d2_rss, input))$sets$cs
      vapply(sets, function(set) any(set %in% causal), NA)
    }, h2d2r_error = conditionMessage)
  })
}

test_that("mildly cut or shrunk LD gives sets that can be trusted", {
  false <- 0
  for (harm in list(
    function(x) within(x, R[abs(R) < 0.05] <- 0),
    function(x) within(x, R <- 0.98 * R + 0.02 * diag(500)),
    function(x) within(x, R <- R * exp(-abs(row(R) - col(R)) / 500))
  )) {
    true <- unlist(Filter(is.logical, sets_under(harm)))
    expect_gte(sum(true), 12)
    false <- false + sum(!true)
  }
  # Two for each harm, but pooled: at a few of these loci the cause ties with a
  # broad set's last member.
  expect_lte(false, 6)
})

test_that("LD in a wide band is fitted, and never as exact", {
  X <- panel_genotypes(read_plink(example_path("eur.bed")), 1:2000)
  root <- unname(scale(X)) / sqrt(357)
  R <- crossprod(root)
  R[abs(row(R) - col(R)) > 500] <- 0
  true <- unlist(lapply(1:4, function(seed) {
    set.seed(seed)
    causal <- sample(2000, 2)
    z <- z_on(root, effects_at(2000, causal, c(15, -10)))
    fit <- suppressWarnings(h2d2_rss(z, R, 1e5))
    expect_equal(fit$mismatch$verdict, "widened")
    vapply(fit$sets$cs, function(set) any(set %in% causal), NA)
  }))
  expect_gte(sum(true), 6)
  expect_lte(sum(!true), 1)
})

test_that("badly cut or shrunk LD is refused with its cause", {
  expect_refused <- function(results, cause) {
    expect_gte(sum(grepl(cause, results)), 13)
    expect_true(all(unlist(Filter(is.logical, results))))
  }
  cut <- sets_under(function(x) within(x, R[R^2 < 0.2] <- 0))
  expect_refused(cut, "thresholded or banded.*every pair")
  banded <- sets_under(function(x) within(x, R[abs(row(R) - col(R)) > 60] <- 0))
  expect_refused(banded, "thresholded or banded")
  shrunk <- sets_under(function(x) within(x, R <- 0.9 * R + 0.1 * diag(500)))
  expect_refused(shrunk, "looks shrunk")
})

test_that("errors in the scores are told from errors in the LD", {
  set.seed(1)
  for (causal in c(150, 300, 520, 700)) {
    # Three variants in ten were typed in only 70% of the sample.
    theta <- effects_at(size, causal, 30)
    first <- z_on(root, sqrt(0.7) * theta, 1e9)
    both <- sqrt(0.7) * first + sqrt(0.3) * z_on(root, sqrt(0.3) * theta, 1e9)
    z <- ifelse(runif(size) < 0.3, first, both)
    warnings <- capture_warnings(fit <- h2d2_rss(z, R, 1e6))
    expect_match(warnings, "uneven n", all = FALSE)
    if (causal != 700) expect_sets_hold(fit, causal)
    # At 700 a set reaches its level with or without the cause, and Monte Carlo
    # error picks between them.
    expect_length(fit$sets$cs, 1)
    set <- fit$sets$cs$L1
    expect_true(causal %in% set || fit$cl[causal] > median(fit$cl[set]))
    panel <- cor(root[sample(358, 500, TRUE), ])
    fit <- suppressWarnings(h2d2_rss(both, panel, 1e6, R_finite = 500))
    expect_equal(fit$mismatch$score_error, 0)
  }
})

test_that("one coincidence among copies is not taken for shrunk LD", {
  # Two variants with r = 0.94 have the same score, and each has three copies.
  R <- kronecker(matrix(c(1, 0.94, 0.94, 1), 2), matrix(1, 4, 4))
  fit <- withr::with_seed(1, h2d2_rss(rep(c(1.5, 1.501), each = 4), R, 1e5))
  expect_equal(fit$mismatch$verdict, "exact")
})
