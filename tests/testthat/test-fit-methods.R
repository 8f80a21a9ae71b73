test_that("a fit is named, in input order, and small", {
  fit <- example_fit()
  for (part in c("cl", "mean", "sd")) {
    expect_named(fit[[part]], colnames(fam118a$X))
  }
  expect_true(all(fit$sd > 0))
  expect_lt(length(serialize(fit, NULL)), 5e6)
  table <- as.data.frame(fit)
  expect_equal(which(table$cs == 1), fit$sets$cs$L1)
  expect_equal(table$z, unname(fam118a$z))
  expect_output(print(summary(fit)), names(which.max(fit$cl)))
})

test_that("SuSiE's components stop with a pointer", {
  expect_error(example_fit()$alpha, "`fit\\$cl`.*as_susie")
  expect_error(example_fit()[["alpha"]], class = "h2d2r_not_susie")
  expect_true(example_fit()$converged)
})

test_that("with no set, the summary says why and shows the best candidate", {
  set.seed(1)
  R <- 0.9^abs(outer(1:20, 1:20, "-"))
  summary <- summary(h2d2_rss(4 * R[, 10], R, 1e5))
  expect_true(10 %in% summary$candidate_variants)
  expect_output(print(summary), "too weak.*Best candidate")
})

test_that("intervals are quantiles of the draws", {
  skip_if_not_installed("posterior")
  set.seed(1)
  fit <- h2d2_rss(c(-8, 4.4, 0), diag(3), 1e4)
  draws <- posterior::as_draws_matrix(fit)
  expected <- cbind(
    apply(draws, 2, quantile, 0.05, type = 1),
    -apply(-draws, 2, quantile, 0.05, type = 1)
  )
  expect_equal(c(confint(fit, level = 0.9)), c(expected))
  expect_equal(colMeans(draws), fit$mean, tolerance = 0.05)
  expect_equal(posterior::nchains(posterior::as_draws(fit)), 4)
  expect_equal(attr(coef(fit), "scale"), "standardised")
})

test_that("predictions use the intercept and match columns by name", {
  fit <- example_fit()
  expected <- drop(cbind(1, fam118a$X) %*% coef(fit))
  expect_equal(predict(fit), expected)
  expect_equal(predict(fit, fam118a$X[, rev(names(fit$cl))]), expected)
  expect_equal(mean(expected), mean(fam118a$y))
  expect_equal(attr(coef(fit), "scale"), "per allele")
  expect_error(predict(fit, newdata = fam118a$X), "no argument `newdata`")
})

test_that("what ported susieR scripts ask for is given or refused", {
  fit <- example_fit()
  expect_equal(fit$sigma2, fit$residual_variance)
  expect_equal(fit$intercept, coef(fit)[[1]])
  expect_error(fit$V, class = "h2d2r_not_susie")
  expect_message(h2d2_get_cs(fit, X = fam118a$X), class = "h2d2r_unneeded")
  expect_equal(confint(fit, fit$sets$cs), confint(fit, unlist(fit$sets$cs)))
  name <- names(fit$cl)[9]
  expect_equal(rownames(confint(fit, factor(name))), name)
  expect_error(confint(fit, c(TRUE, FALSE)), class = "h2d2r_bad_argument")
})

test_that("every format of draws takes `variants`", {
  skip_if_not_installed("posterior")
  fit <- example_fit()
  for (format in c("df", "array", "matrix", "list", "rvars")) {
    convert <- getExportedValue("posterior", paste0("as_draws_", format))
    expect_equal(posterior::variables(convert(fit, variants = 2:3)),
                 names(fit$cl)[2:3])
  }
})

test_that("a cause without a score has its effect per allele", {
  set.seed(1)
  X <- cbind(grouped_calls(5000, 6), random_calls(5000, 10))
  y <- 0.5 * X[, 3] + rnorm(5000)
  marginal <- apply(X, 2, function(x) coef(summary(lm(y ~ x)))[2, 1:2])
  marginal[, 3] <- NA
  expect_warning(
    fit <- h2d2_rss(bhat = marginal[1, ], shat = marginal[2, ], R = cor(X),
                    n = 5000),
    class = "h2d2r_set_aside"
  )
  expect_equal(coef(fit)[[4]], 0.5, tolerance = 0.1)
  expect_equal(fit$signals$effect, 0.5, tolerance = 0.1)
})
