# How often variants of a given PIP are causal, with exact LD and with a panel
# of 500 other people. Loci have 0 to 5 causal variants among 500 unpruned ones.
# See panel-study.R for the populations.
#   H2D2R_POPULATIONS=a,b Rscript inst/bench/pip-calibration.R [loci]
source("inst/bench/common.R")
count <- as.integer(c(commandArgs(TRUE), 1000)[1])
prefixes <- strsplit(Sys.getenv("H2D2R_POPULATIONS"), ",")[[1]]
n <- 275768
control <- h2d2_control(threads = 1, cl_mcse = 0.03, progress = FALSE)
set.seed(1)

one_block <- function(where, prefix) {
  study <- read_plink(paste0(prefix, "_study"))
  index <- block_variants(study, 500, where)
  X <- h2d2r:::panel_genotypes(read_plink(paste0(prefix, "_panel")), index)
  X <- X[1:500, ]
  varies <- apply(X, 2, stats::var) > 0
  R <- h2d2r:::panel_ld(study, index[varies])
  parts <- eigen(R, symmetric = TRUE)
  root <- sweep(parts$vectors, 2, sqrt(pmax(parts$values, 0)), "*")
  lapply(seq_len(count / 40), function(i) {
    causal <- sample(ncol(R), i %% 6)
    theta <- numeric(ncol(R))
    theta[causal] <- stats::rnorm(length(causal), 0, 8)
    z <- drop(R %*% theta + root %*% stats::rnorm(ncol(R)))
    fit <- function(ld, ...) {
      found <- h2d2_rss(z, n = n, z_method = "score", control = control, ...)
      data.frame(ld, pip = found$pip, cl = found$cl, causal = theta != 0,
                 null = length(causal) == 0, locus = paste(where, i))
    }
    rbind(fit("exact", R = R), fit("panel of 500", X = X[, varies]))
  })
}

places <- seq(0, 1, length.out = 40)
results <- suppressWarnings(Map(one_block, places, prefixes))
results <- data.table::rbindlist(unlist(results, recursive = FALSE))
results$bin <- cut(results$pip, c(0, 0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 1),
                   include.lowest = TRUE)
# The variants of a locus are not independent.
standard_error <- function(gap, locus) {
  sqrt(sum(rowsum(gap - mean(gap), locus)^2)) / length(gap)
}
print(results[, list(variants = .N, pip = mean(pip), causal = mean(causal),
                     se = standard_error(causal - pip, locus)),
              keyby = c("ld", "bin")], digits = 3)
precision <- h2d2r:::average_precision
print(results[, list(
  auprc_pip = precision(pip, causal), auprc_cl = precision(cl, causal),
  null_pip_sum = sum(pip[null]) / length(unique(locus[null]))
), by = "ld"], digits = 3)
