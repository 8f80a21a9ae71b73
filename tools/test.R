# Installs h2d2r and runs all its tests. From the repository root:
#   Rscript tools/test.R
source("tools/install.R")

# The suggested packages without which some test would skip.
optional_for_tests <- function(suggested) {
  files <- list.files("tests/testthat", "\\.R$", full.names = TRUE)
  code <- paste(unlist(lapply(files, readLines)), collapse = "\n")
  guards <- sprintf("skip_if_not_installed(\"%s\"", names(suggested))
  suggested[vapply(guards, grepl, logical(1), code, fixed = TRUE)]
}

count_outcomes <- function(results) {
  outcomes <- unlist(lapply(results, `[[`, "results"), recursive = FALSE)
  count <- function(kinds) {
    sum(vapply(outcomes, inherits, logical(1), paste0("expectation_", kinds)))
  }
  list(passed = count("success"), failed = count(c("failure", "error")),
       skipped = count("skip"))
}

install_h2d2r()
suggested <- declared("Suggests")
install_required(suggested["testthat"])
absent <- install_missing(optional_for_tests(suggested))
if (length(absent) > 0) {
  message("Tests that need these packages will skip: ", toString(absent))
}

counts <- count_outcomes(testthat::test_local(
  reporter = "check", load_package = "installed", stop_on_failure = FALSE
))
with(counts, {
  cat(sprintf("%d passed, %d failed, %d skipped\n", passed, failed, skipped))
  quit(status = as.integer(failed > 0 || passed == 0))
})
