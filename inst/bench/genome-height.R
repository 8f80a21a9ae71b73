# The height run against PLINK LD plus susie_rss() on the same regions. The
# rival is given its variants already aligned, and PLINK's fastest output.
# Usage, from the repository root: Rscript inst/bench/genome-height.R [threads]
source("inst/bench/genome-common.R")
threads <- as.integer(c(commandArgs(trailingOnly = TRUE), 1)[1])
options(h2d2r.threads = threads)

prefix <- shared_file("height", "1000G_eur_chr22")
gwas <- read_sumstats(shared_file("height", "ukb_height_chr22.fastGWA.gz"))
panel <- read_plink(prefix)
ours <- function(regions) {
  set.seed(1)
  suppressWarnings(suppressMessages(h2d2_gwas(gwas, panel, regions)))
}
run <- ours(NULL)
n <- stats::median(gwas$n)

rival <- function(region) plink_and_susie(region, prefix, n, threads)
regions <- split(run$variants, run$variants$region)
invisible(rival(regions[[1]]))

times <- rbind(
  `PLINK + susie_rss` = timed(sets <- vapply(regions, rival, 0)),
  `h2d2_gwas, same regions` = timed(ours(run$regions)),
  `h2d2_gwas, finding blocks` = timed(ours(NULL))
)
print_platform()
print(run)
cat("susie_rss sets:", sum(sets), "\n\n")
print_speedups(times)
