# What a sample of a table's rows shows about its columns of statistics.

# Compares the table's sources of z-scores on a sample of its rows. Returns
#   sources   functions of the columns, in order of trust
#   refining  the names of those that may replace a rougher score
#   original  the source, if any, from which the first was computed
#   se_half   the half unit of a standard error of 0
survey_scores <- function(columns) {
  size <- length(columns[[1]])
  # Tests differ most where they are significant.
  strong <- spaced_rows(size, 5e5)
  strong <- strong[which(columns[["p"]][strong] < 1e-6)]
  rows <- union(spaced_rows(size), strong[spaced_rows(length(strong), 500)])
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
      setdiff(agreeing, c(names(scores)[1], names(Filter(length, originals)),
                          vague, "interval"))
    },
    original = if (!settled && length(originals[[1]])) originals[[1]][1],
    se_half = cpp_half_units(c(0, some[["se"]]))[1]
  )
}

size_gap <- function(one, other) abs(abs(one$z) - abs(other$z))

# A p-value may come from another test, or have been corrected for inflation.
same_test <- function(one, other) cpp_agreeing_share(one, other) >= 0.9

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

# Whether the p-values show `se` to belong to the odds ratio, not its logarithm.
has_se_of_odds <- function(columns) {
  if (is.null(columns[["odds_ratio"]]) || !is.null(columns[["beta"]])) {
    return(FALSE)
  }
  some <- lapply(columns, `[`, spaced_rows(length(columns[[1]])))
  written <- ratio_scores(some)
  from_p <- p_scores(some)
  !is.null(written) && !is.null(from_p) && !same_test(written, from_p) &&
    same_test(lapply(written[c("z", "error")], `*`, some$odds_ratio), from_p)
}
