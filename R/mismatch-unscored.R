# The diagnosis puts effects only on variants that have a score. A strong cause
# without one leaves its proxies at odds, as if their scores or LD were wrong.

# As cpp_diagnose(). If that finds error, such causes are given the scores that
# they would have had, and a second diagnosis stands if it finds less.
diagnose_with_unscored <- function(locus, panel_size, may_be_exact) {
  found <- cpp_diagnose(locus, panel_size, may_be_exact)
  has_error <- length(found$outliers) || may_be_exact && found$lambda > 0
  if (!has_error || all(locus$usable | !locus$candidate)) {
    return(found)
  }
  causes <- unscored_causes(locus, found, if (may_be_exact) exact_ld else found)
  # Each should replace a signal. Any more are fitting error in the LD.
  if (!length(causes$index) || length(causes$index) > length(found$signals)) {
    return(found)
  }
  locus$mu[causes$index] <- causes$mu
  locus$usable[causes$index] <- TRUE
  better_diagnosis(found, cpp_diagnose(locus, panel_size, may_be_exact),
                   causes$index)
}

# `second` was made with expected scores for the variants `unscored`.
better_diagnosis <- function(found, second, unscored) {
  kept <- match(second$outliers, found$outliers)
  finds_less <- second$lambda == 0 || length(kept) < length(found$outliers)
  if (anyNA(kept) || !finds_less) {
    return(found)
  }
  # Only variants with a score can be witnesses, or be read as signals.
  second$witnesses <- found$witnesses[kept]
  second$signals <- setdiff(union(found$signals, second$signals), unscored)
  second
}

# The unscored variants that win an effect under `noise`, against the others and
# against the outliers that were `found`: their `index`, and their expected
# scores as `mu`. The `most` closest of each kind take part.
unscored_causes <- function(locus, found, noise, most = 200) {
  closeness <- numeric(length(locus$mu))
  for (j in utils::head(c(found$signals, found$outliers), most)) {
    closeness <- pmax(closeness, abs(ld_column(locus$ld, j)))
  }
  closest <- function(among) {
    utils::head(which(among)[order(-closeness[among])], most)
  }
  scored <- closest(locus$usable)
  variants <- c(scored, closest(locus$candidate & !locus$usable))
  R <- ld_block(locus$ld, variants)
  read <- seq_along(scored)
  mu <- locus$mu[scored]
  apart <- max(noise$lambda, 0.01) + locus$own[scored] +
    noise$score_error * (1 + mu^2 / 10)
  root <- tryCatch(chol(noise$tau * R[read, read] + diag(apart, length(read))),
                   error = function(error) NULL)
  if (is.null(root)) {
    return(NULL)
  }
  errors <- outer(scored, intersect(found$outliers, scored), `==`)
  design <- backsolve(root, cbind(R[read, , drop = FALSE], errors),
                      transpose = TRUE)
  # The prices and the prior are those of the search in src/mismatch.
  fit <- select_forward(design, backsolve(root, mu, transpose = TRUE),
                        rep(c(20, 30), c(length(variants), ncol(errors))),
                        0.25 / max(mu^2, 100))
  theta <- fit$coefficients[seq_along(variants)]
  won <- setdiff(which(theta != 0), read)
  list(index = variants[won], mu = c(
    R[won, , drop = FALSE] %*% theta +
      noise$tau * crossprod(design[, won, drop = FALSE], fit$residuals)
  ))
}

# Regresses `y` on those columns of `X` that, in turn, gain more than their
# `price` in chi-squared. `precision` is that of each coefficient's prior.
select_forward <- function(X, y, price, precision) {
  chosen <- integer()
  left <- X
  residuals <- y
  repeat {
    squares <- colSums(left^2)
    surplus <- c(crossprod(left, residuals))^2 / (squares + precision) - price
    best <- which.max(surplus)
    if (surplus[best] <= 0) break
    chosen <- c(chosen, best)
    direction <- left[, best] / sqrt(squares[best])
    residuals <- residuals - direction * sum(direction * residuals)
    left <- left - direction %*% crossprod(direction, left)
  }
  slopes <- qr.coef(qr(X[, chosen, drop = FALSE]), y)
  list(coefficients = replace(numeric(ncol(X)), chosen, slopes),
       residuals = residuals)
}
