# A normal likelihood gives a few people with extreme values far too much
# evidence, whether a rare variant or a difference of common ones picks them
# out. The remedy is a weighted regression, so that scores and LD still agree,
# and every combination of variants is calibrated along with each variant.

# A regression for cpp_summarise_genotypes() with its `yty`, in which the
# effects of `signals` (columns of X) are multiplied by `shrinkage`; or NULL if
# the trait needs none.
calibrated_regression <- function(X, trait, design, threads) {
  if (has_normal_tails(trait$residual)) {
    return(NULL)
  }
  signals <- forward_signals(X, trait, threads)
  noise <- signals$residual
  # Large effects of rare variants give normal noise a long tail too.
  if (all(signals$evidence > certain_evidence) &&
        (signals$explain_all || has_normal_tails(noise))) {
    return(NULL)
  }
  # By Bernstein's inequality, a score over the root of this variance overstates
  # no tail, and it loses nothing where many people contribute.
  variance <- 2 / 3 + relative_squares(noise) / 3
  x <- signals$genotypes
  # The exact test says whether there is a signal. It saturates for a strong
  # one, so its ratio would only blur a certain signal's set.
  is_certain <- signals$evidence > certain_evidence
  shrinkage <- replace(signals$calibration, is_certain, 1) *
    sqrt(colSums(x^2) / colSums(variance * x^2))
  regression <- weighted_regression(design, variance, noise)
  explained <- regression$scale * x %*% (signals$effects * shrinkage)
  explained <- drop(remove_basis(explained, regression$basis))
  regression$yty <- sum(noise^2) + sum(explained^2)
  regression$trait <- (regression$trait + explained) / sqrt(regression$yty)
  c(regression, list(signals = signals$index, shrinkage = shrinkage))
}

# Likelihood ratios, as chi-squared: for a signal, and for one beyond doubt.
signal_evidence_needed <- 20
certain_evidence <- 30

# Scores are the products of the variants with `residual`, and their variances
# are sums over people of `variance`.
weighted_regression <- function(design, variance, residual) {
  scale <- sqrt(variance)
  list(scale = scale, basis = orthonormal_basis(qr(scale * design)),
       trait = residual / scale)
}

orthonormal_basis <- function(decomposition) {
  qr.Q(decomposition)[, seq_len(decomposition$rank), drop = FALSE]
}

remove_basis <- function(x, basis) x - basis %*% crossprod(basis, x)

relative_squares <- function(x) x^2 / mean(x^2)

# The most evidence, as chi-squared, that each person can give: a value that a
# share p of people reach is worth a likelihood ratio of 1 / p.
surprise <- function(residual) {
  reached <- function(x) data.table::frankv(x, ties.method = "max")
  count <- ifelse(residual > 0, reached(-residual), reached(residual))
  -2 * log(count / length(residual))
}

has_normal_tails <- function(residual) {
  sum(pmax(relative_squares(residual) - surprise(residual), 0)) < 10
}

# Takes the variant of most evidence out of the trait while there is one.
forward_signals <- function(X, trait, threads) {
  found <- list(index = integer(), evidence = numeric(), effects = numeric(),
                calibration = numeric(), genotypes = matrix(0, nrow(X), 0),
                residual = trait$residual, explain_all = FALSE)
  while (length(found$index) < 20) {
    best <- strongest_variant(X, found$residual, threads)
    if (is.null(best)) break
    genotypes <- cbind(found$genotypes, remove_basis(best$x, trait$basis))
    fit <- stats::lm.fit(genotypes, trait$residual)
    # Weights need some noise to be left.
    if (sum(fit$residuals^2) < 1e-9 * trait$yty) {
      found$explain_all <- best$evidence > certain_evidence
      break
    }
    each <- c("index", "evidence", "calibration")
    found[each] <- Map(c, found[each], best[each])
    found[c("effects", "genotypes", "residual")] <-
      list(fit$coefficients, genotypes, fit$residuals)
  }
  found
}

# NULL if none has the evidence of a signal. Exact tests are slow, so they are
# made only for the best by a score that caps each person at their surprise.
strongest_variant <- function(X, residual, threads) {
  variance <- pmax(relative_squares(residual) / surprise(residual), 1)
  regression <- weighted_regression(
    rep(1, nrow(X)), variance / mean(variance), residual / stats::sd(residual)
  )
  rough <- cpp_summarise_genotypes(X, dim(X), regression, FALSE, threads)
  rough <- rough$correlation^2
  tried <- utils::head(order(-rough), 5)
  tests <- lapply(tried[which(rough[tried] > signal_evidence_needed / 2)],
                  exact_test, X, residual)
  evidence <- vapply(tests, `[[`, 0, "evidence")
  if (any(evidence > signal_evidence_needed)) tests[[which.max(evidence)]]
}

# The likelihood ratio of a logistic regression of the genotype on the trait,
# which is the saddlepoint's exponent when the trait is held fixed. It assumes
# nothing of the trait. `calibration` is its z over that of linear regression.
exact_test <- function(index, X, residual) {
  x <- cpp_combine_genotypes(X, dim(X), index, 1)
  share <- (x - min(x)) / (max(x) - min(x))
  # Carriers who all lie beyond everyone else give a warning, and a valid ratio.
  fit <- suppressWarnings(stats::glm.fit(
    cbind(1, residual / stats::sd(residual)), share,
    family = stats::quasibinomial()
  ))
  dispersion <- stats::var(share) / (mean(share) * (1 - mean(share)))
  evidence <- max(fit$null.deviance - fit$deviance, 0) / dispersion
  r2 <- min(stats::cor(x, residual)^2, 1 - 1e-12)
  list(index = index, x = x - mean(x), evidence = evidence,
       calibration = sqrt(min(expm1(evidence / length(x)) * (1 - r2) / r2, 1)))
}

# What undoes the `regression`'s shrinkage of each variant's effect.
restoration <- function(locus, regression) {
  factor <- rep(1, length(locus$mu))
  for (k in rev(seq_along(regression$signals))) {
    proxies <- cpp_combine_columns(locus$ld, regression$signals[k], 1)^2 > 0.5
    factor[proxies] <- 1 / regression$shrinkage[k]
  }
  factor
}

# Gives a fit to the calibrated `locus` the z-scores, and the units of effects
# and heritability, of the `plain` one.
restore_units <- function(fit, locus, regression, plain) {
  factor <- ifelse(plain$usable, locus$allele_scale / plain$allele_scale, 0)
  restored <- restoration(locus, regression)
  factor <- factor * restored
  fit$z[] <- plain$z
  fit$scale$allele <- plain$allele_scale
  fit$mean <- fit$mean * factor
  fit$sd <- fit$sd * factor
  fit$draws$theta <- fit$draws$theta * factor[fit$draws$variant]
  estimates <- c("effect", "effect_se")
  fit$signals[estimates] <- fit$signals[estimates] *
    restored[fit$evidence$leads]
  # Both have the same noise.
  h2 <- pmax(1 - (1 - fit$h2) * locus$var_y / plain$var_y, 0)
  if (!is.null(fit$h2_liability)) {
    fit$h2_liability <- h2 * fit$h2_liability[[1]] / fit$h2[[1]]
  }
  fit$h2 <- h2
  fit
}
