fit <- five_verdicts()
studies <- c("up", "down", "null", "tiny", "absent")
lead <- colnames(joint_genotypes())[74]

test_that("the table has a row for each variant and columns for each study", {
  table <- as.data.frame(fit)
  expect_equal(table$variant, colnames(joint_genotypes()))
  expect_identical(table$position, 1000L * 1:120)
  expect_equal(which(table$cs == 1), fit$sets$cs$L1)
  for (field in c("z", "cl", "mean", "sd")) {
    expect_equal(as.matrix(table[paste0(field, "_", studies)]), fit[[field]],
                 ignore_attr = TRUE)
  }
})

test_that("coef() gives each study's standardised effects", {
  expect_equal(coef(fit)[lead, c("up", "down", "null", "absent")] * sqrt(1e5),
               c(up = 30, down = -30, null = 0, absent = 0), tolerance = 0.05)
})

test_that("print() and summary() say where the signal acts", {
  withr::local_options(width = 120)
  for (shown in list(fit, summary(fit))) {
    text <- paste(capture.output(print(shown)), collapse = "\n")
    expect_match(text, "120 variants in 5 studies")
    expect_match(text, "tiny: n = 100, 120 scores")
    expect_match(text, "effect [+] effect - no effect no power not measured")
    expect_match(text, paste("Opposite signs between studies:", lead))
  }
  expect_equal(summary(fit)$vars$pip, unname(sort(fit$pip, TRUE)))
  expect_equal(summary(fit)$cs$lead, lead)
})

test_that("a locus without a signal has empty tables", {
  two <- two_studies()
  z <- withr::with_seed(1, lapply(two$X, joint_scores, 1, 0))
  null <- seeded_joint(z, two$R)
  expect_equal(nrow(null$effects), 0)
  expect_named(null$effects, names(fit$effects))
  expect_named(null$signals, names(fit$signals))
  expect_true(all(is.na(as.data.frame(null)$cs)))
  expect_output(print(summary(null)), "No credible set")
})

test_that("a saved fit is searched again without its LD", {
  file <- withr::local_tempfile()
  saveRDS(fit, file)
  saved <- readRDS(file)
  expect_identical(saved, fit)
  expect_equal(h2d2_get_cs(saved), fit$sets)
  expect_equal(c(credible_level(saved, fit$sets$cs$L1)), fit$sets$coverage)
  expect_lt(credible_level(saved, setdiff(order(-fit$pip), fit$sets$cs$L1)[1]),
            0.1)
})

test_that("variants of a joint fit can be annotated", {
  peak <- data.frame(chr = "22", start = 73500, end = 74500)
  table <- annotate_variants(fit, list(peak = peak))
  expect_equal(table$variant[table$peak > 0], lead)
})

test_that("what needs one study says what to use", {
  for (f in list(as_susie, function(x) colocalize(x, x), results_table,
                 function(x) regress_heritability(x, list()))) {
    expect_error(f(fit), "not a joint fit.*h2d2_rss", class = "h2d2r_error")
  }
  for (f in list(confint, predict, function(x) x$alpha, function(x) 1 - x)) {
    expect_error(f(fit), "fit\\$effects", class = "h2d2r_error")
  }
  expect_true(fit$converged)
  skip_if_not_installed("posterior")
  expect_error(posterior::as_draws(fit), "no draws", class = "h2d2r_error")
})
