# Studies that share people have correlated noise. Each study's scores are
# regressed on those of the studies before it, which leaves independent sources.

# The least eigenvalue of an overlap matrix: one study cannot repeat others.
least_overlap_variance <- 0.01

# A correlation matrix of the studies, from one number or a matrix.
as_overlap <- function(overlap, studies) {
  count <- length(studies)
  if (length(overlap) == 1 && count > 1) {
    check_number(c(overlap), -1, 1, name = "overlap")
    overlap <- diag(1 - c(overlap), count) + c(overlap)
  }
  if (is.data.frame(overlap)) overlap <- as.matrix(overlap)
  if (!is.numeric(overlap) || NROW(overlap) != NCOL(overlap)) {
    stop_argument("overlap", "one correlation, or a matrix of them", overlap)
  }
  labels <- colnames(overlap) %||% rownames(overlap)
  at <- if (is.null(labels)) seq_len(NROW(overlap)) else match(studies, labels)
  if (length(at) != count || anyNA(at)) {
    stop_h2d2("bad_argument", "`overlap` must have a row and a column for ",
              "each of ", enumerate(studies, max_studies), ".")
  }
  overlap <- if (count > 1) as.matrix(overlap)[at, at] else diag(1)
  dimnames(overlap) <- list(studies, studies)
  check_overlap(overlap)
}

check_overlap <- function(overlap) {
  if (!all(is.finite(overlap), abs(diag(overlap) - 1) < 1e-3,
           abs(overlap - t(overlap)) < 1e-3)) {
    stop_h2d2(
      "bad_argument", "`overlap` must be the correlation matrix of null ",
      "z-scores: symmetric and complete, with ones on its diagonal. cov2cor() ",
      "makes one from LD score regression's intercepts."
    )
  }
  overlap <- stats::cov2cor((overlap + t(overlap)) / 2)
  least <- eigen(overlap, symmetric = TRUE)
  if (min(least$values) < least_overlap_variance * (1 - 1e-6)) {
    weight <- abs(least$vectors[, nrow(overlap)])
    stop_h2d2(
      "bad_argument", "By `overlap`, one of ",
      enumerate(rownames(overlap)[weight > max(weight) / 3]), " only repeats ",
      "the rest, or their correlations are impossible. Leave one of them out."
    )
  }
  overlap
}

# The correlation about zero of independent null scores, with a column for each
# study.
null_correlation <- function(scores) {
  estimate <- stats::cov2cor(crossprod(scores) + diag(ncol(scores)))
  is_pair <- upper.tri(estimate)
  possible_overlap(
    drawn_to_mean(estimate, is_pair, 1 / sqrt(max(nrow(scores), 1)))
  )
}

# Draws noisy correlations towards their mean (Ledoit and Wolf 2004). `is_pair`
# picks them from the upper triangle, and `se` is their standard error at zero.
drawn_to_mean <- function(estimate, is_pair, se) {
  pairs <- estimate[is_pair]
  noise <- sum(((1 - pairs^2) * se)^2) * max(1 - 3 / length(pairs), 0)
  kept <- max(1 - noise / max(sum((pairs - mean(pairs))^2), 1e-12), 0)
  estimate[is_pair] <- kept * pairs + (1 - kept) * mean(pairs)
  replace(estimate, t(is_pair), t(estimate)[t(is_pair)])
}

# An estimate, drawn towards zero until no study repeats the others.
possible_overlap <- function(estimate) {
  least <- min(eigen(estimate, symmetric = TRUE, only.values = TRUE)$values)
  ridge <- max(2 * least_overlap_variance - least, 0)
  stats::cov2cor(estimate + diag(ridge, ncol(estimate)))
}

# The scores of loci with the same LD, made independent across variants and
# with every signal taken out.
whitened_null_scores <- function(loci, most = 400, least_left = 0.2) {
  usable <- Reduce(`&`, lapply(loci, `[[`, "usable"))
  signals <- unique(unlist(lapply(loci, `[[`, "signals")))
  signals <- signals[usable[signals]]
  others <- setdiff(which(usable), signals)
  chosen <- c(signals, others[spaced_rows(length(others), most)])
  left <- ld_block(loci[[1]]$ld, chosen)
  scores <- vapply(loci, function(x) x$mu[chosen], numeric(length(chosen)))
  scores <- matrix(scores, ncol = length(loci))
  for (i in seq_along(signals)) {
    if (left[i, i] < 1e-3) next
    slope <- left[, i] / left[i, i]
    scores <- scores - outer(slope, scores[i, ])
    left <- left - outer(slope, left[i, ])
  }
  if (!any(diag(left) > least_left)) {
    return(scores[0, , drop = FALSE])
  }
  # The warning only says that the pivoting stopped early.
  root <- suppressWarnings(chol(left, pivot = TRUE, tol = least_left))
  kept <- seq_len(attr(root, "rank"))
  backsolve(root[kept, kept, drop = FALSE],
            scores[attr(root, "pivot")[kept], , drop = FALSE], transpose = TRUE)
}

# Studies with their own LD are taken for other people. Those that share it may
# share people too, so their overlap is estimated.
locus_overlap <- function(loci) {
  overlap <- diag(length(loci))
  dimnames(overlap) <- list(names(loci), names(loci))
  fitted <- names(loci)[!vapply(loci, is_left_out, NA)]
  for (group in split(fitted, same_ld(loci[fitted]))) {
    if (length(group) == 1) next
    scores <- whitened_null_scores(loci[group])
    estimate <- overlap[group, group] <- null_correlation(scores)
    pairs <- unique(round(range(estimate[upper.tri(estimate)]), 2))
    warn_h2d2(
      "overlap_estimated", enumerate(group), " have the same LD and may share ",
      "people, so their `overlap` was estimated from this locus alone: ",
      paste(pairs, collapse = " to "), ", give or take ",
      signif(1 / sqrt(nrow(scores) + 1), 1), ". Give it from the whole genome ",
      "if you can, or `overlap = 0` for separate people."
    )
  }
  overlap
}

# For each locus, the first that has its LD.
same_ld <- function(loci) first_identical(lapply(loci, `[[`, "ld"))

# match() would compare lists only by their printed form.
first_identical <- function(items) {
  vapply(items, function(x) Position(function(y) identical(x, y), items), 0L)
}

# Row k gives study k's source as a sum of the studies. The most complete and
# trusted come first, so that a poor study's errors stay in its own source.
decorrelation <- function(overlap, loci) {
  left_out <- vapply(loci, is_left_out, NA)
  overlap[left_out, ] <- overlap[, left_out] <- 0
  diag(overlap) <- 1
  doubt <- vapply(loci, function(locus) {
    mean(!locus$usable) + locus$mismatch$score_error + mean(locus$own)
  }, 0)
  first <- order(doubt)
  mixing <- t(backsolve(chol(overlap[first, first]), diag(length(loci))))
  mixing[order(first), order(first), drop = FALSE]
}

# A study's `mu` at every variant, with the variance of its `error`. A missing
# score is predicted from the others, and falls short if its variant is causal.
completed_scores <- function(locus, widened) {
  mu <- locus$mu
  error <- locus$own
  gaps <- which(!locus$usable)
  if (is.null(widened)) {
    error[gaps] <- 1
  } else {
    tau <- locus$mismatch$tau
    known <- pmin(tau * cpp_matrix_entries(widened$w, gaps, gaps), 1)
    mu[gaps] <- tau * widened$mu[gaps]
    error[gaps] <- 1 - known + (mu[gaps] * (1 - known) / pmax(known, 0.25))^2
  }
  known <- locus$scale^2
  list(mu = embed_values(mu, locus),
       error = 1 - known + known * error[locus$index])
}

# The locus of what is left of one study's scores, given the `shares` of every
# study's `completed` scores.
residual_locus <- function(locus, shares, completed, is_exact, one_ld) {
  total <- function(field, power) {
    parts <- Map(function(scores, share) share^power * scores[[field]],
                 completed, shares)
    Reduce(`+`, parts)[locus$places] * locus$usable
  }
  locus$mu <- total("mu", 1)
  locus$own <- total("error", 2)
  if (is_exact && one_ld) {
    locus$signals <- cpp_pilot_signals(locus)
    return(locus)
  }
  # For the others' scores, this study's LD is at best a panel's.
  people <- locus$mismatch$panel_size %||% if (!one_ld) locus$n
  locus <- diagnose_scores(locus, people)
  locus$signals <- locus$diagnosis$signals
  locus
}
