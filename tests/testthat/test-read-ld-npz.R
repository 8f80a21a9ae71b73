# SciPy's save_npz() wrote the fixtures: this matrix whole in doubles, and its
# lower triangle in floats with half of the diagonal, as PolyFun stores it.
decaying <- (-0.5)^abs(outer(1:5, 1:5, "-"))

test_that("sparse matrices from SciPy are read", {
  for (name in c("ld-coo.npz", "ld-csr.npz")) {
    expect_equal(read_ld(test_path("fixtures", name)), decaying)
  }
})

test_that("a window's variants are picked and turned", {
  table <- local_text_file(c("rsid chromosome position allele1 allele2",
                             paste0("rs", 1:5, " 1 ", 1:5, " A G")), ".gz")
  file <- withr::local_file(sub("gz$", "npz", table))
  file.copy(test_path("fixtures", "ld-coo.npz"), file, copy.mode = FALSE)
  expect_equal(attr(read_ld(file), "variants")$alt, rep("G", 5))
  wanted <- data.frame(id = c("rs4", "rs1", "rs2"), alt = c("A", "G", "G"),
                       ref = c("G", "A", "A"))
  expect_equal(unname(read_ld(file, wanted)[1, ]), c(1, -decaying[4, 1:2]))
  writeBin(readBin(file, "raw", 600), file)
  expect_error(read_ld(file), "cut short")
})

test_that("the sample window has the LD of its genotypes", {
  window <- shared_path("data", "stores", "npz", "chr22_19000001_22000001.npz")
  panel <- read_plink(shared_path("data", "height", "1000G_eur_chr22.bed"))
  rows <- which(panel$variants$pos > 20e6 & panel$variants$pos < 21e6)
  expect_equal(c(read_ld(window, panel$variants[rows, ])),
               c(ld_matrix(panel, rows, "mean")), tolerance = 1e-5)
})
