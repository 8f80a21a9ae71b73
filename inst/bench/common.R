# Real LD blocks for the benchmarks. Source this from the repository root, with
# the package installed. H2D2R_SHARED names the folder that holds data/.
library(h2d2r)

shared_file <- function(...) {
  file.path(Sys.getenv("H2D2R_SHARED", "../shared"), "data", ...)
}

platform <- function() {
  version <- function(package) format(utils::packageVersion(package))
  data.frame(
    R = format(getRversion()), h2d2r = version("h2d2r"),
    susieR = version("susieR"), BLAS = basename(extSoftVersion()[["BLAS"]])
  )
}

print_platform <- function() {
  print(platform(), row.names = FALSE)
  cat("\n")
}

cpu_seconds <- function(expression) {
  sum(system.time(expression, gcFirst = FALSE)[c("user.self", "sys.self")])
}

# "VmRSS" is the memory in use and "VmHWM" its peak. Linux only.
resident_mb <- function(field) {
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("\\D", "", line)) / 1000
}

# People x variants: eur 503 x 8,412; afr 661 x 14,263; eas 504 x 6,815;
# chr22 358 x 85,485.
open_panel <- local({
  prefixes <- c(
    eur = "panels/eur_chr20", afr = "panels/afr_chr20",
    eas = "panels/eas_chr20", chr22 = "geuvadis/eur358_chr22"
  )
  opened <- list()
  function(name) {
    if (is.null(opened[[name]])) {
      opened[[name]] <<- read_plink(shared_file(prefixes[[name]]))
    }
    opened[[name]]
  }
})

# The first `size` of the candidates that have |r| < 0.99 with all kept before.
pruned_variants <- function(panel, candidates, size) {
  linked <- abs(h2d2r:::panel_ld(panel, candidates)) >= 0.99
  free <- rep(TRUE, length(candidates))
  for (j in seq_along(candidates)) {
    if (free[j]) free[linked[, j] & seq_along(free) > j] <- FALSE
  }
  utils::head(candidates[free], size)
}

# The rows of a block of `size` variants, placed at `where` (0 to 1) within the
# stretch `span` of the panel. A pruned block can come out a little smaller.
block_variants <- function(panel, size, where, prune = FALSE, span = c(0, 1)) {
  ends <- floor(span * nrow(panel$variants))
  width <- if (prune) min(3 * size, diff(ends)) else size
  stopifnot("the panel is shorter than the block" = width <= diff(ends))
  index <- ends[1] + floor(where * (diff(ends) - width)) + seq_len(width)
  if (prune) pruned_variants(panel, index, size) else index
}

read_block <- function(panel, index) {
  list(
    X = h2d2r:::panel_genotypes(panel, index),
    R = h2d2r:::panel_ld(panel, index)
  )
}

# Genotypes `X` and exact LD `R` of a block of the named panel.
real_block <- function(panel, size, where = stats::runif(1), prune = FALSE) {
  panel <- open_panel(panel)
  read_block(panel, block_variants(panel, size, where, prune))
}

# The paper's first scenario on a block; `...` goes to simulate_locus().
block_locus <- function(block, n = 275768, h2 = 0.001, ...) {
  simulate_locus(block$X, n, block$R, h2 = h2, ...)
}
