decaying_ld <- function(variants = 60) {
  R <- 0.9^abs(outer(seq_len(variants), seq_len(variants), "-"))
  dimnames(R) <- rep(list(paste0("v", seq_len(variants))), 2)
  R
}

two_signals <- function(R) 9 * R[, 10] - 8 * R[, 45]

test_that("sets pair by overlap, then by LD, and once each", {
  found <- function(...) list(sets = list(...), level = 60:1 / 60)
  pairs <- pair_sets(
    found(L1 = 1:3, L2 = 20L, L3 = 40L),
    found(L1 = 22L, L2 = 3:9, L3 = 2:3, L4 = 60L),
    decaying_ld(), paste0("v", 1:60)
  )
  expect_equal(pairs$h2d2_set, c("L1", "L2", "L3", NA, NA))
  expect_equal(pairs$susie_set, c("L3", "L1", NA, "L2", "L4"))
  expect_equal(pairs$shared, c(2, 0, NA, NA, NA))
  expect_equal(pairs$lead_r, c(0.9, 0.81, NA, NA, NA))
  expect_equal(pairs$susie_lead, c("v2", "v22", NA, "v3", "v60"))
  one_sided <- list(found(), found(L1 = 1L))
  for (sides in list(one_sided, rev(one_sided))) {
    alone <- pair_sets(sides[[1]], sides[[2]], decaying_ld(), 1:60)
    expect_equal(alone$shared, NA_integer_)
  }
})

test_that("each fit is the one its own function gives", {
  skip_if_not_installed("susieR")
  R <- decaying_ld()
  z <- two_signals(R)
  set.seed(1)
  both <- compare_susie(z, R, 1e4, coverage = 0.9, L = 3, b = 500)
  set.seed(1)
  expect_equal(both$h2d2$cl, h2d2_rss(z, R, 1e4, coverage = 0.9, b = 500)$cl)
  susie <- susieR::susie_rss(z, R, 1e4, coverage = 0.9, L = 3)
  expect_equal(both$variants$pip, unname(susie$pip))
  expect_equal(both$susie$sets$requested_coverage, 0.9)
  expect_setequal(both$sets$h2d2_lead, c("v10", "v45"))
  expect_equal(both$sets$susie_lead, both$sets$h2d2_lead)
  expect_output(print(both), "h2-D2: 2 sets in .* SuSiE: 2 sets")
})

test_that("SuSiE gets LD in the order of z", {
  skip_if_not_installed("susieR")
  set.seed(2)
  R <- decaying_ld()
  z <- two_signals(R)
  shuffled <- sample(60)
  both <- suppressMessages(
    compare_susie(z, as.data.frame(R[shuffled, shuffled]), 1e4)
  )
  expect_equal(both$variants$pip, unname(susieR::susie_rss(z, R, 1e4)$pip))
})

test_that("a comparison plots with or without sets, and pairs share a colour", {
  skip_if_not_installed("susieR")
  set.seed(3)
  R <- decaying_ld()
  null <- compare_susie(two_signals(R) / 10, R, 1e4)
  expect_equal(nrow(null$sets), 0)
  expect_draws(plot(null))
  both <- compare_susie(two_signals(R), R, 1e4, position = 1:60 * 1000)
  figure <- expect_draws(plot(both))
  ours <- points_of(figure[[1]])
  theirs <- points_of(figure[[2]])
  expect_equal(ours$y, unname(both$h2d2$cl))
  expect_equal(theirs$y, unname(both$susie$pip))
  colours <- function(points, leads) points$colour[match(leads, colnames(R))]
  expect_equal(colours(ours, both$sets$h2d2_lead), set_colours(2))
  expect_equal(colours(theirs, both$sets$susie_lead), set_colours(2))
})

test_that("unknown arguments and missing z-scores are refused", {
  skip_if_not_installed("susieR")
  R <- decaying_ld()
  z <- two_signals(R)
  expect_error(compare_susie(z, R, 1e4, coverag = 0.9), class = "h2d2r_error")
  expect_error(compare_susie(replace(z, 7, NA), R, 1e4), "Remove variant v7")
})
