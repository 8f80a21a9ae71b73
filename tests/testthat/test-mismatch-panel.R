# The study is half of the example's people, and the panel is the other half, so
# the panel lacks some of the study's haplotypes and has others.
halves <- function(seed, size = 300) {
  set.seed(seed)
  X <- unname(h2d2r::fam118a$X[, sample(930 - size, 1) + seq_len(size)])
  study <- sample(358) <= 179
  X <- X[, apply(X[study, ], 2, var) > 0 & apply(X[!study, ], 2, var) > 0]
  list(root = scale(X[study, ]) / sqrt(178), panel = X[!study, ],
       causal = sample(ncol(X), 1))
}

sets_hold <- function(fit, causal) {
  vapply(fit$sets$cs, function(set) any(set %in% causal), NA)
}

test_that("with one signal, a panel's error costs nothing", {
  for (strength in c(17, 100, 300)) {
    found <- lapply(1:12, function(seed) {
      locus <- halves(seed)
      theta <- effects_at(ncol(locus$root), locus$causal, strength)
      z <- z_on(locus$root, theta, 1e6)
      fit <- suppressWarnings(
        h2d2_rss(z, X = locus$panel, n = 1e6, R_finite = 90)
      )
      exact <- h2d2_rss(z, crossprod(locus$root), 1e6)
      c(true = sum(sets_hold(fit, locus$causal)), sets = length(fit$sets$cs),
        size = length(unlist(fit$sets$cs)), exact = length(exact$sets$cs$L1))
    })
    total <- Reduce(`+`, found)
    # An error this large leaves a locus or two with no set.
    expect_gte(total[["true"]], 10)
    expect_lte(total[["sets"]], total[["true"]] + 1)
    expect_lt(total[["size"]], 1.5 * total[["exact"]])
  }
})

test_that("a sound panel is not refused for one haplotype that it miscounts", {
  for (seed in c(375, 976, 1188)) {
    set.seed(seed)
    X <- unname(fam118a$X[, sample(630, 1) + 1:300])
    panel <- X[sample(358, 150, TRUE), ]
    varies <- apply(panel, 2, var) > 0
    root <- scale(X[, varies]) / sqrt(357)
    causal <- sample(order(-colSums(root^4))[1:100], 1)
    z <- z_on(root, effects_at(ncol(root), causal, 100), 1e6)
    fit <- h2d2_rss(z, X = panel[, varies], n = 1e6)
    # The contrasts alone make it out to be three times as noisy, or more.
    expect_gt(fit$mismatch$tau, 3 * 100^2 / 150)
    expect_true(all(sets_hold(fit, causal)))
  }
})

test_that("a large panel of unknown size is not refused", {
  saved <- readRDS(test_path("fixtures", "large-panel.rds"))
  R <- cor(t(array(as.integer(saved$X), dim(saved$X))))
  set.seed(1)
  diagnosed <- vapply(saved$loci, function(locus) {
    fit <- expect_silent(h2d2_rss(locus$z, R, 275768, z_method = "score"))
    expect_sets_hold(fit, locus$causal)
    check <- check_ld(locus$z, R, 275768, z_method = "score")
    attr(check, "diagnosis")$mismatch$verdict
  }, "")
  # At the others, only effects that run away show the error.
  expect_equal(diagnosed[2:3], c("widened", "widened"))
})

test_that("effects that run away overturn a verdict of exact LD", {
  sampler <- run_sampler
  only_widened <- function(sources, ...) {
    if (!is.null(sources[[1]]$widened)) sampler(sources, ...)
  }
  set.seed(1)
  root <- example_root(401:500)
  z <- z_on(root, effects_at(100, 50, 12))
  with_replaced("run_sampler", only_widened, {
    fit <- expect_silent(h2d2_rss(z, crossprod(root), 1e5))
    joint <- h2d2_joint(list(a = z), list(a = crossprod(root)), 1e5)
  })
  expect_equal(fit$mismatch$verdict, "widened")
  expect_sets_hold(fit, 50)
  expect_equal(joint$mismatch$a$verdict, "widened")
})

test_that("sets hold the cause when most scores are missing", {
  held <- unlist(lapply(1:20, function(seed) {
    locus <- halves(seed)
    z <- z_on(locus$root, effects_at(ncol(locus$root), locus$causal, 20))
    z[runif(length(z)) < 0.6 | seq_along(z) == locus$causal] <- NA
    fit <- suppressWarnings(h2d2_rss(z, crossprod(locus$root), 1e5))
    expect_equal(unname(fit$observed), !is.na(z))
    sets_hold(fit, locus$causal)
  }))
  expect_gte(sum(held), 18)
  expect_lte(sum(!held), 1)
})

test_that("every form of the same LD gives the same posterior", {
  panel <- read_plink(example_path("eur.bed"))
  X <- panel_genotypes(panel, 1:1700)
  set.seed(1)
  root <- scale(X) / sqrt(357)
  z <- z_on(root, effects_at(1700, c(400, 1200), c(14, -8)))
  maf <- colMeans(X) / 2
  for (size in list(FALSE, 358)) {
    fit <- function(...) h2d2_rss(z, n = 1e5, R_finite = size, maf = maf, ...)
    dense <- fit(R = cor(X))
    expect_sets_hold(dense, c(400, 1200))
    # Hard calls are held as bits, and anything else as a factor.
    for (form in list(fit(X = X), fit(X = root))) {
      expect_equal(form$mismatch, dense$mismatch, tolerance = 1e-3)
      expect_lt(max(abs(form$cl - dense$cl)), 0.04)
    }
  }
})

test_that("`X` is matched by name, and names its own faults", {
  X <- fam118a$X[, 441:560]
  z <- fam118a$z[441:560]
  fit <- function(X, ...) withr::with_seed(1, h2d2_rss(z, X = X, n = 500, ...))
  expect_equal(fit(X)$mismatch$panel_size, 358)
  expect_equal(fit(fam118a$X[, 930:1])$cl, fit(X)$cl)
  expect_null(fit(X, R_finite = FALSE)$mismatch$panel_size)
  expect_error(fit(X, R = cor(X)), "or else `X`")
  expect_error(fit(cor(X)), "correlation or covariance")
  expect_error(fit(X[1:5, ]), "at least 10 people")
  expect_error(fit(replace(X, 1, Inf)), "infinite values")
  X[, 7] <- 1
  expect_warning(constant <- fit(X), "no LD")
  expect_equal(constant$cl[[7]], 0)
})

test_that("a polygenic background is measured, and gives fewer false sets", {
  set.seed(1)
  root <- example_root(seq(1, 930, by = 2))
  R <- crossprod(root)
  scores <- function(sd) {
    replicate(12, z_on(root, rnorm(ncol(R), sd = sd)), simplify = FALSE)
  }
  measured <- vapply(scores(0.5), function(z) {
    h2d2_rss(z, R, 1e5)$h2_polygenic * 1e5 / ncol(R)
  }, 0)
  # A third of the true variance is allowed for.
  expect_equal(3 * median(measured), 0.25, tolerance = 0.6)
  sets <- vapply(scores(0.8), function(z) {
    c(length(h2d2_rss(z, R, 1e5)$sets$cs),
      length(h2d2_rss(z, R, 1e5, polygenic = FALSE)$sets$cs))
  }, c(0, 0))
  expect_lt(sum(sets[1, ]), sum(sets[2, ]) * 0.75)
})

test_that("the polygenic likelihood is that of integrating the effects out", {
  set.seed(2)
  R <- 0.7^abs(outer(1:40, 1:40, "-"))
  mu <- drop(R %*% rnorm(40, sd = 0.8) + crossprod(chol(R), rnorm(40)))
  found <- cpp_allow_polygenic(
    list(w = handle <- cpp_view_matrix(R), mu = mu, start = integer()), 1
  )
  shrink <- solve(diag(40) + found$variance * R)
  expect_equal(found$mu, drop(shrink %*% mu), tolerance = 1e-4)
  expect_equal(ld_block(found$w, 1:40), shrink %*% ld_block(handle, 1:40),
               tolerance = 1e-4)
})
