test_that("no effect is told from no power and from not measured", {
  fit <- five_verdicts()
  effects <- fit$effects
  expect_equal(effects$status,
               c("effect", "effect", "no effect", "no power", "not measured"))
  truth <- c(30, -30, 0) / sqrt(1e5)
  expect_equal(effects$effect[1:3], truth, tolerance = 0.08)
  expect_true(all(is.na(effects[5, c("probability", "effect", "lower")])))
  expect_equal(fit$signals$acts_in, "up,down")
  expect_true(fit$signals$opposite_signs)
})

test_that("each signal has its own studies and signs", {
  X <- joint_genotypes()
  causal <- c(40, which.min(abs(cor(X)[, 40])))
  truth <- cbind(a = c(25, 0), b = c(25, -25), c = c(0, 25))
  z <- withr::with_seed(1, apply(truth, 2, joint_scores, panel = X,
                                 causal = causal))
  fit <- seeded_joint(z, cor(X))
  expect_sets_hold(fit, causal)
  signal <- as.data.frame(fit)$cs[causal]
  expect_equal(fit$signals$acts_in[signal], c("a,b", "b,c"))
  expect_equal(fit$signals$opposite_signs[signal], c(FALSE, TRUE))
  absent <- (truth == 0)[cbind(match(fit$effects$signal, signal), 1:3)]
  expect_lt(max(fit$effects$probability[absent]), 0.5)
})

test_that("effects are for the lead's allele, whatever its proxies count", {
  R <- matrix(c(1, -1, -1, 1), 2)
  fit <- seeded_joint(cbind(a = c(10, -10), b = c(8, -8)), R)
  expect_equal(fit$signals$size, 2)
  expect_equal(fit$effects$effect * sqrt(1e5), fit$effects$z, tolerance = 0.1)
  expect_false(fit$signals$opposite_signs)
})

test_that("verdicts and intervals hold against simulated truth", {
  withr::local_seed(1)
  X <- joint_genotypes()[, 1:30 * 4]
  R <- cor(X)
  rows <- do.call(rbind, replicate(40, simplify = FALSE, {
    causal <- sample.int(30, 1)
    truth <- c(20, rnorm(2, sd = 8) * rbinom(2, 1, 0.5))
    z <- vapply(truth, joint_scores, numeric(30), panel = X, causal = causal)
    fit <- h2d2_joint(z, R, 1e5, overlap = 0, R_mismatch = "none")
    effects <- fit$effects[1:3, ]
    effects$truth <- truth * sign(R[effects$lead[1], causal]) / sqrt(1e5)
    effects
  }))
  acts <- abs(rows$truth) * sqrt(1e5) > 2
  expect_gt(sum(rows$status == "no effect"), 20)
  expect_gt(mean(acts[rows$status == "effect"]), 0.9)
  expect_gt(mean(!acts[rows$status == "no effect"]), 0.9)
  covered <- rows$lower <= rows$truth & rows$truth <= rows$upper
  expect_gt(mean(covered[acts]), 0.88)
  # A clear effect is known to one standard error.
  widths <- (rows$upper - rows$lower)[rows$study == "study1"] * sqrt(1e5)
  expect_equal(median(widths), 2 * 1.96, tolerance = 0.1)
})

test_that("three blood traits place SMIM1's published causal variant", {
  locus <- readRDS(shared_path("data", "joint", "smim1.rds"))
  expect_warning(fit <- seeded_joint(locus$z, locus$R, locus$n, overlap = NULL),
                 class = "h2d2r_overlap_estimated")
  expect_gt(fit$pip[[grep("rs1175550$", names(fit$pip))]], 0.9)
  expect_equal(fit$signals$acts_in[1], "ML12,ML14,ML4")
})

test_that("three ancestries give exactly their two causal variants", {
  file <- function(...) {
    shared_path("data", "joint", "three-ancestries", paste0(...))
  }
  ancestries <- c(EUR = "EUR", AFR = "AFR", EAS = "EAS")
  tables <- lapply(ancestries, function(x) utils::read.delim(file(x, ".gwas")))
  counted <- with(do.call(rbind, tables), stats::setNames(a1, snp))
  z <- lapply(tables, function(table) {
    with(table, stats::setNames(ifelse(a1 == counted[snp], z, -z), snp))
  })
  X <- lapply(ancestries, function(ancestry) {
    panel <- read_plink(file(ancestry))
    rows <- which(panel$variants$id %in% names(counted))
    X <- panel_genotypes(panel, rows)
    colnames(X) <- panel$variants$id[rows]
    other <- panel$variants$alt[rows] != counted[colnames(X)]
    X[, other] <- 2 - X[, other]
    X
  })
  n <- vapply(X, nrow, 0)
  for (fit in list(seeded_joint(z, lapply(X, cor), n, overlap = NULL),
                   seeded_joint(z, X = X, n = n, overlap = NULL))) {
    expect_length(fit$sets$cs, 2)
    expect_setequal(names(fit$pip)[unlist(fit$sets$cs)],
                    c("rs1886340", "rs10914958"))
  }
})
