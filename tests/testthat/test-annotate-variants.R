marked <- function(variants, ...) {
  variants$pos[annotate_variants(variants, ...)[[4]]]
}

random_intervals <- function(count) {
  start <- sample(0:500, count, TRUE)
  data.frame(chr = sample(c("chr1", "chr2", "chrX", "chr9"), count, TRUE),
             start, end = start + sample(12, count, TRUE))
}

test_that("BED counts from 0, and all else from 1, as regions do", {
  variants <- variants_at(9:14)
  peak <- data.frame(chr = "chr1", start = 10, end = 12)
  rows <- c("chr\tstart\tend", "chr1\t10\t12")
  from_zero <- list(
    local_text_file(rows[2]), local_text_file(rows, ".bed.gz"),
    read.table(text = rows[2]), setNames(peak, c("chrom", "chromStart", "end"))
  )
  from_one <- list(peak, local_text_file(rows, ".tsv"))
  for (i in 1:6) {
    source <- c(from_zero, from_one)[[i]]
    expect_equal(marked(variants, source), (10 + (i <= 4)):12)
    expect_equal(as_regions(source)$start, 10 + (i <= 4))
  }
  skip_if_not_installed("GenomicRanges")
  ranges <- GenomicRanges::GRanges(c(a = "chr1:10-12", a = "chr1:14"))
  expect_equal(marked(variants, ranges), c(10:12, 14))
  expect_equal(marked(variants, as.data.frame(unname(ranges))), c(10:12, 14))
  expect_equal(marked(variants, tables = ranges[2]), 14)
})

test_that("overlaps match their definition for unsorted, repeated positions", {
  set.seed(1)
  for (trial in 1:10) {
    variants <- variants_at(sample(500, 300, TRUE),
                            sample(c(1, 2, 23), 300, TRUE))
    peaks <- random_intervals(60)
    chr <- paste0("chr", sub("23", "X", variants$chr))
    inside <- outer(chr, peaks$chr, "==") &
      outer(variants$pos, peaks$start, ">=") &
      outer(variants$pos, peaks$end, "<=")
    expect_identical(annotate_variants(variants, peaks)$interval,
                     rowSums(inside) > 0)
  }
})

test_that("overlaps agree with bedtools at every base", {
  skip_if(!nzchar(Sys.which("bedtools")), "bedtools is absent")
  set.seed(2)
  variants <- variants_at(rep(1:520, 2), rep(c("chr1", "chrX"), each = 520))
  peaks <- local_text_file(do.call(paste, c(random_intervals(80), sep = "\t")))
  points <- local_text_file(
    with(variants, paste(chr, pos - 1, pos, variant, sep = "\t"))
  )
  found <- system2("bedtools", c("intersect -u -a", points, "-b", peaks), TRUE)
  expect_equal(variants$variant[annotate_variants(variants, peaks)[[4]]],
               sub(".*\t", "", found))
})

test_that("peak files are read with or without what precedes their rows", {
  rows <- c("chr1\t10\t12\t.\t0\t.\t5.1\t-1\t3.2\t1",
            "chr1\t13\t14\t.\t0\t.\t2.0\t-1\t1.5\t0")
  starts <- list(NULL, "# peaks", "track type=narrowPeak name=\"my peaks\"",
                 c("browser position chr1:1-20", "track name=x"))
  for (start in starts) {
    expect_equal(marked(variants_at(9:14), local_text_file(c(start, rows))),
                 c(11, 12, 14))
  }
  named <- local_text_file(c("Name,Chrom,Start,End", "a,1,11,12"))
  expect_equal(marked(variants_at(9:14), named), 11:12)
})

test_that("annotations are named by the list, or else by the file", {
  peak <- data.frame(chr = 22, start = 1, end = 2)
  result <- annotate_variants(variants_at(c(45670000, 45670001, 45810000), 22),
                              list(pos = peak, peak, peak),
                              loops = toy_file("toy_loops.bedpe"))
  expect_named(result, c("variant", "chr", "pos", "pos_1", "interval",
                         "interval_1", "toy_loops"))
  expect_equal(result$toy_loops, c(FALSE, TRUE, TRUE))
})

test_that("the named columns of loops may come in any order", {
  loop <- data.frame(end2 = 9, start1 = 1, chr2 = 1, end1 = 2, chr1 = 1,
                     start2 = 7)
  expect_equal(marked(variants_at(1:10), loops = loop), c(1:2, 7:9))
})

test_that("a table on another genome build is noticed", {
  table <- data.frame(chr = 1, pos = c(400, 400 * (1:500) + 7), score = 2)
  expect_warning(marked(variants_at(400 * (1:500)), tables = table), "build")
})

test_that("a tag carries the union of its proxies, within its region", {
  variants <- data.frame(variant = c("a", "b", "c", "a", "b"), chr = 1,
                         pos = c(1, 2, 3, 1, 2), region = c(1, 1, 1, 2, 2),
                         tag = c("a", "a", "c", "a", "b"))
  result <- annotate_variants(
    variants, data.frame(chr = 1, start = 2, end = 2), tags = TRUE,
    tables = data.frame(id = c("a", "b"), score = c(-2, 5))
  )
  expect_equal(result$variant, c("a", "c", "a", "b"))
  expect_equal(result$interval, c(TRUE, FALSE, FALSE, TRUE))
  expect_equal(result$score, c(5, NA, -2, 5))
})

test_that("table columns become yes/no annotations, scores and labels", {
  table <- data.frame(
    CHR = "chr1", BP = c(30, 10, 10), SNP = c("rs3", "rs1", "rs1"), CM = 0,
    coding = c(1, 0, 0), score = c(0.5, 2, 3), open = c("Yes", "no", ""),
    effect = c("INT,R5", "int", "SYN")
  )
  result <- annotate_variants(variants_at(c(10, 20, 30)), tables = table)
  expect_equal(
    as.list(result[-(1:3)]),
    list(coding = c(FALSE, FALSE, TRUE), score = c(3, NA, 0.5),
         open = c(FALSE, FALSE, TRUE), effect_INT = c(TRUE, FALSE, TRUE),
         effect_R5 = c(FALSE, FALSE, TRUE), effect_SYN = c(TRUE, FALSE, FALSE))
  )
})

test_that("annotations may be named like allele or position columns", {
  table <- data.frame(variant = "v1", A1 = 1, BP = TRUE, ref = "G")
  expect_named(annotate_variants(variants_at(1), tables = table)[-(1:3)],
               c("A1", "BP"))
})

test_that("IDs tell the alleles of one site apart", {
  listed <- data.frame(variant = "v2", chr = 1, pos = 5)
  expect_equal(annotate_variants(variants_at(c(5, 5)), tables = listed)$listed,
               c(FALSE, TRUE))
})

test_that("an eQTL table of all pairs needs a threshold", {
  variants <- variants_at(c(10, 20, 30))
  pairs <- data.frame(variant_id = c("chr1_10_A_G_b38", "chr1_30_C_T_b38"),
                      gene_id = "ENSG1.2", pval_nominal = c(0.4, 1e-8))
  expect_error(marked(variants, eqtls = pairs), "eqtl_p")
  expect_equal(marked(variants, eqtls = pairs, eqtl_p = 1e-5), 30)
})

test_that("faulty sources are named", {
  variants <- variants_at(1:3)
  annotate <- function(...) annotate_variants(variants, ...)
  expect_error(annotate(), "nothing to annotate")
  expect_error(annotate(list(a = data.frame(chr = 1, start = 9, end = 2))),
               "Each row of `a` needs .* Check row 1")
  expect_error(annotate(variants), "as `tables`")
  expect_error(annotate(loops = data.frame(1, 2, 3)), "six columns")
  expect_error(annotate(tables = data.frame(a = 1)), "needs a column `variant`")
  expect_error(annotate(tables = data.frame(id = "v1", x = "0,5")), "numbers")
  expect_error(annotate(tables = data.frame(id = "v1", x = paste0("g", 1:201))),
               "201 labels")
  expect_warning(annotate(data.frame("CM000663.2", 1, 2)), "chromosomes")
  expect_warning(annotate(tables = data.frame(id = "rs1")), "matches 0")
})

test_that("places come from IDs or from `chr` when columns lack them", {
  peak <- data.frame(chr = 7, start = 0, end = 10)
  from_ids <- data.frame(variant = c("7_10", "chr7:11:A:G"))
  expect_equal(annotate_variants(from_ids, peak)$interval, c(TRUE, FALSE))
  unplaced <- data.frame(variant = c("rs1", "rs2"), position = 10:11)
  expect_error(annotate_variants(unplaced, peak), "without a chromosome")
  expect_equal(annotate_variants(unplaced, peak, chr = "chr7")$interval,
               c(TRUE, FALSE))
})
