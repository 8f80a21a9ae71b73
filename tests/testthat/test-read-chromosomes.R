test_that("23 to 26 are codes only in data that can be human", {
  read <- function(chr, pos) normalize_chr(chr, pos)
  expect_equal(read(23:26, c(5e7, 1e7, 1e6, 3010)), c("X", "Y", "X", "MT"))
  expect_equal(read(c(23, 29), c(5e7, 1e7)), c("23", "29"))
  expect_equal(read(c(23, 25), c(5e7, 1e7)), c("23", "25"))
  expect_equal(read(c(23, 25), c(1e6, 2e6)), c("23", "25"))
  expect_equal(read(c(24, 26), c(1e7, 1e7)), c("24", "26"))
  expect_equal(normalize_chr(c(1:24, "chrX")), c(1:24, "X"))
  header <- "chromosome base_pair_location effect_allele z"
  expect_equal(read_lines(header, "23 5e7 A 1", "25 3010 A 1")$chr,
               c("X", "MT"))
  expect_equal(read_lines(header, "25 3e7 A 1")$chr, "25")
})

test_that("another species keeps its chromosomes through a run", {
  withr::local_seed(1)
  calls <- matrix(stats::rbinom(300 * 20, 2, 0.3), 300)
  prefixes <- c(local_plink(calls[, 1:10], 23), local_plink(calls[, 11:20], 25))
  panel <- read_plink(prefixes)
  z <- drop(stats::cor(calls)[, c(3, 17)] %*% c(10, 10))
  gwas <- data.frame(panel$variants[1:3], EA = "A", OA = "G", z, n = 5e4)
  both <- data.frame(chr = c(23, 25), start = 1, end = 1e6)
  for (regions in list(NULL, both)) {
    run <- suppressMessages(h2d2_gwas(gwas, panel, regions))
    expect_equal(run$sets$chr, c("23", "25"))
    expect_equal(run$sets$lead, c("v23_3", "v25_7"))
  }
  # Alone, 23 is read as X, and the panel's positions set that right.
  expect_equal(align(gwas[1:10, -1], panel)$chr, rep("23", 10))
})
