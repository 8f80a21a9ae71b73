#' Regress per-variant heritability on annotations
#'
#' Fits the linear model of Li, Sham and Zhang (2024): the logarithm of each
#' tag's heritability, which is the posterior mean of its squared standardised
#' effect, on its annotations, log f(1 - f) and log LD score, where f is the
#' minor allele frequency. A tag carries the union of its proxies' annotations
#' (for a score, the largest). Variants that were set aside are left out, and
#' so are annotations that are constant or a combination of earlier ones.
#'
#' Variants of one block share a prior and their signals, so ordinary standard
#' errors are much too small. The default is a jackknife that leaves out one
#' block at a time. Its t test counts only as many blocks as effectively carry
#' the annotation, which keeps rare and clumped annotations calibrated; one
#' that lies in a single block gets no standard error. Blocks are the run's
#' regions or, where these overlap as in a QTL run, the regions of each 5 Mb.
#' There must be at least five, so a single fit needs `se = "ordinary"`.
#'
#' Posterior effects are shrunk towards a prior that ignores the annotations,
#' so the coefficients understate the true differences in heritability.
#'
#' @inheritParams enrich_annotations
#' @param se Character. `"block"` for standard errors clustered by block, or
#'   `"ordinary"` for those of [lm()], as in the paper.
#' @return A data frame of class `h2d2_regression` with a row for each `term`:
#'   its `estimate`, `se`, `df`, 95% interval (`lower`, `upper`), two-sided `p`
#'   and, for annotations, the Benjamini-Hochberg `p_adjusted`. The attribute
#'   `variants` counts the tags used.
#' @seealso [plot.h2d2_regression()]
#' @examples
#' set.seed(1)
#' enhancer <- rep(runif(400) < 0.1, each = 5)
#' variants <- data.frame(
#'   variant = paste0("rs", 1:2000), region = rep(1:40, each = 50), mean = 0,
#'   sd = exp(rnorm(2000, -8 + 0.3 * enhancer)), maf = runif(2000, 0.01, 0.5),
#'   ld_score = 1 + rexp(2000, 0.2)
#' )
#' regress_heritability(variants, data.frame(variants["variant"], enhancer))
#' @export
regress_heritability <- function(x, annotations, se = c("block", "ordinary")) {
  se <- check_choice(se, c("block", "ordinary"))
  check_single_run(x, "Regressing heritability")
  variants <- variant_table(x, needs = c("mean", "sd"))
  warn_if_weighted(x)
  features <- align_table(annotations, variants)
  tag_row <- tag_rows(variants)
  h2 <- tag_totals(variants$mean^2 + variants$sd^2, tag_row)
  tags <- which(tag_row == seq_along(h2) & h2 > 0)
  features <- lapply(features, union_by, match(tag_row, tags), length(tags))
  block <- independent_blocks(variants)[tags]
  variants <- variants[tags, ]

  columns <- c(list("(Intercept)" = rep(TRUE, length(tags))),
               frequency_and_ld(variants), features)
  response <- log(h2[tags])
  rows <- complete_rows(columns)
  blocks <- split(rows, block[rows])
  if (se == "block" && length(blocks) < 5) {
    stop_h2d2(
      "few_blocks", "Standard errors by block need at least 5 regions, but ",
      "`x` has ", length(blocks), ". Use a run over more regions, or ",
      "se = \"ordinary\", whose p-values are too small under LD."
    )
  }

  model <- least_squares(columns, response, rows)
  errors <- switch(
    se,
    block = jackknife_errors(model, response, blocks),
    ordinary = model[c("se", "df")]
  )
  result <- coefficient_table(model$estimate, errors$se, errors$df)
  tested <- result$term %in% names(features)
  result$p_adjusted <- stats::p.adjust(replace(result$p, !tested, NA), "BH")
  structure(as_result(result, "h2d2_regression"), variants = length(rows))
}

frequency_and_ld <- function(variants) {
  absent <- setdiff(c("maf", "ld_score"), names(variants))
  if (length(absent)) {
    inform_h2d2(
      "no_covariate", "The regression is not adjusted for ", enumerate(absent),
      ", which `x` lacks."
    )
  }
  maf <- variants[["maf"]]
  covariates <- list(log_heterozygosity = maf * (1 - maf),
                     log_ld_score = variants[["ld_score"]])
  lapply(covariates[lengths(covariates) > 0], log)
}

complete_rows <- function(columns) {
  complete <- TRUE
  for (column in columns) complete <- complete & is.finite(column)
  if (sum(complete) <= length(columns)) {
    stop_h2d2(
      "few_variants", "Only ", count_of(sum(complete), "tag"), " with an ",
      "effect and all annotations remain for ", length(columns), " terms."
    )
  }
  if (!all(complete)) {
    inform_h2d2(
      "incomplete_variants", "Left out ", count_of(sum(!complete), "tag"),
      " with a missing annotation, frequency or LD score."
    )
  }
  which(complete)
}

# Some rows of the design matrix, which is never held whole.
design_rows <- function(columns, rows) {
  design <- vapply(columns, function(column) as.numeric(column[rows]),
                   numeric(length(rows)), USE.NAMES = FALSE)
  dim(design) <- c(length(rows), length(columns))
  design
}

# crossprod(design), in the form in which the reference BLAS skips zeros.
sparse_crossprod <- function(design) tcrossprod(t(design))

# Solves by a QR decomposition that is updated a slice of rows at a time, so it
# is as accurate as lm() and drops the same collinear columns.
least_squares <- function(columns, response, rows) {
  triangle <- NULL
  for (slice in split(rows, (seq_along(rows) - 1L) %/% 2000L)) {
    stacked <- rbind(triangle, design_rows(c(columns, list(response)), slice))
    triangle <- qr.R(qr(stacked, tol = 0))
  }
  last <- ncol(triangle)
  fit <- stats::lm.fit(triangle[, -last, drop = FALSE], triangle[, last])
  kept <- !is.na(fit$coefficients)
  if (!all(kept)) {
    inform_h2d2(
      "skipped_annotations", "Left out as constant or collinear: ",
      enumerate(names(columns)[!kept]), "."
    )
  }
  rank <- seq_len(fit$rank)
  # design %*% whitener has orthonormal columns.
  whitener <- backsolve(qr.R(fit$qr)[rank, rank, drop = FALSE], diag(fit$rank))
  df <- length(rows) - fit$rank
  list(
    columns = columns[kept], whitener = whitener, df = df,
    estimate = stats::setNames(fit$coefficients, names(columns))[kept],
    se = sqrt(rowSums(whitener^2) * sum(fit$residuals^2) / df)
  )
}

# Leave-one-block-out errors (CR3). The degrees of freedom are the effective
# number of blocks, less one, given each block's share of a term's information.
jackknife_errors <- function(model, response, blocks) {
  whitener <- model$whitener
  terms <- ncol(whitener)
  variance <- rowSums(whitener^2)
  # The excess over 1 keeps the inverse finite when one block alone has a term.
  whole <- diag(1 + 1e-9, terms)
  squared_shift <- squared_share <- 0
  for (rows in blocks) {
    design <- design_rows(model$columns, rows)
    residual <- response[rows] - design %*% model$estimate
    gram <- crossprod(whitener, sparse_crossprod(design) %*% whitener)
    score <- crossprod(whitener, crossprod(design, residual))
    without <- whitener %*% solve(whole - gram)
    lost <- rowSums(without * whitener) > 1e6 * variance
    squared_shift <- squared_shift + replace(without %*% score, lost, NA)^2
    share <- rowSums(whitener %*% gram * whitener) / variance
    squared_share <- squared_share + share^2
  }
  list(se = sqrt(drop(squared_shift)), df = pmax(1 / squared_share - 1, 1))
}

coefficient_table <- function(estimate, se, df) {
  margin <- stats::qt(0.975, df) * se
  data.frame(
    term = names(estimate), estimate, se, df, lower = estimate - margin,
    upper = estimate + margin, p = 2 * stats::pt(-abs(estimate / se), df)
  )
}
