#' Regress per-variant heritability on annotations
#'
#' Estimates how many times more of the credible sets' heritability a variant
#' carries if it has an annotation, given its other annotations, log f(1 - f)
#' and log LD score, where f is the minor allele frequency.
#'
#' A set's heritability is the sum of its members' posterior mean squared
#' standardised effects. It belongs to one causal variant, and a variant's
#' expected part of the whole is `exp()` of a weighted sum of its annotations.
#' Which member is causal stays unknown, with the credible levels as the
#' evidence, so LD partners do not dilute an annotation. Effects too weak for a
#' set are not counted: their posterior is mostly the prior, which ignores the
#' annotations.
#'
#' Sets count in proportion to their heritability, so a few large ones can leave
#' little precision; [enrich_annotations()] gives each the same vote. A normal
#' prior with a standard deviation of 3 (for a score, per standard deviation)
#' keeps the estimates finite. A standard error is the larger of the model's own
#' and a jackknife's that leaves out one block at a time. Its t test has
#' Satterthwaite's degrees of freedom, which are few if few blocks carry the
#' term. Blocks are the run's regions or, where these overlap as in a QTL run,
#' the regions of each 5 Mb.
#'
#' Variants that could have no effect are left out, and so are annotations that
#' are constant or a combination of earlier ones. An even sample of 50,000, or
#' 100 for each set if that is more, stands for the variants outside sets, with
#' at least a fiftieth as many for each rare annotation.
#'
#' @section The paper's regression:
#' Li, Sham and Zhang (2024) fit the logarithm of every tag's posterior mean
#' squared effect by least squares, as `method = "paper", se = "ordinary"` does.
#' A tag carries the union of its proxies' annotations (for a score, the
#' largest). The coefficients describe the posterior, and are far nearer zero
#' than the true differences in heritability. The p-values are valid only with
#' `se = "block"`, which here needs five blocks.
#'
#' @inheritParams enrich_annotations
#' @param se Character. `"block"` for standard errors clustered by block, or
#'   `"ordinary"` to take the sets (for the paper, the tags) as independent.
#' @param method Character. `"sets"` or `"paper"`.
#' @return A data frame of class `h2d2_regression` with a row for each `term`:
#'   its `estimate`, which is a log fold enrichment (for a score, per unit),
#'   `se`, `df`, 95% interval (`lower`, `upper`), two-sided `p` and, for
#'   annotations, the Benjamini-Hochberg `p_adjusted`. The attribute `variants`
#'   counts the variants used.
#' @seealso [plot.h2d2_regression()]
#' @examples
#' set.seed(1)
#' enhancer <- rep(runif(2000) < 0.1, each = 5)
#' variants <- data.frame(
#'   variant = paste0("rs", 1:10000), region = rep(1:100, each = 100), cs = NA,
#'   mean = 0, sd = 1e-4, maf = runif(10000, 0.01, 0.5),
#'   ld_score = 1 + rexp(10000, 0.2)
#' )
#' causal <- sample(10000, 150, prob = ifelse(enhancer, 5, 1))
#' variants$cs[causal] <- paste0("set", 1:150)
#' variants$mean[causal] <- runif(150, 0.01, 0.02)
#' regress_heritability(variants, data.frame(variants["variant"], enhancer))
#' @export
regress_heritability <- function(x, annotations, se = c("block", "ordinary"),
                                 method = c("sets", "paper")) {
  se <- check_choice(se, c("block", "ordinary"))
  method <- check_choice(method, c("sets", "paper"))
  check_single_run(x, "Regressing heritability")
  variants <- variant_table(x, c("mean", "sd"))
  if (method == "sets" && is.null(variants[["cs"]])) {
    stop_h2d2("bad_argument", "`x` lacks `cs`, the credible sets. Give it the ",
              "columns of as.data.frame(run), or use `method = \"paper\"`.")
  }
  check_unweighted(x)
  features <- align_table(annotations, variants)
  regress <- switch(method, sets = set_regression, paper = paper_regression)
  h2 <- tag_totals(variants$mean^2 + variants$sd^2, tag_rows(variants))
  result <- regress(variants, features, h2, se)
  tested <- result$term %in% names(features)
  result$p_adjusted <- stats::p.adjust(replace(result$p, !tested, NA), "BH")
  as_result(result, "h2d2_regression")
}

# `h2` is the heritability of each variant's tag.
set_regression <- function(variants, features, h2, se, prior_variance = 9) {
  columns <- c(frequency_and_ld(variants), features)
  rows <- complete_rows(columns, "variant", h2 > 0)
  variants$cs[-rows] <- NA
  members <- set_members(variants, required = TRUE)
  set <- match(members$cs, unique(members$cs))
  size <- drop(rowsum((variants$mean^2 + variants$sd^2)[members$row], set,
                      na.rm = TRUE))
  # The votes add up to the number of equal sets that would be as informative.
  votes <- size * sum(size) / sum(size^2)

  sample <- background_sample(columns, members$row, rows,
                              max(5e4, 100 * length(votes)))
  design <- standard_design(columns, sample$rows)
  members$pattern <- seq_len(nrow(members))
  likelihood <- set_likelihood(design, sample$count, members, votes)
  estimate <- posterior_mode(likelihood, numeric(ncol(design)), prior_variance)
  unit <- if (se == "block") independent_blocks(variants)[members$row] else set
  errors <- set_errors(likelihood(estimate), votes, unit[!duplicated(set)],
                       prior_variance)
  spread <- attr(design, "spread")
  structure(coefficient_table(estimate / spread, errors$se / spread, errors$df),
            variants = length(rows))
}

# The design without redundant columns, and with scores divided by their
# `spread`, so that one prior suits them and yes/no annotations.
standard_design <- function(columns, rows) {
  design <- design_rows(columns, rows)
  pivoted <- qr(cbind(1, design))
  kept <- seq_along(columns) %in% (pivoted$pivot[seq_len(pivoted$rank)] - 1)
  if (!any(kept)) {
    stop_h2d2("bad_annotations", "No annotation differs between the variants.")
  }
  inform_collinear(names(columns)[!kept])
  spread <- stats::setNames(rep(1, length(columns)), names(columns))
  for (k in which(kept & !vapply(columns, is.logical, NA))) {
    spread[k] <- stats::sd(design[, k])
    design[, k] <- (design[, k] - mean(design[, k])) / spread[k]
  }
  structure(design[, kept, drop = FALSE], spread = spread[kept])
}

# The model's own variance holds if a set's size says nothing of its place, and
# the jackknife's in any case, but only when many units carry the term.
set_errors <- function(at_mode, votes, unit, prior_variance) {
  information <- at_mode$information()
  covariance <- solve(information + diag(1 / prior_variance, ncol(information)))
  left <- pmax(1 - drop(rowsum(votes, unit)) / sum(votes), 1 / 2)
  squared_shift <- (rowsum(at_mode$scores, unit) %*% covariance / left)^2
  jackknife <- colSums(squared_shift)
  list(se = sqrt(pmax(diag(covariance), jackknife)),
       df = 2 * pmax(jackknife^2 / colSums(squared_shift^2), 1, na.rm = TRUE))
}

frequency_and_ld <- function(variants) {
  maf <- variants[["maf"]]
  covariates <- list(log_heterozygosity = maf * (1 - maf),
                     log_ld_score = variants[["ld_score"]])
  absent <- vapply(covariates, function(x) all(is.na(x)), NA)
  if (any(absent)) {
    inform_h2d2(
      "no_covariate", "The regression is not adjusted for ",
      enumerate(c("maf", "ld_score")[absent]), ", which `x` lacks."
    )
  }
  lapply(covariates[!absent], log)
}

# The `wanted` rows that have every column. `what` names a row.
complete_rows <- function(columns, what, wanted = TRUE) {
  wanted <- complete <- rep_len(wanted, length(columns[[1]]))
  for (column in Filter(is.numeric, columns)) {
    complete <- complete & is.finite(column)
  }
  if (sum(complete) <= length(columns)) {
    stop_h2d2(
      "few_variants", "Only ", count_of(sum(complete), what), " with an ",
      "effect and all annotations remain for ", length(columns), " terms."
    )
  }
  if (any(wanted & !complete)) {
    inform_h2d2(
      "incomplete_variants", "Left out ",
      count_of(sum(wanted & !complete), what),
      " with a missing annotation, frequency or LD score."
    )
  }
  which(complete)
}

inform_collinear <- function(terms) {
  if (length(terms)) {
    inform_h2d2("skipped_annotations", "Left out as constant or collinear: ",
                enumerate(terms), ".")
  }
}

coefficient_table <- function(estimate, se, df) {
  margin <- stats::qt(0.975, df) * se
  data.frame(
    term = names(estimate), estimate, se, df, lower = estimate - margin,
    upper = estimate + margin, p = 2 * stats::pt(-abs(estimate / se), df)
  )
}
