test_that("the true enrichment is learned although sets blur it", {
  set.seed(1)
  peak <- runif(60000) < 0.05
  score <- rnorm(60000, 50, 10)
  variants <- ambiguous_sets(ifelse(peak, 19, 1) * exp(0.05 * score))
  useless <- clumped(60000, 0.1)
  weights <- learn_prior_weights(variants,
                                 data.frame(variants[1], peak, score, useless))
  learned <- rowMeans(attr(weights, "coefficients"))
  expect_lt(max(abs(learned - c(log(19), 0.5, 0))), 0.35)
  expect_named(weights, c("id", "chr", "pos", "weight"))
  expect_gt(cor(log(weights$weight), log(19) * peak + 0.05 * score), 0.98)
})

test_that("useless annotations leave the weights nearly equal", {
  set.seed(2)
  variants <- ambiguous_sets(rep(1, 10000))
  useless <- data.frame(variants[1], replicate(20, clumped(10000, 0.05)))
  expect_lt(sd(log(learn_prior_weights(variants, useless)$weight)), 0.2)
})

test_that("no weight depends on the results of its own part of the genome", {
  set.seed(3)
  peak <- runif(10000) < 0.1
  for (chromosomes in c(1, 4)) {
    variants <- ambiguous_sets(ifelse(peak, 10, 1), chromosomes)
    annotations <- data.frame(variants[1], peak)
    own <- seq_len(if (chromosomes == 1) 1000 else 2500)
    before <- learn_prior_weights(variants, annotations)$weight
    variants$cs[own] <- NA
    after <- learn_prior_weights(variants, annotations)$weight
    expect_equal(after[own], before[own])
    expect_gt(max(abs(after - before)), 0.01)
  }
})

test_that("one region is refused, and one set teaches its own part nothing", {
  variants <- variants_at(1:40, region = rep(1:2, each = 20),
                          cs = c("a", rep(NA, 39)))
  listed <- data.frame(id = c("v1", "v30"))
  expect_error(learn_prior_weights(variants[1:20, ], listed), "only one")
  expect_equal(learn_prior_weights(variants, listed)$weight[1:20], rep(1, 20))
})

test_that("learned weights go into a second run, which is not tested again", {
  run <- example_run()
  annotations <- annotate_variants(run, genes = toy_file("toy_genes.gtf"))
  annotations <- annotations[c("variant", "genic")]
  second <- example_run(prior_weights = learn_prior_weights(run, annotations))
  expect_equal(second$sets$region, run$sets$region)
  for (f in c(learn_prior_weights, enrich_annotations, regress_heritability)) {
    expect_error(f(second, annotations), "by construction")
  }
})
