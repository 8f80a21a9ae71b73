toy_file <- function(name) system.file("extdata", name, package = "h2d2r")

# Variants named by their place on one chromosome.
variants_at <- function(pos, chr = "1", ...) {
  data.frame(variant = paste0("v", seq_along(pos)), chr, pos, ...)
}

# A yes/no annotation in contiguous runs.
clumped <- function(count, density, run = 20) {
  rep(stats::runif(ceiling(count / run)) < density, each = run)[seq_len(count)]
}

# The paper's results, under the column names of as.data.frame(run).
prostate_variants <- function(file) {
  paper <- read_table_file(file)
  data.frame(
    variant = paper$alternate_ids, region = paper$block, cl = paper$CL,
    mean = paper$beta_mean, sd = paper$beta_sd, cs = paper$CS95,
    maf = pmin(paper$ALT_FREQS, 1 - paper$ALT_FREQS), ld_score = paper$LD_score,
    paper[grep("genes|gene_based|features", names(paper))]
  )
}

toy_targets <- function(...) {
  variants <- variants_at(
    c(45707000, 45731000, 45790500, 45741000, 45680000), 22,
    cl = c(0.75, 0.25, 0.5, 0.5, 0.1), cs = c("L1", "L1", "L2", "L2", NA)
  )
  target_genes(variants, toy_file("toy_genes.gtf"), ...)
}

with_sets <- function(count, sets, size) {
  variants <- variants_at(seq_len(count), cl = stats::runif(count), cs = NA)
  first <- size * sample(count %/% size - 1, sets)
  variants$cs[outer(seq_len(size), first, "+")] <- rep(1:sets, each = size)
  variants
}

simulated_effects <- function(regions = 12, size = 250) {
  count <- regions * size
  variants_at(
    seq_len(count), region = rep(seq_len(regions), each = size),
    mean = stats::rnorm(count, sd = 1e-4),
    sd = exp(stats::rnorm(count, -8) + rep(stats::rnorm(regions), each = size)),
    maf = stats::runif(count, 0.01, 0.5), ld_score = 1 + stats::rexp(count)
  )
}

# Loci of 60 variants, in groups of six with r = 0.98, each with one causal
# variant. `true` is its heritability.
fitted_loci <- function(count, n = 1e5) {
  R <- kronecker(diag(10), matrix(0.98, 6, 6) + diag(0.02, 6))
  root <- chol(R)
  control <- h2d2_control(threads = 1, cl_mcse = 0.05, progress = FALSE)
  loci <- lapply(seq_len(count), function(region) {
    theta <- replace(numeric(60), sample(60, 1), stats::runif(1, 5, 9))
    z <- drop(R %*% theta + crossprod(root, stats::rnorm(60)))
    fit <- as.data.frame(h2d2_rss(z, R, n, control = control))
    data.frame(region, fit[c("cl", "mean", "sd", "cs")], true = theta^2 / n)
  })
  variants_at(seq_len(60 * count), do.call(rbind, loci), chr = "1")
}

# Sets of one variant, whose heritability is `size`.
lone_sets <- function(count, causal, size) {
  variants <- variants_at(seq_len(count), region = ceiling(1:count / 100),
                          cs = NA, mean = 0, sd = 1e-7)
  variants$cs[causal] <- causal
  variants$mean[causal] <- sqrt(size)
  variants
}

# Each region has a set of two variants that the data cannot tell apart: the
# causal one, drawn by `weight`, and a random other.
ambiguous_sets <- function(weight, chromosomes = 4, size = 100) {
  regions <- length(weight) / size
  variants <- variants_at(
    seq_along(weight), rep(1:chromosomes, each = length(weight) / chromosomes),
    region = rep(seq_len(regions), each = size), cl = 0.5, cs = NA
  )
  causal <- sample(length(weight), regions, prob = weight)
  for (k in seq_len(regions)) {
    other <- sample(which(variants$region == variants$region[causal[k]]), 1)
    variants$cs[c(causal[k], other)] <- k
  }
  variants
}

two_regions <- function() {
  variants_at(
    45.66e6 + 4000 * (1:40), 22, region = rep(c("a", "b"), each = 20),
    z = c(1:20, 40:21), cl = 0.1, cs = replace(rep(NA, 40), c(18, 21), 1:2),
    tag = paste0("v", c(2, 2:40))
  )
}
