local_eager_progress <- function(env = parent.frame()) {
  withr::local_options(list(knitr.in.progress = NULL,
                            cli.progress_show_after = 0), .local_envir = env)
}

steps_of_tasks <- function(count) {
  steps <- 0
  withCallingHandlers(
    map_tasks(count, identity, max, 0, NULL, "test"),
    h2d2r_step = function(step) steps <<- steps + 1
  )
  steps
}

test_that("each task is counted once, on workers too", {
  expect_equal(steps_of_tasks(5), 5)
  local_child_libraries()
  before <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(before))
  expect_equal(steps_of_tasks(9), 9)
})

test_that("a run's bar counts steps, and is gone afterwards", {
  local_eager_progress()
  withr::local_options(cli.progress_clear = FALSE)
  shown <- capture_messages(steps_of_tasks(3))
  expect_match(shown, "3 of 3 test", all = FALSE)
  expect_equal(cli::cli_progress_num(), 0)
})

test_that("a slow fit shows its sweeps unless told not to", {
  local_eager_progress()
  fit <- function(...) {
    h2d2_rss(c(5, 1), diag(2), 1000, control = h2d2_control(...))
  }
  expect_match(capture_messages(fit()), "Sampling: [0-9,]+ sweeps", all = FALSE)
  expect_equal(cli::cli_progress_num(), 0)
  expect_silent(fit(progress = FALSE))
})
