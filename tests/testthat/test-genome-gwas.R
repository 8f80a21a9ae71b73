test_that("a run from files finds the simulated signals and no others", {
  run <- example_run(sumstats = example_path("gwas.fastGWA.gz"), regions = NULL)
  variants <- as.data.frame(run)
  expect_setequal(variants$cs[variants$variant %in% example_causal],
                  run$sets$cs)
  expect_match(run$sets$cs, "^CS:22-[0-9]+-[0-9]+$")
  expect_equal(run$sets$size, as.vector(table(variants$cs)[run$sets$cs]))
  expect_setequal(c(variants$variant, run$qc$id), example_gwas()$id)
  expect_equal(sum(run$regions$n_variants), nrow(variants))
  expect_equal(sum(run$regions$h2), (8^2 + 11^2 + 7^2) / 5e4, tolerance = 0.4)
})

test_that("recoded alleles and shuffled rows give the same result", {
  gwas <- example_gwas()
  set.seed(2)
  flip <- runif(nrow(gwas)) < 0.5
  gwas[flip, ] <- transform(gwas[flip, ], effect_allele = other_allele,
                            other_allele = effect_allele, beta = -beta, z = -z,
                            eaf = 1 - eaf)
  recoded <- example_run(sumstats = gwas[sample(nrow(gwas)), ])
  expect_equal(tables_of(recoded)[1:3], tables_of(example_run())[1:3],
               tolerance = 1e-14)
})

test_that("a region gives the result of h2d2_rss() on its genotypes", {
  panel <- read_plink(example_path("eur.bed"))
  run <- example_run(regions = example_regions[3, ])
  variants <- as.data.frame(run)
  X <- panel_genotypes(panel, match(variants$variant, panel$variants$id))
  fit <- suppressWarnings(h2d2_rss(variants$z, X = X, n = 5e4))
  expect_lt(max(abs(variants$cl - fit$cl)), 0.05)
  expect_lt(max(abs(variants$mean - fit$mean)), 0.002)
})

test_that("sets of tags are expanded to their proxies", {
  run <- example_run(prune = 0.9, regions = example_regions[3, ])
  variants <- as.data.frame(run)
  fit <- region_fit(run, "22-1")
  tags <- names(fit$cl)
  by_tag <- function(x) rowsum(x, variants$tag)[tags, ]
  expect_equal(by_tag(variants$cl), fit$cl)
  expect_equal(by_tag(variants$mean^2 + variants$sd^2), fit$mean^2 + fit$sd^2)
  expect_equal(!is.na(variants$cs), variants$tag %in% tags[unlist(fit$sets$cs)])
  expect_gt(run$sets$size, run$sets$n_tags)
  expect_error(region_fit(run, "22-9"), "such as \"22-1\"")
})

test_that("the paper's filter sets aside a variant with a wrong sign", {
  gwas <- example_gwas()
  near <- which(abs(gwas$pos - 45729424) < 2e4)
  wrong <- near[order(-abs(gwas$z[near]))[30]]
  gwas[wrong, c("beta", "z")] <- -gwas[wrong, c("beta", "z")]
  run <- example_run(sumstats = gwas, dentist = TRUE, prune = 0.95, a = 0.005,
                     b = 2e5, R_mismatch = "none", observed_only = TRUE)
  row <- run$variants[run$variants$variant == gwas$id[wrong], ]
  expect_equal(row$set_aside, "DENTIST-S outlier")
  expect_equal(row$cl, 0)
})

test_that("the panel's size is passed on unless its LD is to be trusted", {
  size <- function(...) example_run(...)$study$shared$settings$R_finite
  expect_equal(size(), 358)
  expect_null(size(R_finite = NULL))
  expect_null(size(R_mismatch = "none"))
})

test_that("signals next door neither pass for error in exact LD, nor count", {
  run <- example_run(regions = NULL, R_finite = FALSE)
  expect_equal(run$regions$lambda, c(0, 0, 0))
  expect_equal(run$regions$n_sets, c(1, 1, 1))
  expect_equal(run$regions$h2, run$regions$max_abs_z^2 / 5e4, tolerance = 0.25)
  expect_lt(max(run$regions$mean_signals), 3)
  alone <- example_run(regions = NULL)
  expect_equal(lengths(alone$study$guests), c(0, 0, 0))
  expect_equal(run$regions$log_bf, alone$regions$log_bf, tolerance = 1e-3)
})

test_that("another species keeps the stretch where humans have the MHC", {
  set.seed(3)
  dropped <- function(chr, pos) {
    panel <- read_plink(local_plink(
      grouped_calls(200, rep(1, 4)), chr = c(6, 6, chr, chr), id = letters[1:4],
      pos = c(26e6, 33e6, pos - 1e6, pos)
    ))
    nrow(quietly(h2d2_gwas(sumstats_for(panel, 1), panel))$qc)
  }
  # Cattle have more chromosomes, and mice a longer 14th.
  expect_equal(dropped(29, 2e6), 0)
  expect_equal(dropped(14, 124e6), 0)
  expect_equal(dropped(14, 107e6), 2)
})

test_that("short chromosomes and inbred lines show that data are not human", {
  set.seed(3)
  loses_mhc <- function(ends, chr = 6, start = 0.2, inbred = FALSE) {
    pos <- 1e6 * unlist(lapply(ends, seq, from = start, length.out = 40))
    calls <- matrix(rbinom(100 * length(pos), 2 - inbred, 0.4), 100)
    panel <- read_plink(local_plink(calls * (1 + inbred), rep(chr, each = 40),
                                    pos, paste0("v", seq_along(pos))))
    state <- quietly(gwas_state(
      sumstats_for(panel, c(-1, 1)), NULL, panel, list(),
      list(settings = list(R_mismatch = "none")), "MHC", NULL, NULL
    ))
    nrow(state$qc) > 0
  }
  # Rice: several chromosomes, one whole, and one region.
  expect_false(loses_mhc(c(43, 30, 31), c(1, 5, 6)))
  expect_false(loses_mhc(31, start = 0.01))
  expect_false(loses_mhc(27, start = 24, inbred = TRUE))
  # Humans: whole chromosomes, as haplotypes too, an arm, and regions.
  expect_true(loses_mhc(c(248, 171), c(1, 6), start = 0.01))
  expect_true(loses_mhc(171, inbred = TRUE))
  expect_true(loses_mhc(58))
  expect_true(loses_mhc(c(30, 30), c(1, 6), start = 24))
})

test_that("the MHC is skipped with a message, unless asked for", {
  set.seed(3)
  panel <- read_plink(local_plink(grouped_calls(200, rep(1, 4)), chr = 6,
                                  pos = c(20e6, 26e6, 33e6, 40e6)))
  gwas <- sumstats_for(panel, 1)
  expect_match(capture_messages(run <- h2d2_gwas(gwas, panel)),
               "Skipping 2 variants in the MHC", all = FALSE)
  expect_equal(run$qc$reason, rep("in the MHC", 2))
  expect_equal(nrow(run$sets), 0)
  expect_equal(nrow(quietly(h2d2_gwas(gwas, panel, exclude = NULL))$qc), 0)
})

test_that("prior weights are matched by ID, position or alleles", {
  variants <- data.frame(
    variant = c("a", "b", "c"), id = c("rs1", "rs2", "rs3"), chr = "1",
    pos = c(5, 5, 9), effect_allele = c("A", "T", "C"), other_allele = "G"
  )
  weights <- function(table) match_weights(table, variants)
  polyfun <- local_text_file(c("CHR BP SNP A1 A2 SNPVAR", "1 9 x C G 3e-8",
                               "1 5 y G T 2e-8", "1 5 z A G 1e-8"))
  expect_equal(1e8 * weights(polyfun), 1:3)
  expect_equal(weights(data.frame(id = c("c", "rs2", "a"), weight = 3:1)), 1:3)
  expect_message(
    expect_equal(weights(data.frame(chr = "chr1", pos = 5, weight = 2)),
                 rep(2, 3)),
    "median"
  )
  expect_error(weights(data.frame(id = "a", weight = 1)), "only 1 of 3")
  expect_error(weights(data.frame(id = "a", weight = -1)), "not negative")
  expect_error(weights(data.frame(weight = 1)), "needs a column")
})

test_that("prior weights move a signal to the favoured variant", {
  gwas <- example_gwas()
  weight <- ifelse(gwas$id == example_causal[2], 100, 1)
  weight[which(gwas$pos > 45.75e6)[1:5]] <- 0
  level <- function(run) with(run$variants, cl[variant %in% example_causal])
  plain <- example_run(regions = example_regions[3, ])
  weighted <- example_run(regions = example_regions[3, ],
                          prior_weights = data.frame(id = gwas$id, weight))
  expect_gt(level(weighted), min(2 * level(plain), 0.9))
  expect_true("prior weight of 0" %in% weighted$qc$reason)
})

test_that("bad input stops the run before any region is fitted", {
  out_dir <- withr::local_tempdir()
  expect_error(example_run(out_dir = out_dir, coverage = 2), "`coverage`")
  expect_error(example_run(out_dir = out_dir, levl = 1), "no argument `levl`")
  expect_error(example_run(sumstats = transform(example_gwas(), n = NA)), "`n`")
  expect_error(example_run(regions = data.frame(chr = 1, start = 1, end = 9)),
               "outside every region")
  expect_length(list.files(out_dir), 0)
})

test_that("the paper's chromosome 22 gives its signals and no others", {
  paper <- read_table_file(
    shared_path("data", "prostate", "variant_info_in_chr22.txt.gz")
  )
  run <- suppressWarnings(example_run(
    sumstats = shared_path("data", "prostate", "variant_info_in_chr22.txt.gz"),
    reference = shared_path("data", "geuvadis", "eur358_chr22"),
    regions = shared_path("data", "prostate", "reblock.txt"), n = 140254
  ))
  in_sets <- run$variants$pos[!is.na(run$variants$cs)]
  paper$pos <- as.numeric(sub("^22_([0-9]+)_.*", "\\1", paper$alternate_ids))
  found <- paper[paper$pos %in% in_sets, ]
  expect_true("rs5759167" %in% found$rsid)
  expect_length(unique(na.omit(found$CS95[found$block == 56])), 2)
  expect_true(all(found$block %in% paper$block[paper$Pvalue < 1e-5]))
})

test_that("a garbled chromosome is named, and an absent one is not", {
  regions <- data.frame(chr = c(22, "2 2", 7), start = 45.3e6, end = 45.36e6)
  expect_warning(example_run(regions = regions), "no chromosome \"2 2\", so",
                 class = "h2d2r_unknown_chromosome")
  expect_warning(example_run(regions = regions[1, ], exclude = regions[2, ]),
                 "1 row of `exclude`")
  expect_no_warning(example_run(regions = regions[-2, ], exclude = "mhc"))
  expect_error(example_run(qc = list(maf = 0.1)), "min_maf",
               class = "h2d2r_error")
})

test_that("a region whose lead variant is set aside says so", {
  gwas <- example_gwas()
  lead <- which.max(abs(gwas$z))
  gwas[lead, c("beta", "z")] <- -1.05 * gwas[lead, c("beta", "z")]
  expect_warning(
    run <- example_run(sumstats = gwas, regions = example_regions[3, ]),
    paste0("lead variant, ", gwas$id[lead], ", was set aside")
  )
  expect_named(summary(run)$set_aside, "likely allele flip")
})

test_that("z-scores give effects per allele in inbred lines too", {
  set.seed(1)
  calls <- 2 * (grouped_calls(500, rep(10, 3)) > 0)
  z <- scores_with_ld(calls, 14, 30)
  truth <- 30 / sqrt(1e5) / sd(calls[, 14])
  calls[1:10, 14] <- NA
  panel <- read_plink(local_plink(calls))
  sumstats <- sumstats_for(panel, z)
  run <- quietly(h2d2_gwas(sumstats, panel, seed = 1))
  expect_equal(coef(run)[[14]] / truth, 1, tolerance = 0.1)
  expect_equal(run$variants$mean / run$variants$effect,
               apply(calls, 2, sd, na.rm = TRUE), tolerance = 0.005)
  joint <- quietly(h2d2_gwas(list(a = sumstats, b = sumstats_for(
    panel, scores_with_ld(replace(calls, is.na(calls), 1), 14, 30)
  )), panel, overlap = 0, seed = 1))
  expect_equal(coef(joint)[14, ] / truth, c(a = 1, b = 1), tolerance = 0.1)
})

test_that("a region's polygenic heritability leaves out its guests", {
  set.seed(1)
  calls <- grouped_calls(500, rep(5, 40))
  z <- setNames(scores_with_ld(calls, 1:200, rnorm(200, sd = 0.6)), 1:200)
  options <- run_options(list(control = h2d2_control()))
  locus <- locus_of_arguments(z, cor(calls), NULL, 1e5, "wald", 1)
  single <- function(guests) {
    fit_summary_locus(locus, c(options, guests = guests))$h2_polygenic
  }
  expect_gt(single(0), 0)
  expect_equal(single(50) / single(0), 150 / 200)
  # Of the 50 guests, this study has the first 20.
  loci <- structure(list(a = locus), variants = as.character(1:230))
  study <- checked_studies(loci, list(c(options, guests = 50)), TRUE)$a
  expect_equal(study_likelihood(study, TRUE)$polygenic / single(0), 180 / 200)
})
