test_that("names are matched whatever their alleles, case and punctuation", {
  set.seed(1)
  rs <- paste0("rs", 1:12)
  place <- paste0("1:", 101:112)
  spellings <- list(
    list(rs, paste0(rs, "_A_G")), list(paste0(rs, ":AT:A"), rs),
    list(rs, paste0(toupper(rs), "_T")), list(place, make.names(place)),
    list(place, paste0("chr1_", 101:112, "_C_T_b38")),
    list(paste0(place, ":C:T"), paste0("chr1_", 101:112, "_C_T"))
  )
  for (pair in spellings) {
    shuffled <- sample(12)
    expect_equal(match_variants(pair[[1]], pair[[2]][shuffled], 12, "R"),
                 order(shuffled))
  }
})

test_that("names that do not match are never taken to be in order", {
  refused <- function(variants, labels) {
    expect_error(match_variants(variants, labels, length(labels), "R"),
                 "no single match.*unname")
  }
  refused(c("rs1", "rs2"), c("1:100", "1:200"))
  refused(c("rs1", "rs2", "rs3"), c("rs1", "1:300", "1:200"))
  refused(c("rs1_A_G", "rs2_C_T"), c("rs1_G_A", "rs2_C_T"))
  refused(c("rs1", "rs2"), c("rs1_A_G", "rs1_A_T", "rs2_C_T"))
  refused(c("rs1", "rs2"), c("57", "3"))
  for (labels in list(c("V1", "V2"), c("3", "57"), c("rs1", ""), NULL)) {
    expect_equal(match_variants(c("rs1", "rs2"), labels, 2, "R"), 1:2)
  }
  expect_equal(match_variants(c("a", "a"), c("a", "a.1"), 2, "R"), 1:2)
})

test_that("sorted z-scores find their rows in LD that is named with alleles", {
  z <- fam118a$z[561:620]
  R <- cor(fam118a$X[, 561:620])
  sorted <- order(-abs(z))
  level <- function(R) withr::with_seed(1, h2d2_rss(z[sorted], R, 358)$cl)
  expect_equal(level(`dimnames<-`(R, rep(list(paste0(names(z), "_A_G")), 2))),
               level(R[sorted, sorted]))
})
