# Makes man/figures/locus.png from the example files. From the repository root,
# with h2d2r installed:
#   Rscript data-raw/readme-figure.R
library(h2d2r)
example <- function(name) system.file("extdata", name, package = "h2d2r")

gwas <- h2d2_gwas(example("gwas.fastGWA.gz"), example("eur.bed"), seed = 1)
eqtl <- h2d2_qtl(example("eur.bed"), example("expression.bed.gz"),
                 example("covariates.txt.gz"), window = 3e5, seed = 1)
figure <- plot_locus(list(GWAS = gwas, eQTL = eqtl),
                     c("22:45600000-46000000", "ENSG00000100376.7"),
                     probability = "pip", draw = FALSE)
ggplot2::ggsave("man/figures/locus.png", figure, width = 8, height = 5.5,
                dpi = 100)
