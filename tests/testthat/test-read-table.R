clean <- c("id\tpos\tbeta", "a\t1\t0.5", "b\t2\t-1", "c\t3\tNA")
expected <- data.frame(id = c("a", "b", "c"), pos = 1:3, beta = c(0.5, -1, NA))

test_that("tables as people save them read like a clean one", {
  forms <- list(
    clean, gsub("\t", ",", clean), gsub("\t", ";", clean),
    paste0("  ", gsub("\t", "   ", clean), " "), gsub("\t", " \t ", clean),
    c("My study", "", clean), c("My study\t\t", "\t\t", clean, "\t\t"),
    c(rep("##meta", 500), paste0("#", clean[1]), clean[-1]),
    c(gsub("\t", " ", clean[1:2]), clean[3:4]),
    gsub("\t", "\u00a0", clean), paste0(clean, c("\t", "", "", "")),
    c("track name=peaks", clean), paste0(clean, c("", "\t", "\t", "\t")),
    c(clean, "# Completed", "Wrote all 3 rows"), append(clean, "#\tnote\t1", 2),
    c(gsub("\t", " ", clean), "Ran 3 tests in 2 s", "Done"),
    append(clean, clean[1], 3),
    c("# a comment", clean), append(clean, c("", "  "), 2),
    c(paste0("\ufeff", clean[1]), clean[-1], "", "")
  )
  for (lines in forms) {
    for (eol in c("\n", "\r\n", "\r", "\r\r\n")) {
      read <- read_table_file(local_text_file(lines, eol = eol))
      expect_equal(read[nzchar(names(read))], expected)
    }
  }
  mixed <- c(paste0(clean[1], "\r", clean[2]), clean[3:4])
  expect_equal(read_table_file(local_text_file(mixed)), expected)
  file <- withr::local_tempfile(fileext = ".BGZ")
  for (open in list(gzfile, bzfile, xzfile)) {
    connection <- open(file, "wb")
    writeLines(clean, connection)
    close(connection)
    expect_equal(read_table_file(file), expected)
  }
})

test_that("headers are optional and columns can be chosen", {
  bare <- local_text_file(clean[-1])
  unnamed <- stats::setNames(expected, c("V1", "V2", "V3"))
  expect_equal(read_table_file(bare, header = FALSE), unnamed)
  expect_equal(read_table_file(bare, header = NA), unnamed)
  file <- local_text_file(clean)
  expect_equal(read_table_file(file, header = NA), expected)
  expect_equal(
    read_table_file(file, select = "pos", text = "pos"),
    data.frame(pos = c("1", "2", "3"))
  )
  utils::write.table(expected, file)
  expect_equal(read_table_file(file)[-1], expected)
  expect_equal(dim(read_table_file(local_text_file(clean[1]))), c(0, 3))
})

test_that("a row of the wrong width is an error wherever it lies", {
  long <- c(clean[1], rep(clean[2], 1000))
  for (line in c(2, 3, 99, 500, 1001)) {
    for (wrong in c("a\t1", "a\t1\t2\t3")) {
      file <- local_text_file(replace(long, line, wrong))
      expect_error(read_table_file(file), "field", class = "h2d2r_bad_file")
    }
  }
  expect_error(read_table_file(local_text_file(character())), "empty")
  file <- local_text_file(paste(long, collapse = "\n"), eol = "")
  expect_warning(read_table_file(file), class = "h2d2r_unfinished_file")
  expect_error(read_table_file("echo hello"), "no such file")
})

test_that("chromosome names have one spelling", {
  expect_equal(
    normalize_chr(c("chr1", "01", "CHRx", "23", "chrM", "10", "2L", NA)),
    c("1", "1", "X", "X", "MT", "10", "2L", NA)
  )
  expect_equal(normalize_chr(c("NC_000002.12", "NC_000023.11", "NC_000067.7")),
               c("2", "X", "NC_000067.7"))
  expect_equal(normalize_chr(c(22, 23, NaN)), c("22", "X", NA))
})

test_that("a compressed file cut anywhere is an error", {
  withr::local_seed(1)
  lines <- c("a\tb", paste(runif(2000), runif(2000), sep = "\t"))
  file <- local_text_file(lines, ".gz")
  bytes <- readBin(file, "raw", file.size(file))
  for (size in c(sample(length(bytes) - 1, 30), length(bytes) - 1:9)) {
    writeBin(bytes[seq_len(size)], file)
    expect_error(read_table_file(file), "cut short", class = "h2d2r_bad_file")
  }
  rest <- local_text_file(lines[-1], ".gz")
  writeBin(c(bytes, readBin(rest, "raw", file.size(rest))), file)
  expect_equal(nrow(read_table_file(file)), 4000)
})

test_that("remarks far down are passed over, and `#NA` is no remark", {
  rows <- rep(clean[2], 1000)
  file <- local_text_file(c(clean[1], rows, "# part 2", clean[1], "#NA\t7\t1",
                            rows, "All done"))
  read <- read_table_file(file)
  expect_equal(read$pos, rep(c(1, 7, 1), c(1000, 1, 1000)))
  # A row with the wrong separator is not taken for a footer.
  expect_error(read_table_file(local_text_file(c(clean[1], rows, "b 2 1"))),
               "line 1002 has 1 field")
})

test_that("every compression is read whole or not at all", {
  skip_if_not_installed("archive")
  withr::local_seed(2)
  lines <- c("a\tb", paste(runif(8000), runif(8000), sep = "\t"))
  plain <- local_text_file(lines)
  file <- withr::local_tempfile()
  for (program in c("bzip2", "xz", "zstd", "bgzip")) {
    skip_if(Sys.which(program) == "", paste(program, "is absent"))
    system2(program, c("-c", shQuote(plain)), stdout = file)
    expect_equal(read_table_file(file), read_table_file(plain))
    bytes <- readBin(file, "raw", file.size(file))
    # A killed bgzip stops between blocks.
    sizes <- c(length(bytes) - c(3, 28), sample(20:length(bytes), 3),
               if (program == "bgzip") unsigned_value(bytes[17:18]) + 1)
    for (size in sizes) {
      writeBin(bytes[seq_len(size)], file)
      expect_error(read_table_file(file), "cut short", class = "h2d2r_bad_file")
    }
  }
})

test_that("a spreadsheet's UTF-16 text is read", {
  file <- withr::local_tempfile()
  text <- paste0("\ufeff", paste0(clean, "\r\n", collapse = ""))
  for (encoding in c("UTF-16LE", "UTF-16BE")) {
    writeBin(iconv(text, "UTF-8", encoding, toRaw = TRUE)[[1]], file)
    expect_equal(read_table_file(file), expected)
  }
})

test_that("a temporary folder that cannot be written is not the file's fault", {
  file <- withr::local_tempfile(fileext = ".gz")
  data.table::fwrite(list(a = 1:3), file)
  expect_error(with_unpacked(file, readLines, file.path(tempfile(), "scratch")),
               "temporary folder", class = "h2d2r_bad_folder")
})

test_that("a spaced table that passed through a spreadsheet is read", {
  spaced <- gsub("\t", " ", clean)
  for (lines in list(paste0(spaced, ","), paste0("\"", spaced, "\""))) {
    expect_equal(read_table_file(local_text_file(lines)), expected)
  }
})

test_that("a spreadsheet's totals are refused, and its errors are no remarks", {
  expect_error(read_table_file(local_text_file(c(clean, "Total\t6\t-0.5"))),
               "last row is a total")
  read <- read_table_file(local_text_file(c(clean, "#REF!\t4\t1")))
  expect_equal(read$pos, 1:4)
  expect_equal(normalize_chr(c("#REF!", "\uff12\uff12", "2.2E+01")),
               c(NA, "22", "22"))
})

test_that("quoted cells can hold separators, line breaks and accents", {
  lines <- c("id,note", "a,\"x, y\"", "b,\"one", "two", "three\"",
             "c,e\u0301")
  expect_equal(read_table_file(local_text_file(lines))$note,
               c("x, y", "one\ntwo\nthree", "\u00e9"))
})
