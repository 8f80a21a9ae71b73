written <- function(run, ...) {
  utils::read.delim(write_results(run, withr::local_tempfile(), ...))
}

test_that("PLINK 2's scores from the weights are the predictions", {
  run <- example_qtl()
  region <- run$sets$region[1]
  file <- write_results(run, withr::local_tempfile(), "plink2", region = region)
  prefix <- sub(".bed$", "", example_path("eur.bed"))
  out <- run_plink("plink2", "--bfile", prefix, "--score", file,
                   "1 2 3 header cols=+scoresums")
  scores <- utils::read.delim(paste0(out, ".sscore"))$SCORE1_SUM
  predicted <- predict(region_fit(run, region))
  expect_gt(sd(predicted), 0.1)
  expect_lt(sd(scores[run$study$shared$samples] - predicted), 1e-4)
  expect_error(written(run, "plink2"), "another trait")
})

test_that("FinnGen's tables have its columns, and agree with each other", {
  run <- example_run()
  variants <- written(run, "finngen", trait = "T2D")
  sets <- written(run, "finngen_sets", trait = "T2D")
  expect_named(variants, c(
    "trait", "region", "v", "rsid", "chromosome", "position", "allele1",
    "allele2", "maf", "beta", "se", "p", "mean", "sd", "prob", "cs",
    "cs_specific_prob", "lead_r2", paste0("alpha", 1:10)
  ))
  expect_named(sets, c("trait", "region", "cs", "cs_log10bf", "cs_avg_r2",
                       "cs_min_r2", "cs_size"))
  expect_equal(sets$region[1], "chr22:45300000-45360000")
  expect_equal(variants$mean, run$variants$effect)

  panel <- read_plink(example_path("eur.bed"))
  bim <- panel$variants[match(variants$rsid, panel$variants$id), ]
  expect_equal(variants$v, paste(22, bim$pos, bim$ref, bim$alt, sep = ":"))
  for (i in seq_len(nrow(sets))) {
    members <- subset(variants, region == sets$region[i] & cs == sets$cs[i])
    alpha <- paste0("alpha", sets$cs[i])
    expect_equal(sum(variants[variants$region == sets$region[i], alpha]), 1)
    expect_lt(max(abs(members[[alpha]] - members$prob)), 0.1)
    index <- match(members$rsid, panel$variants$id)
    r2 <- cor(h2d2r:::panel_genotypes(panel, index))^2
    pairs <- if (length(r2) > 1) r2[upper.tri(r2)] else 1
    expect_equal(unlist(sets[i, c("cs_avg_r2", "cs_min_r2", "cs_size")]),
                 c(mean(pairs), min(pairs), nrow(members)), tolerance = 1e-4,
                 ignore_attr = TRUE)
    expect_equal(members$lead_r2, r2[, members$rsid == run$sets$lead[i]],
                 tolerance = 1e-4, ignore_attr = TRUE)
  }
  expect_true(all(sets$cs_log10bf > 2))
})

test_that("the eQTL Catalogue's table names each trait's sets", {
  run <- example_qtl()
  table <- written(run, "eqtl_catalogue")
  expect_named(table, c(
    "molecular_trait_id", "gene_id", "cs_id", "variant", "rsid", "cs_size",
    "pip", "pvalue", "beta", "se", "z", "cs_min_r2", "region"
  ))
  expect_equal(table$cs_id[1], paste0(run$sets$region[1], "_L1"))
  expect_equal(table$cs_size, ave(table$cs_size, table$cs_id, FUN = length))
  expect_match(table$variant, "^chr22_[0-9]{8}_[ACGT]+_[ACGT]+$")
  expect_equal(table$z, table$beta / table$se)
})

test_that("a run without sets writes headers, and bad arguments are named", {
  run <- example_run(regions = example_regions[2, ])
  expect_equal(dim(written(run, "finngen_sets")), c(0, 7))
  expect_equal(dim(written(run, "eqtl_catalogue")), c(0, 13))
  expect_error(written(run, "csv"), "`layout`")
  expect_error(written(run, "finngen", region = "x"), "`region`")
  expect_error(write_results(run, "x.bgz", "finngen"), "plain text")
})
