# Takes each z-score from the most precise columns that describe the same test.

negligible_z_error <- 0.001

# `z`, its `error` from rounding, and whether p-values improved any (`used_p`).
best_z <- function(columns) {
  survey <- survey_scores(columns)
  best <- signed_scores(names(survey$sources)[1], columns, survey)
  for (name in survey$original) {
    inherited <- survey$sources[[name]](columns)$error
    best$error <- pmax(best$error, inherited, na.rm = TRUE)
  }
  for (name in names(survey$sources)[-1]) {
    if (anyNA(best$z)) best <- fill_scores(best, name, columns, survey)
  }
  best <- refine_scores(best, columns, survey)
  warn_zero_p(best$z, columns)
  error <- if (is_rough(best)) {
    best$error * (best$error > negligible_z_error)
  } else {
    numeric(length(best$z))
  }
  if (anyNA(best$z) || anyNA(error)) error[is.na(best$z + error)] <- 0
  list(z = best$z, error = error, used_p = isTRUE(best$used_p))
}

is_rough <- function(scores) {
  max(scores$error, 0, na.rm = TRUE) > negligible_z_error
}

fill_scores <- function(best, name, columns, survey) {
  rows <- which(is.na(best$z))
  scores <- signed_scores(name, lapply(columns, `[`, rows), survey)
  if (!is.null(scores)) {
    best$error <- rep_len(best$error, length(best$z))
    best$error[rows] <- scores$error
    best$z[rows] <- scores$z
  }
  best
}

refine_scores <- function(best, columns, survey) {
  for (name in survey$refining) {
    if (!is_rough(best)) break
    other <- survey$sources[[name]](columns)
    if (name == "p") other$z[which_censored(other$log_p, best$z)] <- NA
    best <- cpp_refine_scores(best, other, name != "p", negligible_z_error)
    best$used_p <- name == "p" && best$moved > 0
  }
  best
}

# Scores from p-values take the signs of the effects.
signed_scores <- function(name, columns, survey) {
  scores <- survey$sources[[name]](columns)
  if (name != "p") {
    return(scores)
  }
  beta <- effect_sizes(columns)
  if (is.null(beta)) {
    return(NULL)
  }
  # A standard error of 0 or Inf marks a failed fit, unless it was rounded to 0.
  se <- columns[["se"]]
  if (!is.null(se)) {
    rounded <- se == 0 & abs(beta) <= 2 * survey$se_half * scores$z
    scores$z[which(!is.na(se) & !rounded)] <- NA
  }
  # A guess of unbounded error, which says only which way the effect points.
  signs <- list(z = sign(beta) * 1e9, error = Inf)
  best <- cpp_refine_scores(signs, scores, FALSE, 0)
  best$z[best$error == Inf] <- NA
  best
}

# Programs write a floor in place of smaller p-values: a power of ten, a limit
# of their arithmetic, or any value that different scores share.
which_censored <- function(log_p, z) {
  if (min(log_p, 0, na.rm = TRUE) > log(1e-15)) {
    return(NULL)
  }
  rows <- which(log_p <= log(1e-15))
  least <- min(log_p[rows][is.finite(log_p[rows])], 0)
  rows <- rows[log_p[rows] == least]
  limits <- log(c(2^-52, 2^-1022, 2^-1074))
  floors <- c(round(least / log(10)) * log(10), limits)
  if (any(abs(least - floors) < 0.02) || length(unique(z[rows]^2)) > 1) rows
}

warn_zero_p <- function(z, columns) {
  if (anyNA(z) && is.null(columns[["se"]])) {
    count <- sum(is.na(z) & columns[["p"]] == 0, na.rm = TRUE)
    if (count > 0) {
      warn_h2d2(
        "zero_p", "No z-score for ", count_of(count, "variant"), " with p = 0 ",
        "and no standard error. They are the strongest signals: supply their ",
        "standard errors or -log10 p."
      )
    }
  }
}
