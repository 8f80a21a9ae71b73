# Time and memory of h2d2_gwas() as the genome grows. Each simulated chromosome
# is a copy of GEUVADIS chr22 (85,485 variants) with its own z-scores; 75 copies
# have as many variants as the paper's genome.
# Usage, from the repository root: Rscript inst/bench/genome-scale.R 1 4 16 75
source("inst/bench/genome-common.R")
options(h2d2r.threads = 1)
sizes <- as.integer(commandArgs(trailingOnly = TRUE))
if (!length(sizes)) sizes <- c(1, 2, 4)

panel <- open_panel("chr22")
rows <- seq_len(nrow(panel$variants))
blocks <- ld_blocks(panel)

measure <- function(copies) {
  variants <- h2d2r:::take_rows(panel$variants, rep(rows, copies))
  variants$chr <- rep(paste0("copy", seq_len(copies)), each = length(rows))
  variants$id <- paste0("v", seq_len(nrow(variants)))
  prefix <- write_plink(rep(h2d2r:::panel_packed(panel, rows), copies),
                        nrow(panel$samples), variants)
  on.exit(unlink(paste0(prefix, "*"), recursive = TRUE))
  # As in the paper, 4% of blocks hold a signal.
  z <- simulate_scores(panel, blocks, copies, share = 0.04)
  gwas <- data.frame(variants[c("chr", "pos")], effect_allele = variants$alt,
                     other_allele = variants$ref, z = c(z))
  gc(reset = TRUE)
  time <- timed(run <- suppressMessages(h2d2_gwas(
    gwas, prefix, n = 140254, out_dir = prefix, qc = list(palindromic = "keep")
  )))
  memory <- gc()
  data.frame(
    copies, variants = nrow(run$variants), regions = nrow(run$regions),
    sets = nrow(run$sets), t(time),
    cpu_per_region = time[["cpu"]] / nrow(run$regions),
    peak_r_mb = sum(memory[, ncol(memory)])
  )
}

print_platform()
set.seed(1)
print(do.call(rbind, lapply(sizes, measure)), digits = 3)
