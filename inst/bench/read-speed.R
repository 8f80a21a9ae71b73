# Reads and harmonises a genome-wide GWAS, against fread() on the same file.
# Usage, from the repository root:
#   Rscript inst/bench/read-speed.R [variants = 1e7] [folder for the files]
# The panel has 500 people and every variant of the GWAS, which is the worst
# case. Each measurement runs in a fresh process on one thread. At 10 million
# variants the files take 2.3 GB; a folder that already has them is reused.
source("inst/bench/common.R")
source("inst/bench/random-inputs.R")
data.table::setDTthreads(1)

measure <- function(job, prefix) {
  file <- paste0(prefix, ".fastGWA")
  seconds <- if (job == "fread") {
    c(fread = cpu_seconds(data.table::fread(file, showProgress = FALSE)))
  } else {
    c(
      read_sumstats = cpu_seconds(gwas <- h2d2r::read_sumstats(file)),
      read_plink = cpu_seconds(panel <- h2d2r::read_plink(prefix)),
      harmonize = cpu_seconds(h2d2r::harmonize(gwas, panel))
    )
  }
  saveRDS(list(seconds = seconds, peak = resident_mb("VmHWM") / 1000),
          paste0(prefix, ".rds"))
}

compare <- function(size, folder) {
  prefix <- file.path(folder, sprintf("genome%.0f", size))
  if (!file.exists(paste0(prefix, ".fastGWA"))) write_genome(prefix, size)
  results <- lapply(c("fread", "h2d2r"), function(job) {
    system2(file.path(R.home("bin"), "Rscript"),
            c("inst/bench/read-speed.R", job, shQuote(prefix)))
    readRDS(paste0(prefix, ".rds"))
  })
  seconds <- c(results[[1]]$seconds, results[[2]]$seconds)
  print_platform()
  print(round(seconds, 1))
  cat(sprintf(
    "Reading and harmonising: %.1f times fread's CPU time; %.2f GB at most.\n",
    sum(seconds[c("read_sumstats", "harmonize")]) / seconds["fread"],
    results[[2]]$peak
  ))
}

arguments <- commandArgs(TRUE)
if (arguments[1] %in% c("fread", "h2d2r")) {
  measure(arguments[1], arguments[2])
} else {
  compare(as.numeric(c(arguments, 1e7)[1]), c(arguments[-1], tempdir())[1])
}
