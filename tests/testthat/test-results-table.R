test_that("one call lists every set's variants with their nearest genes", {
  run <- example_run()
  genes <- data.frame(
    gene = c("LEFT", "LONG", "RNA", "FAR"), chr = c(22, 22, 22, 21),
    start = c(45.0e6, 45.6e6, 45.95e6, 45.9e6),
    end = c(45.1e6, 45.8e6, 45.97e6, 46e6),
    gene_type = replace(rep("protein_coding", 4), 3, "lncRNA")
  )
  table <- results_table(run, genes = genes)
  members <- subset(run$variants, !is.na(cs))
  shared <- c("cs", "effect_allele", "beta", "p", "pip", "effect")
  expect_equal(nrow(table), sum(run$sets$size))
  expect_equal(table[match(members$variant, table$variant), shared],
               members[shared], ignore_attr = TRUE)
  expect_equal(table$nearest_gene, ifelse(table$pos < 45.35e6, "LEFT", "LONG"))
  expect_equal(table$gene_distance, ifelse(
    table$pos < 45.35e6, table$pos - 45.1e6, pmax(table$pos - 45.8e6, 0)
  ))

  sets <- results_table(run, "sets", genes, gene_types = NULL)
  expect_equal(sets$variant, run$sets$lead)
  expect_equal(sets$nearest_gene, c("LEFT", "LONG", "RNA"))
  expect_equal(sets$lead_r2, rep(1, 3), tolerance = 1e-5)
  expect_equal(results_table(run, "signals")$lead, run$signals$lead)

  empty <- example_run(regions = example_regions[2, ])
  expect_equal(results_table(empty, genes = genes), table[0, ],
               ignore_attr = TRUE)
})
