# Three traits in the eQTL Catalogue's layout. Two overlap, and the second
# counts the other allele in every other row and lacks five variants.
catalogue_rows <- function() {
  gwas <- example_gwas()
  window <- function(trait, from, to, scale) {
    rows <- gwas[gwas$pos >= from & gwas$pos <= to, ]
    data.frame(
      molecular_trait_id = trait, chromosome = rows$chr, position = rows$pos,
      ref = rows$other_allele, alt = rows$effect_allele,
      beta = scale * rows$beta, se = abs(scale) * rows$se, an = 2 * rows$n,
      rsid = rows$id
    )
  }
  second <- window("G2", 45.71e6, 45.77e6, -100)[-(11:15), ]
  odd <- seq_len(nrow(second)) %% 2 == 1
  second[odd, c("ref", "alt")] <- second[odd, c("alt", "ref")]
  second$beta[odd] <- -second$beta[odd]
  rbind(window("G1", 45.70e6, 45.76e6, 1), second,
        window("G3", 45.50e6, 45.53e6, 1))
}

traits_run <- function(rows, ...) {
  file <- withr::local_tempfile(fileext = ".tsv")
  utils::write.table(rows, file, sep = "\t", quote = FALSE, row.names = FALSE)
  example_run(sumstats = file, regions = NULL, ...)
}

test_that("a file of many traits gives what each trait gives alone", {
  rows <- catalogue_rows()
  run <- traits_run(rows)
  expect_equal(run$regions$region, c("G3", "G1", "G2"))
  expect_equal(run$regions$fdr < 0.01, c(FALSE, TRUE, TRUE))
  expect_output(print(run), "2 of 3 phenotypes")
  for (trait in c("G1", "G2")) {
    region <- run$regions[run$regions$region == trait, c("chr", "start", "end")]
    own <- rows[rows$molecular_trait_id == trait, ]
    alone <- example_run(sumstats = own, regions = region)$variants
    together <- run$variants[run$variants$region == trait, ]
    given <- c("variant", "z", "beta", "se", "n", "observed")
    expect_equal(together[given], alone[given], ignore_attr = TRUE)
    expect_lt(max(abs(together$pip - alone$pip)), 0.05)
    expect_equal(together$effect, alone$effect, tolerance = 0.1)
  }
  expect_equal(unname(region_fit(run, "G2")$pip), together$pip)
  expect_true(all(traits_run(rows, observed_only = TRUE)$variants$observed))
})

test_that("repeated rows count once, unless they disagree", {
  rows <- catalogue_rows()
  again <- transform(rows[30, ], rsid = "rs0")
  expect_equal(tables_of(traits_run(rbind(rows, again))),
               tables_of(traits_run(rows)))
  again$beta <- 2 * again$beta
  expect_error(traits_run(rbind(rows, again)), "G1 has more than one result")
})

test_that("a panel that does not fit stops the run before any trait", {
  rows <- catalogue_rows()
  set.seed(1)
  rows$beta <- rows$beta * sample(c(-1, 1), nrow(rows), replace = TRUE)
  error <- expect_error(traits_run(rows), "allele")
  expect_no_match(conditionMessage(error), "Every region failed")
})
