quietly <- function(code) suppressMessages(code)

example_gwas <- function() {
  quietly(read_sumstats(example_path("gwas.fastGWA.gz")))
}

# Narrow regions round the example GWAS's three causal variants, and a fourth
# without a signal.
example_causal <- c("22_45329065", "22_45729424", "22_45959897")
example_regions <- data.frame(
  chr = 22, start = c(45.30e6, 45.50e6, 45.70e6, 45.93e6),
  end = c(45.36e6, 45.53e6, 45.76e6, 45.99e6)
)

example_run <- function(..., sumstats = example_gwas(),
                        reference = example_path("eur.bed"),
                        regions = example_regions, seed = 1) {
  set.seed(seed)
  quietly(h2d2_gwas(sumstats, reference, regions, ...))
}

example_qtl <- function(...) {
  set.seed(1)
  quietly(h2d2_qtl(example_path("eur.bed"), example_path("expression.bed.gz"),
                   window = 5e4, ...))
}

tables_of <- function(run) {
  run[c("variants", "sets", "regions", "qc", "signals")]
}

# Allele counts in independent groups of these sizes, with r = 0.8 within each.
grouped_calls <- function(people, sizes) {
  do.call(cbind, lapply(sizes, function(size) {
    calls <- matrix(rbinom(people, 2, 0.4), people, size)
    redrawn <- runif(length(calls)) < 0.1
    replace(calls, redrawn, rbinom(sum(redrawn), 2, 0.4))
  }))
}

# Summary statistics with these z-scores for a panel from local_plink().
sumstats_for <- function(panel, z) {
  data.frame(panel$variants[c("id", "chr", "pos")], effect_allele = "A",
             other_allele = "G", z = z, n = 1e5)
}

# Other processes can load only an installed copy of the code under test.
local_child_libraries <- function(env = parent.frame()) {
  testthat::skip_if_not(file.exists(system.file("Meta", package = "h2d2r")),
                        "the package is loaded from source")
  withr::local_envvar(
    R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = "",
    .local_envir = env
  )
}

# The exit status of Rscript, with what it printed as attribute "output".
run_rscript <- function(...) {
  local_child_libraries()
  log <- withr::local_tempfile()
  status <- suppressWarnings(system2(
    file.path(R.home("bin"), "Rscript"), shQuote(c(...)), stdout = log,
    stderr = log
  ))
  structure(status, output = paste(readLines(log), collapse = "\n"))
}

# Evaluates `code` with one of the package's functions replaced.
with_replaced <- function(name, replacement, code) {
  original <- getFromNamespace(name, "h2d2r")
  utils::assignInNamespace(name, replacement, "h2d2r")
  on.exit(utils::assignInNamespace(name, original, "h2d2r"))
  code
}

# For what another process does.
wait_until <- function(condition) {
  condition <- substitute(condition)
  for (attempt in 1:3000) {
    if (eval(condition, parent.frame())) {
      return(invisible())
    }
    Sys.sleep(0.01)
  }
  stop("Gave up waiting for ", deparse(condition))
}
