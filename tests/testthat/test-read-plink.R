test_that("genotypes read back for any number of people and order of rows", {
  set.seed(1)
  for (people in c(1:5, 63:65, 130, 40000)) {
    calls <- random_calls(people, 12, missing = 0.1)
    panel <- read_plink(local_plink(calls))
    rows <- sample(12, 20, replace = TRUE)
    expect_identical(panel_genotypes(panel, rows), calls[, rows, drop = FALSE])
  }
})

test_that("the tables keep IDs as text and name what has no name", {
  prefix <- local_plink(matrix(0:2, 3, 3), chr = c("chr1", "23", "X"),
                        id = c("007", ".", "rs1"))
  panel <- read_plink(paste0(prefix, ".bim"))
  expect_equal(panel$variants, data.frame(
    id = c("007", "X:2000:G:A", "rs1"), chr = c("1", "X", "X"),
    pos = 1000 * 1:3, alt = "A", ref = "G"
  ))
  expect_equal(panel$samples$iid, c("001", "002", "003"))
  expect_output(print(panel), "3 samples at 3 variants")
})

test_that("file sets split by chromosome make one panel", {
  set.seed(2)
  calls <- random_calls(9, 10)
  first <- local_plink(calls[, 1:4])
  panel <- read_plink(c(first, local_plink(calls[, 5:10], chr = 2)))
  rows <- c(10, 1, 5, 4, 7)
  expect_identical(panel_genotypes(panel, rows), calls[, rows])
  expect_equal(panel$variants$chr, rep(c("1", "2"), c(4, 6)))
  expect_error(read_plink(c(first, local_plink(calls[-1, ]))), "different")
})

test_that("pgen files give the same panel as bed files", {
  skip_if_not_installed("pgenlibr")
  set.seed(3)
  prefix <- local_plink(random_calls(70, 30, missing = 0.05))
  converted <- run_plink("plink2", "--bfile", prefix, "--make-pgen vzs")
  if (!requireNamespace("archive", quietly = TRUE)) {
    converted <- run_plink("plink2", "--bfile", prefix, "--make-pgen")
  }
  bed <- read_plink(prefix)
  pgen <- read_plink(converted)
  expect_equal(pgen[c("variants", "samples")], bed[c("variants", "samples")])
  expect_equal(panel_genotypes(pgen, 30:1), panel_genotypes(bed, 30:1))
  expect_equal(ld_matrix(pgen), ld_matrix(bed))

  path <- paste0(converted, ".pgen")
  writeBin(readBin(path, "raw", file.size(path) - 5), path)
  expect_error(read_plink(converted), "truncated", class = "h2d2r_bad_file")
})

test_that("pgen dosages and multi-allelic sites are read", {
  skip_if_not_installed("pgenlibr")
  convert <- function(row, ..., env = parent.frame()) {
    vcf <- local_text_file(gsub(" ", "\t", c(
      "##fileformat=VCFv4.2", "##contig=<ID=1>",
      "##FORMAT=<ID=DS,Number=A,Type=Float,Description=\"Dosage\">",
      "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT a b c d", row
    )), ".vcf")
    run_plink("plink2", "--vcf", vcf, ..., "--make-pgen", env = env)
  }
  dosages <- convert("1 10 x A G . . . DS 0.25 1.25 1.75 .", "dosage=DS")
  multiple <- convert("1 20 y A C,T . . . GT 0/0 0/2 1/2 0/1")
  panel <- read_plink(c(dosages, multiple))
  expect_equal(panel$variants$alt, c("G", "C", "T"))
  expect_equal(panel$samples$iid, letters[1:4])
  expect_equal(panel_genotypes(panel, c(3, 1, 2)),
               cbind(c(0, 1, 1, 0), c(0.25, 1.25, 1.75, NA), c(0, 0, 1, 1)))
  expect_equal(ld_matrix(panel)[1, 2], cor(0:2, c(0, 0, 1)))
})

test_that("absent, foreign and changed files are named", {
  prefix <- local_plink(matrix(0:2, 3, 4))
  bed <- paste0(prefix, ".bed")
  panel <- read_plink(prefix)
  writeBin(readBin(bed, "raw", 5), bed)
  expect_error(read_plink(prefix), "has 5 bytes.*need 7")
  expect_error(ld_matrix(panel), "has changed")
  writeLines("chr1\t10\t20", bed)
  expect_error(read_plink(prefix), "not a variant-major")
  unlink(paste0(prefix, ".fam"))
  expect_error(read_plink(prefix), "Cannot find .*panel.fam")
  expect_error(read_plink(1), class = "h2d2r_bad_argument")
})

test_that("damaged files are refused or give valid LD", {
  set.seed(4)
  prefix <- local_plink(random_calls(37, 15, missing = 0.05))
  paths <- paste0(prefix, c(".bed", ".bim", ".fam"))
  originals <- lapply(paths, readBin, "raw", 1e4)
  damage <- list(
    function(x) head(x, sample(length(x), 1) - 1),
    function(x) x[-sample(length(x), 2)],
    function(x) append(x, as.raw(sample(0:255, 3)), sample(length(x), 1)),
    function(x) replace(x, sample(length(x), 4), as.raw(sample(0:255, 4)))
  )
  outcomes <- replicate(300, {
    i <- sample(3, 1)
    writeBin(sample(damage, 1)[[1]](originals[[i]]), paths[i])
    R <- tryCatch(suppressWarnings(ld_matrix(prefix)),
                  h2d2r_bad_file = function(e) NULL)
    writeBin(originals[[i]], paths[i])
    if (is.null(R)) "refused" else if (nrow(R) == 15 && all(abs(R) <= 1)) "read"
  })
  expect_setequal(outcomes, c("refused", "read"))
})

test_that("a .fam file with a person too few or too many is refused", {
  set.seed(1)
  prefix <- local_plink(random_calls(42, 300))
  fam <- readLines(paste0(prefix, ".fam"))
  expect_s3_class(read_plink(prefix), "h2d2_panel")
  writeLines(fam[-5], paste0(prefix, ".fam"))
  expect_error(read_plink(prefix), "more people than the 41")
  writeLines(c(fam, "x x 0 0 0 -9"), paste0(prefix, ".fam"))
  expect_error(read_plink(prefix), "fewer people than the 43")
})

test_that("a panel may be touched, but not rewritten at the same size", {
  set.seed(1)
  calls <- random_calls(40, 10)
  bed <- paste0(local_plink(calls), ".bed")
  Sys.setFileTime(bed, "2020-01-01")
  panel <- read_plink(bed)
  Sys.setFileTime(bed, "2021-01-01")
  expect_equal(panel_genotypes(panel, 1:10), calls)
  file.copy(paste0(local_plink(2 - calls), ".bed"), bed, overwrite = TRUE)
  expect_error(ld_matrix(panel), "has changed or moved since read_plink")
})
