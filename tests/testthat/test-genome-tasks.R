test_that("a two-worker cluster gives the tables of a sequential run", {
  local_child_libraries()
  expected <- example_run()
  cluster <- parallel::makeCluster(2)
  withr::defer(parallel::stopCluster(cluster))
  previous <- future::plan(future::cluster, workers = cluster)
  withr::defer(future::plan(previous))
  out_dir <- withr::local_tempdir()
  expect_identical(tables_of(example_run(out_dir = out_dir)),
                   tables_of(expected))
  expect_length(list.files(file.path(out_dir, "parts")), 4)
})

test_that("a worker that dies loses only its own tasks", {
  skip_if_not(future::supportsMulticore())
  previous <- future::plan(future::multicore, workers = 2)
  withr::defer(future::plan(previous))
  work <- function(task, shared) {
    if (task == 2) tools::pskill(Sys.getpid(), tools::SIGKILL)
    task
  }
  results <- suppressWarnings(map_tasks(4, identity, work, NULL, NULL, "test"))
  expect_equal(vapply(results, is_failure, NA), 1:4 == 2)
})

test_that("a cluster goes on without a worker that dies", {
  local_child_libraries()
  cluster <- parallel::makeCluster(2)
  withr::defer(for (i in 1:2) try(parallel::stopCluster(cluster[i]), TRUE))
  previous <- future::plan(future::cluster, workers = cluster)
  withr::defer(future::plan(previous))
  work <- function(task, shared) {
    if (task == 9) tools::pskill(Sys.getpid(), tools::SIGKILL)
    task
  }
  environment(work) <- baseenv()
  results <- suppressWarnings(
    map_tasks(24, identity, work, NULL, withr::local_tempdir(), "test")
  )
  expect_equal(which(vapply(results, is_failure, NA)), c(9, 17))
})

test_that("a worker that died while idle costs no task", {
  local_child_libraries()
  cluster <- parallel::makeCluster(2)
  withr::defer(for (i in 1:2) try(parallel::stopCluster(cluster[i]), TRUE))
  first <- parallel::clusterCall(cluster[1], Sys.getpid)[[1]]
  previous <- future::plan(future::cluster, workers = cluster)
  withr::defer(future::plan(previous))
  tools::pskill(first, tools::SIGKILL)
  expect_warning(results <- map_tasks(8, identity, c, NULL, NULL, "test"),
                 "without 1 worker")
  expect_equal(unlist(results), 1:8)
})

test_that("Ctrl-C stops a run within a task, on its workers too", {
  skip_on_os("windows")
  interrupted_run <- function() {
    folder <- withr::local_tempdir()
    work <- function(task, main) {
      if (task == 8) tools::pskill(main, tools::SIGINT)
      # Workers are held until the main process has given up.
      while (length(dir(folder, "permit", all.files = TRUE))) Sys.sleep(0.01)
      task
    }
    ended <- tryCatch(
      map_tasks(800, identity, work, Sys.getpid(), folder, "test"),
      interrupt = function(e) "interrupt"
    )
    expect_equal(ended, "interrupt")
    next_run <- map_tasks(8, identity, c, NULL, NULL, "test")
    expect_equal(unlist(next_run), 1:8)
    expect_length(dir(file.path(folder, "parts")), 0)
  }
  interrupted_run()
  skip_if_not(future::supportsMulticore())
  previous <- future::plan(future::multicore, workers = 2)
  withr::defer(future::plan(previous))
  interrupted_run()
})

test_that("a failed region is reported, spares the rest and is retried", {
  out_dir <- withr::local_tempdir()
  fit <- fit_gwas_region
  run <- with_replaced("fit_gwas_region", function(task, shared) {
    if (task$variants$pos[1] > 45.9e6) stop("out of memory")
    fit(task, shared)
  }, {
    expect_warning(run <- example_run(out_dir = out_dir),
                   "1 region \\(22-4\\) failed.*out of memory")
    run
  })
  expect_equal(run$regions$status, c("ok", "ok", "ok", "failed"))
  expect_equal(is.na(run$variants$cl), run$variants$region == "22-4")
  expect_output(print(run), "1 region failed")
  expect_identical(tables_of(example_run(out_dir = out_dir)),
                   tables_of(example_run()))
})

test_that("a worker is sent its region and not the panel's variants", {
  study <- example_run()$study
  expect_lt(length(serialize(study$shared, NULL)), 3000)
  expect_equal(range(region_task(study, 2)$variants$pos), c(45.5e6, 45.53e6),
               tolerance = 1e-4)
})

test_that("results do not depend on the generator, which is left as it was", {
  expected <- with_seed(5, runif(2))
  withr::local_seed(1, .rng_kind = "L'Ecuyer-CMRG")
  before <- .Random.seed
  expect_identical(with_seed(5, runif(2)), expected)
  expect_identical(.Random.seed, before)
})
