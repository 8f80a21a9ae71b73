run_script <- function(...) {
  skip_if_not_installed("optparse")
  run_rscript(system.file("scripts", "h2d2.R", package = "h2d2r"), ...)
}

test_that("the gwas command writes the tables of h2d2_gwas()", {
  out_dir <- withr::local_tempdir()
  regions <- withr::local_tempfile(fileext = ".csv")
  utils::write.csv(example_regions, regions, row.names = FALSE)
  status <- run_script(
    "gwas", "--sumstats", example_path("gwas.fastGWA.gz"), "--reference",
    example_path("eur.bed"), "--regions", regions, "--out", out_dir,
    "--coverage", "0.9", "--seed", "7", "--columns", "effect_allele=A1",
    "--z-method", "score", "--case-fraction", "0.3", "--prevalence", "0.05"
  )
  expect_equal(c(status), 0)
  run <- quietly(h2d2_gwas(
    example_gwas(), example_path("eur.bed"), example_regions, coverage = 0.9,
    z_method = "score", case_fraction = 0.3, prevalence = 0.05, seed = 7
  ))
  written <- function(name) utils::read.delim(file.path(out_dir, name))
  expect_equal(written("sets.tsv")[-3], run$sets[-3])
  expect_gt(min(run$regions$h2_liability), 0)
  expect_equal(written("regions.tsv")$h2_liability, run$regions$h2_liability)
})

test_that("--version gives the package's version", {
  status <- run_script("--version")
  expect_equal(c(status), 0)
  expect_equal(attr(status, "output"), paste("h2d2r", packageVersion("h2d2r")))
})

test_that("the exit status tells failed regions, errors and bad usage apart", {
  phenotypes <- read_table_file(example_path("expression.bed.gz"))[c(1, 8), ]
  phenotypes[1, -(1:6)] <- 0
  file <- withr::local_tempfile(fileext = ".csv")
  utils::write.csv(phenotypes, file, row.names = FALSE)
  out_dir <- withr::local_tempdir()
  qtl <- function(...) {
    run_script("qtl", "--genotypes", example_path("eur.bed"), "--out", out_dir,
               ...)
  }
  report <- file.path(out_dir, "pages", "report.html")
  status <- qtl("--phenotypes", file, "--window", "2e4", "--prior-b", "hess",
                "--report", report)
  expect_equal(c(status), 3)
  expect_true(file.exists(report))
  expect_true(file.exists(file.path(out_dir, "regions.tsv")))
  absent <- qtl("--phenotypes", "absent.bed")
  expect_equal(c(absent), 1)
  expect_match(attr(absent, "output"), "absent.bed.*no such file")
  expect_equal(c(qtl()), 2)
  expect_equal(c(qtl("--phenotypes", file, "--window", "wide")), 2)
})

test_that("the gwas command takes several studies", {
  data <- local_ancestries()
  folder <- withr::local_tempdir()
  path <- function(name) file.path(folder, name)
  for (study in c("A", "B")) {
    utils::write.csv(data$sumstats[[study]], path(study), row.names = FALSE)
  }
  both <- local_plink(do.call(rbind, data$calls), pos = joint_positions())
  writeLines(paste(sprintf("%03d", 1:1000), rep(c("p", "q"), each = 500)),
             path("people"))
  status <- run_script(
    "gwas", "--sumstats", paste0("A=", path("A"), ",B=", path("B")),
    "--reference", both, "--keep", "B=q,A=p", "--populations", path("people"),
    "--n", "B=50000", "--overlap", "0", "--out", path("out")
  )
  expect_equal(c(status), 0)
  run <- ancestry_run(data, regions = NULL, n = c(B = 5e4), overlap = 0)
  expect_equal(utils::read.delim(path("out/effects.tsv")), run$effects,
               tolerance = 1e-4)
})
