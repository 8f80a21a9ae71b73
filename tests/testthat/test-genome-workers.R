expect_tables_of_one_process <- function(...) {
  local_child_libraries()
  # batchtools keeps its jobs in the working directory.
  withr::local_dir(withr::local_tempdir())
  runs <- function() {
    list(gwas = example_run(regions = example_regions[1:2, ]),
         qtl = example_qtl())
  }
  expected <- lapply(runs(), tables_of)
  previous <- future::plan(list(future::tweak(...)))
  withr::defer(future::plan(previous))
  testthat::expect_false(plan_is_local())
  testthat::expect_identical(lapply(runs(), tables_of), expected)
}

test_that("a cluster plan of named machines gives the same tables", {
  expect_tables_of_one_process(future::cluster, workers = rep("localhost", 2))
})

test_that("jobs of future.batchtools give the same tables", {
  skip_if_not_installed("future.batchtools")
  withr::local_options(future.wait.interval = 0.05)
  expect_tables_of_one_process(future.batchtools::batchtools_local)
})
