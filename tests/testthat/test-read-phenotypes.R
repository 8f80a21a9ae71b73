ids <- paste0("s", 1:8)
age <- c(31, 45, 52, 38, 60, 27, 49, 41)

covariates_from <- function(lines) {
  phenotypes <- data.frame(chr = 1, start = 1, end = 2, id = "g",
                           t(stats::setNames(age / 7, ids)))
  file <- local_text_file(lines, ".txt")
  suppressMessages(h2d2r:::qtl_data(phenotypes, file, ids))$covariates
}

test_that("covariates are the same in each common layout", {
  layouts <- list(
    plink = c("FID IID age", paste(1:8, ids, age)),
    gcta = paste(ids, ids, age),
    numbered_families = paste(1:8, ids, age),
    bare = paste(ids, age),
    write_csv = c('"","IID","age"', paste(1:8, ids, age, sep = ",")),
    qtltools = paste(c("id", "age"), c(toString(ids), toString(age)), sep = ",")
  )
  for (name in names(layouts)) {
    expect_equal(covariates_from(layouts[[name]]), matrix(age), label = name)
  }
})

test_that("decimal commas and PLINK's missing code are refused", {
  with_dose <- function(dose) c("IID\tdose", paste(ids, dose, sep = "\t"))
  expect_error(covariates_from(with_dose(c("0,5", "1,5"))), "decimal point")
  expect_error(covariates_from(with_dose(replace(age, 2, -9))), "holds -9")
})

test_that("negative numbers as spreadsheets write them are no categories", {
  expect_equal(as_covariate(c("\u22121.5", "\u22122", "3"), 1), c(-1.5, -2, 3))
  expect_error(as_covariate(c("(1.5)", "2-", "3"), 1), "must hold numbers")
})

test_that("a category that is spelt in two ways is refused", {
  sex <- replace(rep(c("male", "female"), 4), 1, "Male")
  expect_error(covariates_from(c("IID sex", paste(ids, sex))),
               "\"Male\" and \"male\"")
})
