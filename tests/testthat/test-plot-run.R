test_that("a run's plot shows every member of a set, and names the leads", {
  run <- example_run()
  figure <- expect_draws(plot(run))
  members <- run$variants[!is.na(run$variants$cs), ]
  above <- points_of(figure[[1]])
  expect_equal(above$y[above$colour != background_colour], -log10(members$p))
  expect_setequal(c(names_in(figure[[1]]), names_in(figure[[2]])),
                  run$sets$lead)
})

test_that("a small study without p-values gets them from t", {
  gwas <- example_gwas()[c("id", "chr", "pos", "effect_allele", "other_allele",
                           "z")]
  # It may also have been read before its `n` was given.
  for (sumstats in list(gwas, quietly(read_sumstats(gwas)))) {
    run <- suppressWarnings(
      example_run(sumstats = sumstats, regions = example_regions[2, ], n = 60)
    )
    expected <- -log10(2 * pt(-abs(c(na.omit(run$variants$z))), 58))
    expect_equal(points_of(plot(run, draw = FALSE)[[1]])$y, expected)
    run$variants$p <- NULL
    expect_equal(points_of(plot_locus(run, draw = FALSE)[[1]])$y, expected)
  }
})

test_that("p-values that underflowed or were cut off are computed", {
  variants <- data.frame(z = c(60, 50, 2), p = c(0, 1e-300, 0.1))
  expect_equal(minus_log10_p(variants, Inf),
               c(-(pnorm(-c(60, 50), log.p = TRUE) + log(2)) / log(10), 1))
})

test_that("chromosomes lie in order along the axis, without overlap", {
  layout <- genome_layout(c("X", "10", "2", "2", "10"), c(5, 1, 7, 9, 4) * 1e6)
  expect_equal(layout$axis$labels, c("2", "10", "X"))
  expect_equal(order(layout$pos), c(3, 4, 2, 5, 1))
})

test_that("of many points, only hidden ones are left out", {
  set.seed(1)
  variants <- variants_at(1:1e5, z = c(rnorm(1e5 - 1), 30), cl = 0, cs = NA)
  variants$cs[1:50] <- "L1"
  points <- points_of(plot_locus(variants, draw = FALSE)[[1]])
  expect_lt(nrow(points), 2e4)
  expect_true(all(c(1:50, order(-abs(variants$z))[1:3]) %in% points$x))
})
