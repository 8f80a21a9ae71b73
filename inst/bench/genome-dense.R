# A dense chromosome against PLINK LD plus susie_rss() on the same regions.
# The GWAS is simulated on GEUVADIS chr22, with a signal in a fifth of the
# blocks. The rival is timed on every `step`th region, and its time is
# scaled by the sum of squared region sizes.
# Usage, from the repository root: Rscript inst/bench/genome-dense.R [step]
source("inst/bench/genome-common.R")
options(h2d2r.threads = 1)
step <- as.integer(c(commandArgs(trailingOnly = TRUE), 1)[1])

set.seed(1)
panel <- open_panel("chr22")
blocks <- ld_blocks(panel)
gwas <- with(panel$variants, data.frame(
  id, chr, pos, effect_allele = alt, other_allele = ref, n = 140254,
  z = c(simulate_scores(panel, blocks, copies = 1, share = 0.2))
))
ours <- function(regions) {
  suppressWarnings(suppressMessages(h2d2_gwas(gwas, panel, regions)))
}
same_regions <- timed(run <- ours(blocks[1:3]))
regions <- split(run$variants, run$variants$region)
squares <- vapply(regions, nrow, 0)^2
some <- order(squares)[seq(ceiling(step / 2), length(regions), by = step)]
prefix <- shared_file("geuvadis", "eur358_chr22")
rival <- timed(lapply(regions[some], plink_and_susie, prefix, 140254))

print_platform()
print(run)
print_speedups(rbind(
  `PLINK + susie_rss` = rival * sum(squares) / sum(squares[some]),
  `h2d2_gwas, same regions` = same_regions,
  `h2d2_gwas, finding blocks` = timed(ours(NULL))
))
