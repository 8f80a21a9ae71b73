for (seed in 1:3) {
  cases <- bad_inputs(seed)
  fit_case <- function(name, control = h2d2_control()) {
    arguments <- c(cases[[name]]$args, list(control = control))
    withr::with_seed(1, do.call(h2d2_rss, arguments))
  }
  expect_causal_sets <- function(name, fit = expect_silent(fit_case(name))) {
    expect_sets_hold(fit, cases[[name]]$causal)
  }

  test_that(paste("valid but hard input finds its signals, seed", seed), {
    for (name in c(
      "clean", "small_panel", "indefinite_ld", "rounded_ld", "thresholded_ld",
      "n_per_variant", "null_locus", "fifteen_causal", "masked_effects"
    )) {
      expect_causal_sets(name)
    }
    expect_equal(fit_case("huge_z")$sets$cs, list(L1 = 25))
    expect_equal(fit_case("one_variant")$sets$cs, list(L1 = 1))
    expect_equal(fit_case("two_variants")$sets$cs, list(L1 = 1))
    expect_warning(fit_case("tiny_n"), "too small")
    # Its level is near 0.95, and the case allows either outcome.
    suggestive <- fit_case("suggestive")
    if (is.null(suggestive$sets$cs)) {
      expect_true(25 %in% summary(suggestive)$candidate_variants)
      expect_match(summary(suggestive)$reason, "too weak|spread over")
    } else {
      expect_sets_hold(suggestive, 25)
      expect_gte(length(suggestive$sets$cs$L1), 5)
    }
    check <- do.call(check_ld, cases$indefinite_ld$args)
    expect_output(print(check), "negative eigenvalues")
  })

  test_that(paste("prior weights tell twins apart, seed", seed), {
    # The twin's level includes the sign of any tiny effect that it has.
    means <- fit_case("twins_weighted", h2d2_control(cl_mcse = 0.001))$mean
    expect_equal(means[[25]] / means[[26]], 100, tolerance = 0.3)
    fit <- fit_case("twins_zero_weight")
    expect_sets_hold(fit, 25)
    expect_false(26 %in% unlist(fit$sets$cs))
  })

  test_that(paste("single wrong variants are set aside, seed", seed), {
    for (case in list(
      list("allele_flip", 24, "likely allele flip"),
      list("outlier_beside_signal", 26, "outlier"),
      list("nan_row", 7, "no LD"), list("na_z", 24, "missing z")
    )) {
      expect_warning(
        fit <- fit_case(case[[1]]),
        paste0("variant ", case[[2]], " \\(", case[[3]])
      )
      expect_equal(fit$set_aside$index, case[[2]])
      expect_match(as.data.frame(fit)$set_aside[case[[2]]], case[[3]])
      expect_sets_hold(fit, 25)
    }
    expect_warning(fit <- fit_case("duplicates_disagree"), "25.*26|26.*25")
    expect_null(fit$sets$cs)
  })

  test_that(paste("a score that is set aside stays a candidate, seed", seed), {
    cases$lost <- within(cases$huge_z, args$z[25] <- NA)
    fit <- suppressWarnings(do.call(h2d2_rss, cases$lost$args))
    expect_equal(fit$sets$cs, list(L1 = 25))
    expect_equal(which(!fit$observed), c(`25` = 25))
    expect_output(print(fit), "likeliest member of set 1 was not measured")
    cases$lost$args$observed_only <- TRUE
    fit <- suppressWarnings(do.call(h2d2_rss, cases$lost$args))
    expect_equal(fit$cl[[25]], 0)
  })

  test_that(paste("faults of the whole input stop, seed", seed), {
    expect_error(fit_case("r_squared"), "squared correlations.*signed")
    expect_error(fit_case("unsigned_z"), "unsigned")
    expect_error(fit_case("inf_z"), "infinite for variant 25")
    expect_error(fit_case("z_as_bhat"), "heritability.*`n`.*`bhat`")
  })

  test_that(paste("other forms of R give the clean answer, seed", seed), {
    clean <- unname(fit_case("clean")$cl)
    expect_equal(unname(fit_case("data_frame")$cl), clean)
    expect_equal(unname(fit_case("names_reordered")$cl), clean)
    mended <- c(
      covariance = "covariance", upper_triangle = "triangle",
      zero_diagonal = "diagonal"
    )
    for (name in names(mended)) {
      expect_message(fit <- fit_case(name), mended[[name]])
      expect_lt(max(abs(fit$cl - clean)), 0.03)
    }
    skip_if_not_installed("Matrix")
    cases$dense <- cases$sparse_matrix
    cases$dense$args$R <- as.matrix(cases$dense$args$R)
    dense <- withr::with_seed(1, do.call(h2d2_rss, cases$dense$args))
    # Levels are summed in single precision.
    expect_equal(fit_case("sparse_matrix")$cl, dense$cl, tolerance = 1e-6)
  })
}
