test_that("free memory is the least that any limit leaves", {
  root <- withr::local_tempdir()
  state <- function(path, ...) {
    path <- file.path(root, path)
    dir.create(dirname(path), showWarnings = FALSE, recursive = TRUE)
    writeLines(c(...), path)
    available_memory(root)
  }
  expect_equal(available_memory(root), Inf)
  state("proc/self/status", "VmSize:\t 200 kB", "RssAnon:\t 100 kB")
  expect_equal(state("proc/meminfo", "MemAvailable: 999 kB", "SwapFree: 1 kB"),
               1024000)
  expect_equal(state("proc/self/limits", "Max address space unlimited bytes"),
               1024000)
  expect_equal(state("proc/self/limits", "Max address space 904800 unlimited"),
               7e5)
  state("proc/self/cgroup", "0::/job/step")
  expect_equal(state("sys/fs/cgroup/job/step/memory.max", "max"), 7e5)
  expect_equal(state("sys/fs/cgroup/job/memory.max", "602400"), 5e5)
})

test_that("a locus that will not fit in memory is refused, with advice", {
  with_replaced("available_memory", function() 1e8, {
    expect_error(h2d2(matrix(0:2, 12, 1e5), 1:12),
                 "needs about .* 0.1 GB is free. Give fewer variants")
    expect_error(check_dense_size(2e4), "3.2 GB", class = "h2d2r_too_large")
  })
})
