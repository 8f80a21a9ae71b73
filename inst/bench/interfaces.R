# Times every exported function, method and the command line on one thread, at
# a small size, a usual one, and ten times that much input. Each is set beside
# its peer or, lacking one, beside reading its input once. Needs Linux and
# PLINK. The fit-speed and genome scripts set fits and runs beside susieR's.
#
#   Rscript inst/bench/interfaces.R [pattern of groups]
source("inst/bench/common.R")
source("inst/bench/random-inputs.R")
pattern <- c(commandArgs(TRUE), "")[1]
options(h2d2r.threads = 1, width = 130)
data.table::setDTthreads(1)
grDevices::png(tempfile())

fread <- function(file) data.table::fread(file, showProgress = FALSE)
read_bytes <- function(file) readBin(file, "raw", file.size(file))
read_once <- function(x) length(serialize(x, NULL, xdr = FALSE))
shown <- function(x) utils::capture.output(print(x))

# Each group makes its inputs for a size, and returns pairs of our call and the
# one to compare it with, as formulas.
# nolint start: object_usage_linter. It cannot see into formulas.
locus_calls <- function(size) {
  block <- real_block("afr", size)
  locus <- block_locus(block)
  ids <- paste0("rs", seq_len(size))
  z <- stats::setNames(locus$z, ids)
  R <- `dimnames<-`(locus$R, list(ids, ids))
  n <- locus$n
  fit <- h2d2_rss(z, R, n)
  XtX <- n * R
  checked <- check_ld(z, R, n)
  gapped <- R
  gapped[7, ] <- gapped[, 7] <- NaN
  sparse <- Matrix::Matrix(R * (abs(row(R) - col(R)) <= 500), sparse = TRUE)
  list(
    h2d2_rss(z, R, n) ~ anyNA(R), h2d2_rss(rev(z), R, n) ~ anyNA(R),
    h2d2_rss(z, gapped, n) ~ anyNA(R), h2d2_rss(z, XtX, n) ~ anyNA(R),
    h2d2_rss(z, sparse, n) ~ anyNA(R), h2d2_rss(z, R, n, b = "hess") ~ anyNA(R),
    h2d2_ss(XtX, sqrt(n) * z, n, n) ~ anyNA(R), check_ld(z, R, n) ~ anyNA(R),
    prune_ld(R, z) ~ anyNA(R), shown(summary(fit)) ~ read_once(fit),
    plot(checked) ~ plot(z), plot(fit, "effects") ~ plot(z),
    plot(fit) ~ plot(z), plot(fit, "trace") ~ plot(z),
    h2d2_get_cs(fit, 0.9) ~ read_once(fit), as.data.frame(fit) ~ read_once(fit),
    credible_level(fit, which.max(fit$cl)) ~ read_once(fit),
    stats::coef(fit) ~ read_once(fit),
    stats::confint(fit) ~ read_once(fit), as_susie(fit) ~ read_once(fit),
    posterior::as_draws(fit, 1:100) ~ read_once(fit),
    stats::predict(fit, block$X) ~ block$X %*% z,
    saveRDS(fit, tempfile()) ~ read_once(fit),
    simulate_locus(block$X, n, R) ~ anyNA(R),
    evaluate_fit(fit, locus) ~ read_once(fit)
  )
}

ld_calls <- function(size) {
  panel <- open_panel("afr")
  rows <- block_variants(panel, size, stats::runif(1))
  out <- tempfile()
  writeLines(panel$variants$id[rows], out)
  plink <- function(name, options) {
    system2("plink1.9", c(
      "--bfile", shared_file("panels/afr_chr20"), "--extract", out, "--out",
      paste0(out, name), "--keep-allele-order --silent --threads 1 --r", options
    ))
    paste0(out, name, ".ld", if (grepl("bin", options)) ".bin")
  }
  square <- plink("a", "square")
  triangle <- plink("b", "triangle")
  binary <- plink("c", "square bin")
  half <- plink("d", "triangle bin4")
  pairs <- plink("e", "--ld-window 500 --ld-window-r2 0")
  list(
    ld_matrix(panel, rows) ~ plink("f", "square bin"),
    read_ld(square) ~ fread(square), read_ld(triangle) ~ fread(square),
    read_ld(binary) ~ read_bytes(binary), read_ld(half) ~ read_bytes(binary),
    read_ld(pairs, unlisted = 0) ~ fread(pairs)
  )
}

genome_calls <- function(size) {
  prefix <- tempfile()
  write_genome(prefix, size)
  file <- paste0(prefix, ".fastGWA")
  system2("gzip", c("-1 -k", file))
  gwas <- read_sumstats(file)
  panel <- read_plink(prefix)
  list(
    read_sumstats(file) ~ fread(file),
    read_sumstats(paste0(file, ".gz")) ~ fread(paste0("zcat ", file, ".gz")),
    read_plink(prefix) ~ fread(paste0(prefix, ".bim")),
    harmonize(gwas, panel) ~ fread(file)
  )
}

block_calls <- function(size) {
  panel <- open_panel("chr22")
  panel$variants <- panel$variants[seq_len(size), ]
  list(ld_blocks(panel) ~ read_bytes(panel$files$path))
}

# The height run, repeated along further chromosomes.
run_calls <- function(size) {
  one <- h2d2_gwas(shared_file("height/ukb_height_chr22.fastGWA.gz"),
                   shared_file("height/1000G_eur_chr22"))
  run <- one
  for (name in c("variants", "sets", "regions")) {
    copy <- rep(seq_len(size / 1e4), each = nrow(one[[name]]))
    table <- list2DF(lapply(one[[name]], rep_len, length(copy)))
    for (label in intersect(c("region", "cs", "chr"), names(table))) {
      known <- copy > 1 & !is.na(table[[label]])
      table[[label]][known] <- paste0(table[[label]], "_", copy)[known]
    }
    run[[name]] <- table
  }
  list(
    as.data.frame(run) ~ read_once(run),
    shown(summary(run)) ~ read_once(run), plot(run) ~ read_once(run),
    plot_locus(run, run$sets$cs[1]) ~ read_once(run),
    region_fit(run, run$sets$region[1]) ~ read_once(run),
    write_report(run, tempfile()) ~ read_once(run)
  )
}

biology_calls <- function(size) {
  run <- random_run(size)
  beds <- replicate(10, random_peaks(size / 20))
  gtf <- random_gtf(size / 40)
  gmt <- random_gmt(size / 100)
  genes <- read_genes(gtf)
  annotations <- annotate_variants(run, beds)
  loops <- with(random_places(size / 20),
                data.frame(chr, pos, pos + 5e3, chr, pos + 1e5, pos + 2e5))
  eqtls <- data.frame(variant = sample(run$variant, size / 2), gene = "G1")
  by_site <- data.frame(variant = paste(run$chr, run$pos, "A_G_b37", sep = "_"),
                        score = run$cl)
  targets <- target_genes(run, genes, eqtls, loops)
  enriched <- enrich_annotations(run, annotations)
  list(
    plot(targets) ~ plot(1), plot(enriched) ~ plot(1),
    read_genes(gtf) ~ fread(gtf),
    annotate_variants(run, beds) ~ read_once(run),
    annotate_variants(run, genes = genes) ~ read_once(run),
    annotate_variants(run, tables = by_site) ~ read_once(run),
    target_genes(run, genes, eqtls, loops) ~ read_once(run),
    enrich_annotations(run, annotations) ~ read_once(run),
    regress_heritability(run, annotations) ~ read_once(run),
    learn_prior_weights(run, annotations) ~ read_once(run),
    enrich_pathways(paste0("G", 1:400), gmt) ~ readLines(gmt)
  )
}

session_calls <- function(size) {
  rscript <- function(...) system2("Rscript", shQuote(c(...)), FALSE, FALSE)
  script <- function(...) {
    rscript(system.file("scripts/h2d2.R", package = "h2d2r"), ...)
  }
  example <- function(name) system.file("extdata", name, package = "h2d2r")
  first_call <- function(call) {
    rscript("-e", paste0(call, "(c(6, 5), diag(2), 1000)"))
  }
  gwas <- c("--sumstats", example("gwas.fastGWA.gz"), "--reference")
  qtl <- c("--phenotypes", example("expression.bed.gz"), "--genotypes")
  eur <- example("eur.bed")
  list(
    rscript("-e", "library(h2d2r)") ~ rscript("-e", "library(susieR)"),
    first_call("h2d2r::h2d2_rss") ~ first_call("susieR::susie_rss"),
    script("gwas", "--help") ~ rscript("-e", "0"),
    script("gwas", gwas, eur, "--out", tempfile()) ~ rscript("-e", "0"),
    script("qtl", qtl, eur, "--out", tempfile()) ~ rscript("-e", "0")
  )
}
# nolint end

sizes <- list(
  locus = c(300, 3000, 9500), ld = c(300, 2000, 6300),
  genome = c(2e4, 2e5, 2e6), block = c(1000, 8500, 85000),
  run = c(1e4, 2e5, 2e6), biology = c(2e4, 2e5, 2e6), session = 1
)

# The fastest of up to three runs, and the memory that the first added.
measure <- function(call, frame) {
  gc(FALSE)
  cat(5, file = "/proc/self/clear_refs") # resets the peak
  before <- resident_mb("VmRSS")
  run <- function() {
    started <- Sys.time()
    eval(call, frame)
    as.numeric(Sys.time() - started, units = "secs")
  }
  seconds <- run()
  mb <- resident_mb("VmHWM") - before
  c(seconds = if (seconds < 1) min(seconds, run(), run()) else seconds, mb = mb)
}

time_size <- function(size, group) {
  set.seed(size)
  pairs <- get(paste0(group, "_calls"))(size)
  names(pairs) <- vapply(pairs, function(pair) deparse1(pair[[2]]), "")
  t(vapply(pairs, function(pair) {
    ours <- measure(pair[[2]], environment(pair))
    c(ours, ratio = ours[[1]] / measure(pair[[3]], environment(pair))[[1]])
  }, numeric(3)))
}

print_platform()
for (group in grep(pattern, names(sizes), value = TRUE)) {
  table <- suppressWarnings(suppressMessages(
    do.call(cbind, lapply(sizes[[group]], time_size, group))
  ))
  cat("\nSizes:", sizes[[group]], "\n")
  print(format(as.data.frame(signif(table, 2)), drop0trailing = TRUE,
               scientific = FALSE))
}
