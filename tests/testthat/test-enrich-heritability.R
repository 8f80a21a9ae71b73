regress <- function(variants, ..., method = "sets") {
  annotations <- data.frame(variants["variant"], ...)
  result <- suppressMessages(
    regress_heritability(variants, annotations, method = method)
  )
  result[!is.na(result$p_adjusted), ]
}

test_that("the true enrichment is recovered from fits that LD blurs", {
  set.seed(1)
  variants <- fitted_loci(200)
  estimates <- replicate(8, {
    peak <- runif(12000) < ifelse(variants$true > 0, 0.5, 0.1)
    truth <- log(mean(variants$true[peak]) / mean(variants$true[!peak]))
    c(truth = truth, sets = regress(variants, peak)$estimate,
      paper = regress(variants, peak, method = "paper")$estimate)
  })
  means <- rowMeans(estimates)
  expect_lt(abs(means[["sets"]] - means[["truth"]]), 0.15)
  expect_lt(means[["paper"]], means[["truth"]] / 4)
})

test_that("sets of one variant give the coefficients of a log-linear model", {
  set.seed(2)
  peak <- runif(20000) < 0.2
  score <- rnorm(20000, 1e4, 10)
  causal <- sample(20000, 1000, prob = exp(peak + 0.05 * (score - 1e4)))
  variants <- lone_sets(20000, causal, 1e-4 * runif(1000) * (1 + peak[causal]))
  model <- glm(1e4 * variants$mean^2 ~ peak + score, family = quasipoisson)
  expect_message(
    expect_message(
      result <- regress_heritability(
        variants, data.frame(variants[1], peak, gap = !peak, score)
      ),
      "collinear: gap"
    ),
    "not adjusted for maf and ld_score"
  )
  expect_equal(result$estimate / unname(coef(model)[-1]), c(1, 1),
               tolerance = 0.002)
})

test_that("intervals hold with unequal sets that cluster", {
  set.seed(3)
  covered <- replicate(100, {
    peak <- clumped(10000, 0.3, run = 100)
    region <- sample(100, 30, replace = TRUE,
                     prob = ifelse(peak[100 * (1:100)], 3, 1))
    causal <- unique(100 * rep(region, 4) - sample(0:99, 120, replace = TRUE))
    variants <- lone_sets(10000, causal, 1e-4 * rexp(length(causal)))
    result <- regress(variants, peak)
    c(result$lower < log(3) && log(3) < result$upper, result$p < 0.05)
  })
  expect_gt(mean(covered[1, ]), 0.9)
  expect_gt(mean(covered[2, ]), 0.4)
})

test_that("one large set does not make an annotation significant", {
  variants <- lone_sets(10000, 100 * (1:40), c(1e-3, rep(1e-4, 39)))
  expect_gt(regress(variants, lone = 1:10000 %in% 91:110)$p, 0.05)
})

test_that("a rare annotation keeps its size in the sample of the background", {
  rare <- 1:1e5 %% 1000 == 7
  common <- 1:1e5 > 6e4
  sample <- background_sample(list(rare, common), c(7, 8), 1:1e5, 5000)
  expect_lt(length(sample$rows), 5200)
  expect_equal(sum(sample$count[rare[sample$rows]]), 100)
  expect_equal(sum(sample$count[common[sample$rows]]), 4e4, tolerance = 0.002)
})

test_that("LD scores that are all missing, as in a QTL run, are not needed", {
  variants <- lone_sets(1000, 100 * (1:10), 1e-4)
  peak <- 1:1000 %% 200 < 20
  without <- regress(variants, peak)
  variants$ld_score <- NA_real_
  expect_equal(regress(variants, peak), without)
  variants$cs <- NA
  expect_error(regress(variants, peak), "no credible sets")
})

test_that("a table without sets is pointed to the paper's method", {
  variants <- data.frame(variant = c("a", "b"), mean = 0, sd = 1)
  expect_error(regress_heritability(variants, variants["variant"]), "paper")
})
