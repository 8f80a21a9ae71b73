# eGenes at a false discovery rate of 5%, against a permutation test. Every
# other GEUVADIS gene is permuted after its covariates are removed, so it is
# null.
#   Rscript inst/bench/genome-egenes.R [genes] [seed]
source("inst/bench/common.R")
count <- as.integer(c(commandArgs(TRUE), 600)[1])
panel <- open_panel("chr22")
window <- 1e5
set.seed(as.integer(c(commandArgs(TRUE)[-1], 2)[1]))
data <- h2d2r:::qtl_data(
  shared_file("geuvadis", "genes.50percent.chr22.bed.gz"),
  shared_file("geuvadis", "genes.covariates.pc50.txt.gz"), panel$samples$iid,
  panel$variants$chr
)
chosen <- sort(sample(nrow(data$phenotypes), count))
genes <- data$phenotypes[chosen, ]
traits <- stats::resid(stats::lm(data$traits[, chosen] ~ data$covariates))
is_null <- seq_len(count) %% 2 == 0
traits[, is_null] <- apply(traits[, is_null], 2, sample)
rownames(traits) <- panel$samples$iid[data$samples]
run <- h2d2_qtl(
  panel, data.frame(genes[c("chr", "start", "end", "region")], t(traits),
                    check.names = FALSE),
  window = window, control = h2d2_control(threads = 1, cl_mcse = 0.03)
)

# As in FastQTL, a beta distribution is fitted to the least p-values.
permutation_p <- function(gene) {
  ids <- run$variants$variant[run$variants$region == gene]
  if (length(ids) == 0) {
    return(NA)
  }
  X <- h2d2r:::panel_genotypes(panel, match(ids, panel$variants$id))
  root <- h2d2r:::genotype_root(X[data$samples, , drop = FALSE])
  y <- traits[, match(gene, genes$region)]
  Y <- cbind(y, replicate(200, sample(y))) / sqrt(sum(y^2))
  r2 <- apply(crossprod(root, Y)^2, 2, max)
  least <- stats::pbeta(r2, 0.5, length(y) / 2 - 1, lower.tail = FALSE)
  loss <- function(x) {
    -sum(stats::dbeta(least[-1], exp(x[1]), exp(x[2]), log = TRUE))
  }
  shapes <- exp(stats::optim(c(0, -log(mean(least[-1]))), loss)$par)
  stats::pbeta(least[1], shapes[1], shapes[2])
}

p <- vapply(run$regions$region, permutation_p, 0)
theirs <- stats::p.adjust(p, "BH") < 0.05
ours <- run$regions$fdr < 0.05
is_null <- is_null[match(run$regions$region, genes$region)]
print(stats::ftable(table(is_null, ours, theirs)))
cat("Permuted genes among our calls:", mean(is_null[which(ours)]),
    "\nShare of the permutation test's calls that we make:",
    mean(ours[which(theirs)]), "\n")
