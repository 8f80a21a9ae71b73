test_that("a panel can be some of a file's people", {
  set.seed(1)
  calls <- random_calls(41, 12, missing = 0.05)
  prefix <- local_plink(calls)
  ids <- sprintf("%03d", 1:41)
  rows <- c(2:9, 20:30)
  group <- ifelse(1:41 %in% rows, "EUR", "AFR")
  writeLines(paste(group, ids, "0 0 0 -9"), paste0(prefix, ".fam"))
  listed <- withr::local_tempfile(lines = paste("EUR", ids[rev(rows)]))
  labels <- data.frame(IID = rev(ids), POP = rev(tolower(group)))
  panels <- list(read_plink(prefix, ids[rows]), read_plink(prefix, "EUR"),
                 read_plink(prefix, listed), read_plink(prefix, "eur", labels))
  for (panel in panels) {
    expect_equal(panel$samples$iid, ids[rows])
    expect_equal(panel_genotypes(panel, 1:12), calls[rows, ])
  }
  expect_equal(unname(ld_matrix(panels[[1]])),
               unname(ld_matrix(local_plink(calls[rows, ]))))
  expect_error(read_plink(prefix, "EAS"), "labelled EUR and AFR")
  expect_error(read_plink(prefix, ids[1:3]), "picks 3 samples")
  expect_error(read_plink(prefix, populations = labels), "`keep`")
})
