# Takes each z-score from the most precise columns that describe the same test.

negligible_z_error <- 0.001

# `z`, its `error` from rounding, and whether p-values improved any (`used_p`).
best_z <- function(columns) {
  survey <- survey_scores(columns)
  score <- function(name, columns, present = NULL) {
    scores <- survey$sources[[name]](columns)
    if (name != "p") scores else sign_p_scores(scores, columns, present, survey)
  }
  best <- score(names(survey$sources)[1], columns)[c("z", "error")]
  for (name in survey$original) {
    best$error <- pmax(best$error, score(name, columns)$error, na.rm = TRUE)
  }
  best$error <- rep_len(best$error, length(best$z))
  best$used_p <- FALSE
  for (name in names(survey$sources)[-1]) {
    rough <- if (name %in% survey$refining) best$error > negligible_z_error
    rows <- which(if (is.null(rough)) is.na(best$z) else rough | is.na(best$z))
    if (!length(rows)) next
    now <- lapply(best[c("z", "error")], `[`, rows)
    merged <- merge_scores(now, score(name, lapply(columns, `[`, rows), now$z))
    if (name == "p") best$used_p <- any(merged$z != now$z, na.rm = TRUE)
    best$z[rows] <- merged$z
    best$error[rows] <- merged$error
  }
  warn_zero_p(best$z, columns)
  known <- best$error >= negligible_z_error & !is.na(best$z)
  best$error[!known | is.na(known)] <- 0
  best
}

# Further apart than this, two scores differ by more than rounding.
can_be_same <- function(gap, one, other) {
  gap <= 3.5 * sqrt(one$error^2 + other$error^2) + negligible_z_error
}

merge_scores <- function(now, new) {
  if (is.null(new)) {
    return(now)
  }
  new$error <- rep_len(new$error, length(new$z))
  # Scores without a known sign are compared by their size.
  size <- new$size %||% abs(new$z)
  gap <- abs(abs(now$z) - size)
  finer <- (new$size_error %||% new$error) < now$error &
    can_be_same(gap, now, new)
  finer[new$censored] <- FALSE
  taken <- which(is.na(now$z) | finer)
  # A score that the finer column confirms stays as it was written.
  moved <- taken[!(gap <= sqrt(3) * new$error & now$z != 0)[taken] %in% TRUE]
  now$z[moved] <- new$z[moved]
  now$error[taken] <- new$error[taken]
  now
}

# Gives scores from p-values the signs of the `present` ones or of the effects.
sign_p_scores <- function(scores, columns, present, survey) {
  beta <- effect_sizes(columns)
  sign <- sign(fill_gaps(present, beta) %||% NA)
  scores$size <- scores$z
  scores$size_error <- scores$error
  scores$z <- sign * scores$size
  # An effect rounded to 0 has lost its sign, which matters unless p is large.
  lost <- which(sign == 0)
  scores$error[lost] <- sqrt(scores$error[lost]^2 + scores$size[lost]^2)
  scores$z[lost[which(scores$size[lost] > 1)]] <- NA
  # A standard error of 0 or Inf marks a failed fit, unless it was rounded to 0.
  se <- columns[["se"]]
  if (!is.null(se) && !is.null(beta) && anyNA(present)) {
    rounded <- se == 0 & abs(beta) <= 2 * survey$se_half * scores$size
    scores$z[which(is.na(present) & !is.na(se) & !rounded)] <- NA
  }
  scores$censored <- which_censored(scores$log_p, present)
  scores
}

# Programs write a floor in place of smaller p-values: a power of ten, a limit
# of their arithmetic, or any value that different scores share.
which_censored <- function(log_p, z) {
  least <- min(log_p[is.finite(log_p)], 0)
  rows <- which(log_p == least)
  floors <- c(round(least / log(10)) * log(10), log(c(2^-52, 2^-1022, 2^-1074)))
  is_floor <- any(abs(least - floors) < 0.02) || length(unique(z[rows]^2)) > 1
  if (least < log(1e-15) && is_floor) rows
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

# Compares the table's sources of z-scores on a sample of its rows. Returns
#   sources   functions of the columns, in order of trust
#   refining  the names of those that may replace a rougher score
#   original  the source, if any, from which the first was computed
#   se_half   the half unit of a standard error of 0
survey_scores <- function(columns) {
  rows <- spaced_rows(length(columns[[1]]))
  # Tests differ most where they are significant.
  strong <- which(columns[["p"]] < 1e-6)
  rows <- union(rows, strong[spaced_rows(length(strong), 500)])
  some <- lapply(columns, `[`, rows)
  exact_se <- has_exact_se(some)
  student <- has_student_p(some)
  sources <- list(
    z = function(x, ...) printed_scores(x[["z"]], x[["z_error"]]),
    ratio = function(x, ...) {
      ratio_scores(x, se_half = if (exact_se) 0 else half_unit(x$se), ...)
    },
    t = function(x, ...) printed_scores(x[["t"]]),
    p = function(x, ...) p_scores(x, student),
    interval = function(x, ...) interval_scores(x)
  )
  scores <- lapply(sources, function(source) source(some, with_least = TRUE))
  scores <- Filter(length, scores)
  first <- Find(function(one) !all(is.na(one$z)), scores) %||% scores[[1]]
  agreeing <- names(Filter(function(one) same_test(one, first), scores))
  if (!"t" %in% agreeing) scores$t <- NULL
  originals <- lapply(scores, function(one) {
    names(Filter(function(other) is_copy(one, other), scores))
  })
  # One digit may be a threshold, as in "0.001", more than a p-value.
  vague <- if (isTRUE(scores[["p"]]$digit > 0.05)) "p"
  settled <- !is.null(columns[["z_error"]])
  list(
    sources = sources[names(scores)],
    refining = if (!settled) {
      setdiff(agreeing, c(names(Filter(length, originals)), vague, "interval"))
    },
    original = if (!settled && length(originals[[1]])) originals[[1]][1],
    se_half = cpp_half_units(c(0, some[["se"]]))[1]
  )
}

size_gap <- function(one, other) abs(abs(one$z) - abs(other$z))

# A p-value may come from another test, or have been corrected for inflation.
same_test <- function(one, other) {
  agrees <- can_be_same(size_gap(one, other), one, other)
  !isTRUE(mean(agrees, na.rm = TRUE) < 0.9)
}

# A column computed from rounded ones only looks precise. It gives itself away
# by agreeing with them far better than their rounding allows.
is_copy <- function(one, other) {
  rough <- other$least %||% other$error
  own <- one$error + 1e-5 * (1 + abs(one$z))
  telling <- which(rough > 10 * own & rough > negligible_z_error)
  close <- (size_gap(one, other) <= 3.5 * own)[telling]
  length(telling) >= 10 && isTRUE(mean(close, na.rm = TRUE) >= 0.9)
}

# Simulations give every variant a round standard error, such as 0.01.
has_exact_se <- function(columns) {
  exact <- ratio_scores(columns, se_half = 0)
  others <- list(printed_scores(columns[["z"]]), p_scores(columns))
  !is.null(exact) && length(unique(columns$se)) < 10 &&
    !any(exact$error > negligible_z_error, na.rm = TRUE) &&
    all(vapply(Filter(length, others), same_test, NA, exact))
}

# Whether the p-values are of t statistics. A column of those suggests so, but
# the other columns can overrule it.
has_student_p <- function(columns) {
  scores <- printed_scores(columns[["z"]]) %||% ratio_scores(columns) %||%
    printed_scores(columns[["t"]])
  if (is.null(scores) || is.null(p_scores(columns)) ||
        anyNA(columns[["n"]] %||% NA)) {
    return(FALSE)
  }
  misfit <- vapply(c(FALSE, TRUE), function(student) {
    from_p <- p_scores(columns, student)
    variance <- scores$error^2 + from_p$error^2 + 1e-10
    sum(pmin(size_gap(scores, from_p)^2 / variance, 3.5^2), na.rm = TRUE)
  }, 0)
  t <- printed_scores(columns[["t"]])
  misfit[1] - misfit[2] > if (!is.null(t) && same_test(t, scores)) -4 else 4
}
