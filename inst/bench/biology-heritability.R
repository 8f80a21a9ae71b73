# Whether regress_heritability() recovers a known enrichment. One pool of loci
# is fitted, and each annotation is then drawn given the causal variants.
#   Rscript inst/bench/biology-heritability.R [studies]
source("inst/bench/common.R")
print_platform()
count <- as.integer(c(commandArgs(TRUE), 100)[1])
n <- 275768
set.seed(2)

# simulate_locus() gives the noise, to which two normal effects are added.
fitted_locus <- function(block) {
  size <- ncol(block$R)
  theta <- replace(numeric(size), sample(size, 2), stats::rnorm(2, sd = 7))
  z <- simulate_locus(block$X, n, block$R, n_causal = 0, h2 = 0)$z +
    drop(block$R %*% theta)
  control <- h2d2_control(threads = 1, cl_mcse = 0.03, progress = FALSE)
  fit <- as.data.frame(h2d2_rss(z, block$R, n, control = control))
  data.frame(fit[c("cl", "mean", "sd", "cs")], maf = colMeans(block$X) / 2,
             ld_score = colSums(block$R^2), theta)
}

# The annotation covers 5% of the runs of five variants. `odds` multiplies the
# odds of a run with a causal variant, given its effect.
one_study <- function(pool, odds) {
  variants <- h2d2r:::stack_tables(sample(pool, 200))
  row <- seq_len(nrow(variants))
  variants <- cbind(variant = paste0("v", row), chr = "1", pos = row,
                    region = ceiling(row / 300), variants)
  run <- ceiling(row / 5)
  causal <- which(variants$theta != 0)
  chance <- rep(0.05, max(run))
  chance[run[causal]] <- 1 / (1 + 19 / odds(variants$theta[causal]))
  annotated <- (stats::runif(max(run)) < chance)[run]
  truth <- stats::qlogis(stats::weighted.mean(chance[run], variants$theta^2)) -
    stats::qlogis(mean(chance))
  vapply(c("sets", "paper"), function(method) {
    terms <- regress_heritability(variants, data.frame(variants[1], annotated),
                                  method = method)
    term <- terms[terms$term == "annotated", ]
    c(truth = truth, estimate = term$estimate, se = term$se,
      covered = term$lower < truth && truth < term$upper,
      significant = term$p < 0.05)
  }, numeric(5))
}

blocks <- lapply(seq(0, 1, length.out = 100), real_block, panel = "chr22",
                 size = 300)
pool <- suppressWarnings(lapply(rep_len(blocks, 1000), fitted_locus))
scenarios <- list(
  none = function(theta) 1, `more effects` = function(theta) 10,
  `larger effects` = function(theta) theta^2 / 10
)
for (name in names(scenarios)) {
  studies <- replicate(count, one_study(pool, scenarios[[name]]))
  cat("\nEnrichment:", name, "\n")
  print(t(apply(studies, 1:2, mean)), digits = 3)
}
