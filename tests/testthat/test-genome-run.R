test_that("a run has the file's statistics, and effects in its units", {
  gwas <- example_gwas()
  run <- example_run()
  variants <- subset(run$variants, observed)
  given <- gwas[match(variants$pos, gwas$pos), ]
  sign <- ifelse(given$effect_allele == variants$effect_allele, 1, -1)
  expect_equal(variants$beta, sign * given$beta)
  expect_equal(variants[c("se", "p", "n")], given[c("se", "p", "n")],
               ignore_attr = TRUE)
  expect_equal(variants$eaf, ifelse(sign > 0, given$eaf, 1 - given$eaf))

  # With one signal in a region, its joint effect is the marginal one.
  signals <- subset(run$signals, !is.na(cs))
  leads <- variants[match(signals$lead, variants$variant), ]
  expect_equal(signals$cs, run$sets$cs)
  expect_equal(signals$cs, leads$cs)
  expect_equal(signals$effect, leads$beta, tolerance = 0.05)
  expect_equal(leads$effect / leads$pip, leads$beta, tolerance = 0.1)
  expect_equal(coef(run)[leads$variant], leads$effect, ignore_attr = TRUE)
  expect_equal(attr(coef(run), "scale"), "per allele")
  expect_equal(run$regions$fdr < 0.01, c(TRUE, FALSE, TRUE, TRUE))
  expect_null(run$regions$h2_liability)

  scores <- gwas[c("chr", "pos", "effect_allele", "other_allele", "z", "n")]
  expect_match(attr(coef(example_run(sumstats = scores)), "scale"),
               "deviations")
})

test_that("a binary trait's run has heritability on the liability scale", {
  regions <- example_run(case_fraction = 0.5, prevalence = 0.5)$regions
  expect_equal(regions$h2_liability, regions$h2 * pi / 2)
})

test_that("a run with no signal, or a failed region, has every table", {
  run <- example_run(regions = example_regions[2, ])
  expect_named(run$signals, names(example_run()$signals))
  expect_equal(nrow(run$signals), 0)
  expect_output(print(summary(run)), "0 credible sets")

  fit <- h2d2r:::fit_region
  fail_first <- function(task, shared) {
    if (min(task$variants$pos) < 45.4e6) stop("no") else fit(task, shared)
  }
  run <- suppressWarnings(
    with_replaced("fit_region", fail_first, example_run())
  )
  expect_equal(is.na(run$regions$fdr), c(TRUE, FALSE, FALSE, FALSE))
  expect_equal(run$signals$cs[!is.na(run$signals$cs)], run$sets$cs)
  expect_false(anyNA(coef(run)))
})

test_that("a QTL run has the statistics of lm()", {
  run <- example_qtl()
  signal <- run$signals[which.max(abs(run$signals$z)), ]
  row <- subset(run$variants, region == signal$region & variant == signal$lead)
  panel <- read_plink(example_path("eur.bed"))
  x <- h2d2r:::panel_genotypes(panel, match(row$variant, panel$variants$id))
  x <- x[run$study$shared$samples]
  y <- run$study$traits[, match(row$region, run$regions$region)]
  expected <- coef(summary(lm(y ~ x)))[2, ]
  expect_equal(log(abs(unlist(row[c("beta", "se", "z", "p")]))),
               log(abs(expected)), tolerance = 1e-5, ignore_attr = TRUE)
  expect_equal(row$eaf, mean(x) / 2)
  expect_equal(minus_log10_p(row["z"], degrees_of_freedom(run, row)),
               -log10(row$p))
  expect_equal(coef(run, row$region), coef(region_fit(run, row$region))[-1],
               ignore_attr = TRUE)
  expect_error(coef(run), "another trait")
})

test_that("the summary and the report show signals without a set", {
  run <- example_run(min_abs_corr = 1)
  lead <- run$signals$lead[is.na(run$signals$cs)][1]
  expect_output(print(summary(run)), paste0("without a set:.*", lead))
  page <- write_report(run, withr::local_tempfile(fileext = ".html"))
  expect_match(paste(readLines(page), collapse = ""),
               paste0("<h2>Signals without a set.*<td>", lead, ".*<h2>Var"))
})

test_that("a run prints its sets and what it dropped", {
  run <- example_run()
  expect_output(print(run), "3 credible sets in 3 of 4 regions")
  expect_output(print(summary(run)), "CS:22-3-1.*outside every region")
})
