quick <- h2d2_control(threads = 1, progress = FALSE)

# Two populations with unlike LD among the same named variants.
two_populations <- function() {
  roots <- list(x = example_root(seq(300, 596, by = 4)),
                y = example_root(seq(302, 598, by = 4)))
  lapply(roots, `colnames<-`, paste0("rs", 101:175))
}

scores_of <- function(roots, theta) {
  Map(function(root, k) {
    stats::setNames(z_on(root, theta[, k]), colnames(root))
  }, roots, seq_along(roots))
}

test_that("long joint runs match the exact posteriors", {
  set.seed(1)
  control <- h2d2_control(cl_mcse = 0.001, progress = FALSE)
  cases <- dget(test_path("fixtures", "joint-exact.dput"))
  expect_length(cases, 4)
  for (name in names(cases)) {
    case <- cases[[name]]
    fit <- do.call(h2d2_joint, c(case$input, list(
      z_method = "score", R_mismatch = "none", control = control
    )))
    unit <- rep(sqrt(case$input$n), each = nrow(fit$cl))
    moments <- c(fit$mean * unit - case$mean, fit$sd * unit - case$sd)
    expect_lt(max(abs(c(fit$cl - case$cl, fit$pip - case$pip))), 0.005,
              label = name)
    expect_lt(max(abs(moments)) / max(case$sd), 0.02, label = name)
  }
})

test_that("one study gives the fit of h2d2_rss()", {
  X <- fam118a$X[1:250, ]
  alone <- withr::with_seed(1, suppressWarnings(
    h2d2_rss(fam118a$z, X = X, n = 358)
  ))
  joint <- withr::with_seed(1, suppressWarnings(
    h2d2_joint(list(only = fam118a$z), X = X, n = 358)
  ))
  expect_identical(joint$pip, alone$pip)
  expect_identical(joint$cl[, "only"], alone$cl)
  expect_identical(joint$mean[, "only"], alone$mean)
  expect_identical(joint$sets, alone$sets)
  expect_identical(joint$h2["only", ], alone$h2)
  expect_identical(joint$signals$probability, alone$signals$probability)
})

test_that("joint ranks are uniform, beyond the hot window and with overlap", {
  set.seed(1)
  size <- 400
  roots <- list(example_root(1:size), example_root(500 + 1:size))[c(1, 1, 2)]
  R <- lapply(roots, crossprod)
  # The exact cases have sources that share a matrix, so here none does.
  ld <- lapply(R, cpp_view_matrix)
  # The first two studies share people.
  noise <- t(chol(matrix(c(1, 0.5, 0, 0.5, 1, 0, 0, 0, 1), 3)))
  mixing <- solve(noise)
  gain <- cbind(1, 0.7, runif(size) * (runif(size) < 0.8))
  weights <- pattern_weights(as_sharing("traits", c("a", "b", "c")))
  a <- rep(c(0.002, 0.006), size / 2)
  summaries <- function(x) {
    c(R[[1]][100, ] %*% x[, 1:2], R[[3]][250, ] %*% x[, 3], colSums(x^2),
      sum(x[, 1] * x[, 3]))
  }
  expect_uniform(replicate(200, {
    gammas <- rgamma(size + 1, c(a, 5000))
    scale <- 1e5 * gammas[1:size] / sum(gammas)
    pattern <- sample(length(weights), size, TRUE, weights) - 1
    r <- c(0, 0.6, 0.98)[pattern %/% 8 + 1]
    acts <- outer(pattern, 2^(0:2), `%/%`) %% 2
    theta <- sqrt(scale * rexp(size)) * gain * acts *
      (sqrt(r) * rnorm(size) + sqrt(1 - r) * matrix(rnorm(3 * size), size))
    errors <- matrix(rnorm(3 * 358), 358) %*% t(noise)
    z <- sapply(1:3, function(k) {
      R[[k]] %*% theta[, k] + crossprod(roots[[k]], errors[, k])
    })
    sources <- lapply(1:3, function(k) {
      list(mu = drop(z %*% mixing[k, ]), w = ld[[k]], mixing = mixing[k, ],
           bounded = TRUE, squares = 0)
    })
    sampled <- run_sampler(
      sources, ld, gain, 1e5,
      list(a = a, b = 5000, correlations = c(0, 0.6, 0.98), weights = weights),
      list(control = brief, coverage = 0.95, min_abs_corr = 0.5)
    )
    start <- sampled$draws$start
    drawn <- sapply(seq(1, length(start) - 1, by = 8), function(i) {
      at <- start[i] + seq_len(start[i + 1] - start[i])
      x <- matrix(0, size, 3)
      x[sampled$draws$variant[at], ] <- t(sampled$by_study$theta[, at])
      summaries(x)
    })
    gaps <- drawn - summaries(theta * (scale >= 0.01))
    (rowSums(gaps < 0) + runif(7) * (rowSums(gaps == 0) + 1)) / (ncol(gaps) + 1)
  }))
})

test_that("chains weigh joint modes that differ in three effects", {
  # As for one study: the data cannot choose, and the prior favours the first.
  side <- rep(c(1, -1), each = 3)
  R <- cov2cor(diag(6) - tcrossprod(side) / 6)
  z <- R %*% c(30, 30, 30, 0, 0, 0) %*% t(c(1, 0.8))
  set.seed(1)
  fit <- h2d2_joint(z, R, 1e6, z_method = "score", b = 1000, overlap = 0.3,
                    a = c(2, 1, 1, 1, 1, 1) / 1e4, R_mismatch = "none",
                    control = h2d2_control(chains = 24, cl_mcse = 0.005))
  expect_true(fit$diagnostics$converged)
  expect_lt(max(abs(fit$pip - rep(2:1 / 3, each = 3))), 0.02)
})

test_that("overlap is estimated, aloud, for studies with the same LD", {
  set.seed(1)
  root <- example_root()
  R <- crossprod(root)
  truth <- matrix(c(1, 0.6, 0, 0.6, 1, -0.3, 0, -0.3, 1), 3)
  # A strong shared effect must not pass for shared people.
  z <- crossprod(root, matrix(rnorm(3 * 358), 358) %*% chol(truth)) +
    15 * R[, 400]
  expect_warning(fit <- h2d2_joint(z, R, 1e5, control = quick),
                 class = "h2d2r_overlap_estimated")
  expect_lt(max(abs(fit$overlap - truth)), 0.25)
  expect_equal(unname(h2d2_joint(z, R, 1e5, overlap = 0)$overlap), diag(3))
})

test_that("a score missing from one overlapping trait hides no signal", {
  set.seed(2)
  root <- example_root(seq(1, 930, by = 3))
  R <- crossprod(root)
  overlap <- diag(0.4, 3) + 0.6
  found <- replicate(12, {
    causal <- sample(310, 1)
    z <- crossprod(root, matrix(rnorm(3 * 358), 358) %*% chol(overlap)) +
      outer(R[, causal], c(12, 0, 9))
    z[c(causal, sample(310, 30)), 1] <- NA
    z[setdiff(sample(310, 40), causal), 2] <- NA
    fit <- suppressWarnings(
      h2d2_joint(z, R, 1e5, overlap = overlap, control = quick)
    )
    c(sets = length(fit$sets$cs), holds = causal %in% unlist(fit$sets$cs))
  })
  expect_gte(sum(found["holds", ]), 11)
  expect_lte(sum(found["sets", ]), 13)
})

test_that("a study at odds with its LD is named, and spoils no other", {
  set.seed(1)
  roots <- two_populations()
  z <- scores_of(roots, cbind(effects_at(75, 30, 12), effects_at(75, 30, 12)))
  R <- lapply(roots, crossprod)
  z$y <- z$y * sample(c(-1, 1), 75, TRUE) * 3
  expect_warning(fit <- h2d2_joint(z, R, 1e5, control = quick),
                 "Study y.*LEFT OUT", class = "h2d2r_study_left_out")
  alone <- h2d2_rss(z$x, R$x, 1e5, control = quick)
  expect_lt(max(abs(fit$pip - alone$pip)), 0.05)
  expect_equal(fit$effects$status[1:2], c("effect", "not measured"))
})

test_that("patterns of sharing are learned from signals", {
  set.seed(1)
  roots <- two_populations()[c(1, 2, 1)]
  names(roots) <- c("x", "y", "null")
  R <- lapply(roots, crossprod)
  fit_at <- function(size, sharing = "ancestries") {
    theta <- outer(effects_at(75, sample(75, 1), size), c(1, 1, 0))
    h2d2_joint(scores_of(roots, theta), R, 1e5, overlap = 0, sharing = sharing,
               control = quick)
  }
  learned <- learn_sharing(lapply(rep(10, 25), fit_at))
  margins <- pattern_margins(pattern_weights(learned))
  expect_gt(min(margins$study[1:2]), 0.9)
  expect_lt(margins$study[3], 0.25)
  expect_gt(margins$correlation[3], 0.75)
  expect_equal(fit_at(7, learned)$effects$status[3], "no effect")
  expect_output(print(learned), "Effects act in: x")
})

test_that("a cause that one study scored but its LD lacks is still found", {
  set.seed(1)
  X <- list(a = joint_genotypes(1:179), b = joint_genotypes(180:358))
  R <- lapply(X, cor)
  found <- vapply(seq(3, 120, by = 3), function(causal) {
    z <- lapply(X, joint_scores, causal, 9)
    R$a <- R$a[-causal, -causal]
    fit <- suppressWarnings(h2d2_joint(z, R, 1e5, overlap = 0, control = quick))
    c(sets = length(fit$sets$cs), holds = causal %in% unlist(fit$sets$cs))
  }, c(sets = 0, holds = 0))
  expect_gte(sum(found["holds", ]), 36)
  expect_lte(sum(found["sets", ]), 42)
})
