# The seeded loci of the simulation studies. A setting says how to simulate;
# its i-th locus is the same for every method and on every run.
source("inst/bench/common.R", local = TRUE)

# Defaults are chosen on the first quarter of each panel, and reported on the
# rest.
split_spans <- list(tuning = c(0, 0.25), reporting = c(0.25, 1))

# Settings with one `seed` and `blocks` share their causal variants. `...` goes
# to simulate_locus().
new_setting <- function(scenario, ld = "exact", blocks = "european", seed = 1,
                        loci = 100, n = 275768, h2 = 0.001, n_causal = 5, ...) {
  list(
    scenario = scenario, ld = ld, blocks = blocks, seed = seed, loci = loci,
    trait = list(n = n, h2 = h2, n_causal = n_causal, ...)
  )
}

# H2D2R_CACHE may be shared between checkouts, and deleted at any time.
cache_file <- function(...) {
  default <- tools::R_user_dir("h2d2r", "cache")
  file <- file.path(Sys.getenv("H2D2R_CACHE", default), ...)
  dir.create(dirname(file), showWarnings = FALSE, recursive = TRUE)
  paste0(file, ".rds")
}

cached <- function(file, value) {
  if (file.exists(file)) {
    return(readRDS(file))
  }
  # Renamed into place, so that another run never reads half a file.
  partial <- tempfile(tmpdir = dirname(file))
  saveRDS(value, partial, compress = FALSE)
  file.rename(partial, file)
  value
}

# `blocks` is "european" (pruned, from chr22 and eur in proportion to their
# lengths), a panel's name (pruned), or a number of unpruned chr22 variants.
study_block <- function(blocks, i, split) {
  prune <- is.character(blocks)
  name <- if (prune) blocks else "chr22"
  if (name == "european") name <- if (i %% 8 == 0) "eur" else "chr22"
  panel <- open_panel(name)
  # Multiples of irrational numbers spread any run of blocks evenly.
  where <- (i * (sqrt(5) - 1) / 2) %% 1
  size <- if (prune) round(300 * (800 / 300)^((i * sqrt(2)) %% 1)) else blocks
  index <- cached(
    cache_file(split, "blocks", paste(blocks, i, sep = "-")),
    block_variants(panel, size, where, prune, split_spans[[split]])
  )
  read_block(panel, index)
}

# The trait is simulated in a random half of the people. The other half is a
# panel that shares nobody with the study.
halves_locus <- function(X, trait, separate) {
  in_study <- sample(nrow(X)) <= nrow(X) / 2
  varies <- function(rows) apply(X[rows, ], 2, stats::var) > 0
  X <- X[, varies(in_study) & varies(!in_study)]
  R <- stats::cor(X[in_study != separate, ])
  # simulate_locus() hands back the `R` it is given.
  do.call(simulate_locus, c(list(X[in_study, ], R = R), trait))
}

flip_alleles <- function(locus, share = 0.01) {
  flipped <- sample(length(locus$z), round(share * length(locus$z)))
  locus$z[flipped] <- -locus$z[flipped]
  locus
}

# `ld` is "exact", "flipped", "half" (exact, in half of the people), "separate"
# (from the other half), "rounded", "sparse", or the size of a resampled panel.
study_locus <- function(setting, i, split) {
  block <- study_block(setting$blocks, i, split)
  set.seed(i + 1e4 * setting$seed + 1e6 * match(split, names(split_spans)))
  ld <- setting$ld
  panel_size <- if (is.numeric(ld)) ld
  if (ld %in% c("half", "separate")) {
    locus <- halves_locus(block$X, setting$trait, ld == "separate")
    if (ld == "separate") panel_size <- ceiling(nrow(block$X) / 2)
  } else {
    arguments <- c(block, setting$trait, list(panel_size = panel_size))
    locus <- do.call(simulate_locus, arguments)
  }
  if (ld == "flipped") locus <- flip_alleles(locus)
  if (ld == "rounded") locus$R <- round(locus$R, 2)
  if (ld == "sparse") locus$R[abs(locus$R) < 0.05] <- 0
  locus$panel_size <- panel_size
  locus
}
