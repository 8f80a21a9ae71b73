# Simulated loci of several studies, on real LD. Each has lists `z`, `R`, `X`
# and `maf` by study, `n`, `overlap`, the `variants`, which are `causal`, and
# the matrix `theta` of effects in z units.
source("inst/bench/common.R")

ancestry_n <- c(eur = 200000, afr = 30000, eas = 50000)

variant_keys <- function(panel) {
  do.call(paste, c(panel$variants[c("pos", "ref", "alt")], sep = "_"))
}

# `size` adjacent variants of the three panels' union, as each has them.
ancestry_genotypes <- local({
  keys <- NULL
  function(size) {
    panels <- sapply(names(ancestry_n), open_panel, simplify = FALSE)
    keys <<- if (is.null(keys)) lapply(panels, variant_keys) else keys
    all <- unique(unlist(keys))
    all <- all[order(as.numeric(sub("_.*", "", all)))]
    block <- all[sample.int(length(all) - size, 1) + seq_len(size)]
    structure(variants = block, Map(function(panel, key) {
      index <- stats::na.omit(match(block, key))
      `colnames<-`(h2d2r:::panel_genotypes(panel, c(index)), key[index])
    }, panels, keys))
  }
})

varying <- function(X) X[, apply(X, 2, stats::var) > 0, drop = FALSE]

# Scores about R theta. The columns of `noise` have an entry for each person.
scores_on <- function(X, theta, noise) {
  root <- scale(X) / sqrt(nrow(X) - 1)
  crossprod(root, root %*% theta + noise)
}

# Four causal variants explain about 0.1%. Per-allele effects correlate by 0.9;
# or, if `mixed`, by 0.6, and two act in one ancestry only. With `halves`, the
# LD given is that of other people.
ancestry_locus <- function(size = 400, mixed = FALSE, halves = FALSE) {
  X <- ancestry_genotypes(size)
  variants <- attr(X, "variants")
  reference <- X
  if (halves) {
    first <- lapply(X, function(x) sample(nrow(x), nrow(x) / 2))
    reference <- Map(function(x, i) varying(x[-i, ]), X, first)
    X <- Map(function(x, i) varying(x[i, ]), X, first)
  }
  frequency <- lapply(X, function(x) colMeans(x) / 2)
  f <- vapply(frequency, function(x) unname(x[variants]), numeric(size))
  information <- t(t(replace(2 * f * (1 - f), is.na(f), 0)) * ancestry_n)
  causal <- sample.int(size, 4, prob = rowSums(information))
  r <- if (mixed) 0.6 else 0.9
  per_allele <- matrix(stats::rnorm(12), 4) %*% chol(diag(1 - r, 3) + r)
  for (i in if (mixed) 1:2) {
    only <- sample.int(3, 1, prob = information[causal[i], ] > 0)
    per_allele[i, -only] <- 0
  }
  theta <- matrix(0, size, 3, dimnames = list(variants, names(X)))
  theta[causal, ] <- per_allele * sqrt(information[causal, ]) *
    sqrt(0.001 * sum(ancestry_n) / sum(information[causal, ]))
  z <- Map(function(x, study) {
    scores_on(x, theta[colnames(x), study], stats::rnorm(nrow(x)))[, 1]
  }, X, names(X))
  list(z = z, R = lapply(reference, stats::cor), X = reference,
       maf = frequency, n = ancestry_n, overlap = diag(3), variants = variants,
       causal = causal, theta = theta)
}

# Traits in the same people, whose null scores correlate by 0.4. Each of four
# effects acts on one trait, and on each other with probability 0.4.
trait_locus <- function(size = 300, traits = 5, n = 100000) {
  X <- real_block("eur", size)$X
  colnames(X) <- paste0("rs", seq_len(size) * 7)
  causal <- sample.int(size, 4)
  acts <- matrix(stats::runif(4 * traits) < 0.4, 4)
  acts[cbind(1:4, sample.int(traits, 4, replace = TRUE))] <- TRUE
  theta <- matrix(0, size, traits,
                  dimnames = list(colnames(X), paste0("t", seq_len(traits))))
  theta[causal, ] <- acts * stats::rnorm(4 * traits, sd = 4)
  overlap <- diag(0.6, traits) + 0.4
  noise <- matrix(stats::rnorm(nrow(X) * traits), nrow(X)) %*% chol(overlap)
  z <- scores_on(X, theta, noise)
  list(z = lapply(asplit(z, 2), c), R = stats::cor(X), X = X, n = n,
       overlap = overlap, variants = colnames(X), causal = causal,
       theta = theta)
}
