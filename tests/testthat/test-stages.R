# The stages of R/, by their files' prefixes. Each may use only earlier ones.
stages <- c(
  "RcppExports", "tables", "conditions", "progress", "intervals", "check",
  "read", "qc", "locus", "mismatch", "fit", "joint", "simulate", "compare",
  "genome", "annotate", "enrich", "results", "plot", "report"
)

# The file of each name in the namespace, which only the sources tell.
defining_files <- function(folder) {
  files <- dir(folder, "\\.R$")
  names <- lapply(file.path(folder, files), function(file) {
    code <- Filter(function(x) is.call(x) && x[[1]] == "<-", parse(file))
    vapply(code, function(x) as.character(x[[2]]), "")
  })
  stats::setNames(rep(files, lengths(names)), unlist(names))
}

test_that("data flows one way between the stages", {
  skip_if_not_installed("codetools")
  folder <- test_path("..", "..", "R")
  skip_if_not(file.exists(file.path(folder, "tables.R")), "no sources here")
  home <- defining_files(folder)
  expect_equal(names(home)[duplicated(names(home))], character())
  rank <- stats::setNames(match(sub("[-.].*", "", home), stages), names(home))
  expect_equal(unique(home[is.na(rank)]), character())

  objects <- mget(names(home), asNamespace("h2d2r"))
  used <- lapply(objects, function(object) {
    # Tables of functions count too.
    globals <- rapply(list(object), codetools::findGlobals, "function")
    intersect(globals, names(home))
  })
  expect_true("fit_locus" %in% used$fit_as_exact)
  from <- rep(names(used), lengths(used))
  to <- unlist(used)
  calls <- sprintf("%s (%s) uses %s (%s)", from, home[from], to, home[to])
  expect_equal(calls[which(rank[to] > rank[from])], character())
})
