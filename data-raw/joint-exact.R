# Makes tests/testthat/fixtures/joint-exact.dput: small joint posteriors, by
# weighing draws from the prior with the multivariate normal density of the
# scores. It uses nothing of the package. Run from the repository root.
ld <- function(r, ids = c("a", "b", "c")) {
  R <- diag(length(ids))
  R[lower.tri(R)] <- r
  `dimnames<-`(R + t(R) - diag(length(ids)), list(ids, ids))
}

cases <- list(
  different_ld = list(
    z = list(x = c(a = 3.2, b = 2.9, c = 0.5), y = c(a = 2.4, b = 0.4, c = -1)),
    R = list(x = ld(c(0.9, 0.2, 0.1)), y = ld(c(0.3, -0.4, 0.2))),
    n = c(x = 1e5, y = 5e4), sharing = "ancestries", overlap = diag(2)
  ),
  absent_variant = list(
    z = list(x = c(a = 2.8, b = 3, c = 1), y = c(c = 1.5, a = 2)),
    R = list(x = ld(c(0.8, 0.3, 0.4)), y = ld(0.5, c("c", "a"))),
    maf = list(x = c(a = 0.1, b = 0.2, c = 0.4), y = c(c = 0.05, a = 0.3)),
    n = c(x = 1e5, y = 8e4), sharing = "ancestries", overlap = diag(2)
  ),
  three_ancestries = list(
    z = list(x = c(a = 2.5, b = 2.2), y = c(a = 2, b = 1),
             w = c(a = -1.5, b = 0)),
    R = lapply(list(x = 0.85, y = 0.4, w = -0.2), ld, c("a", "b")),
    n = c(x = 1e5, y = 6e4, w = 9e4), sharing = "ancestries", overlap = diag(3)
  ),
  overlap = list(
    z = list(x = c(a = 2.7, b = 2.3), y = c(a = -0.8, b = -0.2),
             w = c(a = 1.9, b = 2.1)),
    R = rep(list(ld(0.75, c("a", "b"))), 3),
    n = c(x = 1e5, y = 1e5, w = 7e4), sharing = "traits",
    overlap = unname(ld(c(0.4, 0.5, -0.2)))
  )
)

# The prior of ?learn_sharing.
patterns <- function(studies, sharing) {
  acts <- as.matrix(expand.grid(rep(list(0:1), studies)))[-1, ]
  size <- rowSums(acts)
  all <- c(ancestries = 0.6, traits = 0.2)[[sharing]]
  list(acts = acts,
       weight = ifelse(size == studies, all, (1 - all) / (studies - 1)) /
         choose(studies, size),
       kind = list(ancestries = c(0.2, 0.35, 0.45),
                   traits = c(0.7, 0.15, 0.15))[[sharing]])
}

# Draws by (variant, study), in z units.
prior_draws <- function(case, variants, count) {
  studies <- length(case$z)
  prior <- patterns(studies, case$sharing)
  gammas <- matrix(rgamma(count * length(variants), case$a), count)
  share <- gammas / (rowSums(gammas) + rgamma(count, case$b))
  theta <- array(0, c(count, length(variants), studies))
  for (j in seq_along(variants)) {
    f <- vapply(names(case$z), function(k) {
      varies <- variants[j] %in% names(case$z[[k]])
      if (varies) c(case$maf[[k]][variants[j]], 0.5)[1] else 0
    }, 0)
    gain <- sqrt(case$n * f * (1 - f) / max(f * (1 - f)))
    r <- sample(c(0, 0.6, 0.98), count, TRUE, prior$kind)
    x <- sqrt(r) * rnorm(count) +
      sqrt(1 - r) * matrix(rnorm(count * studies), count)
    acts <- prior$acts[sample(nrow(prior$acts), count, TRUE, prior$weight), ]
    theta[, j, ] <- sqrt(share[, j] * rexp(count)) * x * acts *
      rep(gain, each = count)
  }
  matrix(theta, count)
}

exact <- function(case, batches = 300, count = 5e4) {
  variants <- unique(unlist(lapply(case$z, names)))
  study <- rep(seq_along(case$z), lengths(case$z))
  column <- (study - 1) * length(variants) +
    match(unlist(lapply(case$z, names)), variants)
  mean <- as.matrix(Matrix::bdiag(case$R))
  is_apart <- all(case$overlap == diag(length(case$z)))
  covariance <- if (is_apart) mean else kronecker(case$overlap, case$R[[1]])
  whiten <- solve(chol(covariance))
  sums <- squares <- 0
  for (batch in seq_len(batches)) {
    theta <- prior_draws(case, variants, count)
    gaps <- theta[, column] %*% mean - rep(unlist(case$z), each = count)
    weight <- exp(-rowSums((gaps %*% whiten)^2) / 2)
    is_large <- array(abs(theta) > 2, c(count, length(variants), max(study)))
    notable <- rowSums(is_large, dims = 2) > 0
    sums <- sums +
      drop(weight %*% cbind(1, sign(theta), theta, theta^2, notable))
    squares <- squares + sum(weight^2)
  }
  message("effective draws: ", round(sums[1]^2 / squares))
  part <- function(i) {
    at <- 1 + (i - 1) * ncol(theta) + seq_len(ncol(theta))
    matrix(sums[at] / sums[1], length(variants))
  }
  list(input = case, cl = abs(part(1)), mean = part(2),
       sd = sqrt(part(3) - part(2)^2),
       pip = unname(utils::tail(sums, length(variants)) / sums[1]))
}

set.seed(1)
solved <- lapply(cases, function(case) exact(c(case, a = 0.3, b = 8000)))
dput(solved, "tests/testthat/fixtures/joint-exact.dput")
