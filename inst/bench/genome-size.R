# Time and peak memory of one very large region or gene, run from files. Each
# is measured in a process of its own. Linux only. From the repository root:
#   Rscript inst/bench/genome-size.R
source("inst/bench/genome-common.R")
options(h2d2r.threads = 1)

# A GWAS with five signals on the first `size` variants of GEUVADIS, as a call.
region_call <- function(size) {
  panel <- open_panel("chr22")
  variants <- panel$variants[seq_len(size), ]
  X <- scale(h2d2r:::panel_genotypes(panel, seq_len(size))) / sqrt(357)
  trait <- X[, sample(size, 5)] %*% rep(8, 5) + stats::rnorm(358)
  gwas <- tempfile(fileext = ".tsv")
  data.table::fwrite(sep = "\t", file = gwas, data.frame(
    variants[c("chr", "pos")], effect_allele = variants$alt,
    other_allele = variants$ref, z = c(crossprod(X, trait)), n = 140254
  ))
  bquote(h2d2_gwas(
    .(gwas), .(shared_file("geuvadis", "eur358_chr22")),
    data.frame(chr = 22, start = 1, end = .(max(variants$pos)))
  ))
}

# One gene of 5,000 variants in `people` drawn from GEUVADIS.
gene_call <- function(people) {
  panel <- open_panel("chr22")
  rows <- 40000 + 1:5000
  X <- h2d2r:::panel_genotypes(panel, rows)[sample(358, people, TRUE), ]
  prefix <- write_plink(h2d2r:::cpp_pack_calls(X), people,
                        panel$variants[rows, ])
  trait <- c(scale(X[, c(1000, 3000)]) %*% c(0.05, 0.04)) + stats::rnorm(people)
  bed <- tempfile(fileext = ".bed")
  centre <- panel$variants$pos[rows[2500]]
  writeLines(c(
    paste(c("#chr", "start", "end", "gene", seq_len(people)), collapse = "\t"),
    paste(c(22, centre, centre + 1, "gene", trait), collapse = "\t")
  ), bed)
  bquote(h2d2_qtl(.(prefix), .(bed), window = 1e7))
}

measure <- function(call) {
  worker <- parallel::makePSOCKcluster(1)
  on.exit(parallel::stopCluster(worker))
  parallel::clusterCall(worker, eval, bquote({
    source("inst/bench/common.R")
    options(h2d2r.threads = 1)
    seconds <- cpu_seconds(run <- .(call))
    c(variants = nrow(run$variants), sets = nrow(run$sets), seconds = seconds,
      peak_mb = resident_mb("VmHWM"))
  }))[[1]]
}

print_platform()
set.seed(1)
# Quality control drops a few percent.
sizes <- c(5.25, 10.5, 21, 41.1, 51.1) * 1000
print(t(vapply(sizes, function(size) measure(region_call(size)), numeric(4))))
cat("\nOne gene in 50,000 people:\n")
print(measure(gene_call(50000)))
