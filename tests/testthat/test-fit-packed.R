test_that("every store gives lm()'s residual LD, over blocks of people too", {
  skip_if_not_installed("Matrix")
  set.seed(1)
  calls <- grouped_calls(4301, c(9, 9))
  calls[runif(length(calls)) < 0.02] <- NA
  people <- sample(4301, 4200)
  X <- calls[people, ]
  design <- cbind(1, rnorm(4200))
  weights <- rexp(4200)
  y <- rnorm(4200)
  filled <- ifelse(is.na(X), colMeans(X, na.rm = TRUE)[col(X)], X)
  left <- sqrt(weights) * lm.wfit(design, filled, weights)$residuals
  panel <- read_plink(local_plink(calls))
  packed <- packed_genotypes(panel, 1:18, people, panel$variants$id)
  dosages <- packed
  dosages$batches <- list(cpp_pack_dosages(calls[, 1:5]),
                          cpp_pack_calls(calls[, -(1:5)]))
  stores <- list(X, `storage.mode<-`(X, "integer"), packed, dosages,
                 Matrix::Matrix(X, sparse = TRUE))
  for (store in stores) {
    summary <- cpp_summarise_genotypes(
      store, dim(store), weighted_regression(design, weights, y), TRUE, 2
    )
    expect_equal(cpp_multiply_matrix(summary$ld, diag(18)),
                 unname(cov2cor(crossprod(left))), tolerance = 1e-5)
    expect_equal(summary$correlation * summary$length,
                 c(crossprod(left, y / sqrt(weights))))
  }
})

test_that("a gene's genotypes are held at two bits a call", {
  set.seed(2)
  panel <- read_plink(local_plink(random_calls(2000, 200)))
  packed <- packed_genotypes(panel, 1:200, 1:2000, panel$variants$id)
  expect_lt(length(serialize(packed, NULL)), 2000 * 200 / 3)
})
