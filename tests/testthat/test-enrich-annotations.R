test_that("the test equals sliding the annotation by hand", {
  set.seed(1)
  variants <- with_sets(600, 5, 6)
  peak <- clumped(600, 0.3, 7)
  vote <- with(variants, ifelse(is.na(cs), 0, cl / ave(cl, cs, FUN = sum)))
  annotations <- data.frame(variants[1], peak)
  shuffled <- sample(600)
  for (stride in c(1, 6)) {
    votes <- vapply(seq(0, 599, by = stride), function(shift) {
      sum(vote * peak[(0:599 + shift) %% 600 + 1])
    }, 0)
    result <- enrich_annotations(variants[shuffled, ], annotations,
                                 shifts = 600 / stride)
    expect_equal(c(result$votes, result$expected, result$p),
                 c(votes[1], mean(votes), mean(votes >= votes[1] - 1e-9)))
  }
  counts <- table(vote > 0, peak)
  expect_equal(result$p_hypergeometric,
               fisher.test(counts, alternative = "greater")$p.value)
  expect_equal(result$odds_ratio, counts[1] * counts[4] / counts[2] / counts[3])
})

test_that("clumped null annotations fool only the hypergeometric test", {
  set.seed(2)
  variants <- with_sets(20000, 30, 15)
  null <- replicate(300, clumped(20000, 0.1, 40))
  true <- clumped(20000, 0.05) | variants$cs %in% 1:12
  result <- enrich_annotations(variants, data.frame(variants[1], null, true))
  expect_equal(result$annotation[1], "true")
  expect_lt(result$p[1], 0.002)
  expect_lt(mean(result$p[-1] < 0.05), 0.08)
  expect_gt(mean(result$p_hypergeometric[-1] < 0.05), 0.2)
  points <- drawn(expect_draws(plot(result, top = 3)), "GeomPoint")
  expect_equal(points$x, result$odds_ratio[1:3])
  expect_equal(points$colour == set_colours(1), result$p_adjusted[1:3] < 0.05)
})

test_that("a variant in several regions is counted once", {
  variants <- variants_at(1:200, region = "A", cs = c("a", rep(NA, 199)))
  twice <- rbind(variants, transform(variants, region = "B"))
  result <- enrich_annotations(twice, data.frame(id = c("v1", "v9")))
  expect_equal(c(result$in_sets, result$in_all, result$votes), c(1, 2, 2))
})

test_that("what cannot be tested is said", {
  variants <- variants_at(1:3, cs = c(1, NA, NA))
  annotations <- data.frame(variants[1], score = 1:3, none = FALSE, all = TRUE)
  expect_message(result <- enrich_annotations(variants, annotations), "score")
  expect_equal(result$p, c(1, 1))
  expect_draws(plot(result))
  expect_error(enrich_annotations(variants, annotations[1:2]), "no yes/no")
  variants$cs <- NA
  expect_error(enrich_annotations(variants, annotations[-2]), "no credible set")
})

test_that("the paper's Table S6 is reproduced", {
  paper <- read_table_file(shared_path("data/prostate/tableS6_counts.tsv"))
  ours <- hypergeometric_test(paper$k, paper$K, 4515L, 6446747L)
  expect_equal(ours$p / paper$phyper, rep(1, 57))
  expect_equal(ours$odds_ratio, paper$trueOR)
})
