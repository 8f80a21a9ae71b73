random_ld <- function(size) {
  stats::cor(matrix(stats::rnorm(30 * size), 30))
}

text_rows <- function(R, sep = " ", triangle = FALSE) {
  vapply(seq_len(nrow(R)), function(i) {
    paste(R[i, seq_len(if (triangle) i else ncol(R))], collapse = sep)
  }, "")
}

local_bytes <- function(bytes, env = parent.frame()) {
  file <- withr::local_tempfile(.local_envir = env)
  writeBin(bytes, file)
  file
}

# A .bcor file's bytes, written from the format's description.
bcor_bytes <- function(R, width = 2) {
  unsigned <- function(x, width) {
    as.raw(floor(outer(256^-(1:width - 1), x)) %% 256)
  }
  text <- function(x, width) c(unsigned(nchar(x), width), charToRaw(x))
  records <- unlist(lapply(seq_len(nrow(R)), function(i) {
    body <- c(
      unsigned(i - 1, 4), text(paste0("rs", i), 2), unsigned(100 * i, 4),
      text("01", 2), text("A", 4), text("GT", 4)
    )
    c(unsigned(length(body), 4), body)
  }))
  shifted <- replace(R + 1, is.na(R), 3.25)[lower.tri(R)]
  whole <- round(shifted * 2^(min(8 * width, 32) - 2)) * 256^max(width - 4, 0)
  values <- suppressWarnings(unsigned(whole, width))
  offset <- 32 + length(records)
  c(
    charToRaw("bcor1.1"), unsigned(offset + length(values), 8),
    unsigned(500, 4), unsigned(nrow(R), 4),
    unsigned(match(width, c(2, 4, 8, 1)) - 1, 1), unsigned(offset, 8),
    records, values
  )
}

binary_bytes <- function(R, width, triangle = FALSE) {
  values <- if (triangle) R[upper.tri(R, diag = TRUE)] else c(R)
  writeBin(values, raw(), width, endian = "little")
}

test_that("text matrices read back in every shape", {
  withr::local_seed(1)
  for (size in c(1, 2, 3, 9)) {
    R <- random_ld(size)
    forms <- list(
      text_rows(R), text_rows(R, ","), paste0(text_rows(R, "\t"), "\t"),
      text_rows(R, triangle = TRUE), text_rows(R, ",", triangle = TRUE),
      text_rows(R * lower.tri(R, diag = TRUE))
    )
    for (lines in forms) expect_equal(read_ld(local_text_file(lines)), R)
    expect_equal(read_ld(local_text_file(forms[[4]], ".gz")), R)
  }
  R[1, ] <- R[, 1] <- NaN
  expect_equal(read_ld(local_text_file(tolower(text_rows(R)))), R)
})

test_that("labelled matrices keep their IDs", {
  withr::local_seed(2)
  R <- random_ld(4)
  dimnames(R) <- rep(list(paste0("rs", 1:4)), 2)
  file <- withr::local_tempfile()
  utils::write.csv(R, file)
  expect_equal(read_ld(file), R)
  utils::write.table(R, file, row.names = FALSE)
  expect_equal(read_ld(file), R)
  utils::write.table(R, file, col.names = FALSE)
  expect_equal(read_ld(file), R)
  utils::write.table(R, file)
  expect_equal(read_ld(file, c("rs4", "rs2")), R[c(4, 2), c(4, 2)])
  expect_error(read_ld(file, c("rs1", "rs9")), "rs9")

  bare <- local_text_file(text_rows(R), ".unphased.vcor1")
  expect_error(read_ld(bare, c("a", "b")), "`variants` has 2")
  writeLines(rownames(R), withr::local_file(paste0(bare, ".vars")))
  expect_equal(read_ld(bare, counted = "alt"), R)
})

test_that("MatrixMarket files match their source", {
  skip_if_not_installed("Matrix")
  withr::local_seed(3)
  R <- random_ld(6)
  R[abs(R) < 0.1] <- 0
  file <- withr::local_tempfile()
  sparse <- Matrix::Matrix(R, sparse = TRUE)
  for (stored in list(sparse, Matrix::tril(sparse))) {
    Matrix::writeMM(stored, file)
    expect_equal(read_ld(file), R)
  }
  dense <- c("%%MatrixMarket matrix array real symmetric", "% note", "6 6",
             R[lower.tri(R, diag = TRUE)])
  expect_equal(read_ld(local_text_file(dense)), R)
  expect_error(read_ld(local_text_file(dense[1:12])), "cut short")
})

test_that("binary matrices of every size and layout are told apart", {
  withr::local_seed(4)
  # A triangle of 8, 49 or 288 rows has as many values as some square.
  for (size in c(2:9, 49, 288)) {
    R <- random_ld(size)
    for (width in c(4, 8)) {
      for (triangle in c(FALSE, TRUE)) {
        file <- local_bytes(binary_bytes(R, width, triangle))
        expect_equal(read_ld(file), R, tolerance = 1e-6)
      }
    }
  }
})

test_that(".bcor files read at every precision and follow `variants`", {
  withr::local_seed(5)
  R <- random_ld(5)
  R[2, 4] <- R[4, 2] <- NA
  for (width in c(1, 2, 4, 8)) {
    read <- read_ld(local_bytes(bcor_bytes(R, width)))
    expect_equal(unname(is.na(read)), is.na(R))
    expect_lte(max(abs(read - R), na.rm = TRUE), 2^(1 - min(8 * width, 32)))
  }
  expect_equal(attr(read, "n"), 500)
  variants <- attr(read, "variants")
  expect_equal(variants$pos, 100 * 1:5)

  file <- local_bytes(bcor_bytes(R, 4))
  variants[3, c("alt", "ref")] <- variants[3, c("ref", "alt")]
  turned <- read_ld(file, variants[c(3, 1, 2), ])
  expect_equal(unname(turned[1, ]), c(1, -R[3, 1:2]), tolerance = 1e-8)
  variants$alt[1] <- "C"
  expect_error(read_ld(file, variants), "alleles .* rs1")
})

test_that("damaged binary files give a clear error or a valid matrix", {
  withr::local_seed(6)
  R <- random_ld(7)
  file <- withr::local_tempfile()
  sources <- list(bcor_bytes(R), bcor_bytes(R, 8), binary_bytes(R, 4),
                  binary_bytes(R, 8, triangle = TRUE))
  read <- 0
  for (trial in seq_len(as.numeric(Sys.getenv("H2D2R_FUZZ_TRIALS", 400)))) {
    bytes <- sources[[sample(4, 1)]]
    # Half of the damage falls on the header.
    at <- sample(if (trial %% 2) 40 else length(bytes), sample(3, 1))
    bytes[at] <- as.raw(sample(c(0, 255, sample(255, 2)), length(at), TRUE))
    if (trial %% 5 == 0) bytes <- bytes[seq_len(sample(length(bytes), 1))]
    writeBin(bytes, file)
    outcome <- tryCatch(read_ld(file), condition = identity)
    expect_true(
      inherits(outcome, "h2d2r_error") || is.matrix(outcome) &&
        all(abs(outcome) <= 1.01, outcome == t(outcome), na.rm = TRUE),
      label = paste("trial", trial)
    )
    read <- read + is.matrix(outcome)
  }
  expect_true(read > 0.1 * trial && read < 0.9 * trial)
})

test_that("truncated matrices are refused", {
  withr::local_seed(7)
  R <- random_ld(7)
  text <- charToRaw(paste(text_rows(R), collapse = "\n"))
  for (bytes in list(bcor_bytes(R), binary_bytes(R, 4), text)) {
    for (size in sample(9:(length(bytes) - 1), 25)) {
      file <- local_bytes(bytes[seq_len(size)])
      expect_error(read_ld(file), class = "h2d2r_bad_file")
    }
  }
})

test_that("what is not a signed correlation matrix is refused", {
  refuses <- function(lines, why, ext = ".ld") {
    expect_error(read_ld(local_text_file(lines, ext)), why)
  }
  refuses(c("2 0.5", "0.5 2"), "cov2cor")
  refuses(c("1 0.5", "-0.5 1"), "not symmetric")
  refuses(c("1 0.5", "0.5 1"), "squared", ".phased.vcor2")
  refuses(c("SNP_A SNP_B R2", "a b 0.5"), "squared")
})

test_that("PLINK 2's pair lists are turned to the given alleles", {
  file <- local_text_file(c(
    "#CHROM_A POS_A ID_A MAJ_A CHROM_B POS_B ID_B MAJ_B UNPHASED_R",
    "1 10 a A 1 20 b C 0.5", "1 10 a A 1 30 c T -0.2"
  ))
  variants <- data.frame(id = c("a", "b", "c"), alt = c("G", "C", "A"),
                         ref = c("A", "T", "T"))
  expect_warning(R <- read_ld(file, variants, counted = "minor"),
                 "omits 1 of 3 pairs")
  expect_equal(R["a", ], c(a = 1, b = -0.5, c = -0.2))
  expect_true(is.na(R["b", "c"]))
  expect_equal(read_ld(file, unlisted = 0, counted = "minor")["c", ],
               c(a = -0.2, b = 0, c = 1))
})

test_that("PLINK 1.9's own output has the signs of the .bim file's alleles", {
  withr::local_seed(8)
  calls <- random_calls(200, 12)
  prefix <- local_plink(calls)
  bim <- paste0(prefix, ".bim")
  run <- function(options, ext = ".ld", env = parent.frame()) {
    paste0(run_plink("plink1.9", "--bfile", prefix, options, env = env), ext)
  }
  agrees <- function(file) {
    expect_equal(c(read_ld(file, bim)), c(stats::cor(calls)), tolerance = 1e-5)
  }
  agrees(run("--r square0 --keep-allele-order"))
  agrees(run("--r triangle bin4 --keep-allele-order", ".ld.bin"))
  agrees(run("--r gz in-phase --ld-window 99 --ld-window-r2 0", ".ld.gz"))
  expect_warning(read_ld(run("--r square")), class = "h2d2r_ld_signs")
  expect_error(read_ld(run("--r2 square")), "squared")
})

test_that("the sample files agree with each other", {
  sample_ld <- function(name, ...) read_ld(shared_path("data", "ld", name), ...)
  bim <- shared_path("data", "ld", "FAM118A.bim")
  exact <- sample_ld("FAM118A.f64.ld.bin", bim)
  for (name in c("f32.ld.bin", "square.ld.gz", "triangle.ld", "mtx")) {
    expect_lt(max(abs(sample_ld(paste0("FAM118A.", name), bim) - exact)), 1e-6)
  }
  pairs <- sample_ld("FAM118A.pairs.ld.gz", bim, unlisted = 0)
  expect_lt(max(abs(pairs - exact)[exact^2 > 0.2]), 1e-6)
  expect_lt(max(abs(sample_ld("ldstore.bcor") - sample_ld("ldstore.ld"))), 1e-6)
})

test_that("labels and missing values in text matrices are read as meant", {
  read <- function(...) read_ld(local_text_file(c(...), ".ld"))
  R <- matrix(c(1, 0.5, 0.2, 0.5, 1, 0.5, 0.2, 0.5, 1), 3)
  expect_equal(read(",0,1,2", "0,1,0.5,0.2", "1,0.5,1,0.5", "2,0.2,0.5,1"), R)
  expect_equal(read("0,1,2", "1,0.5,0.2", "0.5,1,0.5", "0.2,0.5,1"), R)
  expect_equal(
    read("id a b c", "c 0.2 0.5 1", "a 1 0.5 0.2", "b 0.5 1 0.5"),
    `dimnames<-`(R, rep(list(letters[1:3]), 2))
  )
  monomorphic <- read("1", "nan nan", "0 nan 1")
  expect_equal(is.na(monomorphic), row(R) == 2 | col(R) == 2)
  one_sided <- read("1 NA 0.2", "0.5 1 0.5", "0.2 0.5 1")
  expect_equal(is.na(one_sided), row(R) + col(R) == 3)
})

test_that("a .bim file names its variants as a panel does", {
  bim <- local_text_file(c("chr1 . 0 10 A G", "chr1 b 0 20 C T"), ".bim")
  R <- read_ld(local_text_file(c("1 0.5", "0.5 1")), bim)
  expect_equal(attr(R, "variants")[1:2],
               data.frame(id = c("1:10:G:A", "b"), chr = "1"))
})
