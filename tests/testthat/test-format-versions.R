old_run <- function(format) {
  folder <- test_path("fixtures", paste0("run-format-", format))
  run <- readRDS(file.path(folder, "run.rds"))
  run$study$shared$panel$files$path <- example_path("eur.bed")
  run
}

test_that("a fit of format 1 opens whole", {
  fit <- readRDS(test_path("fixtures", "fit-format-1.rds"))
  expect_equal(h2d2_get_cs(fit)[names(fit$sets)], fit$sets)
  expect_output(print(summary(fit)), "1 credible set")
  table <- as.data.frame(fit)
  expect_equal(table$cl, unname(fit$cl))
  expect_equal(which(!table$observed), 3)
  expect_equal(dim(as_susie(fit)$alpha), c(2, 120))
  expect_lt(max(abs(fit$pip - fit$cl)), 0.05)
  expect_equal(fit$p_signal, 1)
  expect_error(fit$signals, "0.1.0.*again", class = "h2d2r_needs_refit")
  expect_equal(coef(fit)[-1], fit$mean)
  expect_true(all(is.finite(confint(fit))))
  withr::local_pdf(NULL)
  expect_no_error(plot(fit))
  fit$format_version <- 99L
  expect_error(summary(fit), class = "h2d2r_newer_format")
})

test_that("a run of format 1 opens whole, and says when it refits", {
  run <- old_run(1)
  expect_equal(as.data.frame(run)[names(run$variants)], run$variants)
  expect_output(print(summary(run)), run$sets$lead)
  expect_output(print(summary(run)), "again for PIPs")
  expect_error(coef(run), class = "h2d2r_needs_refit")
  withr::local_pdf(NULL)
  expect_no_error(plot(run))
  expect_no_error(plot_locus(run))
  expect_no_error(write_report(run, withr::local_tempfile(fileext = ".html")))
  expect_message(fit <- region_fit(run, run$sets$region), "current model")
  expect_true(run$sets$lead %in% names(fit$cl)[fit$sets$cs$L1])
})

test_that("a half-finished folder of format 1 is left as it is", {
  folder <- withr::local_tempdir()
  file.copy(dir(test_path("fixtures", "run-format-1"), full.names = TRUE),
            folder, recursive = TRUE)
  unlink(file.path(folder, c("run.rds", "parts/regions-00002.rds")))
  contents <- function() tools::md5sum(dir(folder, NULL, FALSE, TRUE, TRUE))
  before <- contents()
  expect_error(example_run(out_dir = folder), "older version.*model differs")
  expect_equal(contents(), before)
})
