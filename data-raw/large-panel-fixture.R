# Saves a panel of 3,000 simulated people, and scores from 10,000 others of the
# same population that its LD nearly explains. From the repository root, with
# the first population of inst/bench/panel-study.R:
#   Rscript data-raw/large-panel-fixture.R PREFIX
library(h2d2r)
read_part <- function(part) read_plink(paste0(commandArgs(TRUE), part))
study <- read_part("_study")
index <- floor(0.575 * (nrow(study$variants) - 500)) + 1:500
X <- unname(h2d2r:::panel_genotypes(read_part("_panel"), index))
varies <- which(apply(X, 2, stats::var) > 0)
R <- unname(h2d2r:::panel_ld(study, index))
parts <- eigen(R, symmetric = TRUE)
root <- (t(parts$vectors) * sqrt(abs(parts$values)))[parts$values > 1e-9, ]

# Taken as exact, the panel's LD makes the effects run away at these seeds.
loci <- lapply(c(12115, 12120, 12124, 12136), function(seed) {
  set.seed(seed)
  causal <- sample(length(varies), 1)
  beta <- h2d2r:::draw_effects(root, varies[causal], 0.001)
  z <- sqrt(275768) * R %*% beta + crossprod(root, stats::rnorm(nrow(root)))
  list(z = z[varies], causal = causal)
})
X <- X[do.call(order, asplit(X, 2)), varies]
saveRDS(list(X = array(as.raw(t(X)), rev(dim(X))), loci = loci),
        "tests/testthat/fixtures/large-panel.rds", compress = "xz")
