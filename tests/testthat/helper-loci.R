# Genotypes of the shipped example as unit-length columns: real LD.
example_root <- function(columns = seq_len(ncol(fam118a$X))) {
  X <- unname(scale(h2d2r::fam118a$X[, columns]))
  X / sqrt(nrow(X) - 1)
}

# Wald z-scores for effects `theta`, in z units, on the LD of `root`.
z_on <- function(root, theta, n = 1e5) {
  r <- drop(crossprod(root, root %*% theta + rnorm(nrow(root)))) / sqrt(n)
  r * sqrt(n / (1 - r^2))
}

effects_at <- function(size, causal, theta) {
  replace(numeric(size), causal, theta)
}

# Whether each set holds a causal variant, and each causal variant is in a set.
expect_sets_hold <- function(fit, causal) {
  sets <- fit$sets$cs
  expect_length(sets, length(causal))
  expect_true(all(causal %in% unlist(sets)))
  expect_true(all(vapply(sets, function(set) any(set %in% causal), NA)))
}

example_fit <- local({
  fit <- NULL
  function() {
    if (is.null(fit)) {
      fit <<- withr::with_seed(1, h2d2(
        fam118a$X, fam118a$y, position = fam118a$variants$pos
      ))
    }
    fit
  }
})

# Real LD of 120 variants, for all the example's people or one half of them.
joint_genotypes <- function(people = 1:358) {
  X <- h2d2r::fam118a$X
  X[people, colMeans(X) > 0.2 & colMeans(X) < 1.8][, 1:120 * 2]
}

# Named scores for `effects`, in z units, at the variants `causal` of `panel`.
joint_scores <- function(panel, causal, effects) {
  root <- scale(panel) / sqrt(nrow(panel) - 1)
  z_on(root, effects_at(ncol(panel), causal, effects))
}

# Two studies with their own LD, and one effect on both.
two_studies <- function() {
  X <- list(a = joint_genotypes(1:179), b = joint_genotypes(180:358))
  z <- withr::with_seed(1, lapply(X, joint_scores, 40, 9))
  list(z = z, X = X, R = lapply(X, stats::cor), variants = colnames(X$a))
}

seeded_joint <- function(z, R = NULL, n = 1e5, ..., overlap = 0) {
  withr::with_seed(1, h2d2_joint(z, R, n, ..., overlap = overlap))
}

# One strong signal at variant 74, which has no perfect proxy, and a study for
# each thing that can be said of it. The scores are at their expectation.
five_verdicts <- function() {
  R <- stats::cor(joint_genotypes())
  effects <- c(up = 30, down = -30, null = 0, tiny = 0.5, absent = 0)
  z <- lapply(effects, `*`, R[, 74])
  far <- abs(R[, 74]) < 0.3
  z$absent <- z$absent[far]
  seeded_joint(
    z, list(R, R, R, R, R[far, far]), c(1e5, 1e5, 1e5, 100, 1e5),
    z_method = "score", R_mismatch = "none",
    position = stats::setNames(1000 * seq_len(120), colnames(R))
  )
}

expect_uniform <- function(ranks) {
  for (i in seq_len(nrow(ranks))) {
    expect_gt(chisq.test(tabulate(ceiling(8 * ranks[i, ]), 8))$p.value, 0.001)
  }
}

brief <- h2d2_control(threads = 1, cl_mcse = 0.5, min_sweeps = 100)
