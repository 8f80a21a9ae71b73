test_that("each form of in-sample LD is that of the residuals from lm()", {
  set.seed(1)
  # Low rank, low rank made dense, dense, and dense in several blocks of people.
  for (shape in list(c(45, 1603), c(45, 101), c(70, 37), c(4200, 21))) {
    X <- matrix(rbinom(prod(shape), 2, 0.3), shape[1])
    design <- cbind(1, rnorm(shape[1]), X[, 2],
                    X[, 3] + rnorm(shape[1], sd = 1e-4))
    y <- rnorm(shape[1])
    trait <- adjust_trait(y, design)
    regression <- list(scale = rep(1, shape[1]), basis = trait$basis,
                       trait = trait$residual / sqrt(trait$yty))
    found <- cpp_summarise_genotypes(X, dim(X), regression, TRUE, 2)
    some <- c(1, 3:18, shape[2])
    left <- unname(resid(lm(X[, some] ~ design)))
    expect_equal(found$length[2], 0)
    expect_equal(found$correlation[some], c(cor(left, resid(lm(y ~ design)))),
                 tolerance = 1e-7)
    expect_lt(max(abs(ld_block(found$ld, some) - cor(left))), 1e-5)
  }
})
