# Saves a fit and a run folder for the tests that old results still open. Run it
# from the repository root with the release that is to be kept installed:
# format 1 is commit ac3c3a7.
library(h2d2r)
example <- function(name) system.file("extdata", name, package = "h2d2r")
set.seed(1)

near <- 441:560
z <- replace(fam118a$z[near], 3, NA)
fit <- suppressWarnings(h2d2_rss(
  z, cor(fam118a$X[, near]), 358, R_finite = 358,
  control = h2d2_control(cl_mcse = 0.03)
))
fixture <- function(name) {
  file.path("tests", "testthat", "fixtures", sprintf(name, fit$format_version))
}
saveRDS(fit, fixture("fit-format-%d.rds"), compress = "xz")

folder <- fixture("run-format-%d")
unlink(folder, recursive = TRUE)
regions <- data.frame(chr = 22, start = c(45.50e6, 45.72e6),
                      end = c(45.51e6, 45.74e6))
gwas <- subset(read_sumstats(example("gwas.fastGWA.gz")),
               pos >= 45.5e6 & pos <= 45.74e6)
run <- h2d2_gwas(gwas, example("eur.bed"), regions, out_dir = folder)
# The tests point this at their own copy of the panel.
run$study$shared$panel$files$path <- "eur.bed"
saveRDS(run, file.path(folder, "run.rds"), compress = "xz")
unlink(file.path(folder, c("*.tsv", ".*.lock")))
