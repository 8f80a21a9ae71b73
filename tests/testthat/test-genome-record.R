test_that("a run records its inputs and warnings, and its seed repeats it", {
  path <- example_path("eur.bed")
  noisy_gwas <- function() {
    warning("Something odd.")
    example_gwas()
  }
  expect_warning(
    run <- quietly(h2d2_gwas(noisy_gwas(), path, example_regions[1, ])), "odd"
  )
  expect_equal(run$record$warnings, "Something odd.")
  expect_equal(run$record$inputs[c("sumstats", "reference")],
               c(sumstats = "noisy_gwas()", reference = path))
  expect_equal(run$record$version, format(packageVersion("h2d2r")))
  again <- quietly(h2d2_gwas(example_gwas(), path, example_regions[1, ],
                             seed = run$record$seed))
  expect_identical(tables_of(again), tables_of(run))
  expect_error(h2d2_gwas(example_gwas(), path, seed = "a"), "`seed` must be")
})

test_that("a run and its report keep the warnings of read_sumstats()", {
  file <- withr::local_tempfile()
  lines <- readLines(example_path("gwas.fastGWA.gz"))
  cat(paste(lines, collapse = "\n"), file = file)
  expect_warning(gwas <- quietly(read_sumstats(file)), "no line end")
  run <- example_run(sumstats = gwas[-1, ], regions = example_regions[1, ])
  expect_match(run$record$warnings, "no line end")
  expect_match(format(attention_section(run, NULL)), "no line end")
  expect_match(reading_warnings(list(A = example_gwas(), B = gwas)),
               "^Study B: The last line")
})
