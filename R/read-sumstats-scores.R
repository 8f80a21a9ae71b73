# The z-scores that each kind of column gives. Each function takes a list of
# numeric columns, and returns NULL if it lacks its own, or else
#   z      the scores, without their signs if they come from p-values
#   error  the standard deviation that rounding adds, or one 0 for all

# Printing moves a number by up to this. Most files print enough digits, which a
# sample shows.
half_unit <- function(x) if (is_rounded(x)) cpp_half_units(x) else 0

# The half unit of log(x).
relative_half_unit <- function(x) {
  if (is_rounded(x)) cpp_half_units(x) / x else 0
}

is_rounded <- function(x) {
  some <- x[spaced_rows(length(x))]
  length(some) == length(x) ||
    any(cpp_half_units(some)[some != 0] > 0, na.rm = TRUE)
}

printed_scores <- function(z, error = NULL) {
  if (!is.null(z)) {
    list(z = finite_only(z), error = error %||% (half_unit(z) / sqrt(3)))
  }
}

effect_sizes <- function(columns) {
  fill_gaps(columns[["beta"]], log(as.double(columns[["odds_ratio"]])))
}

effect_half_unit <- function(columns) {
  odds <- columns[["odds_ratio"]]
  if (is.null(columns[["beta"]])) {
    return(relative_half_unit(odds))
  }
  half <- half_unit(columns$beta)
  if (is.null(odds) || !anyNA(columns$beta)) {
    return(half)
  }
  ifelse(is.na(columns$beta), relative_half_unit(odds), half)
}

# `least` is the smaller of the errors from the effect and from `se`.
ratio_scores <- function(columns, se = columns[["se"]], se_half = half_unit(se),
                         with_least = FALSE) {
  beta <- effect_sizes(columns)
  if (is.null(beta) || is.null(se)) {
    return(NULL)
  }
  z <- finite_only(beta / se)
  beta_half <- effect_half_unit(columns)
  if (identical(beta_half, 0) && identical(se_half, 0)) {
    return(list(z = z, error = 0))
  }
  list(
    z = z, error = sqrt((beta_half^2 + (z * se_half)^2) / 3) / se,
    least = if (with_least) pmin(beta_half, abs(z) * se_half) / se / sqrt(3)
  )
}

# From a 95% confidence interval, in two columns or as MVP's "0.98,1.02".
interval_scores <- function(columns) {
  ends <- if (is.null(columns[["ci"]])) {
    columns[intersect(c("ci_lower", "ci_upper"), names(columns))]
  } else {
    data.table::tstrsplit(gsub("[][() ]", "", columns$ci), "[,;]")
  }
  if (length(ends) != 2) {
    return(NULL)
  }
  ends <- lapply(ends, function(end) as.double(as_numbers(end, "ci")))
  halves <- lapply(ends, half_unit)
  if (!is.null(columns[["odds_ratio"]])) {
    halves <- Map(`/`, halves, ends)
    ends <- lapply(ends, function(end) log(pmax(end, 0)))
  }
  span <- 2 * stats::qnorm(0.975)
  ratio_scores(columns, finite_only(abs(ends[[2]] - ends[[1]])) / span,
               sqrt(halves[[1]]^2 + halves[[2]]^2) / span)
}

# log(p) and its half unit, exact also for text such as "1e-400".
log_p_values <- function(columns) {
  if (is.null(columns[["p"]])) {
    # Archives often take the logarithm of a p-value that was rounded.
    mantissa <- signif(10^(-abs(columns$log10p) %% 1), 4)
    return(list(
      value = -log(10) * abs(columns$log10p),
      half = pmax(log(10) * half_unit(columns$log10p),
                  half_unit(mantissa) / mantissa)
    ))
  }
  p <- columns$p
  shift <- 0
  if (!is.null(columns$written_p)) {
    tiny <- which(p < 1e-290)
    tiny <- tiny[grepl("[eE]", columns$written_p[tiny])]
    text <- columns$written_p[tiny]
    p[tiny] <- as.numeric(sub("[eE].*", "e-290", text))
    shift <- replace(numeric(length(p)), tiny,
                     log(10) * (as.numeric(sub(".*[eE]", "", text)) + 290))
  }
  logs <- list(value = log(p) + shift, half = relative_half_unit(p))
  if (!is.null(columns$log10p)) {
    other <- log_p_values(columns["log10p"])
    logs$half <- rep_len(logs$half, length(p))
    finer <- which(is.finite(other$value) &
                     (!is.finite(logs$value) | other$half < logs$half))
    logs <- Map(function(x, y) replace(x, finer, y[finer]), logs, other)
  }
  logs
}

# With `student`, the t statistics of a linear model. `log_p` is returned too.
p_scores <- function(columns, student = FALSE) {
  if (is.null(columns[["p"]]) && is.null(columns$log10p)) {
    return(NULL)
  }
  logs <- log_p_values(columns)
  z <- cpp_normal_sizes(logs$value)
  error <- exp(z^2 / 2 + logs$value) * logs$half * sqrt(pi / 6)
  if (student) {
    # Inverts z^2 = (df - 1/2) log(1 + t^2 / df), which is far quicker than
    # qt().
    df <- pmax(columns$n - 2, 1)
    z <- sqrt(df * expm1(z^2 / (df - 0.5)))
  }
  list(z = finite_only(z), error = error, log_p = logs$value,
       digit = stats::median(logs$half[spaced_rows(length(logs$half))],
                             na.rm = TRUE))
}
