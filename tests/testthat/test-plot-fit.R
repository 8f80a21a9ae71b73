test_that("a locus shows p-values from t, levels, sets and their leads", {
  X <- fam118a$X[1:40, 400:600]
  y <- fam118a$y[1:40]
  set.seed(1)
  fit <- quietly(suppressWarnings(h2d2(X, y)))
  figure <- expect_draws(plot(fit, main = "A title"))
  above <- points_of(figure[[1]])
  p <- vapply(above$x, function(j) coef(summary(lm(y ~ X[, j])))[2, 4], 0)
  expect_equal(above$y, -log10(p), tolerance = 1e-5)
  expect_equal(drawn(figure[[1]], "GeomHline")$yintercept, -log10(5e-8))

  fit <- example_fit()
  figure <- plot(fit, position = 3e7 + 100 * seq_along(fit$cl), draw = FALSE)
  below <- points_of(figure[[2]])
  expect_equal(below$y, unname(fit$cl))
  expect_equal(which(below$colour == set_colours(1)), sort(fit$sets$cs$L1),
               ignore_attr = TRUE)
  expect_equal(names_in(figure[[1]]), names(which.max(fit$cl)))
  entry <- sprintf("L1 (%d variants)", length(fit$sets$cs$L1))
  expect_true(all(c(entry, "Position (Mb)") %in% text_of(figure)))
  expect_match(text_of(figure), "^30\\.0", all = FALSE)
  pips <- plot(fit, probability = "pip", draw = FALSE)[[2]]
  expect_equal(points_of(pips)$y, unname(fit$pip))
})

test_that("an unmeasured lead is marked, and named below", {
  R <- matrix(0.85, 9, 9)
  R[5, ] <- R[, 5] <- sqrt(0.85)
  diag(R) <- 1
  z <- setNames(replace(20 * R[, 5], 5, NA), letters[1:9])
  set.seed(1)
  fit <- quietly(suppressWarnings(h2d2_rss(z, R, 1e5, R_mismatch = "none")))
  figure <- expect_draws(plot(fit))
  expect_equal(points_of(figure[[1]])$x, c(1:4, 6:9))
  expect_equal(which(points_of(figure[[2]])$shape == 2), 5)
  expect_equal(names_in(figure[[2]]), "e")
  expect_true("Unmeasured" %in% text_of(figure))
})

test_that("effects and traces are those of the fit", {
  fit <- example_fit()
  set <- fit$sets$cs$L1
  expect_false(anyNA(plot(fit, "effects", draw = FALSE)$data$set))
  figure <- expect_draws(plot(fit, "effects", variants = set))
  expect_equal(drawn(figure, "GeomPoint")$x, unname(coef(fit)[set + 1]))
  expect_equal(as.matrix(drawn(figure, "GeomSegment")[c("x", "xend")]),
               confint(fit, set), ignore_attr = TRUE)
  figure <- expect_draws(plot(fit, "trace", variants = set[1]))
  lines <- drawn(figure, "GeomLine")
  expect_equal(lines$y, c(dense_draws(fit, set[1])))
  expect_length(unique(lines$colour), fit$diagnostics$chains)
  expect_error(plot(fit, "trace", variants = 1:30), "at most 8")
})

test_that("drawing is optional, and leaves the random numbers alone", {
  fit <- example_fit()
  devices <- dev.list()
  expect_s3_class(expect_visible(plot(fit, draw = FALSE)), "patchwork")
  expect_equal(dev.list(), devices)
  withr::local_seed(1)
  before <- .Random.seed
  expect_draws(plot(fit))
  expect_identical(.Random.seed, before)
  expect_silent(expect_draws(plot(h2d2_rss(0, diag(1), 100))))
})

test_that("the arguments of base graphics get the remedy", {
  expect_error(plot(example_fit(), col = 1), "no `col`.*draw = FALSE")
  expect_error(plot(example_fit(), y = "PIP"), "probability = \"pip\"")
})
