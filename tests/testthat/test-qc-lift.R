# Bases 1-100 and 111-200 of chr1 move up, and 301-400 are inverted on chr2.
toy_chain <- c(
  "chain 9 chr1 1000 + 0 200 chr1 2000 + 1000 1195 1", "100\t10\t5", "90", "",
  "chain 9 chr1 1000 + 300 400 chr2 900 - 100 200 2", "100"
)

test_that("a chain moves positions and turns the strand of an inversion", {
  panel <- data.frame(id = letters[1:5], chr = c(1, 1, 1, 2, 2), alt = "A",
                      ref = "T", pos = c(1001, 1100, 1106, 800, 701))
  study <- data.frame(chr = 1, pos = c(1, 100, 111, 301, 400, 101, 201),
                      EA = "A", OA = "T", z = 1:7 / 2)
  aligned <- align(study, panel, palindromic = "keep",
                     chain = local_text_file(toy_chain, ".gz"))
  expect_equal(aligned$pos, panel$pos)
  expect_equal(aligned$study_pos, study$pos[1:5])
  expect_equal(aligned$z, c(1, 2, 3, -4, -5) / 2)
  expect_equal(attr(aligned, "dropped")[c("pos", "study_pos")],
               data.frame(pos = NA_integer_, study_pos = c(101L, 201L)))
  for (lines in list(toy_chain[1:2], "chr1 1 2")) {
    expect_error(align(study, panel, chain = local_text_file(lines)),
                 "not a whole chain file")
  }
})

test_that("matching by ID keeps both positions", {
  withr::local_seed(1)
  truth <- true_study(100)
  study <- with(truth, data.frame(id, chr, pos = pos + 7L, ea, oa, z))
  study$z[1] <- NA
  expect_error(align(study, truth), "match_by = \"id\".*`chain`")
  aligned <- align(study, truth, match_by = "id")
  expect_equal(aligned$study_pos, aligned$pos + 7)
  expect_equal(attr(aligned, "dropped")[c("pos", "study_pos")],
               data.frame(pos = 1000L, study_pos = 1007L))
  expect_null(align(study[-3], truth, match_by = "id")$study_pos)
})

test_that("UCSC's chains give dbSNP's positions", {
  # rs738409, rs429358 and rs1801133
  builds <- data.frame(chr = c("22", "19", "1"),
                       hg19 = c(44324727, 45411941, 11856378),
                       hg38 = c(43928847, 44908684, 11796321))
  lift <- function(pos, name) {
    study <- data.frame(builds[1], pos, effect_allele = "A", other_allele = "G")
    lift_study(study, shared_path("data", "stores", name))$pos
  }
  expect_equal(lift(builds$hg19, "hg19ToHg38.over.chain.gz"), builds$hg38)
  expect_equal(lift(builds$hg38, "hg38ToHg19.over.chain.gz"), builds$hg19)
})
