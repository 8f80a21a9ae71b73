example_gwas <- function(...) {
  suppressMessages(read_sumstats(example_path("gwas.fastGWA.gz"), ...))
}

test_that("a Parquet file reads like its text", {
  skip_if_not_installed("nanoparquet")
  file <- withr::local_tempfile()
  table <- read_table_file(example_path("gwas.fastGWA.gz"))
  nanoparquet::write_parquet(table, file)
  expect_equal(suppressMessages(read_sumstats(file)), example_gwas())
  expect_equal(source_table(file, "weights"), table)
  writeBin(readBin(file, "raw", file.size(file) - 20), file)
  expect_error(read_sumstats(file), "cut short", class = "h2d2r_bad_file")
})

test_that("a file without a header keeps its first row", {
  lines <- sprintf("11:%d:T:C\t%.3f", 1001:1005, c(-1.5, 1:4))
  expect_equal(read_lines(lines)$z, c(-1.5, 1:4))
  typed <- paste0(sub("-", "\u2212", lines), "\t")
  expect_equal(read_lines(typed)$z, c(-1.5, 1:4))
  wider <- paste0(lines, "\t500")
  expect_error(read_lines(wider), "V1, V2 and V3")
  read <- read_lines(wider, columns = c(id = "V1", z = "V2", n = "V3"))
  expect_equal(read[c("pos", "n")], data.frame(pos = 1001:1005, n = 500))
  expect_error(read_lines(sprintf("1:%d:T:C 0.%d", 1:30, 1:30)), "p-values")
})

test_that("a region is the same with an index as without", {
  whole <- example_gwas()
  ends <- whole$pos[c(20, 60)]
  region <- sprintf("chr22:%s-%d", format(ends[1], big.mark = ","), ends[2])
  expected <- take_rows(whole, 20:60)
  expect_equal(example_gwas(region = region), expected)
  expect_equal(example_gwas(region = 22), whole)
  expect_error(example_gwas(region = "21"), "no rows in `region`")
  expect_error(example_gwas(region = "22:9-1"), "`region` must be")

  skip_if_not_installed("Rsamtools")
  lines <- readLines(example_path("gwas.fastGWA.gz"))
  # This row would be refused if it were read.
  lines[200] <- paste0(lines[200], "\textra")
  file <- Rsamtools::bgzip(local_text_file(lines), withr::local_tempfile())
  withr::local_file(
    Rsamtools::indexTabix(file, seq = 1, start = 3, end = 3, skip = 1L)
  )
  expect_error(read_sumstats(file), "line 200")
  expect_equal(suppressMessages(read_sumstats(file, region = region)), expected)
  for (empty in c("21", "22:1-2")) {
    expect_error(read_sumstats(file, region = empty), "no rows in `region`")
  }
})

test_that("files that other programs stored are read", {
  skip_if_not_installed("nanoparquet")
  skip_if_not_installed("Rsamtools")
  store <- function(name) shared_path("data", "stores", name)
  read <- suppressMessages(read_sumstats(store("RBC.sumstats.small.parquet")))
  expect_equal(unname(as.list(read[1, c("id", "pos", "effect_allele", "n")])),
               list("rs117929481", 30500088, "T", 383290))
  raw <- utils::read.delim(store("PH251.txt.gz"))
  read <- suppressMessages(
    read_sumstats(store("PH251.txt.gz"), region = "22:3e7-3.1e7")
  )
  expect_equal(read$id, raw$rsID[raw$CHR == 22 & abs(raw$BP - 3.05e7) <= 5e5])
})
