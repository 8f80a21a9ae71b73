paper_model <- function(variants, annotations) {
  stats::lm(y ~ ., data.frame(
    y = log(variants$mean^2 + variants$sd^2),
    f = log(variants$maf * (1 - variants$maf)), l = log(variants$ld_score),
    annotations[setdiff(names(annotations), c("variant", "chr", "pos"))]
  ))
}

regress_as_paper <- function(...) regress_heritability(..., method = "paper")

expect_like_lm <- function(result, model) {
  testthat::expect_equal(as.matrix(result[c("estimate", "se", "p")]),
                         stats::coef(summary(model))[, -3], ignore_attr = TRUE)
}

test_that("ordinary errors equal lm(), with collinear and missing values", {
  set.seed(1)
  variants <- simulated_effects()
  peak <- clumped(3000, 0.2)
  annotations <- data.frame(variants[1], peak, gap = !peak, none = FALSE,
                            score = c(NA, rnorm(2999, 1e4)))
  expect_message(
    expect_message(
      result <- regress_as_paper(variants, annotations, se = "ordinary"),
      "gap and none"
    ),
    "Left out 1 tag"
  )
  expect_like_lm(result, paper_model(variants, annotations))
  expect_equal(result$p_adjusted, c(NA, NA, NA, p.adjust(result$p[4:5], "BH")))
})

test_that("block errors equal refitting without each block", {
  set.seed(2)
  variants <- simulated_effects()
  annotations <- data.frame(variants[1], peak = clumped(3000, 0.2))
  whole <- coef(paper_model(variants, annotations))
  shifts <- vapply(1:12, function(block) {
    kept <- variants$region != block
    coef(paper_model(variants[kept, ], annotations[kept, ])) - whole
  }, whole)
  result <- regress_as_paper(variants, annotations)
  expect_equal(result$se, unname(sqrt(rowSums(shifts^2))), tolerance = 1e-6)
  intervals <- drawn(expect_draws(plot(result)), "GeomSegment")
  tested <- result[order(result$p), ]
  expect_equal(intervals$x, tested$lower[!is.na(tested$p_adjusted)])
})

test_that("an annotation of one block gets no standard error", {
  set.seed(3)
  variants <- simulated_effects()
  lone <- variants$region == 1
  variants$sd[lone] <- 100 * variants$sd[lone]
  result <- regress_as_paper(variants, data.frame(variants[1], lone))
  expect_equal(is.na(result$p), c(FALSE, FALSE, FALSE, TRUE))
  expect_error(regress_as_paper(variants[lone, ], data.frame(id = "v1")),
               "at least 5 regions")
})

test_that("tags stand for their proxies, and variants set aside are left out", {
  set.seed(4)
  variants <- simulated_effects()
  tags <- seq(1, 3000, by = 2)
  variants$tag <- variants$variant[rep(tags, each = 2)]
  variants[1:2, c("mean", "sd")] <- 0
  fitted <- variants[tags[-1], ]
  variants[c("mean", "sd")] <- variants[rep(tags, each = 2), c("mean", "sd")] *
    sqrt(c(0.3, 0.7))
  peak <- runif(3000) < 0.2
  expect_like_lm(
    regress_as_paper(variants, data.frame(variants[1], peak), "ordinary"),
    paper_model(fitted, data.frame(peak = (peak[tags] | peak[tags + 1])[-1]))
  )
})

test_that("the regression on the paper's chr22 equals lm()", {
  paper <- prostate_variants(
    shared_path("data", "prostate", "variant_info_in_chr22.txt.gz")
  )
  annotations <- annotate_variants(
    paper, tables = paper[c("variant", "gene_based_anno", "features")]
  )
  expect_gt(ncol(annotations), 60)
  expect_like_lm(
    suppressMessages(regress_as_paper(paper, annotations, "ordinary")),
    paper_model(paper, annotations)
  )
})
