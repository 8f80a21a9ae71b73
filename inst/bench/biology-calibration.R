# How often the enrichment test and the paper's regression reject at the 5%
# level when annotations are clustered but unrelated to the trait.
#   Rscript inst/bench/biology-calibration.R [annotations of each kind]
source("inst/bench/common.R")
print_platform()
count <- as.integer(c(commandArgs(TRUE), 1000)[1])
set.seed(1)

paper_chr22 <- function(file) {
  paper <- h2d2r:::read_table_file(file)
  data.frame(
    variant = paper$alternate_ids, chr = 22,
    pos = as.numeric(sub("22_(\\d+)_.*", "\\1", paper$alternate_ids)),
    region = paper$block, cl = paper$CL, mean = paper$beta_mean,
    sd = paper$beta_sd, cs = paper$CS95, maf = paper$ALT_FREQS,
    ld_score = paper$LD_score
  )
}

# Unpruned blocks of 500 variants, with two causal variants in every second.
simulated_chr22 <- function(panel) {
  rows <- seq_len(nrow(panel$variants))
  blocks <- split(rows, ceiling(rows / 500))
  do.call(rbind, Map(function(index, region) {
    R <- h2d2r:::panel_ld(panel, index)
    locus <- simulate_locus(h2d2r:::panel_genotypes(panel, index), 275768, R,
                            n_causal = 2, h2 = 5e-4 * (region %% 2))
    fit <- as.data.frame(h2d2_rss(locus$z, R, locus$n))
    frequency <- h2d2r:::panel_stats(panel, index)$alt_freq
    data.frame(
      variant = paste0("v", index), panel$variants[index, c("chr", "pos")],
      region, fit[c("cl", "mean", "sd")], maf = frequency,
      cs = ifelse(is.na(fit$cs), NA, paste(region, fit$cs)),
      ld_score = colSums(R^2)
    )
  }, blocks, seq_along(blocks)))
}

# Peaks of `width` bases come in groups of ten, spread over 20 widths.
null_peaks <- function(span, width, covered) {
  groups <- ceiling(covered * diff(span) / width / 10)
  centre <- stats::runif(groups, span[1] - 10 * width, span[2] + 10 * width)
  start <- round(rep(centre, 10) + width * stats::runif(10 * groups, -10, 10))
  data.frame(chr = 22, start, end = start + width)
}

rejections <- function(run, width, covered) {
  p <- replicate(count / 10, simplify = FALSE, {
    peaks <- replicate(10, null_peaks(range(run$pos), width, covered), FALSE)
    annotations <- annotate_variants(run, peaks)
    regress <- function(se) {
      terms <- suppressMessages(
        regress_heritability(run, annotations, se, method = "paper")
      )
      terms$p[match(names(annotations)[-(1:3)], terms$term)]
    }
    enrichment <- enrich_annotations(run, annotations, shifts = 1000)
    cbind(shifts = enrichment$p, hypergeometric = enrichment$p_hypergeometric,
          block = regress("block"), ordinary = regress("ordinary"))
  })
  data.frame(width, covered, t(colMeans(do.call(rbind, p) < 0.05, TRUE)))
}

runs <- list(
  "The paper's chr22" = paper_chr22(
    shared_file("prostate", "variant_info_in_chr22.txt.gz")
  ),
  "Height on chr22" = as.data.frame(h2d2_gwas(
    shared_file("height", "ukb_height_chr22.fastGWA.gz"),
    shared_file("height", "1000G_eur_chr22")
  )),
  "Simulated on chr22" = simulated_chr22(open_panel("chr22"))
)
for (name in names(runs)) {
  run <- runs[[name]]
  cat(name, ":", nrow(run), "variants,", length(unique(run$region)), "regions,",
      length(unique(stats::na.omit(run$cs))), "sets\n")
  print(do.call(rbind, Map(rejections, list(run), width = c(1e3, 1e3, 1e4, 1e5),
                           covered = c(0.01, 0.1, 0.05, 0.2))), digits = 2)
}
