# h2d2_qtl() on GEUVADIS against a susie() loop over the same windows. The loop
# reads genotypes with this package's reader and regresses out the covariates.
# Usage, from the repository root:
#   Rscript inst/bench/genome-qtl.R [genes, up to 608] [threads]
source("inst/bench/genome-common.R")
arguments <- as.integer(commandArgs(trailingOnly = TRUE)[1:2])
arguments <- ifelse(is.na(arguments), c(608, 1), arguments)
options(h2d2r.threads = arguments[2])

read <- function(name) h2d2r:::read_table_file(shared_file("geuvadis", name))
genes <- read("genes.50percent.chr22.bed.gz")
genes <- genes[round(seq(1, nrow(genes), length.out = arguments[1])), ]
covariates <- read("genes.covariates.pc50.txt.gz")
panel <- open_panel("chr22")
people <- panel$samples$iid
invisible(lapply(c("susieR", "future", "cli"), loadNamespace))

set.seed(1)
ours <- timed(run <- h2d2_qtl(panel, genes, covariates))

basis <- qr.Q(qr(cbind(1, t(covariates[people]))))
residuals <- function(x) x - basis %*% crossprod(basis, x)
windows <- split(match(run$variants$variant, panel$variants$id),
                 run$variants$region)
susie_gene <- function(gene) {
  X <- residuals(h2d2r:::panel_genotypes(panel, windows[[gene]]))
  y <- residuals(unlist(genes[genes$gene == gene, people]))
  length(susieR::susie(X, drop(y))$sets$cs)
}
theirs <- timed(sets <- vapply(names(windows), susie_gene, 0))

print_platform()
print(run)
cat("susie sets:", sum(sets), "in", sum(sets > 0), "phenotypes\n\n")
print_speedups(rbind(`susie loop` = theirs, h2d2_qtl = ours))
