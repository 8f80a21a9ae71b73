# Whole default calls against susieR's, side by side on one thread each.
#
#   Rscript inst/bench/fit-speed.R [pattern] [loci]
#
# `pattern` picks cases by name; the default is the headline ones. susieR needs
# about 20 GB for the largest.
source("inst/bench/common.R")
arguments <- commandArgs(TRUE)
pattern <- c(arguments, "^exact")[1]
options(h2d2r.threads = 1)

new_case <- function(size, panel = "eur", loci = 15, ...) {
  list(size = size, panel = panel, loci = loci, trait = list(...))
}
cases <- list(
  "exact 1000" = new_case(1000, loci = 21),
  "exact 5000" = new_case(5000, loci = 7),
  "exact 10000" = new_case(10000, "afr", 5),
  "large 20000" = new_case(20000, "chr22", 1),
  "panel 1000" = new_case(1000, loci = 11, panel_size = 500),
  "panel 5000" = new_case(5000, loci = 5, panel_size = 500),
  "individual 4500" = new_case(4500, "chr22", 5, n = 358, h2 = 0.3),
  "small 50" = new_case(50, "chr22", 21),
  "small 300" = new_case(300, "chr22", 21),
  "kind null" = new_case(1000, "chr22", n_causal = 0),
  "kind 20 causal" = new_case(1000, "chr22", n_causal = 20, h2 = 0.004),
  "kind 20 in 300" = new_case(300, "chr22", n_causal = 20, h2 = 0.004),
  "kind z of 100" = new_case(1000, "chr22", h2 = 0.06),
  "kind afr" = new_case(1000, "afr"),
  "kind eas" = new_case(1000, "eas"),
  "kind sparse" = new_case(1000, "chr22"),
  "cohort 100000" = new_case(1000, "chr22", 1, n = 1e5, h2 = 0.003)
)

seconds <- function(expression) {
  gc(FALSE)
  started <- Sys.time()
  suppressMessages(suppressWarnings(expression))
  as.numeric(Sys.time() - started, units = "secs")
}

# Both methods as functions of no argument but our control.
contenders <- function(name, case) {
  block <- real_block(case$panel, case$size)
  if (grepl("individual|cohort", name)) {
    X <- block$X[sample(358, case$trait$n, case$trait$n > 358), ] + 0
    genetic <- scale(scale(X[, sample(ncol(X), 5)]) %*% rnorm(5))
    h2 <- case$trait$h2
    y <- drop(genetic) * sqrt(h2) + rnorm(nrow(X), sd = sqrt(1 - h2))
    return(list(
      ours = function(...) h2d2(X, y, ...),
      susie = function() susieR::susie(X, y)
    ))
  }
  locus <- do.call(block_locus, c(list(block), case$trait))
  R <- locus$R
  if (grepl("sparse", name)) R <- Matrix::Matrix(R * (abs(R) >= 0.05))
  list(
    ours = function(...) h2d2_rss(locus$z, R, locus$n, ...),
    susie = function() susieR::susie_rss(locus$z, as.matrix(R), locus$n)
  )
}

time_locus <- function(name, case, seed) {
  set.seed(seed)
  run <- contenders(name, case)
  fit <- NULL
  timed <- function(...) {
    set.seed(seed)
    seconds(fit <<- run$ours(control = h2d2_control(..., progress = FALSE)))
  }
  times <- c(susie = seconds(run$susie()), ours = timed())
  # Threads are compared on two further runs, both with warm memory.
  times <- c(times, two = timed(threads = 2), one = timed())
  error <- NA
  if (startsWith(name, "exact")) {
    long <- run$ours(control = h2d2_control(
      threads = 2, min_sweeps = 25 * fit$diagnostics$sweeps, progress = FALSE
    ))
    error <- max(abs(fit$cl - long$cl))
  }
  c(times, error = error, converged = fit$converged)
}

print_platform()
invisible(lapply(contenders("", new_case(50)), do.call, list()))
cat(sprintf("%-16s %4s %8s %8s %6s %6s %6s %9s %9s %9s\n", "case", "loci",
            "susieR s", "h2d2r s", "ratio", "worst", "slower", "2 threads",
            "max error", "converged"))
for (name in grep(pattern, names(cases), value = TRUE)) {
  loci <- as.integer(c(arguments[-1], cases[[name]]$loci)[1])
  times <- sapply(seq_len(loci), time_locus, name = name, case = cases[[name]])
  ratios <- times["susie", ] / times["ours", ]
  cat(sprintf(
    "%-16s %4d %8.3f %8.3f %6.1f %6.1f %6d %8.2fx %9.3f %9d\n", name, loci,
    median(times["susie", ]), median(times["ours", ]),
    median(ratios), min(ratios), sum(ratios < 1),
    median(times["one", ] / times["two", ]), max(times["error", ]),
    sum(times["converged", ])
  ))
}
