test_that("as_susie() gives SuSiE's Bayes factors", {
  skip_if_not_installed("susieR")
  set.seed(1)
  root <- example_root(seq(1, 930, by = 6))
  R <- crossprod(root)
  z <- z_on(root, effects_at(ncol(R), c(20, 130), c(12, -8)))
  ours <- as_susie(h2d2_rss(z, R, 1e5))
  theirs <- susieR::susie_rss(z, R, 1e5)
  for (i in 1:2) {
    lbf <- theirs$lbf_variable[theirs$sets$cs_index[i], ]
    same <- which.max(cor(lbf, t(ours$lbf_variable[1:2, ])))
    expect_lt(max(abs(ours$lbf_variable[same, ] - lbf)), 0.1 * max(lbf))
  }
  withr::local_pdf(NULL)
  expect_silent(susieR::susie_plot(ours, "PIP"))
})

test_that("a borderline signal gets SuSiE's set, after the fit's own", {
  skip_if_not_installed("susieR")
  set.seed(1)
  R <- 0.5^abs(outer(1:100, 1:100, "-"))
  z <- 9 * R[, 20] + 4.15 * R[, 70] + 3 * R[, 95]
  fit <- h2d2_rss(z, R, 1e5, min_abs_corr = 0.6)
  expect_equal(unname(fit$sets$cs), list(20L))
  converted <- as_susie(fit)
  expect_equal(unname(converted$sets$cs), list(20L, 70L))
  theirs <- susieR::susie_get_cs(converted, Xcorr = R)
  expect_equal(theirs$cs, fit$sets$cs)
  expect_equal(converted$sets$cs_index, 1:2)
  expect_equal(converted$sets$mcse, c(fit$sets$mcse, NA))
  expect_equal(dim(converted$lbf_variable), c(3, 100))
})

test_that("a fit without borderline signals keeps its sets, or its lack", {
  set.seed(1)
  R <- 0.8^abs(outer(1:100, 1:100, "-"))
  fit <- h2d2_rss(9 * R[, 20], R, 1e5)
  expect_equal(as_susie(fit)$sets, fit$sets)
  converted <- as_susie(h2d2_rss(3 * R[, 20], R, 1e5))
  expect_null(converted$sets$cs)
  expect_equal(dim(converted$alpha), c(1, 100))
})

test_that("coloc tells a shared signal from a distinct one", {
  skip_if_not_installed("coloc")
  set.seed(1)
  R <- 0.8^abs(outer(1:100, 1:100, "-"))
  trait <- function(z) {
    as_susie(h2d2_rss(stats::setNames(z, paste0("v", 1:100)), R, 1e5))
  }
  with_first <- function(z) {
    coloc::coloc.susie(trait(9 * R[, 20]), trait(z))$summary
  }
  expect_gt(with_first(7 * R[, 20])$PP.H4.abf, 0.99)
  expect_gt(with_first(4.35 * R[, 20])$PP.H4.abf, 0.9)
  expect_gt(with_first(7 * R[, 23])$PP.H3.abf, 0.99)
})

test_that("a lone signal's odds between variants need no panel", {
  set.seed(1)
  root <- example_root(seq(1, 930, by = 3))
  z <- z_on(root, effects_at(ncol(root), 100, 12))
  panel <- cor(root[sample(358, 500, replace = TRUE), ])
  fit <- h2d2_rss(z, panel, 1e5, R_finite = 500)
  expect_gt(fit$mismatch$tau, 1.2)
  odds <- function(fit) proportions(exp(as_susie(fit)$lbf_variable[1, ]))
  exact <- h2d2_rss(z, crossprod(root), 1e5)
  expect_lt(max(abs(odds(fit) - odds(exact))), 0.03)
})

test_that("Bayes factors allow for errors in the scores", {
  set.seed(1)
  R <- kronecker(0.6^abs(outer(1:20, 1:20, "-")), matrix(1, 5, 5))
  z <- 12 * R[, 48] + rnorm(100, sd = 0.5)
  expect_warning(fit <- h2d2_rss(z, R, 1e5), class = "h2d2r_score_error")
  lbf <- as_susie(fit)$lbf_variable[1, 46:50]
  # Taken as exact, the five copies' scores would differ by many log units.
  expect_gt(diff(range(z[46:50]^2 / 2)), 5)
  expect_lt(diff(range(lbf)), 0.1)
})

test_that("susieR's accessors give the fit's own values", {
  skip_if_not_installed("susieR")
  fit <- example_fit()
  converted <- as_susie(fit)
  same <- function(x, y) expect_equal(x, y, ignore_attr = TRUE)
  same(susieR::susie_get_pip(converted), fit$pip)
  same(susieR::coef.susie(converted), coef(fit))
  same(susieR::susie_get_posterior_mean(converted), coef(fit)[-1])
  same(susieR::susie_get_posterior_sd(converted),
       fit$sd * sd(fam118a$y) / apply(fam118a$X, 2, sd))
  same(susieR::predict.susie(converted, fam118a$X), predict(fit))
  same(susieR::susie_get_residual_variance(converted), fit$sigma2)
})

test_that("susieR's accessors on a fit itself point to as_susie()", {
  skip_if_not_installed("susieR")
  fit <- example_fit()
  expect_error(susieR::susie_get_pip(fit), "as_susie")
  expect_error(susieR::susie_get_cs(fit), "as_susie")
  expect_error(susieR::susie_get_posterior_mean(fit), "as_susie")
  withr::local_pdf(NULL)
  for (y in c("PIP", "log10PIP", "z", "z_original")) {
    expect_error(susieR::susie_plot(fit, y), "as_susie")
  }
})

test_that("susieR's arguments are ignored only if the model is the same", {
  X <- fam118a$X[, 1:20]
  individual <- function(...) h2d2(X, fam118a$y, ...)
  summary <- function(...) h2d2_rss(fam118a$z[1:20], cor(X), 358, ...)
  expect_message(individual(intercept = TRUE, residual_variance = 2,
                            L_greedy = 2, median_abs_corr = NULL), "Ignoring")
  expect_message(summary(residual_variance = 1, eig_delta_abs = 0), "Ignoring")
  expect_error(individual(intercept = FALSE), "always fits an intercept")
  expect_error(individual(standardize = FALSE), "standardised")
  expect_error(
    individual(residual_variance = 1, estimate_residual_variance = FALSE),
    "`residual_variance`"
  )
  expect_error(summary(residual_variance = 0.5), "`residual_variance`")
  expect_error(summary(cs_extension_corr = 0.9), "`cs_extension_corr`")
  expect_error(example_run(standardize = FALSE), "`standardize`")
})
