# Fits in the places where users run them: forks, other CPUs and documents.

# Quoted, so that another process can run it.
seeded_levels <- quote({
  set.seed(1)
  h2d2r::h2d2(h2d2r::fam118a$X, h2d2r::fam118a$y,
              control = h2d2r::h2d2_control(threads = 2))$cl
})

value_in_new_process <- function(code) {
  saved <- withr::local_tempfile()
  script <- local_text_file(deparse(bquote(saveRDS(.(code), .(saved)))), ".R")
  status <- run_rscript(script)
  if (status != 0) stop(attr(status, "output"))
  readRDS(saved)
}

in_two_forks <- bquote(
  parallel::mclapply(1:2, function(i) .(seeded_levels), mc.cores = 2)
)

test_that("a fit is the same inside mclapply after a threaded fit", {
  skip_on_os("windows")
  expected <- eval(seeded_levels)
  expect_identical(eval(in_two_forks), list(expected, expected))
})

test_that("a fit is the same when a fork is first to load the package", {
  skip_on_os("windows")
  expected <- eval(seeded_levels)
  expect_identical(value_in_new_process(in_two_forks), list(expected, expected))
})

test_that("narrower kernels agree with the fastest ones", {
  expected <- eval(seeded_levels)
  for (limit in c("avx2", "baseline")) {
    withr::local_envvar(H2D2R_KERNELS = limit)
    found <- value_in_new_process(bquote(
      list(width = h2d2r:::cpp_kernel_width(), cl = .(seeded_levels))
    ))
    expect_lte(found$width, c(avx2 = 8, baseline = 4)[[limit]])
    expect_lt(max(abs(found$cl - expected)), 0.05)
  }
})

test_that("a knitted fit prints and plots, and shows no progress", {
  skip_if_not_installed("knitr")
  skip_if_not(capabilities("png"))
  withr::local_dir(withr::local_tempdir())
  withr::local_options(list(knitr.in.progress = NULL))
  expect_true(h2d2_control()$progress)
  document <- knitr::knit(quiet = TRUE, envir = new.env(), text = c(
    "```{r fit, echo = FALSE, comment = ''}",
    "fit <- h2d2(fam118a$X, fam118a$y)",
    "fit",
    "plot(fit)",
    "h2d2_control()$progress",
    "```"
  ))
  lines <- strsplit(document, "\n")[[1]]
  printed <- grep("^(```|!\\[|$)", lines, value = TRUE, invert = TRUE)
  expect_match(printed[1], "h2-D2")
  expect_equal(printed[length(printed)], "[1] FALSE")
  expect_false(grepl("Sampling|Warning|NULL|\r|\033", document))
  expect_length(list.files("figure"), 1)
})
