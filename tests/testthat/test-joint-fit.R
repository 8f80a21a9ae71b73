quick <- h2d2_control(threads = 1, progress = FALSE)

# Two populations with unlike LD among the same named variants.
two_populations <- function() {
  roots <- list(x = example_root(seq(300, 596, by = 4)),
                y = example_root(seq(302, 598, by = 4)))
  lapply(roots, `colnames<-`, paste0("rs", 101:175))
}

scores_of <- function(roots, theta) {
  Map(function(root, k) {
    stats::setNames(z_on(root, theta[, k]), colnames(root))
  }, roots, seq_along(roots))
}

test_that("long joint runs match the exact posteriors", {
  set.seed(1)
  control <- h2d2_control(cl_mcse = 0.001, progress = FALSE)
  cases <- dget(test_path("fixtures", "joint-exact.dput"))
  expect_length(cases, 4)
  for (name in names(cases)) {
    case <- cases[[name]]
    fit <- do.call(h2d2_joint, c(case$input, list(
      z_method = "score", R_mismatch = "none", control = control
    )))
    unit <- rep(sqrt(case$input$n), each = nrow(fit$cl))
    moments <- c(fit$mean * unit - case$mean, fit$sd * unit - case$sd)
    expect_lt(max(abs(c(fit$cl - case$cl, fit$pip - case$pip))), 0.005,
              label = name)
    expect_lt(max(abs(moments)) / max(case$sd), 0.02, label = name)
  }
})

test_that("one study gives the fit of h2d2_rss()", {
  X <- fam118a$X[1:250, ]
  alone <- withr::with_seed(1, suppressWarnings(
    h2d2_rss(fam118a$z, X = X, n = 358)
  ))
  joint <- withr::with_seed(1, suppressWarnings(
    h2d2_joint(list(only = fam118a$z), X = X, n = 358)
  ))
  expect_identical(joint$pip, alone$pip)
  expect_identical(joint$cl[, "only"], alone$cl)
  expect_identical(joint$mean[, "only"], alone$mean)
  expect_identical(joint$sets, alone$sets)
  expect_identical(joint$h2["only", ], alone$h2)
  expect_identical(joint$signals$probability, alone$signals$probability)
})
