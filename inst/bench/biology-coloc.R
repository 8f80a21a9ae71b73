# How often coloc.susie() calls a shared signal (any PP.H4 > 0.8) on our fits
# and on susieR's. Each trait has two causal variants. The second trait shares
# one with the first, or has a distinct one in LD with it (|r| of 0.3 to 0.9).
#   Rscript inst/bench/biology-coloc.R [pairs]
source("inst/bench/common.R")
print_platform()
count <- as.integer(c(commandArgs(TRUE), 600)[1])
n <- 50000
set.seed(1)

# simulate_locus() gives the noise, and each effect has a z of 4 to 9.
trait_z <- function(block, causal) {
  noise <- simulate_locus(block$X, n, block$R, n_causal = 0, h2 = 0)$z
  effects <- sample(c(-1, 1), 2, TRUE) * stats::runif(2, 4, 9)
  z <- noise + drop(block$R[, causal] %*% effects)
  stats::setNames(z, paste0("v", seq_along(z)))
}

methods <- list(
  h2d2r = function(z, R, panel_size) {
    control <- h2d2_control(threads = 1, progress = FALSE)
    as_susie(h2d2_rss(z, R, n, R_finite = panel_size, control = control))
  },
  susieR = function(z, R, panel_size) susieR::susie_rss(z, R, n)
)

calls_sharing <- function(first, second) {
  any(coloc::coloc.susie(first, second)[["summary"]]$PP.H4.abf > 0.8)
}

one_pair <- function(block) {
  linked <- which(abs(block$R) > 0.3 & abs(block$R) < 0.9, arr.ind = TRUE)
  near <- linked[sample(nrow(linked), 1), ]
  other <- sample(setdiff(seq_len(ncol(block$R)), near), 2)
  z <- lapply(list(c(near[1], other[1]), c(near[1], other[2]),
                   c(near[2], other[2])), trait_z, block = block)
  panel <- simulate_locus(block$X, n, panel_size = 500)$R
  sapply(list(exact = NULL, `panel of 500` = 500), function(panel_size) {
    R <- if (is.null(panel_size)) block$R else panel
    dimnames(R) <- rep(list(names(z[[1]])), 2)
    vapply(methods, function(method) {
      fits <- lapply(z, method, R, panel_size)
      c(shared = calls_sharing(fits[[1]], fits[[2]]),
        distinct = calls_sharing(fits[[1]], fits[[3]]))
    }, logical(2))
  }, simplify = "array")
}

blocks <- lapply(seq(0, 1, length.out = 50), real_block, panel = "chr22",
                 size = 300, prune = TRUE)
calls <- suppressWarnings(suppressMessages(
  sapply(rep_len(blocks, count), one_pair, simplify = "array")
))
difference <- calls[, "h2d2r", , ] - calls[, "susieR", , ]
cat("Share of", count, "pairs called shared:\n")
print(stats::ftable(apply(calls, c(3, 1, 2), mean)))
cat("\nStandard error of the difference between the methods:\n")
print(apply(difference, 2:1, stats::sd) / sqrt(count), digits = 2)
