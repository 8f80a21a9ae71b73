test_that("a joint run finds shared and specific signals", {
  data <- local_ancestries()
  run <- ancestry_run(data, regions = NULL)
  expect_setequal(run$sets$lead, c("v1_10", "v1_30", "v1_70"))
  found <- run$signals[match(c("v1_10", "v1_30", "v1_70"), run$signals$lead), ]
  expect_equal(found$acts_in, c("A,B", "A", "B"))
  expect_equal(run$variants$z_B, data$sumstats$B$z)
  expect_equal(run$overlap[1, 2], 0)
  # Without standard errors, effects are in standard deviations per allele.
  effect <- subset(run$effects, lead == "v1_70" & study == "B")
  truth <- -14 / sqrt(1e5) / sd(data$calls$B[, 70])
  expect_equal(effect$effect, truth, tolerance = 0.2)
  expect_equal(coef(run)["v1_70", "B"], effect$effect, tolerance = 0.05)
})

test_that("a region's fit is h2d2_joint()'s", {
  data <- local_ancestries()
  run <- ancestry_run(data, z_method = c(B = "score"), n = c(A = 5e4),
                      control = h2d2_control(cl_mcse = 0.004))
  fit <- region_fit(run, "1-1")
  expect_equal(unname(fit$pip), run$variants$pip[1:40])
  names <- run$variants$variant[1:40]
  alone <- h2d2_joint(
    lapply(data$sumstats, function(x) setNames(x$z[1:40], names)),
    X = lapply(data$calls, function(x) x[, 1:40]), n = c(5e4, 1e5),
    z_method = c("wald", "score"), sharing = run$sharing,
    control = h2d2_control(cl_mcse = 0.004)
  )
  expect_equal(fit$n, c(A = 5e4, B = 1e5))
  expect_equal(is.finite(fit$df), c(A = TRUE, B = FALSE))
  expect_lt(max(abs(fit$cl - alone$cl)), 0.03)
})

test_that("results do not depend on the allele that a reference counts", {
  data <- local_ancestries()
  plain <- ancestry_run(data)
  turned <- local_turned_panel(data$calls$B, c(2:12, 70))
  run <- ancestry_run(data, panels = list(B = turned, A = data$panels$A))
  expect_equal(run$variants, plain$variants, tolerance = 1e-3)

  stored <- function(panel) {
    R <- ld_matrix(panel)
    variants <- panel$variants
    function(chr, start, end) {
      rows <- which(variants$pos >= start & variants$pos <= end)
      structure(R[rows, rows], variants = variants[rows, ])
    }
  }
  run <- ancestry_run(data, panels = list(data$panels$A, stored(turned)),
                      R_finite = 500)
  expect_equal(run$variants$z_B, plain$variants$z_B)
  expect_lt(max(abs(run$variants$pip - plain$variants$pip)), 0.05)
  expect_setequal(paste(run$signals$lead, run$signals$acts_in),
                  paste(plain$signals$lead, plain$signals$acts_in))
})

test_that("an insertion is not taken for the deletion at its site", {
  variants <- function(effect_allele, other_allele, pos) {
    data.frame(chr = "1", pos, effect_allele, other_allele)
  }
  x <- variants(c("A", "C", "AT"), c("G", "T", "A"), 1:3)
  y <- variants(c("A", "C", "A"), c("G", "T", "AT"), 1:3)
  expect_equal(place_in_union(x, y)$row, c(1, 2, NA))
  expect_equal(match_alleles(x, y), c(1, 2, NA))
  # A reference that counts other alleles of SNPs does so for indels too.
  y[2, 3:4] <- y[2, 4:3]
  expect_equal(match_alleles(x, y), c(1, -2, -3))
  expect_equal(match_alleles(rbind(x, y[3, ]), y), c(1, -2, NA, 3))
})

test_that("the variants are the union, and a study may lack a region", {
  data <- local_ancestries()
  kept <- c(1:29, 31:40)
  few <- read_plink(local_plink(data$calls$B[, kept],
                                pos = joint_positions()[kept]))
  expect_no_warning(run <- ancestry_run(
    data, panels = list(B = few, A = data$panels$A),
    sumstats = list(B = data$sumstats$B[kept, ], A = data$sumstats$A)
  ))
  expect_equal(run$variants$pos, joint_positions())
  expect_equal(anyDuplicated(run$variants$variant), 0)
  expect_equal(run$regions$left_out, c(NA, "B"))
  expect_equal(run$variants$set_aside_B[30], "no LD")
  lead <- run$variants$variant[30]
  expect_equal(run$effects$status[run$effects$lead == lead],
               c("not measured", "effect"))
})

test_that("a cause that one study's reference lacks is still in its set", {
  set.seed(2)
  calls <- list(A = joint_calls(), B = joint_calls())
  for (k in 1:2) calls[[k]][-1:-20, 11] <- calls[[k]][-1:-20, 10]
  whole <- read_plink(local_plink(calls$A, pos = joint_positions()))
  z <- lapply(calls, scores_with_ld, 10, 10)
  kept <- setdiff(1:80, c(10, 30))
  few <- read_plink(local_plink(calls$B[, kept], id = paste0("v1_", kept),
                                pos = joint_positions()[kept]))
  run <- suppressWarnings(classes = "h2d2r_lead_lost", ancestry_run(
    panels = list(A = whole, B = few), overlap = 0,
    sumstats = lapply(z, sumstats_for, panel = whole)
  ))
  expect_equal(which(run$study$variants$`lost@2`), 10)
  expect_equal(run$variants$set_aside_B[c(10, 30)], rep("no LD", 2))
  expect_equal(run$variants$cs[10], run$sets$cs)
  expect_equal(run$effects$status, c("effect", "effect"))
  truth <- 10 / sqrt(1e5) / vapply(calls, function(x) sd(x[, 10]), 0)
  expect_equal(run$effects$effect / unname(truth), c(1, 1), tolerance = 0.2)
  expect_equal(is.na(coef(run)[c(10, 30), "B"]), c(v1_10 = FALSE, v1_30 = TRUE))
})

test_that("studies with one reference share its LD", {
  data <- local_ancestries()
  second <- sumstats_for(data$panels$A, scores_with_ld(data$calls$A, 10, 8))
  run <- ancestry_run(data, panels = data$panels$A, overlap = 0,
                      sumstats = list(x = data$sumstats$A, y = second[1:19, ]))
  views <- lapply(1:2, study_view, variants = run$study$variants)
  expect_equal(views[[2]]$index, views[[1]]$index)
  expect_equal(which(is.na(run$variants$set_aside_y)), 1:19)
  expect_equal(run$signals$acts_in[run$signals$lead == "v1_10"], "x,y")
})

test_that("a study that does not fit its panel is named and left out", {
  data <- local_ancestries()
  data$sumstats$B$z <- sample(c(-1, 1), 80, TRUE) *
    scores_with_ld(data$calls$B, c(10, 30, 50, 70), rep(20, 4))
  expect_warning(run <- ancestry_run(data), "Study B: .*LEFT OUT",
                 class = "h2d2r_study_left_out")
  expect_setequal(run$sets$lead, c("v1_10", "v1_30"))
  expect_equal(run$regions$left_out, c("B", "B"))
  expect_equal(unique(run$effects$status[run$effects$study == "B"]),
               "not measured")
})

test_that("slips in a joint call are explained", {
  data <- local_ancestries()
  run <- function(...) ancestry_run(data, ...)
  expect_error(run(panels = data$panels["A"]), "no entry for B")
  expect_error(run(sumstats = list(A = data$sumstats$A, B = "absent.txt")),
               "Study B: .*no such file")
  expect_error(run(n = c(C = 100)), "`n` has no entry")
  expect_error(run(prune = 0.9), "for one study")
  expect_error(run(prevalence = 0.1, case_fraction = 0.5), "for one study")
  expect_error(run(overlap = 2), "`overlap`")
  expect_error(run(sumstats = data$sumstats$A, panels = data$panels$A,
                   overlap = 0), "several studies")

  moved <- read_plink(local_plink(data$calls$B, pos = joint_positions() + 7))
  expect_error(
    run(panels = list(data$panels$A, moved),
        sumstats = list(A = data$sumstats$A,
                        B = sumstats_for(moved, data$sumstats$B$z))),
    "Study B: .*one genome build"
  )
  flipped <- data$panels$B
  flipped$variants[1:10, c("alt", "ref")] <- list("T", "C")
  expect_error(run(panels = list(data$panels$A, flipped)), "other strand")
})

test_that("blocks are cut only where every panel allows", {
  set.seed(2)
  panels <- lapply(list(c(60, 60, 120), c(120, 60, 60)), function(sizes) {
    read_plink(local_plink(grouped_calls(500, sizes), env = parent.frame(3)))
  })
  expect_equal(ld_blocks(panels[[1]])$end, c(60, 120, 240) * 1000)
  # The second study lacks some variants, which must not shift its cuts.
  sumstats <- list(a = sumstats_for(panels[[1]], rnorm(240, 0, 0.1)),
                   b = sumstats_for(panels[[2]], rnorm(240, 0, 0.1))[-(1:30), ])
  run <- quietly(h2d2_gwas(sumstats, panels, observed_only = TRUE, overlap = 0,
                           R_mismatch = "none"))
  expect_equal(run$regions$end, c(120, 240) * 1000)
})

test_that("regions lie within a matrix of every store", {
  data <- local_ancestries()
  store <- function(panel, blocks, env = parent.frame()) {
    folder <- withr::local_tempdir(.local_envir = env)
    for (rows in blocks) {
      stem <- file.path(folder, rows[1])
      write(ld_matrix(panel, rows), paste0(stem, ".txt"), length(rows))
      lines <- paste(1, panel$variants$id, 0, panel$variants$pos, "A G")
      writeLines(lines[rows], paste0(stem, ".bim"))
    }
    data.frame(file = dir(folder, "txt$", full.names = TRUE), counted = "alt")
  }
  stores <- list(store(data$panels$A, list(1:20, 21:80)),
                 store(data$panels$B, list(1:60, 61:80)))
  run <- ancestry_run(data, panels = stores, regions = NULL)
  expect_equal(run$regions$n_variants, c(20, 40, 20))
  expect_setequal(run$sets$lead, c("v1_10", "v1_30", "v1_70"))
})

test_that("a signal that spans two regions has one set", {
  data <- local_ancestries()
  cut <- joint_positions()[25]
  regions <- data.frame(chr = 1, start = c(1, cut + 1), end = c(cut, 1e6))
  turned <- local_turned_panel(data$calls$A, 22:28)
  run <- ancestry_run(data, sumstats = rev(data$sumstats), regions = regions,
                      panels = list(data$panels$B, turned))
  expect_equal(run$sets$lead[order(run$sets$start)],
               c("v1_10", "v1_30", "v1_70"))
  expect_equal(run$effects$lead, rep(run$signals$lead, each = 2))
})

test_that("three real ancestries give exactly their two causal variants", {
  files <- function(ending) {
    sapply(c("EUR", "AFR", "EAS"), simplify = FALSE, function(name) {
      shared_path("data", "joint", "three-ancestries", paste0(name, ending))
    })
  }
  genes <- lapply(files(".pheno"), function(file) {
    table <- utils::read.table(file)
    data.frame(chr = 1, start = 35e6, end = 35e6 + 1, id = "gene",
               t(setNames(table[[2]], table[[1]])))
  })
  runs <- quietly(list(
    h2d2_gwas(files(".gwas"), files(".bed"), n = c(489, 639, 481), seed = 1),
    h2d2_qtl(files(".bed"), genes, files(".covar"), seed = 1)
  ))
  for (run in runs) {
    expect_setequal(run$variants$variant[!is.na(run$variants$cs)],
                    c("rs1886340", "rs10914958"))
    expect_equal(run$signals$acts_in, rep("EUR,AFR,EAS", 2))
  }
})

test_that("height in two ancestries runs from its files in one call", {
  skip_if_not_installed("pgenlibr")
  path <- function(name) shared_path("data", "joint", "height", name)
  run <- quietly(h2d2_gwas(
    list(EUR = path("yengo_2022_height_eur.txt.gz"),
         EAS = path("yengo_2022_height_eas.txt.gz")),
    list(EUR = read_plink(path("ref.chr22.pgen"), "EUR"),
         EAS = read_plink(path("ref.chr22.pgen"), "EAS", path("ref.pop.txt"))),
    shared_path("data", "joint", "grch37.eur.eas.afr.loci.bed"), seed = 1
  ))
  fitted <- run$regions[run$regions$n_variants > 0, ]
  expect_equal(unique(fitted$status), "ok")
  expect_true(all(is.na(fitted$left_out)))
  expect_equal(run$overlap["EUR", "EAS"], 0)
  expect_true("EUR,EAS" %in% run$signals$acts_in[!is.na(run$signals$cs)])
  expect_false(any(run$signals$opposite_signs))
})
