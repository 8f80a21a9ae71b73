#' Credible sets of a fit
#'
#' `h2d2_get_cs()` searches the stored draws again, with no refit and no LD
#' matrix. `credible_level()` gives the level of any group of variants.
#'
#' A set's level is Equation 8 of the paper: how sure the posterior is of the
#' sign of the members' effects, summed along the leading eigenvector of their
#' LD. Sets do not overlap. Variants in perfect LD with the same prior are in a
#' set or out of it together. Each member must, in some draw, hold an effect of
#' over two standard errors that the others lack.
#'
#' Both functions draw on the variants whose LD the fit keeps: the 250 with the
#' highest levels, and any others that share a signal.
#'
#' @param fit An [h2d2 fit][h2d2-fit] or a [joint one][h2d2_joint].
#' @param coverage Number. The credible level that a set must reach. The default
#'   is the fit's own.
#' @param min_abs_corr Number. The least absolute correlation between any two
#'   members of a set. The default is the fit's own.
#' @param ... `X`, `Xcorr`, `n_purity` and `dedup`, which
#'   `susieR::susie_get_cs()` takes, are ignored with a message.
#' @param variants Character vector of names, or whole numbers giving positions.
#' @return `h2d2_get_cs()` returns a list laid out as susieR's sets:
#'   * `cs`: a list of the members' positions in the input, or `NULL` if there
#'     is no set;
#'   * `coverage` and `mcse`: each set's level and its Monte Carlo error;
#'   * `purity`: the least, mean and median absolute correlation in each set;
#'   * `lead_observed`: whether each set's likeliest member had a usable score;
#'   * `cs_index`, `requested_coverage` and `min_abs_corr`.
#'
#'   `credible_level()` returns a number, with its error in the attribute
#'   `mcse`.
#' @examples
#' fit <- with(fam118a, h2d2(X, y, covariates = covariates))
#' h2d2_get_cs(fit, coverage = 0.99)
#' credible_level(fit, order(-fit$cl)[1:2])
#' @export
h2d2_get_cs <- function(fit, coverage = fit$sets$requested_coverage,
                        min_abs_corr = fit$sets$min_abs_corr, ...) {
  fit <- searchable(fit)
  check_dots(list(...), "h2d2_get_cs", c("X", "Xcorr", "n_purity", "dedup"))
  check_set_rule(coverage, min_abs_corr)
  found <- cpp_find_sets(stored_search(fit), coverage, min_abs_corr)
  set_table(fit, found, coverage, min_abs_corr)
}

#' @rdname h2d2_get_cs
#' @export
credible_level <- function(fit, variants) {
  fit <- searchable(fit)
  index <- unique(variant_index(fit, variants, "variants"))
  members <- match(index, fit$candidates$index)
  if (anyNA(members)) {
    stop_variants(
      "fit", "keeps no LD", names(fit$cl), index[is.na(members)],
      "Leave out variants with such low levels."
    )
  }
  set <- cpp_measure_set(stored_search(fit), members)
  structure(set$level, mcse = set$mcse)
}

# What the set search reads of a fit. Several studies count as one there.
searchable <- function(fit) {
  fit <- check_fit(fit, joint = TRUE)
  if (!inherits(fit, "h2d2_joint")) {
    return(fit)
  }
  fit <- unclass(fit)
  fit$cl <- fit$level
  fit$observed <- rowSums(fit$observed) > 0
  fit$diagnostics$cl_mcse <- fit$diagnostics$level_mcse
  fit
}

variant_index <- function(fit, variants, name) {
  if (is.list(variants)) variants <- unlist(variants, use.names = FALSE)
  if (is.factor(variants)) variants <- as.character(variants)
  known <- if (is.character(variants)) names(fit$cl) else seq_along(fit$cl)
  if (is.logical(variants) && length(variants) == length(known)) {
    variants <- which(variants)
  }
  if (is.logical(variants)) variants <- NULL
  index <- match(variants, known)
  if (length(index) == 0 || anyNA(index)) {
    stop_h2d2(
      "bad_argument", "`", name, "` must name or number variants of the fit",
      if (anyNA(index)) paste0(", unlike ", enumerate(variants[is.na(index)])),
      "."
    )
  }
  index
}

stored_search <- function(fit) {
  index <- fit$candidates$index
  c(fit$draws, list(
    variants = index, level = fit$cl[index], a = fit$prior$a[index],
    mcse = fit$diagnostics$cl_mcse[index], ld = fit$candidates$ld,
    information = fit$evidence$d[index],
    chains = fit$diagnostics$chains
  ))
}

set_table <- function(fit, found, coverage, min_abs_corr,
                      numbers = seq_along(found)) {
  rule <- list(requested_coverage = coverage, min_abs_corr = min_abs_corr)
  if (length(found) == 0) {
    return(c(list(cs = NULL, purity = NULL, coverage = NULL), rule))
  }
  names(found) <- paste0("L", numbers)
  purity <- vapply(found, function(set) {
    r <- abs(fit$candidates$ld[set$members, set$members, drop = FALSE])
    r <- if (length(r) > 1) pmin(r[upper.tri(r)], 1) else 1
    c(min.abs.corr = min(r), mean.abs.corr = mean(r),
      median.abs.corr = stats::median(r))
  }, numeric(3))
  cs <- lapply(found, function(set) sort(fit$candidates$index[set$members]))
  c(list(
    cs = cs,
    purity = as.data.frame(t(purity)),
    cs_index = numbers,
    coverage = unname(vapply(found, `[[`, 0, "level")),
    mcse = unname(vapply(found, `[[`, 0, "mcse")),
    lead_observed = unname(fit$observed[set_leads(cs, fit$cl)])
  ), rule)
}

# The best set on offer when none reaches the coverage, laid out as the sets.
best_candidate <- function(fit) {
  min_abs_corr <- fit$sets$min_abs_corr
  set <- cpp_best_attempt(stored_search(fit), min_abs_corr)
  set_table(fit, list(set), set$level, min_abs_corr)
}

# The squared correlations in a fit's sets: each set's `mean` over its pairs,
# and each variant's with the `lead` of its set, or NA.
set_r2 <- function(fit) {
  cs <- fit$sets$cs
  r2 <- function(i, k) {
    index <- fit$candidates$index
    fit$candidates$ld[match(i, index), match(k, index), drop = FALSE]^2
  }
  with_lead <- unlist(Map(r2, cs, set_leads(cs, fit$cl)))
  list(
    mean = vapply(cs, function(set) {
      pairs <- r2(set, set)
      if (length(set) > 1) mean(pairs[upper.tri(pairs)]) else 1
    }, 0),
    lead = replace(rep(NA_real_, length(fit$cl)), unlist(cs), with_lead)
  )
}

# The number of each variant's set, or NA.
set_membership <- function(fit) {
  cs <- fit$sets$cs
  membership <- rep(NA_integer_, length(fit$cl))
  replace(membership, unlist(cs), rep(seq_along(cs), lengths(cs)))
}

# Each set's member of highest level.
set_leads <- function(sets, level) {
  vapply(sets, function(set) as.integer(set[which.max(level[set])]), 0L)
}
