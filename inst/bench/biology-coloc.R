# How often a shared signal is called (any PP.H4 > 0.8) by colocalize(), with
# its own prior and with coloc's, and by coloc.susie() on susieR's fits. The
# default `linkage` was chosen on seed 11. Each trait has two causal variants.
# The second trait shares one with the first, or has a distinct one in LD with
# it (|r| of 0.3 to 0.9). In the last scenario the two lack different thirds of
# the variants, in their LD too. coloc.susie() gives no answer for a pair whose
# `overlap` is below 0.5, and `overlapping` is colocalize() under that rule.
#   Rscript inst/bench/biology-coloc.R [pairs] [seed]
source("inst/bench/common.R")
print_platform()
count <- as.integer(c(commandArgs(TRUE), 300)[1])
n <- 50000
set.seed(as.integer(c(commandArgs(TRUE)[-1], 3)[1]))

# simulate_locus() gives the noise, and each effect has a z of 4 to 9.
trait_z <- function(block, causal) {
  noise <- simulate_locus(block$X, n, block$R, n_causal = 0, h2 = 0)$z
  effects <- sample(c(-1, 1), 2, TRUE) * stats::runif(2, 4, 9)
  z <- noise + drop(block$R[, causal] %*% effects)
  stats::setNames(z, paste0("v", seq_along(z)))
}

fit_both <- function(z, kept, R, panel_size) {
  control <- h2d2_control(threads = 1, cl_mcse = 0.03, progress = FALSE)
  R <- R[kept, kept]
  list(ours = h2d2_rss(z[kept], R, n, R_finite = panel_size, control = control),
       theirs = susieR::susie_rss(z[kept], R, n))
}

calls_sharing <- function(x, y) {
  pairs <- colocalize(x$ours, y$ours)
  shared <- list(
    colocalize = pairs$PP.H4, overlapping = pairs$PP.H4[pairs$overlap >= 0.5],
    `linkage = 1` = colocalize(x$ours, y$ours, linkage = 1)$PP.H4,
    susieR = coloc::coloc.susie(x$theirs, y$theirs)[["summary"]]$PP.H4.abf
  )
  vapply(shared, function(h4) any(h4 > 0.8, na.rm = TRUE), NA)
}

one_pair <- function(block) {
  linked <- which(abs(block$R) > 0.3 & abs(block$R) < 0.9, arr.ind = TRUE)
  near <- linked[sample(nrow(linked), 1), ]
  other <- sample(setdiff(seq_len(ncol(block$R)), near), 2)
  z <- lapply(list(c(near[1], other[1]), c(near[1], other[2]),
                   c(near[2], other[2])), trait_z, block = block)
  panel <- simulate_locus(block$X, n, panel_size = 500)$R
  third <- sample(3, ncol(panel), replace = TRUE)
  scenario <- function(R, panel_size = NULL, kept = list(TRUE)) {
    dimnames(R) <- rep(list(names(z[[1]])), 2)
    fits <- Map(fit_both, z, kept, list(R), list(panel_size))
    rbind(shared = calls_sharing(fits[[1]], fits[[2]]),
          distinct = calls_sharing(fits[[1]], fits[[3]]))
  }
  simplify2array(list(
    exact = scenario(block$R), `panel of 500` = scenario(panel, 500),
    `a third missing` =
      scenario(block$R, kept = lapply(c(1, 2, 2), `!=`, third))
  ))
}

blocks <- lapply(seq(0, 1, length.out = 50), real_block, panel = "chr22",
                 size = 300, prune = TRUE)
calls <- suppressWarnings(suppressMessages(
  sapply(rep_len(blocks, count), one_pair, simplify = "array")
))
difference <- calls[, "colocalize", , ] - calls[, "susieR", , ]
cat("Share of", count, "pairs called shared:\n")
print(stats::ftable(apply(calls, c(3, 1, 2), mean)))
cat("\nStandard error of the difference from susieR to colocalize():\n")
print(apply(difference, 2:1, stats::sd) / sqrt(count), digits = 2)
