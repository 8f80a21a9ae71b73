# Shared by the benchmarks of genome-wide runs.
source("inst/bench/common.R")

# Writes packed calls as a temporary PLINK file set, and returns its prefix.
write_plink <- function(packed, people, variants) {
  prefix <- tempfile("panel")
  writeBin(c(as.raw(c(0x6c, 0x1b, 1)), packed), paste0(prefix, ".bed"))
  write <- function(columns, ending) {
    data.table::fwrite(data.frame(columns), paste0(prefix, ending), sep = "\t",
                       col.names = FALSE)
  }
  write(c(variants[c("chr", "id")], 0, variants[c("pos", "alt", "ref")]),
        ".bim")
  write(list(seq_len(people), seq_len(people), 0, 0, 0, -9), ".fam")
  prefix
}

# Wall-clock seconds, and CPU seconds including those of child programs.
timed <- function(expression) {
  time <- system.time(expression)
  c(wall = time[["elapsed"]], cpu = sum(time[-3], na.rm = TRUE))
}

# Rows of timed() results, with each one's speed relative to the first.
print_speedups <- function(times) {
  print(round(cbind(times, wall_speedup = times[1, "wall"] / times[, "wall"],
                    cpu_speedup = times[1, "cpu"] / times[, "cpu"]), 2))
}

# A variants x copies matrix of z-scores, with a signal at z = 8 in a `share` of
# the blocks.
simulate_scores <- function(panel, blocks, copies, share) {
  block <- findInterval(panel$variants$pos, blocks$start)
  do.call(rbind, lapply(split(seq_along(block), block), function(index) {
    X <- scale(h2d2r:::panel_genotypes(panel, index))
    root <- replace(X, is.na(X), 0) / sqrt(nrow(X) - 1)
    effect <- 8 * (stats::runif(copies) < share)
    signal <- root[, sample(ncol(root), copies, replace = TRUE), drop = FALSE]
    crossprod(root, sweep(signal, 2, effect, "*") +
                stats::rnorm(length(signal)))
  }))
}

# The rival of a run: PLINK's fastest LD of a region's measured variants, which
# are already aligned, and susie_rss(). Returns the number of sets.
plink_and_susie <- function(region, prefix, n, threads = 1) {
  region <- region[!is.na(region$z), ]
  out <- tempfile()
  on.exit(unlink(paste0(out, "*")))
  writeLines(region$variant, out)
  system2("plink1.9", c("--bfile", prefix, "--extract", out, "--out", out,
                        "--keep-allele-order --r square bin --silent",
                        "--memory 2048 --threads", threads))
  size <- nrow(region)
  R <- matrix(readBin(paste0(out, ".ld.bin"), 0, size^2), size)
  length(suppressWarnings(susieR::susie_rss(region$z, R, n))$sets$cs)
}
