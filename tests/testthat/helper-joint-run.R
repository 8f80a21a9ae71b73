# Calls of 500 people in groups of 20 linked variants, 200 kb apart.
joint_calls <- function(groups = 4) grouped_calls(500, rep(20, groups))

joint_positions <- function(groups = 4) {
  rep(2e5 * seq_len(groups), each = 20) + 100 * 1:20
}

joint_regions <- data.frame(chr = 1, start = c(1, 5e5), end = c(5e5 - 1, 1e6))

# Z-scores with the LD of `calls`, for `effects` in z units at variants `at`.
scores_with_ld <- function(calls, at = 1, effects = 0) {
  X <- scale(calls) / sqrt(nrow(calls) - 1)
  drop(crossprod(X, X[, at, drop = FALSE] %*% effects + rnorm(nrow(X))))
}

# Two ancestries' `calls`, `panels` and `sumstats`. Variant 10 acts in both, 30
# in the first and 70 in the second.
local_ancestries <- function(env = parent.frame()) {
  set.seed(1)
  calls <- list(A = joint_calls(), B = joint_calls())
  panels <- lapply(calls, function(x) {
    read_plink(local_plink(x, pos = joint_positions(), env = env))
  })
  z <- list(A = scores_with_ld(calls$A, c(10, 30), c(9, 14)),
            B = scores_with_ld(calls$B, c(10, 70), c(8, -14)))
  list(calls = calls, panels = panels, sumstats = Map(sumstats_for, panels, z))
}

ancestry_run <- function(data, ..., sumstats = data$sumstats,
                         panels = data$panels, regions = joint_regions) {
  quietly(h2d2_gwas(sumstats, panels, regions, ..., seed = 1))
}

# The same genotypes with the other allele counted at the `turned` variants, and
# under other names.
local_turned_panel <- function(calls, turned, env = parent.frame()) {
  calls[, turned] <- 2 - calls[, turned]
  prefix <- local_plink(calls, pos = joint_positions(), env = env,
                        id = paste0("other", seq_len(ncol(calls))))
  bim <- utils::read.table(paste0(prefix, ".bim"))
  bim[turned, 5:6] <- bim[turned, 6:5]
  utils::write.table(bim, paste0(prefix, ".bim"), quote = FALSE,
                     row.names = FALSE, col.names = FALSE)
  read_plink(prefix)
}

# A phenotype table with a gene for each column of `y`, for these `people`.
gene_table <- function(y, people = seq_len(NROW(y)), start = 5e5) {
  y <- as.matrix(y)[people, , drop = FALSE]
  rownames(y) <- sprintf("%03d", people)
  data.frame(chr = 1, start = start, end = start + 1,
             id = paste0("gene", seq_len(ncol(y))), t(y), check.names = FALSE)
}
