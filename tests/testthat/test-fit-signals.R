test_that("signals have the joint effects of lm()", {
  set.seed(1)
  X <- grouped_calls(2000, c(4, 4, 4))
  colnames(X) <- paste0("v", 1:12)
  y <- drop(X[, c(1, 2, 9)] %*% c(3, 2, -1)) + rnorm(2000, sd = 3)
  fit <- h2d2(X, y, polygenic = FALSE)
  signals <- fit$signals
  expect_setequal(signals$lead, c("v1", "v2", "v9"))
  expect_equal(signals$cs, 1:3)
  expected <- coef(summary(lm(y ~ X[, signals$lead])))[-1, 1:3]
  expect_equal(as.matrix(signals[c("effect", "effect_se", "conditional_z")]),
               expected, tolerance = 0.005, ignore_attr = TRUE)
  table <- as.data.frame(fit)
  expect_true(all(table$explained_by[1:4] %in% c("v1", "v2")))
  expect_equal(table$explained_by[c(5:9)], c(NA, NA, NA, NA, "v9"))
  expect_equal(table$p[1], cor.test(X[, 1], y)$p.value)
  expect_equal(log10(table$p[1]), log10(cor.test(X[, 1], y)$p.value))
  expect_equal(names(which.max(fit$n_signals)), "3")
})

test_that("a signal without a set is listed, with the reason", {
  set.seed(1)
  R <- diag(30)
  R[1:3, 1:3] <- 0.4 + 0.6 * diag(3)
  R[11:16, 11:16] <- 0.9 + 0.1 * diag(6)
  z <- c(rep(5.7, 3), rep(0, 7), rep(7, 6), rep(0, 13), 4)
  fit <- h2d2_rss(z, R, 1e5, min_abs_corr = 0.95, R_mismatch = "none")
  signals <- fit$signals[is.na(fit$signals$cs), ]
  spread <- signals[signals$lead %in% 11:16, ]
  expect_equal(spread$variants, "11,12,13,14,15,16")
  expect_equal(spread$why_no_set, "spread over variants in weak LD")
  expect_gt(spread$probability, 0.99)
  weak <- signals[signals$lead == "30", ]
  expect_equal(weak$why_no_set, "too weak")
  expect_lt(abs(weak$probability - fit$pip[[30]]), 0.03)
  expect_output(print(summary(fit)), "without a set.*spread over")
  expect_output(print(fit), "without a set")
})

test_that("every significant variant is explained by a signal in LD with it", {
  set.seed(1)
  root <- example_root(seq(1, 930, by = 3))
  control <- h2d2_control(cl_mcse = 0.03)
  for (i in 1:10) {
    z <- z_on(root, effects_at(310, sample(310, 3), rnorm(3, sd = 8)))
    panel <- cor(root[sample(358, 500, replace = TRUE), ])
    fit <- suppressWarnings(h2d2_rss(z, panel, 1e5, R_finite = 500,
                                     control = control))
    table <- as.data.frame(fit)
    hits <- which(table$p < 5e-8 & table$observed)
    expect_equal(which(!is.na(table$explained_by)), hits)
    expect_true(all(table$explained_by[hits] %in% fit$signals$lead))
    pairs <- cbind(hits, as.integer(table$explained_by[hits]))
    expect_true(all(abs(panel[pairs]) > 0.1))
    expect_equal(sum(!is.na(fit$signals$cs)), length(fit$sets$cs))
  }
})

test_that("negligible effects do not lift a group to a set", {
  # Variant 1 holds the signal in 94% of draws, and variant 2 never does.
  stored <- function(second) {
    list(variants = 1:2, level = c(0.94, 0.06), a = c(0.01, 0.01),
         mcse = c(0, 0), ld = matrix(c(1, 0.6, 0.6, 1), 2),
         information = c(1, 1), chains = 2, start = 0:1000,
         variant = rep(rep(1:2, c(47, 3)), 20),
         theta = rep(rep(c(6, second), c(47, 3)), 20))
  }
  expect_length(h2d2r:::cpp_find_sets(stored(0.3), 0.95, 0.5), 0)
  expect_equal(h2d2r:::cpp_find_sets(stored(5), 0.95, 0.5)[[1]]$members, 1:2)
})
