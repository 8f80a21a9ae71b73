test_that("every layout gives the same regions", {
  expected <- data.frame(region = c("2-1", "2-2", "X-1"),
                         chr = c("2", "2", "X"), start = c(101, 201, 1),
                         end = c(200, 300, 50))
  bed <- c("chrX\t0\t50", "chr2\t200\t300", "chr2\t100\t200")
  ldetect <- c("chr \t start \t stop", gsub("\t", " \t ", bed))
  paper <- c("chromosome,ID,start,stop", "2,1,101,200", "2,2,201,300",
             "23,1,1,50")
  expect_equal(as_regions(local_text_file(bed, ".txt")), expected)
  expect_equal(as_regions(local_text_file(ldetect, ".bed.gz")), expected)
  expect_equal(as_regions(local_text_file(paper, ".csv")), expected)
  expect_equal(as_regions(expected[3:1, ]), expected)
  expect_equal(as_regions(transform(expected, end = c(201, 300, 50))), expected)
  skip_if_not_installed("GenomicRanges")
  expect_equal(as_regions(GenomicRanges::makeGRangesFromDataFrame(expected)),
               expected)
})

test_that("regions keep their names if these tell them apart", {
  regions <- data.frame(chr = 1, start = c(1, 9), end = c(5, 12))
  expect_equal(as_regions(cbind(regions, name = c("A", "B")))$region,
               c("1-A", "1-B"))
  expect_equal(as_regions(cbind(regions, name = "A"))$region, c("1-1", "1-2"))
})

test_that("bad regions are refused with the cause", {
  expect_error(as_regions(data.frame(chr = 1, pos = 5)), "chr, start and end")
  expect_error(as_regions(data.frame(chr = 1, start = c(1, 9, NA), end = 5)),
               "row 2 and 3")
  expect_error(as_regions("absent.bed"), "no such file")
})

test_that("region depth equals a direct count", {
  set.seed(1)
  variants <- sort_by_position(data.frame(
    chr = sample(c("1", "2", "X"), 200, TRUE), pos = sample(60, 200, TRUE)
  ))
  regions <- data.frame(chr = sample(c("1", "2", "3"), 40, TRUE),
                        start = sample(70, 40, TRUE))
  regions$end <- regions$start + sample(0:9, 40, TRUE)
  direct <- mapply(function(chr, pos) {
    sum(regions$chr == chr & regions$start <= pos & regions$end >= pos)
  }, variants$chr, variants$pos, USE.NAMES = FALSE)
  expect_equal(region_depth(regions, variants), direct)
})

test_that("regions in megabases are refused", {
  expect_error(h2d2r:::as_regions(data.frame(chr = 1, start = 1.5, end = 2.5)),
               "whole base pairs")
})
