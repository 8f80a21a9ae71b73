test_that("sparse LD is checked and mended as dense LD is", {
  skip_if_not_installed("Matrix")
  set.seed(1)
  R <- as.matrix(Matrix::bdiag(replicate(4, cor(grouped_calls(200, c(3, 4))),
                                         simplify = FALSE)))
  mixed <- sample(28)
  gaps <- R
  gaps[3, 1:7] <- gaps[1:7, 3] <- gaps[9, 10] <- NA
  forms <- list(R, R[mixed, mixed], R * lower.tri(R, TRUE), R * upper.tri(R),
                R * tcrossprod(0:27), gaps, diag(28))
  read <- function(R) {
    R <- as_square_matrix(R, "R", keep_sparse = TRUE)
    said <- capture_messages(ld <- ld_from_matrix(R, as.character(1:28), 1))
    list(said, ld$absent, ld$scan$neighbours, ld_block(ld$handle, 1:28),
         cpp_combine_columns(ld$handle, c(2, 20), c(1, -2)))
  }
  for (form in forms) {
    expect_equal(read(Matrix::Matrix(form, sparse = TRUE)), read(form),
                 tolerance = 1e-6)
  }
  expect_error(read(Matrix::Matrix(replace(R, 2, 0), sparse = TRUE)),
               "not symmetric")
})

test_that("sparse LD is fitted without a dense copy", {
  skip_if_not_installed("Matrix")
  R <- Matrix::bdiag(rep(list(0.9^abs(outer(1:20, 1:20, "-"))), 10))
  z <- 8 * R[, 30] - 7 * R[, 150]
  fit <- function(R) withr::with_seed(1, h2d2_rss(z, R, 1e5))
  sparse <- with_replaced("cpp_view_matrix", stop, fit(R))
  expect_lt(max(abs(sparse$cl - fit(as.matrix(R))$cl)), 0.05)
  expect_equal(check_ld(z, R, 1e5)$expected_z,
               check_ld(z, as.matrix(R), 1e5)$expected_z, tolerance = 1e-4)
})

test_that("made-up labels order the LD only when z has them too", {
  R <- as.data.frame(0.5^abs(outer(1:3, 1:3, "-")))
  first_row <- function(z) {
    ld_column(locus_of_arguments(z, R, NULL, 1e4, "wald", 1)$ld, 1)
  }
  expect_equal(first_row(c(V3 = 1, V1 = 2, V2 = 3)), c(1, 0.25, 0.5))
  expect_equal(first_row(c(c = 1, a = 2, b = 3)), c(1, 0.5, 0.25))
})
