example_panel <- function() read_plink(example_path("eur.bed"))

ld_between <- function(panel, start, end) {
  rows <- which(panel$variants$pos >= start & panel$variants$pos <= end)
  structure(ld_matrix(panel, rows, "mean"),
            variants = take_rows(panel$variants, rows))
}

# A binary matrix and a .bim file for each of `blocks`, with every third variant
# counted by its other allele.
local_ld_folder <- function(panel, blocks, env = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = env)
  for (i in seq_len(nrow(blocks))) {
    R <- ld_between(panel, blocks$start[i], blocks$end[i])
    bim <- attr(R, "variants")
    turned <- seq_len(nrow(bim)) %% 3 == 0
    bim[turned, c("alt", "ref")] <- bim[turned, c("ref", "alt")]
    stem <- file.path(folder, paste0("block", i))
    writeBin(c(R * tcrossprod(1 - 2 * turned)), paste0(stem, ".bin"))
    writeLines(paste(bim$chr, bim$id, 0, bim$pos, bim$alt, bim$ref),
               paste0(stem, ".bim"))
  }
  folder
}

members_of <- function(run) {
  sets <- split(run$variants$variant, run$variants$cs)
  unname(sets[order(vapply(sets, min, ""))])
}

test_that("a folder, a table and a function give the genotypes' result", {
  panel <- example_panel()
  folder <- local_ld_folder(panel, example_regions)
  # Filters on the genotypes are not available to stored LD.
  fit <- function(reference, ...) {
    example_run(reference = reference, R_finite = 358, palindromic = "keep",
                min_maf = 0, min_hwe_p = 0, max_logit_diff = Inf,
                control = h2d2_control(cl_mcse = 0.003), ...)
  }
  expected <- fit(panel)
  files <- dir(folder, "bin$")
  listing <- file.path(withr::local_tempdir(), "blocks.csv")
  utils::write.csv(data.frame(File = file.path(folder, files)), listing,
                   row.names = FALSE)
  runs <- list(
    fit(folder, regions = NULL), fit(listing),
    fit(function(chr, start, end) ld_between(panel, start, end))
  )
  for (run in runs) {
    expect_equal(run$variants$variant, expected$variants$variant)
    expect_equal(abs(run$variants$z), abs(expected$variants$z))
    # A pair of twins at the edge of a set can fall either way.
    shared <- mapply(function(x, y) mean(x %in% y), members_of(run),
                     members_of(expected))
    expect_equal(shared > 0.6, rep(TRUE, 3))
    expect_lt(max(abs(run$variants$cl - expected$variants$cl)), 0.02)
    expect_true(all(example_causal %in% unlist(members_of(run))))
  }
})

test_that("a signal in overlapping windows gives one set", {
  set.seed(1)
  calls <- grouped_calls(500, rep(10, 9))
  calls[, 41:50] <- calls[, 45]
  panel <- read_plink(local_plink(calls))
  windows <- data.frame(start = c(1, 31) * 1000, end = c(60, 90) * 1000)
  sumstats <- sumstats_for(panel, 9 * cor(calls)[, 45])[-12, ]
  run <- quietly(h2d2_gwas(sumstats, local_ld_folder(panel, windows)))
  expect_equal(run$regions$end, c(45500, 90000))
  expect_equal(members_of(run), list(panel$variants$id[41:50]))
  expect_equal(run$variants$set_aside[12], "not in the study")
  expect_equal(run$variants$variant, panel$variants$id)
})

test_that("a run on stored LD resumes, refits, and notices a changed matrix", {
  folder <- local_ld_folder(example_panel(), example_regions[1:2, ])
  out_dir <- withr::local_tempdir()
  fit <- function(...) {
    example_run(reference = folder, regions = NULL, out_dir = out_dir, ...)
  }
  run <- suppressWarnings(fit())
  unlink(dir(file.path(out_dir, "parts"), full.names = TRUE)[1])
  expect_equal(tables_of(suppressWarnings(fit(seed = 2))), tables_of(run))
  expect_equal(unname(region_fit(run, "22-1")$sets$coverage), run$sets$cl)

  path <- file.path(folder, "block1.bin")
  writeBin(round(readBin(path, "double", 1e6), 2), path)
  expect_error(region_fit(run, "22-1"), "has changed")
  expect_error(suppressWarnings(fit()), "cannot be resumed")
})

test_that("stored LD that cannot be used is refused with its cause", {
  folder <- local_ld_folder(example_panel(), example_regions[1:2, ])
  fit <- function(reference, ...) {
    suppressWarnings(example_run(reference = reference, ...))
  }
  wide <- data.frame(chr = 22, start = 45e6, end = 46e6)
  expect_error(fit(folder, regions = wide), "No one matrix")
  expect_error(fit(withr::local_tempdir()), "holds no LD matrix")
  expect_error(fit(data.frame(a = 1)), "column `file`")
  expect_error(fit(function(...) diag(2), regions = NULL), "needs `regions`")
  expect_error(fit(function(...) diag(2)), "attribute \"variants\"")
  unlink(file.path(folder, "block2.bim"))
  expect_error(fit(folder), "block2.bin.*alleles are not known")
})

test_that("PolyFun's windows give the sets of their genotypes", {
  panel <- read_plink(shared_path("data", "height", "1000G_eur_chr22.bed"))
  rows <- which(panel$variants$pos > 19e6 & panel$variants$pos <= 23e6)
  variants <- take_rows(panel$variants, rows)
  X <- scale(panel_genotypes(panel, rows))
  X[is.na(X)] <- 0
  # The second signal lies where the two windows' regions meet.
  causal <- findInterval(c(19.8e6, 21e6, 22.2e6), variants$pos)
  set.seed(1)
  trait <- rowSums(X[, causal]) * 9 / nrow(X) + rnorm(nrow(X)) / sqrt(nrow(X))
  sumstats <- data.frame(variants[c("id", "chr", "pos")], n = 1e5,
                         effect_allele = variants$alt,
                         other_allele = variants$ref, z = c(trait %*% X))
  fit <- function(reference) {
    set.seed(1)
    quietly(h2d2_gwas(sumstats, reference, R_mismatch = "none", min_hwe_p = 0,
                      min_maf = 0, observed_only = TRUE,
                      control = h2d2_control(cl_mcse = 0.003)))
  }
  sets <- members_of(fit(shared_path("data", "stores", "npz")))
  expect_length(sets, 3)
  expect_equal(sets, members_of(fit(panel)))
})

test_that("with stored LD, a cause without a score has an effect to export", {
  set.seed(1)
  calls <- grouped_calls(500, rep(10, 3))
  panel <- read_plink(local_plink(calls))
  folder <- local_ld_folder(panel, data.frame(start = 1, end = 3e4))
  sumstats <- sumstats_for(panel, 30 * cor(calls)[, 14])[-14, ]
  weights <- function(sumstats) {
    run <- quietly(h2d2_gwas(sumstats, folder, R_finite = FALSE, seed = 1))
    expect_equal(which(!run$variants$observed), 14)
    read.delim(write_results(run, withr::local_tempfile(), "plink2"))$BETA
  }
  expect_error(weights(sumstats), "no effects per allele")
  sumstats$se <- 0.01
  sumstats$beta <- sumstats$z * sumstats$se
  expect_equal(weights(sumstats)[14], 0.3, tolerance = 0.05)
})
