#' Learn prior weights from annotations
#'
#' Learns from the credible sets of a first run how much likelier each
#' annotation makes a variant to be causal, and returns the `prior_weights` for
#' a second run.
#'
#' A variant's weight is `exp()` of a weighted sum of its annotations. Each set
#' is taken to hold one causal variant, drawn from all variants in proportion to
#' their weights; which member it is stays unknown, with the credible levels as
#' the evidence. The coefficients have a normal prior whose width is learned,
#' so uninformative annotations or few sets give nearly equal weights. Weights
#' are kept between 0.1 and 100 times the median.
#'
#' No variant's weight depends on its own data: each chromosome gets the
#' coefficients learned from all the others. If one chromosome holds over half
#' of the regions, ten groups of neighbouring regions take the chromosomes'
#' place.
#'
#' @inheritParams enrich_annotations
#' @param x A run of [h2d2_gwas()] made without prior weights, or a data frame
#'   with the columns of `as.data.frame(run)`.
#' @return A data frame with `id`, `chr`, `pos` and `weight`. Its attribute
#'   `coefficients` is a matrix of log fold enrichments (for a score, per
#'   standard deviation), with a row for each annotation and a column for each
#'   part of the genome that was left out.
#' @examples
#' set.seed(1)
#' enhancer <- rep(runif(1000) < 0.05, each = 10)
#' variants <- data.frame(
#'   variant = paste0("rs", 1:10000), chr = rep(1:4, each = 2500),
#'   pos = 1000 * (1:2500), region = rep(1:100, each = 100), cs = NA
#' )
#' causal <- sample(10000, 80, prob = ifelse(enhancer, 19, 1))
#' variants$cs[causal] <- paste0("set", 1:80)
#' weights <- learn_prior_weights(
#'   variants, data.frame(variants["variant"], enhancer)
#' )
#' exp(attr(weights, "coefficients"))
#' @export
learn_prior_weights <- function(x, annotations) {
  variants <- variant_table(x, needs = c("chr", "pos", "cs"))
  check_unweighted(x)
  features <- lapply(align_table(annotations, variants), standardize_feature)
  members <- set_members(variants, required = TRUE)
  fold <- held_out_folds(variants)

  sample <- background_sample(features, members$row, seq_along(fold), 5e4)
  pattern <- first_seen(take_rows(features, sample$rows))
  design <- design_rows(features, sample$rows[!duplicated(pattern)])
  members$pattern <- pattern[seq_len(nrow(members))]

  weight <- numeric(nrow(variants))
  coefficients <- matrix(0, length(features), nlevels(fold),
                         dimnames = list(names(features), levels(fold)))
  for (part in levels(fold)) {
    training <- fold[sample$rows] != part
    sets <- members[fold[members$row] != part, ]
    if (nrow(sets)) {
      count <- drop(rowsum(sample$count * training, pattern))
      coefficients[, part] <- fit_enrichment(
        set_likelihood(design, count, sets), length(features)
      )
    }
    held_out <- which(fold == part)
    weight[held_out] <- bounded_weights(features, held_out,
                                        coefficients[, part])
  }
  result <- data.frame(id = variants$variant, variants[c("chr", "pos")], weight)
  result <- result[distinct_in_genome_order(variants)$rows, ]
  structure(as_result(result), coefficients = coefficients)
}

# Scores get unit spread, so that one prior suits them and yes/no annotations.
standardize_feature <- function(feature) {
  if (is.logical(feature)) {
    return(feature)
  }
  feature <- drop(scale(replace(feature, !is.finite(feature), NA)))
  replace(feature, is.na(feature), 0)
}

held_out_folds <- function(variants) {
  block <- independent_blocks(variants)
  blocks_by_chr <- table(variants$chr[!duplicated(block)])
  if (sum(blocks_by_chr) < 2) {
    stop_h2d2(
      "few_blocks", "Weights for a region are learned from other regions, ",
      "but `x` has only one. Use a run over many regions."
    )
  }
  if (max(blocks_by_chr) <= sum(blocks_by_chr) / 2) {
    return(factor(variants$chr, unique(variants$chr)))
  }
  rank <- match(block, unique(block[order(variants$chr, variants$pos)]))
  factor(as.integer(ceiling(10 * rank / max(rank))))
}

# Empirical Bayes: a fit under a wide prior gives a normal approximation to the
# likelihood, from which the prior's variance is chosen for the final fit.
fit_enrichment <- function(likelihood, terms, widest = 4) {
  wide <- posterior_mode(likelihood, numeric(terms), widest)
  at_mode <- likelihood(wide)
  spectrum <- eigen(at_mode$information(), symmetric = TRUE)
  precision <- pmax(spectrum$values, 0)
  score <- crossprod(spectrum$vectors, wide) * (precision + 1 / widest)
  log_evidence <- function(variance) {
    sum(score^2 / (precision + 1 / variance) - log1p(variance * precision))
  }
  candidates <- widest / 2^seq(0, 14, by = 0.5)
  variance <- candidates[which.max(vapply(candidates, log_evidence, 0))]
  start <- spectrum$vectors %*% (score / (precision + 1 / variance))
  posterior_mode(likelihood, drop(start), variance)
}

# The bounds keep a strong signal detectable wherever it lies.
bounded_weights <- function(features, rows, coefficients) {
  log_weight <- 0
  for (k in seq_along(features)) {
    log_weight <- log_weight + coefficients[k] * features[[k]][rows]
  }
  pmin(pmax(exp(log_weight - stats::median(log_weight)), 0.1), 100)
}
