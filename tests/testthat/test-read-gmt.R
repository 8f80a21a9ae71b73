gmt_lines <- function(sets, description = NULL) {
  paste0(names(sets), "\t", if (length(description)) paste0(description, "\t"),
         vapply(sets, paste, "", collapse = "\t"))
}

test_that("a GMT file gives all its genes, with or without descriptions", {
  set.seed(1)
  for (count in c(1, 3, 200)) {
    sets <- replicate(count, paste0("G", sample(5000, 20)), simplify = FALSE)
    names(sets) <- paste0("P", seq_len(count))
    descriptions <- list(NULL, "", "na", "NA", "cell cycle", names(sets),
                         sprintf("GO:%07d", seq_len(count)), "http://x.org/a")
    for (description in descriptions) {
      read <- quietly(read_gmt(local_text_file(gmt_lines(sets, description))))
      expect_equal(c(read), sets)
    }
  }
})

test_that("a cut GMT file is not read in silence", {
  set.seed(2)
  sets <- replicate(300, paste0("G", sample(5000, 20)), simplify = FALSE)
  cut <- function(ending) {
    file <- local_text_file(gmt_lines(setNames(sets, 1:300), "d"), ending)
    writeBin(readBin(file, "raw", file.size(file) %/% 2), file)
    read_gmt(file)
  }
  expect_error(cut(".gmt.gz"), "compressed data end too early")
  expect_warning(cut(".gmt"), "cut short")
})

test_that("spaces around a gene are not part of its name", {
  read <- read_gmt(local_text_file("P\tcell cycle\t TP53\tMYC "))
  expect_equal(c(read), list(P = c("TP53", "MYC")))
})
