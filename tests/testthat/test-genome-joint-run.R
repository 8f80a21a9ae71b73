joint_tables <- function(run) {
  run[c("variants", "sets", "regions", "signals", "effects", "overlap",
        "sharing")]
}

test_that("a resumed joint run keeps what it learned", {
  data <- local_ancestries()
  out_dir <- withr::local_tempdir()
  run <- ancestry_run(data, out_dir = out_dir)
  expect_equal(joint_tables(run), joint_tables(ancestry_run(data)))
  written <- utils::read.delim(file.path(out_dir, "effects.tsv"))
  expect_equal(written, run$effects)

  unlink(dir(file.path(out_dir, "parts"), "^(pilot|overlap|regions-00002)",
             full.names = TRUE))
  resumed <- with_replaced("region_patterns", function(...) stop("relearned"),
                           ancestry_run(data, out_dir = out_dir))
  expect_identical(joint_tables(resumed), joint_tables(run))
  expect_error(ancestry_run(data, out_dir = out_dir, overlap = 0.2),
               "differs in its overlap")
  expect_error(ancestry_run(data, out_dir = out_dir, z_method = c(B = "score")),
               "differs in its studies")
})

test_that("workers give the same joint run", {
  data <- local_ancestries()
  run <- ancestry_run(data)
  local_child_libraries()
  future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(future::sequential))
  expect_identical(joint_tables(ancestry_run(data)), joint_tables(run))
})

test_that("a run learns which study effects act in, unless it is told", {
  data <- local_ancestries()
  data$sumstats$A$z <-
    scores_with_ld(data$calls$A, c(10, 30, 50, 70), c(15, -15, 15, -15))
  data$sumstats$B$z <- scores_with_ld(data$calls$B)
  said <- capture_messages(
    run <- h2d2_gwas(data$sumstats, data$panels, joint_regions, seed = 1)
  )
  expect_match(said, "learned from 4 signals", all = FALSE)
  expect_match(said, "A with B: 0 \\(standard error", all = FALSE)
  # The start is 80% for each study, and counts as five signals against four.
  acts <- pattern_margins(pattern_weights(run$sharing))$study
  expect_equal(acts, c(8, 4) / 9, tolerance = 0.05)
  told <- ancestry_run(data, sharing = run$sharing)
  expect_identical(told$variants, run$variants)
})

test_that("a failed region leaves the rest of a joint run", {
  data <- local_ancestries()
  fit <- fit_joint_region
  failing <- function(task, shared) {
    if (task$variants$pos[1] < 5e5) stop("no luck") else fit(task, shared)
  }
  expect_warning(
    run <- with_replaced("fit_joint_region", failing, ancestry_run(data)),
    "no luck"
  )
  expect_equal(run$regions$status, c("failed", "ok"))
  expect_equal(run$effects$lead, c("v1_70", "v1_70"))
  expect_output(print(summary(run)), "1 region failed")
  expect_no_error(write_report(run, withr::local_tempfile()))
})

test_that("a joint run without signals has empty tables", {
  data <- local_ancestries()
  data$sumstats$A$z <- scores_with_ld(data$calls$A) / 2
  data$sumstats$B$z <- scores_with_ld(data$calls$B) / 2
  run <- ancestry_run(data, out_dir = withr::local_tempdir())
  expect_equal(nrow(run$effects), 0)
  expect_named(run$effects, names(ancestry_run(local_ancestries())$effects))
  expect_output(print(summary(run)), "learned from 0 signals")
  expect_no_error(write_report(run, withr::local_tempfile()))
})

test_that("other functions take a joint run, or say what to do", {
  run <- ancestry_run(local_ancestries())
  expect_equal(summary(run)$studies$with_effect, c(2, 2))
  page <- paste(readLines(write_report(run, withr::local_tempfile())),
                collapse = "")
  expect_match(page, "Where each signal acts.*<td>B<td>effect.*A with B: 0")
  table <- results_table(run, "sets")
  expect_equal(table$z_B, run$variants$z_B[match(table$variant,
                                                 run$variants$variant)])
  expect_no_error(plot(run, draw = FALSE))
  marks <- data.frame(variant = run$variants$variant, hit = 1:80 %% 20 == 10)
  expect_equal(enrich_annotations(run, marks)$in_sets, 3)
  expect_error(colocalize(run, run), "`effects` say")
  expect_error(write_results(run, withr::local_tempfile(), "finngen"),
               "results_table")
  expect_error(regress_heritability(run, marks), "Run each study alone")
})
