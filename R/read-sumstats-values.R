# The standard table from `values`, a list of raw columns named by role.
# `headers` holds their names in the source, for messages.
build_sumstats <- function(values, headers, n) {
  number <- function(role, lower = -Inf, upper = Inf) {
    if (!is.null(values[[role]])) {
      numbers_within(values[[role]], headers[[role]], lower, upper)
    }
  }
  size <- length(values[[1]])
  variants <- identify_variants(values, headers)
  effects <- derive_effects(number, values[["p"]], headers)
  columns <- c(
    variants[c("id", "chr", "pos", "effect_allele", "other_allele")],
    effects,
    list(
      n = if (is.null(n)) sample_size(number) else rep(n, size),
      eaf = effect_frequency(number, variants)
    )
  )
  names(columns) <- names(sumstats_blanks)
  for (name in names(which(vapply(columns, is.null, NA)))) {
    columns[[name]] <- rep(sumstats_blanks[[name]], size)
  }
  columns$info <- number("info")
  if (length(unique(values[["trait"]])) > 1) {
    columns$trait <- as.character(values$trait)
  }
  used <- unlist(headers[c("beta", "odds_ratio", "z", "t")])[1]
  structure(
    list2DF(columns),
    reading = paste0(variants$reading, " Effect: `", used, "`.")
  )
}

sumstats_blanks <- list(
  id = NA_character_, chr = NA_character_, pos = NA_integer_,
  effect_allele = NA_character_, other_allele = NA_character_,
  beta = NA_real_, se = NA_real_, z = NA_real_, p = NA_real_, n = NA_real_,
  eaf = NA_real_
)

numbers_within <- function(x, column, lower, upper) {
  x <- as.double(as_numbers(x, column))
  if (min(x, Inf, na.rm = TRUE) < lower || max(x, -Inf, na.rm = TRUE) > upper) {
    row <- which(x < lower | x > upper)[1]
    stop_h2d2(
      "bad_column", "Column `", column, "` must lie between ", lower, " and ",
      upper, ", but data row ", row, " has ", x[row], ". Write NA where a ",
      "value is missing, or give the column its true role with `columns`."
    )
  }
  x
}

# `number` fetches a role's column, or NULL. Arithmetic on NULL gives an empty
# vector, which fill_gaps() passes over.
derive_effects <- function(number, p_as_written, headers) {
  beta <- fill_gaps(number("beta"), log(as.double(number("odds_ratio", 0))))
  se <- number("se", 0)
  log10p <- abs(as.double(number("log10p")))
  p <- fill_gaps(number("p", 0, 1), 10^-log10p)

  z <- fill_gaps(number("z"), number("t"))
  check_same_signs(z, beta, headers)
  z <- finite_only(fill_gaps(z, beta / se))
  if (!is.null(beta) && !is.null(p) && (is.null(z) || anyNA(z))) {
    z <- z %||% rep(NA_real_, length(beta))
    # A standard error of 0 or Inf marks a failed fit, not a missing value.
    rows <- which(is.na(z) & !is.na(beta) & !is.na(p) & is.na(se %||% z))
    log_p <- if (length(log10p)) {
      -log(10) * log10p[rows]
    } else {
      log_of_written(p_as_written[rows])
    }
    z[rows] <- z_from_p(beta[rows], log_p)
  }
  check_signed(beta, z, headers)
  check_p_agrees(z, p)
  list(
    beta = fill_gaps(beta, z * se),
    se = fill_gaps(se, finite_only(beta / z)),
    z = z,
    p = p %||% (2 * stats::pnorm(-abs(z)))
  )
}

finite_only <- function(x) {
  if (!is.finite(max(x, 0, na.rm = TRUE) + min(x, 0, na.rm = TRUE))) {
    x[is.infinite(x)] <- NA
  }
  x
}

# log(p), exact also for text such as "1e-400".
log_of_written <- function(p) {
  log_p <- log(as_numbers(p, "p"))
  if (is.character(p)) {
    tiny <- which(log_p < -700 & grepl("[eE]", p))
    log_p[tiny] <- log(as.numeric(sub("[eE].*", "", p[tiny]))) +
      log(10) * as.numeric(sub(".*[eE]", "", p[tiny]))
  }
  log_p
}

z_from_p <- function(beta, log_p) {
  size <- stats::qnorm(log_p - log(2), lower.tail = FALSE, log.p = TRUE)
  if (any(is.infinite(size))) {
    warn_h2d2(
      "zero_p", "No z-score for ", count_of(sum(is.infinite(size)), "variant"),
      " with p = 0 and no standard error. They are the strongest signals: ",
      "supply their standard errors or -log10 p."
    )
  }
  # A beta rounded to 0 has lost its sign, which matters unless p is large.
  finite_only(ifelse(beta == 0 & size > 1, NA, sign(beta) * size))
}

check_same_signs <- function(z, beta, headers) {
  opposed <- which(z * beta < 0)
  opposed <- opposed[abs(as.double(z[opposed])) > 0.1]
  if (length(opposed)) {
    both <- unlist(headers[c("beta", "odds_ratio", "z", "t")])
    stop_h2d2(
      "bad_column", "Columns ", enumerate(paste0("`", both, "`")), " disagree ",
      "in sign in ", count_of(length(opposed), "row"), ", first in data row ",
      opposed[1], ". Remove the wrong one, or name the right one in `columns`."
    )
  }
}

# Effects that are never negative are odds ratios, or have lost their signs.
check_signed <- function(beta, z, headers) {
  if (min(z, Inf, na.rm = TRUE) < 0 || sum(z > 0, na.rm = TRUE) < 20) {
    return(invisible())
  }
  near_one <- abs(stats::median(beta %||% NA, na.rm = TRUE) - 1) < 0.1
  if (isTRUE(near_one) && is.null(headers[["odds_ratio"]])) {
    stop_h2d2(
      "bad_column", "Column `", headers$beta, "` is positive and centred on ",
      "1, like odds ratios. If so, pass `columns = c(odds_ratio = \"",
      headers$beta, "\")`."
    )
  }
  warn_h2d2(
    "unsigned", "No effect is negative. Unless the effect allele is always ",
    "the increasing one, the signs are lost and fine-mapping will be wrong."
  )
}

check_p_agrees <- function(z, p) {
  rows <- spaced_rows(length(p))
  size <- stats::qnorm(p[rows] / 2, lower.tail = FALSE)
  off <- stats::na.omit(abs(abs(z[rows]) - size) > 0.3 + 0.3 * size)
  if (length(off) >= 20 && mean(off) > 0.3) {
    warn_h2d2(
      "inconsistent_p", "The z-scores do not fit the p-values for ",
      round(100 * mean(off)), "% of variants. Check that the effect and its ",
      "standard error are on one scale, or name the right ones in `columns`."
    )
  }
}

sample_size <- function(number) {
  n <- fill_gaps(number("n", 0), number("n_cases", 0) + number("n_controls", 0))
  n %||% fill_gaps(number("n_effective", 0), number("allele_count", 0) / 2)
}

effect_frequency <- function(number, variants) {
  # A frequency that belongs to a named allele follows that allele.
  turned <- function(frequency, owner) {
    if (length(frequency) && !is.null(variants[[owner]])) {
      opposite <- which(variants[[owner]] != variants[["effect_allele"]])
      frequency[opposite] <- 1 - frequency[opposite]
    }
    if (length(frequency)) frequency
  }
  number("eaf", 0, 1) %||%
    turned(number("a1_freq", 0, 1), "a1") %||%
    (if (!is.null(variants[["a2"]])) turned(number("a2_freq", 0, 1), "a2")) %||%
    number("freq", 0, 1) %||%
    turned(number("alt_freq", 0, 1), "alt") %||%
    turned(number("alt_count", 0) / number("allele_count", 0), "alt")
}
