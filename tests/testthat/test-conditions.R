call_of <- function(code) conditionCall(tryCatch(code, condition = identity))

test_that("errors and warnings name the call that the user made", {
  expect_equal(call_of(h2d2_rss(1:3, diag(3), 100, coverage = 2)),
               quote(h2d2_rss()))
  expect_equal(call_of(do.call(h2d2_control, list(chains = 0))),
               quote(h2d2_control()))
  # Not the export that it calls in turn, nor one that evaluates it.
  expect_equal(call_of(h2d2_gwas("absent.tsv", "absent.bed")),
               quote(h2d2_gwas()))
  expect_equal(call_of(h2d2_get_cs(h2d2_control(chains = 0))),
               quote(h2d2_control()))
  expect_equal(call_of(h2d2_rss(c(1, 0), diag(2), n = 20)), quote(h2d2_rss()))
  fit <- h2d2_rss(c(1, 0), diag(2), n = 1000)
  expect_equal(call_of(confint(fit, level = 2)), quote(confint()))
})

test_that("users' text is never markup", {
  text <- "{stop('run')} {.file a} {?s} }{ %s"
  expect_message(inform_h2d2("test", text), text, fixed = TRUE,
                 class = "h2d2r_test")
  expect_warning(warn_h2d2("test", text), text, fixed = TRUE)
  expect_error(stop_h2d2("test", text), text, fixed = TRUE)
})

test_that("messages are wrapped to the console, and errors are one line", {
  withr::local_options(cli.condition_width = 30)
  text <- strrep("some words ", 8)
  lines <- strsplit(capture_messages(inform_h2d2("test", text)), "\n")[[1]]
  expect_lte(max(nchar(lines)), 30)
  expect_equal(conditionMessage(capture_error(stop_h2d2("test", text))), text)
})

test_that("round positions are written in full", {
  expect_error(stop_h2d2("test", "at ", 3e7, ", p = ", 5e-8),
               "at 30000000, p = 5e-08")
  expect_equal(enumerate(c(1e5, 3e7, 1:2), 2), "100000, 30000000 and 2 more")
})

test_that("round positions print in full in every table", {
  expect_in_full <- function(x) {
    printed <- capture_output(print(x), width = 300)
    expect_match(printed, "40000000")
    expect_false(grepl("e+07", printed, fixed = TRUE))
  }
  fit <- h2d2_rss(c(8, 1), diag(2), 1000, position = c(4e7, 5e7))
  expect_in_full(summary(fit))
  expect_in_full(as.data.frame(fit))
  genes <- read_genes(data.frame(gene = "A", chr = 1, start = 4e7, end = 5e7))
  expect_in_full(genes$genes)
  expect_in_full(annotate_variants(variants_at(4e7), genes = genes))
  out_dir <- withr::local_tempdir()
  run <- example_run(
    regions = data.frame(chr = 22, start = 4e7, end = 4.53e7, name = 4e7),
    out_dir = out_dir
  )
  expect_in_full(run$regions)
  expect_in_full(readLines(file.path(out_dir, "regions.tsv")))
  expect_error(h2d2_control(threads = 4e7), "not 40000000")
})

test_that("round numbers that are IDs are read in full", {
  set.seed(1)
  calls <- grouped_calls(100, 5)
  genes <- gene_table(rnorm(100), start = 100)
  genes$id <- 1e5
  expect_equal(quietly(h2d2_qtl(local_plink(calls), genes))$regions$region,
               "100000")
  expect_equal(spell_as(c(1e5, 7), c("7", "100000")), c("100000", "7"))
  study <- data.frame(id = 2e6, chr = 1, pos = 5, effect_allele = "A",
                      other_allele = "G", z = 1, n = 100)
  panel <- data.frame(id = 2e6, chr = 1, pos = 5, alt = "A", ref = "G")
  aligned <- quietly(harmonize(study, panel))
  expect_equal(c(aligned$id, aligned$variant), rep("2000000", 2))
})
