test_that("a cause that the study lacks or that fails QC is still found", {
  gwas <- example_gwas()
  gwas <- gwas[gwas$id != example_causal[2], ]
  gwas[gwas$id == example_causal[1], c("z", "se", "p")] <- list(NA, 0, 0)
  run <- suppressWarnings(example_run(sumstats = gwas))
  causal <- run$variants[match(example_causal, run$variants$variant), ]
  expect_equal(causal$observed, c(FALSE, FALSE, TRUE))
  expect_equal(causal$set_aside, c("no z-score", "not in the study", NA))
  expect_setequal(causal$cs, run$sets$cs)
  leads <- run$variants[match(run$sets$lead, run$variants$variant), ]
  expect_equal(run$sets$lead_observed, leads$observed)

  run <- suppressWarnings(example_run(sumstats = gwas, observed_only = TRUE))
  expect_true(all(run$variants$observed))
  expect_false(any(example_causal[1:2] %in% run$variants$variant))
})

test_that("the panel's variants far from the study's are left out", {
  gwas <- subset(example_gwas(), pos > 45.70e6 & pos < 45.76e6)
  weights <- data.frame(id = gwas$id, weight = 2)
  run <- example_run(sumstats = gwas, regions = NULL, prior_weights = weights,
                     min_maf = 0.1)
  added <- subset(run$variants, !observed)
  expect_gt(nrow(added), 50)
  expect_true(all(added$pos > 45.65e6 & added$pos < 45.81e6 & added$maf >= 0.1))
  expect_false(any(added$variant %in% run$qc$id))
})

test_that("one signal in long-range LD gives one set", {
  for (similarity in c(0.8, 1)) {
    set.seed(1)
    calls <- grouped_calls(500, rep(20, 6))
    calls[, 115] <- ifelse(runif(500) < similarity, calls[, 5], calls[, 115])
    panel <- read_plink(local_plink(calls))
    root <- scale(calls) / sqrt(499)
    z <- z_on(root, effects_at(120, c(5, 70), c(12, 9)))
    regions <- data.frame(chr = 1, start = c(1, 41, 81) * 1000,
                          end = c(40, 80, 120) * 1000)
    run <- quietly(h2d2_gwas(sumstats_for(panel, z), panel, regions))
    expect_setequal(run$variants$cs[c(5, 70)], run$sets$cs)
    expect_equal(run$variants$cs[115] %in% run$variants$cs[5], similarity == 1)
  }
})

test_that("a panel of another ancestry stops the run before any region", {
  open <- function(name) read_plink(shared_path("data", "panels", name))
  eur <- open("eur_chr20")
  set.seed(1)
  root <- genotype_root(panel_genotypes(eur, 1001:4000))
  gwas <- with(eur$variants[1001:4000, ], data.frame(
    id, chr, pos, effect_allele = alt, other_allele = ref, n = 1e5,
    z = z_on(root, effects_at(3000, c(300, 1000, 1800, 2600), 20))
  ))
  for (name in c("afr_chr20", "eas_chr20")) {
    out_dir <- withr::local_tempdir()
    expect_error(
      suppressWarnings(quietly(h2d2_gwas(gwas, open(name), out_dir = out_dir))),
      class = "h2d2r_panel_misfit"
    )
    expect_length(dir(out_dir), 0)
  }
})

test_that("a significant signal that a run leaves out is named", {
  messages <- capture_messages(
    h2d2_gwas(example_gwas(), example_path("eur.bed"), example_regions[1, ],
              exclude = example_regions[3, ])
  )
  expect_match(messages, "1 signal at p < 5e-8 .excluded.: 22_457",
               all = FALSE)
})

test_that("a huge signal's faint echo in the next region gives no set", {
  set.seed(1)
  calls <- grouped_calls(500, rep(20, 4))
  panel <- read_plink(local_plink(calls))
  z <- z_on(scale(calls) / sqrt(499), effects_at(80, 5, 100), 1e6)
  # In the study, though not in the panel, variant 70 has r = 0.07 with it.
  z[41:80] <- z_on(scale(calls[, 41:80]) / sqrt(499), effects_at(40, 30, 7))
  regions <- data.frame(chr = 1, start = c(1, 41) * 1000, end = c(4, 8) * 1e4)
  run <- quietly(h2d2_gwas(sumstats_for(panel, z), panel, regions, n = 1e6))
  expect_equal(run$sets$lead, "v1_5")
})
