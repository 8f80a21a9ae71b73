# Whole default calls against susieR's, on one thread each.
#
#   Rscript inst/bench/fit-speed.R [pattern] [loci] [peer]
#
# `pattern` picks cases by name; the default is the headline ones. susieR's
# times are cached by version, and a locus's ratio is against the fastest
# version and input in the cache. "peer" only fills the cache.
source("inst/bench/study-loci.R")
arguments <- commandArgs(TRUE)
pattern <- c(arguments, "^exact|^panel|20 causal")[1]
options(h2d2r.threads = 1)

new_case <- function(size, panel = "eur", loci = 15, ...) {
  list(size = size, panel = panel, loci = loci, trait = list(...))
}
cases <- list(
  "exact 1000" = new_case(1000, loci = 41),
  "panel 1000" = new_case(1000, loci = 41),
  "kind 20 causal" = new_case(1000, "chr22", 41, n_causal = 20, h2 = 0.004),
  "exact 5000" = new_case(5000, loci = 7),
  "panel 5000" = new_case(5000, loci = 7),
  "exact 10000" = new_case(10000, "afr", 7),
  "panel 10000" = new_case(10000, "afr", 7),
  "individual 4500" = new_case(4500, "chr22", 7, n = 358, h2 = 0.3),
  "small 50" = new_case(50, "chr22", 21),
  "small 300" = new_case(300, "chr22", 21),
  "kind null" = new_case(1000, "chr22", n_causal = 0),
  "kind z of 100" = new_case(1000, "chr22", h2 = 0.06),
  "cohort 100000" = new_case(1000, "chr22", 1, n = 1e5, h2 = 0.003)
)

seconds <- function(call) {
  gc(FALSE)
  cpu_seconds(suppressMessages(suppressWarnings(call())))
}

# Our call, and a list of susieR's, as functions.
contenders <- function(name, case) {
  block <- real_block(case$panel, case$size)
  if (grepl("individual|cohort", name)) {
    X <- block$X[sample(358, case$trait$n, case$trait$n > 358), ] + 0
    genetic <- scale(scale(X[, sample(ncol(X), 5)]) %*% rnorm(5))
    h2 <- case$trait$h2
    y <- drop(genetic) * sqrt(h2) + rnorm(nrow(X), sd = sqrt(1 - h2))
    return(list(ours = function(...) h2d2(X, y, ...),
                susie = list(function() susieR::susie(X, y))))
  }
  locus <- do.call(block_locus, c(list(block), case$trait))
  if (!startsWith(name, "panel")) {
    return(list(
      ours = function(...) h2d2_rss(locus$z, locus$R, locus$n, ...),
      susie = list(function() susieR::susie_rss(locus$z, locus$R, locus$n))
    ))
  }
  X <- block$X[sample(nrow(block$X), 500, replace = TRUE), ]
  varies <- apply(X, 2, stats::var) > 0
  X <- X[, varies]
  z <- locus$z[varies]
  R <- crossprod(scale(X)) / 499
  list(
    ours = function(...) h2d2_rss(z, X = X, n = locus$n, ...),
    susie = c(
      function() susieR::susie_rss(z, R, locus$n),
      if ("X" %in% names(formals(susieR::susie_rss))) {
        function() susieR::susie_rss(z, X = X, n = locus$n)
      }
    )
  )
}

time_locus <- function(name, case, seed) {
  set.seed(seed)
  run <- contenders(name, case)
  file <- cache_file("speed", name, seed, platform()$susieR)
  cached(file, min(vapply(run$susie, seconds, 0)))
  susie <- min(vapply(dir(dirname(file), full.names = TRUE), readRDS, 0))
  if ("peer" %in% arguments) {
    return(c(susie = susie, ours = NA, error = NA, converged = NA))
  }
  set.seed(seed)
  fit <- NULL
  ours <- seconds(function() fit <<- run$ours())
  error <- if (startsWith(name, "exact")) {
    long <- h2d2_control(min_sweeps = 10 * fit$diagnostics$sweeps)
    max(abs(fit$cl - suppressMessages(run$ours(control = long))$cl))
  }
  c(susie = susie, ours = ours, error = c(error, NA)[1],
    converged = fit$converged)
}

print_platform()
invisible(lapply(unlist(contenders("", new_case(50))), seconds))
cat(sprintf("%-16s %4s %8s %8s %6s %8s %6s %9s %9s\n", "case", "loci",
            "susieR s", "h2d2r s", "ratio", "quartile", "slower", "max error",
            "converged"))
for (name in grep(pattern, names(cases), value = TRUE)) {
  loci <- min(as.integer(c(arguments[-1], 1000)[1]), cases[[name]]$loci)
  times <- sapply(seq_len(loci), time_locus, name = name, case = cases[[name]])
  ratios <- times["susie", ] / times["ours", ]
  cat(sprintf(
    "%-16s %4d %8.3f %8.3f %6.1f %8.1f %6d %9.3f %9d\n", name, loci,
    median(times["susie", ]), median(times["ours", ]), median(ratios),
    quantile(ratios, 0.25, na.rm = TRUE), sum(ratios < 1),
    max(times["error", ]), sum(times["converged", ])
  ))
}
