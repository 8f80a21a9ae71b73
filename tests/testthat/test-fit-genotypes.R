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

test_that("LD in low rank gives the posterior of the dense matrix", {
  set.seed(2)
  X <- scale(grouped_calls(200, rep(8, 200)), scale = FALSE)
  y <- c(scale(X[, 5] - 0.8 * X[, 900] + rnorm(200)))
  dense <- h2d2_ss(crossprod(X), c(crossprod(X, y)), sum(y^2), 200)
  fit <- h2d2(X, y)
  expect_length(fit$sets$cs, 2)
  expect_lt(max(abs(fit$cl - dense$cl)), 0.06)
})
