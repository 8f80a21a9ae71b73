# Accuracy with a reference panel of other people than the study's, on unpruned
# loci, and with missing scores. From the repository root:
#   H2D2R_POPULATIONS=a,b Rscript inst/bench/panel-study.R [--help]
# Each population is a pair of PLINK file sets: PREFIX_study, whose LD is the
# truth, and PREFIX_panel, of 3,000 other people. The stored results are for two
# coalescent populations of 10,000 people and 5 Mb (msprime, seeds 2 and 3).
source("inst/bench/study-run.R")
source("inst/bench/study-tables.R")

study_size <- 275768

# `missing` is a share of the scores, or "causal".
panel_row <- function(scenario, n_causal, h2, ld = 500, missing = 0) {
  list(scenario = scenario, ld = ld, n_causal = n_causal, h2 = h2,
       missing = missing)
}

rows_with <- function(ld) {
  list(
    panel_row("1 causal, z = 17", 1, 0.001, ld),
    panel_row("1 causal, z = 100", 1, 0.036, ld),
    panel_row("1 causal, z = 300", 1, 0.326, ld),
    panel_row("5 causal, h2 0.1%", 5, 0.001, ld),
    panel_row("5 causal, h2 1%", 5, 0.01, ld)
  )
}

rows <- c(
  rows_with(500), list(panel_row("5 causal, h2 0.1%", 5, 0.001, "halves")),
  rows_with(200), rows_with(3000),
  list(
    panel_row("2 causal, 15% missing", 2, 0.001, missing = 0.15),
    panel_row("2 causal, 75% missing", 2, 0.001, missing = 0.75),
    panel_row("1 causal, z = 52, 75% missing", 1, 0.01, missing = 0.75),
    panel_row("1 causal, itself missing", 1, 0.001, missing = "causal")
  )
)

populations <- lapply(
  strsplit(Sys.getenv("H2D2R_POPULATIONS"), ",")[[1]], function(prefix) {
    lapply(c(study = "_study", panel = "_panel"), function(part) {
      read_plink(paste0(prefix, part))
    })
  }
)
if (length(populations) == 0) stop("Set H2D2R_POPULATIONS; see this script.")

# The i-th block of 500 variants: the study's genotypes, and the panel's.
population_block <- function(i, halves) {
  where <- (i * (sqrt(5) - 1) / 2) %% 1
  if (halves) {
    # Defaults were chosen on the first half of these variants.
    index <- block_variants(open_panel("eur"), 500, where, span = c(0.5, 1))
    X <- h2d2r:::panel_genotypes(open_panel("eur"), index)
    set.seed(i)
    in_study <- sample(nrow(X)) <= nrow(X) / 2
    X <- X[, apply(X[in_study, ], 2, stats::var) > 0]
    block <- list(study = X[in_study, ], panel = X[!in_study, ])
  } else {
    population <- populations[[i %% length(populations) + 1]]
    index <- block_variants(population$study, 500, where)
    block <- lapply(population, h2d2r:::panel_genotypes, index)
  }
  root <- h2d2r:::genotype_root(block$study)
  list(root = root, R = crossprod(root), panel = block$panel)
}

panel_locus <- function(block, row, seed) {
  force(block)
  set.seed(seed)
  X <- utils::head(block$panel, if (row$ld == "halves") Inf else row$ld)
  varies <- which(colSums(X != rep(X[1, ], each = nrow(X))) > 0)
  causal <- sample(length(varies), row$n_causal)
  beta <- h2d2r:::draw_effects(block$root, varies[causal], row$h2)
  noise <- crossprod(block$root, stats::rnorm(nrow(block$root)))
  z <- drop(sqrt(study_size) * block$R %*% beta + noise)[varies]
  lost <- if (row$missing == "causal") causal else
    stats::runif(length(z)) < row$missing
  X <- X[, varies]
  list(
    z = replace(z, lost, NA), X = X, R = crossprod(h2d2r:::genotype_root(X)),
    exact = block$R[varies, varies], causal = causal, beta = beta[varies],
    h2 = row$h2,
    # Between two small halves the errors add up.
    panel_size = if (row$ld == "halves") 126 else row$ld
  )
}

panel_method <- function(name) {
  fit <- function(f, locus, ...) {
    f(locus$z, n = study_size, z_method = "score", ...)
  }
  with_peer <- function(row) row$missing == 0 && row$ld %in% c(500, "halves")
  method <- switch(name,
    susie = function(x) fit(susieR::susie_rss, x, R = x$R),
    susie_mismatch = function(x) {
      fit(susieR::susie_rss, x, R = x$R, R_finite = x$panel_size,
          R_mismatch = "eb")
    },
    h2d2_exact = function(x) fit(h2d2_rss, x, R = x$exact),
    h2d2_X = function(x) fit(h2d2_rss, x, X = x$X, R_finite = x$panel_size),
    h2d2_R_finite = function(x) {
      fit(h2d2_rss, x, R = x$R, R_finite = x$panel_size)
    },
    h2d2_R = function(x) fit(h2d2_rss, x, R = x$R),
    stop("Unknown method: ", name)
  )
  is_peer <- startsWith(name, "susie")
  list(
    fit = method,
    suits = if (is_peer || name == "h2d2_exact") with_peer else is.list,
    version = if (is_peer) {
      format(utils::packageVersion("susieR"))
    } else {
      h2d2_method("h2d2")$version
    }
  )
}

# Each block and locus is made once, and only if a fit is not in the cache.
run_block <- function(i, rows, methods) {
  blocks <- new.env()
  delayedAssign("whole", population_block(i, FALSE), assign.env = blocks)
  delayedAssign("halves", population_block(i, TRUE), assign.env = blocks)
  runs <- lapply(rows, function(row) {
    delayedAssign("locus", panel_locus(
      blocks[[if (row$ld == "halves") "halves" else "whole"]], row,
      i + 1e4 * row$n_causal
    ))
    suited <- Filter(function(method) method$suits(row), methods)
    Map(function(name, method) {
      file <- cache_file("panel", paste(name, method$version),
                         paste(row[-1], collapse = "_"), i)
      list(scenario = row$scenario, ld = as.character(row$ld), method = name,
           run = cached(file, run_method(method, locus)))
    }, names(suited), suited)
  })
  unlist(runs, recursive = FALSE, use.names = FALSE)
}

choices <- study_choices(
  "susie;susie_mismatch;h2d2_exact;h2d2_X;h2d2_R_finite;h2d2_R"
)
options(h2d2r.threads = 1)
print_platform()
rows <- Filter(function(row) {
  grepl(choices$only, paste0(row$scenario, "/", row$ld))
}, rows)
methods <- sapply(choices$methods, panel_method, simplify = FALSE)
blocks <- lapply(seq_len(min(200, choices$loci)), run_block, rows, methods)
results <- lapply(seq_along(blocks[[1]]), function(k) {
  runs <- lapply(blocks, function(block) block[[k]]$run)
  evaluate_result(c(blocks[[1]][[k]][id_columns], list(runs = runs)))
})
measures <- stack_rows(lapply(results, measure_rows))
shown <- c("auprc", "power", "coverage", "size", "sse", "failed", "seconds")
print_measures(measures, "Measures", shown)
contrasts <- stack_rows(method_contrasts(results))
print_contrasts(contrasts[contrasts$against %in% c("susie_mismatch",
                                                   "h2d2_exact"), ])
if (choices$store) store_table(measures[measures$measure %in% shown, ], "panel")
