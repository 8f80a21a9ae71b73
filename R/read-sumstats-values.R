# The standard table from `values`, a list of raw columns named by role, and the
# `plan` of plan_sumstats().
build_sumstats <- function(values, plan, n) {
  headers <- lapply(plan$at, function(i) plan$names[i])
  number <- function(role, lower = -Inf, upper = Inf) {
    if (!is.null(values[[role]])) {
      numbers_within(values[[role]], headers[[role]], lower, upper)
    }
  }
  if ("-9 is missing" %in% plan$quirks) {
    roles <- intersect(c("n", "eaf"), names(values))
    values[roles] <- lapply(values[roles], function(x) replace(x, x == -9, NA))
  }
  size <- length(values[[1]])
  variants <- identify_variants(values, headers, plan)
  counts <- allele_counts(number, headers)
  n <- n %||% sample_size(number, counts, plan)
  if (length(n) == 1) n <- rep(n, size)
  effects <- derive_effects(number, values, headers, n, plan)
  columns <- c(
    variants[c("id", "chr", "pos", "effect_allele", "other_allele")],
    effects[c("beta", "se", "z", "p")],
    list(n, effect_frequency(number, variants, counts), effects$z_error)
  )
  names(columns) <- names(sumstats_blanks)
  for (name in names(which(vapply(columns, is.null, NA)))) {
    columns[[name]] <- rep(sumstats_blanks[[name]], size)
  }
  columns$info <- number("info")
  trait <- values[["trait"]] %||% genes_as_traits(values[["gene"]], columns)
  if (length(unique(trait)) > 1) columns$trait <- as_text(trait)
  used <- unlist(headers[c("beta", "odds_ratio", "z", "t")])[1]
  structure(
    list2DF(columns),
    reading = paste0(variants$reading, " Effect: `", used, "`.", effects$note)
  )
}

# A column of genes names traits if a variant has a result for each of several.
# Otherwise it only says where the variant lies.
genes_as_traits <- function(gene, columns) {
  if (!is.null(gene)) {
    variant <- first_seen(columns[1:5])
    first <- match(variant, variant)
    differs <- gene != gene[first] & columns$z != columns$z[first]
    if (any(differs, na.rm = TRUE)) gene
  }
}

sumstats_blanks <- list(
  id = NA_character_, chr = NA_character_, pos = NA_integer_,
  effect_allele = NA_character_, other_allele = NA_character_,
  beta = NA_real_, se = NA_real_, z = NA_real_, p = NA_real_, n = NA_real_,
  eaf = NA_real_, z_error = 0
)

numbers_within <- function(x, column, lower, upper) {
  x <- as.double(as_numbers(x, column))
  if (min(x, Inf, na.rm = TRUE) < lower || max(x, -Inf, na.rm = TRUE) > upper) {
    row <- which(x < lower | x > upper)[1]
    stop_h2d2(
      "bad_column", "Column `", column, "` must lie between ", lower, " and ",
      upper, ", but data row ", row, " has ", x[row], ". Write NA where a ",
      "value is missing, or give the column its true role with the `columns` ",
      "of read_sumstats()."
    )
  }
  x
}

# `number` fetches a role's column, or NULL. Arithmetic on NULL gives an empty
# vector, which fill_gaps() passes over.
derive_effects <- function(number, values, headers, n, plan) {
  statistics <- list(
    beta = number("beta"), odds_ratio = number("odds_ratio", 0),
    se = number("se", 0), z = number("z"), t = number("t"),
    z_error = number("z_error", 0), log10p = number("log10p"),
    p = number("p", 0, 1), n = n, ci = values[["ci"]],
    written_p = if (is.character(values[["p"]])) values$p,
    ci_lower = values[["ci_lower"]], ci_upper = values[["ci_upper"]]
  )
  statistics <- Filter(Negate(is.null), statistics)
  if (has_se_of_odds(statistics)) statistics$se <- NULL
  beta <- effect_sizes(statistics)
  se <- statistics[["se"]]
  # Beside a standard error, a column called T can be a score.
  check_same_signs(statistics[["z"]] %||% if (is.null(se)) statistics[["t"]],
                   beta, headers)
  best <- best_z(statistics)
  z <- best$z
  p <- fill_gaps(statistics[["p"]], 10^-abs(as.double(statistics$log10p)))
  check_signed(beta, z, headers, plan)
  check_p_agrees(z, p)
  if (min(se, Inf, na.rm = TRUE) == 0) se[se == 0 & !is.na(z)] <- NA
  list(
    beta = fill_gaps(beta, z * se), se = fill_gaps(se, finite_only(beta / z)),
    z = z, z_error = best$error,
    p = complete_p(p, z, n),
    note = if (best$used_p) " z is from the p-values where more precise."
  )
}

# A study without p-values gets them from t, or from the normal until its `n` is
# known.
complete_p <- function(p, z, n) {
  from_z <- function(z, df) 2 * stats::pt(-abs(z), df)
  rows <- spaced_rows(length(z))
  is_given <- !is.null(p) && !is_absent(p)
  if (is_given && !identical(p[rows], from_z(z[rows], Inf))) {
    return(p)
  }
  from_z(z, if (length(n)) replace(pmax(n - 2, 1), is.na(n), Inf) else Inf)
}

finite_only <- function(x) {
  if (!is.finite(max(x, 0, na.rm = TRUE) + min(x, 0, na.rm = TRUE))) {
    x[is.infinite(x)] <- NA
  }
  x
}

check_same_signs <- function(z, beta, headers) {
  product <- z * beta
  opposed <- if (min(product, 0, na.rm = TRUE) < 0) which(product < 0)
  opposed <- opposed[abs(as.double(z[opposed])) > 0.1]
  if (length(opposed)) {
    both <- unlist(headers[c("beta", "odds_ratio", "z", "t")])
    stop_h2d2(
      "bad_column", "Columns ", enumerate(paste0("`", both, "`")), " disagree ",
      "in sign in ", count_of(length(opposed), "row"), ", first in data row ",
      opposed[1], ". Remove the wrong one, or name the right one in the ",
      "`columns` of read_sumstats()."
    )
  }
}

# Effects that are never negative are odds ratios, or have lost their signs.
check_signed <- function(beta, z, headers, plan) {
  if (min(z, Inf, na.rm = TRUE) < 0 || sum(z > 0, na.rm = TRUE) < 20) {
    return(invisible())
  }
  if ("no header" %in% plan$quirks && max(z, na.rm = TRUE) <= 1) {
    stop_h2d2("bad_column", "The table has no header, and its second column ",
              "looks like p-values. Fine-mapping needs signed z-scores.")
  }
  near_one <- abs(stats::median(beta %||% NA, na.rm = TRUE) - 1) < 0.1
  if (isTRUE(near_one) && is.null(headers[["odds_ratio"]])) {
    stop_h2d2(
      "bad_column", "Column `", headers$beta, "` is positive and centred on ",
      "1, like odds ratios. If so, ",
      reread_with("odds_ratio = \"", headers$beta, "\""), "."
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
      "standard error are on one scale, or name the right ones in the ",
      "`columns` of read_sumstats()."
    )
  }
}

# The eQTL Catalogue's `ac` and `an`, which one release swapped.
allele_counts <- function(number, headers) {
  counts <- list(alt = number("alt_count", 0), all = number("allele_count", 0))
  excess <- counts$alt - counts$all
  if (!any(excess > 0, na.rm = TRUE)) {
    return(counts)
  }
  if (any(excess < 0, na.rm = TRUE)) {
    stop_h2d2(
      "bad_column", "Column `", headers$alt_count, "` exceeds `",
      headers$allele_count, "` in data row ", which(excess > 0)[1], ". ",
      "Correct them, or ", reread_with("eaf = NA, n = NA"), "."
    )
  }
  list(alt = counts$all, all = counts$alt)
}

sample_size <- function(number, counts, plan) {
  n <- number("n", 0)
  # No association study is this small, but a count of studies is.
  if (max(n, 0, na.rm = TRUE) < 20) n <- NULL
  n <- fill_gaps(n, number("n_cases", 0) + number("n_controls", 0))
  if (is.null(n) && "counts in header" %in% plan$quirks) {
    groups <- grep("^frq[au][0-9]+$", name_key(plan$names), value = TRUE)
    if (length(groups) == 2) n <- sum(as.numeric(substring(groups, 5)))
  }
  n %||% fill_gaps(number("n_effective", 0), counts$all / 2)
}

effect_frequency <- function(number, variants, counts) {
  # A frequency that belongs to a named allele follows that allele.
  turned <- function(frequency, owner) {
    effect <- variants[["effect_allele"]]
    if (length(frequency) && !identical(variants[[owner]], effect)) {
      opposite <- which(variants[[owner]] != effect)
      frequency[opposite] <- 1 - frequency[opposite]
    }
    if (length(frequency)) frequency
  }
  number("eaf", 0, 1) %||%
    turned(number("a1_freq", 0, 1), "a1") %||%
    (if (!is.null(variants[["a2"]])) turned(number("a2_freq", 0, 1), "a2")) %||%
    number("freq", 0, 1) %||%
    turned(number("alt_freq", 0, 1), "alt") %||%
    turned(number("minor_freq", 0, 1), "minor_allele") %||%
    turned(counts$alt / counts$all, "alt")
}
