two <- two_studies()
z <- two$z
R <- two$R
X <- two$X
ids <- two$variants
plain <- seeded_joint(z, R)

expect_refused <- function(code, message) {
  expect_error(code, message, class = "h2d2r_error")
}

# Up to Monte Carlo error, for inputs that change the order of the variants.
expect_alike <- function(fit, other = plain) {
  expect_lt(max(abs(fit$pip[ids] - other$pip[ids])), 0.06)
  expect_equal(fit$z[ids, ], other$z[ids, ])
}

test_that("scores may be a list, a matrix or a data frame", {
  for (table in list(
    do.call(cbind, z), data.frame(z), data.frame(id = ids, z, row.names = NULL),
    data.frame(id = factor(ids), z, row.names = NULL), lapply(z, unname),
    data.table::data.table(ids, a = z$a, b = z$b)
  )) {
    expect_identical(seeded_joint(table, R), plain)
  }
  numbered <- seeded_joint(unname(lapply(z, unname)), lapply(R, unname))
  expect_equal(unname(numbered$pip), unname(plain$pip))
  expect_equal(dimnames(numbered$cl),
               list(as.character(1:120), c("study1", "study2")))
})

test_that("LD may be dense, sparse or genotypes, by name or by order", {
  expect_identical(seeded_joint(z, rev(R)), plain)
  expect_identical(seeded_joint(z, unname(R)), plain)
  expect_identical(seeded_joint(z, lapply(R, as.data.frame)), plain)
  own <- function(...) seeded_joint(z, ..., R_finite = FALSE)
  expect_alike(own(X = X))
  expect_alike(own(R["b"], X = X["a"]))
  expect_alike(own(X = lapply(X, as.data.frame)))
  skip_if_not_installed("Matrix")
  expect_alike(seeded_joint(z, lapply(R, Matrix::Matrix, sparse = TRUE)))
  expect_alike(own(X = lapply(X, Matrix::Matrix, sparse = TRUE)))
})

test_that("variants are matched by name, however they are ordered or spelt", {
  withr::local_seed(1)
  at <- sample(120)
  expect_identical(seeded_joint(list(a = z$a, b = z$b[at]), R), plain)
  expect_alike(seeded_joint(list(a = z$a[at], b = z$b),
                            list(R$a, R$b[at, at])))
  spelt <- stats::setNames(z$b, paste0("chr", sub("_", ":", ids), ":A:G"))
  expect_identical(seeded_joint(list(a = z$a, b = spelt[at]), R), plain)

  automatic <- paste0("V", 1:120)
  named <- lapply(z, stats::setNames, automatic)
  named$b <- named$b[at]
  fit <- seeded_joint(named, lapply(R, `dimnames<-`, list(NULL, automatic)))
  expect_equal(unname(fit$pip), unname(plain$pip))
})

test_that("the variants are the union of those with a place in some z", {
  fit <- seeded_joint(list(a = z$a[1:90], b = z$b[21:110]),
                      list(R$a[1:100, 1:100], R$b))
  expect_named(fit$pip, ids[1:110])
  expect_equal(unname(fit$observed), cbind(1:110 <= 90, 1:110 > 20))
  # Without LD a variant has no effect; with LD but no score it may.
  expect_true(all(fit$sd[101:110, "a"] == 0))
  expect_true(all(fit$sd[91:100, "a"] > 0))
  expect_sets_hold(fit, 40)
})

test_that("missing scores stay candidates, and scores without LD are named", {
  fit <- seeded_joint(list(a = z$a, b = replace(z$b, 40, NA)), R)
  expect_sets_hold(fit, 40)
  expect_equal(fit$effects$status, c("effect", "effect"))

  R$b[5, ] <- R$b[, 5] <- NA
  for (ld in list(R$b, R$b[-5, -5])) {
    expect_warning(fit <- seeded_joint(z, list(R$a, ld)),
                   paste0("Study b: Set aside: variant ", ids[5], " .no LD"))
    expect_equal(fit$z[5, "b"], z$b[[5]])
    expect_false(fit$observed[5, "b"])
  }
})

test_that("n, maf and overlap mean the same in each of their forms", {
  fit <- seeded_joint(z, R, c(1e5, 5e4))
  expect_equal(fit$n, c(a = 1e5, b = 5e4))
  for (n in list(c(b = 5e4, a = 1e5), list(1e5, rep(5e4, 120)),
                 data.frame(b = 5e4, a = 1e5),
                 cbind(a = rep(1e5, 120), b = 5e4))) {
    expect_identical(seeded_joint(z, R, n), fit)
  }
  uneven <- stats::setNames(seq(9e4, 1e5, length.out = 120), ids)
  expect_identical(seeded_joint(z, R, list(1e5, rev(uneven))),
                   seeded_joint(z, R, list(1e5, unname(uneven))))

  frequency <- vapply(X, colMeans, numeric(120)) / 2
  for (maf in list(frequency, data.frame(frequency)[120:1, 2:1],
                   list(unname(frequency[, 1]), rev(frequency[, 2])))) {
    expect_equal(seeded_joint(z, R, maf = maf)$maf,
                 pmin(frequency, 1 - frequency))
  }

  overlap <- matrix(c(1, 0.3, 0.3, 1), 2, dimnames = list(names(z), names(z)))
  for (given in list(0.3, unname(overlap), data.frame(overlap[2:1, 2:1]))) {
    expect_equal(seeded_joint(z, R$a, overlap = given)$overlap, overlap)
  }
})

test_that("one LD matrix never means no overlap in silence", {
  expect_warning(fit <- seeded_joint(list(z$a, z$a), R$a, overlap = NULL),
                 class = "h2d2r_overlap_estimated")
  expect_gt(fit$overlap[1, 2], 0.9)
  expect_warning(
    seeded_joint(list(a = z$a, b = -z$a[-1]), list(R$a, R$a[-1, -1]),
                 overlap = NULL),
    "a and b have parts of the same LD", class = "h2d2r_overlap_assumed"
  )
  expect_identical(expect_silent(seeded_joint(z, R, overlap = NULL)), plain)
})

test_that("fits take one variant, and from 1 to 16 studies", {
  expect_gt(seeded_joint(cbind(a = 8, b = 7), 1)$pip, 0.99)
  expect_equal(seeded_joint(z["a"], R$a)$pip,
               withr::with_seed(1, h2d2_rss(z$a, R$a, 1e5))$pip)

  few <- X$a[, 36:45]
  many <- withr::with_seed(1, replicate(17, joint_scores(few, 5, 8)))
  fit <- seeded_joint(data.frame(id = colnames(few), many[, -1]), cor(few))
  expect_equal(fit$effects$status, rep("effect", 16))
  expect_refused(seeded_joint(many, cor(few)), "17 studies.*at most 16")
})

test_that("huge scores are fitted", {
  huge <- withr::with_seed(1, Map(joint_scores, X, 40, c(150, -100)))
  fit <- seeded_joint(huge, R)
  expect_sets_hold(fit, 40)
  expect_equal(fit$effects$effect, c(150, -100) / sqrt(1e5), tolerance = 0.03)
})

test_that("a study at odds with its LD is named and left out", {
  z$b <- z$b * withr::with_seed(1, sample(c(-1, 1), 120, replace = TRUE))
  expect_warning(fit <- seeded_joint(z, R), "Study b: .*LEFT OUT",
                 class = "h2d2r_study_left_out")
  expect_sets_hold(fit, 40)
  expect_equal(fit$effects$status, c("effect", "not measured"))
})

test_that("studies that count opposite alleles are refused", {
  flipped <- order(-abs(R$a[, 40]))[2]
  signs <- replace(rep(1, 120), flipped, -1)
  scores <- list(a = z$a, b = z$b * signs)
  named <- paste("a and b counts opposite alleles, probably of variant",
                 ids[flipped])
  expect_refused(seeded_joint(scores, list(R$a, R$b * outer(signs, signs))),
                 named)
  X$b[, flipped] <- 2 - X$b[, flipped]
  expect_refused(seeded_joint(scores, X = X), named)
  expect_refused(seeded_joint(z, list(R$a * outer(signs, signs), R$b^2)),
                 "b, which has no negative")
})

test_that("names whose alleles disagree are refused", {
  ending <- function(x, alleles) stats::setNames(x, paste0(ids, alleles))
  alleles <- replace(rep("_A_G", 120), 7, "_G_A")
  expect_refused(
    seeded_joint(list(a = ending(z$a, "_A_G"), b = ending(z$b, alleles)),
                 lapply(R, unname)),
    paste0("1 variant: `z` of a has ", ids[7], "_A_G and `z` of b has")
  )
  # Also when only the LD names them, as PLINK's exported genotypes do.
  counted <- Map(function(x, allele) `colnames<-`(x, paste0(ids, allele)), X,
                 list("_A", replace(rep("_A", 120), 7, "_G")))
  expect_refused(seeded_joint(z, X = counted), "LD of b has .*_G")

  # An insertion and a deletion in one study are two variants.
  both <- c(`1_5_A_AT` = 8, `1_5_AT_A` = 0)
  fit <- seeded_joint(list(both, rev(both)), list(diag(2), diag(2)))
  expect_equal(fit$z[, 2], both)
})

test_that("nothing without names is matched to studies that differ", {
  turned <- list(a = z$a, b = rev(z$b))
  unnamed <- "does not name its variants"
  expect_refused(seeded_joint(turned, unname(R$a)), paste("`R`", unnamed))
  expect_refused(seeded_joint(turned, X = unname(X$a)), paste("`X`", unnamed))
  expect_refused(seeded_joint(turned, R, n = 1e5 + 1:120), unnamed)
  for (name in c("maf", "position", "prior_weights", "a")) {
    given <- stats::setNames(list(1:120 / 1000), name)
    expect_refused(do.call(seeded_joint, c(list(turned, R), given)),
                   paste0("`", name, "` ", unnamed))
  }
  shorter <- list(a = unname(z$a), b = unname(z$b[-1]))
  panels <- lapply(list(X$a, X$b[, -1]), function(x) as.data.frame(unname(x)))
  expect_refused(seeded_joint(shorter, X = panels), "a and b lack names")
  names(turned$b)[3] <- ""
  expect_refused(seeded_joint(turned, R), "Scores of b lack names")
})

test_that("other bad input is refused with its cause", {
  with_b <- function(b) seeded_joint(list(a = z$a, b = b), R)
  expect_refused(with_b(z$b * NA), "Study b: `z` has no scores. Leave")
  expect_refused(with_b(z$b[c(1, 1:120)]), "Study b: `z` has several scores")
  expect_refused(with_b(replace(z$b, 3, Inf)), "Study b: `z` is infinite")
  expect_refused(with_b(c(rs1 = 1)), "shares no variant")
  expect_refused(seeded_joint(z$a, R), "a list with a vector of z-scores")
  expect_refused(seeded_joint(z[c(1, 1)], R), "two studies named a")
  expect_refused(seeded_joint(z), "Give `R`")
  expect_refused(seeded_joint(z, R["a"]), "`R` has no entry for b")
  expect_refused(seeded_joint(z, R[c(1, 1, 2)]), "several entries for a")
  expect_refused(seeded_joint(z, R$a[c(1, 1:120), c(1, 1:120)]),
                 "`R` has several entries for variant")
  expect_refused(seeded_joint(z, R, 1:3 * 1e4), "or one for each study")
  expect_refused(seeded_joint(z, R, maf = c(rs1 = 0.1, rs2 = 0.2)),
                 "`maf` has none of the variants")
  expect_refused(seeded_joint(z, R, overlap = diag(3)), "each of a and b")
  expect_refused(seeded_joint(z, R, overlap = 1), "only repeats")
})

test_that("susieR's arguments are ignored, unless they change the model", {
  expect_message(
    fit <- seeded_joint(z, R, L = 10, refine = TRUE,
                        estimate_residual_variance = FALSE),
    "Ignoring `L` and `refine`"
  )
  expect_identical(fit, plain)
  expect_refused(seeded_joint(z, R, estimate_residual_variance = TRUE),
                 "Leave out")
  expect_refused(seeded_joint(z, R, z_ld_weight = 0.1), "cannot fit the model")
  expect_refused(h2d2_joint(bhat = z, shat = z, R = R, n = 1e5), "their ratio")
})
