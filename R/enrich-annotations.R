#' Test credible sets for enrichment in annotations
#'
#' Asks, for each yes/no annotation, whether the variants of the credible sets
#' carry it more often than other variants do.
#'
#' Variants of one set lie close together, and so do variants of one
#' annotation. The hypergeometric test of Li, Sham and Zhang (2024) counts them
#' as independent, which makes its p-values far too small; it is reported as
#' `p_hypergeometric` for comparison.
#'
#' The test behind `p` gives each set one vote, shared among its variants in
#' proportion to their credible levels, and adds up the votes that fall in the
#' annotation. It compares the sum with those obtained by sliding the
#' annotation along the variants, taken in genome order and joined in a circle.
#' Sliding keeps the shape and spacing of the sets and the clustering of the
#' annotation. The shifts are evenly spaced, so the result needs no seed.
#'
#' A fit or run with prior weights is refused, since its sets favour the
#' annotations behind the weights by construction.
#'
#' @inheritParams annotate_variants
#' @param annotations A data frame from [annotate_variants()], or any
#'   per-variant table that its `tables` argument accepts.
#' @param shifts Integer. The least number of shifts, as far as there are
#'   variants to shift by. `p` cannot fall below about `1 / shifts`.
#' @return A data frame of class `h2d2_enrichment`, with a row for each
#'   annotation, most significant first:
#'   * `annotation`: its name.
#'   * `in_sets`, `in_all`: the variants that carry it, in sets and overall.
#'   * `odds_ratio`: from the two-by-two table of variants.
#'   * `votes`, `expected`: the sets' votes for it, and their mean over shifts.
#'   * `p`, `p_adjusted`: one-sided, before and after Benjamini-Hochberg
#'     adjustment.
#'   * `p_hypergeometric`, `p_hypergeometric_adjusted`: the paper's test.
#' @seealso [plot.h2d2_enrichment()], [regress_heritability()]
#' @examples
#' variants <- data.frame(variant = paste0("rs", 1:5000), chr = 1,
#'                        pos = 1000 * (1:5000), cs = NA)
#' first <- c(210, 980, 1730, 3050, 4400)
#' variants$cs[c(first, first + 1)] <- paste0("set", 1:5)
#' peaks <- list(
#'   near_sets = data.frame(chr = 1, start = 1000 * first - 5000,
#'                          end = 1000 * first + 5000),
#'   elsewhere = data.frame(chr = 1, start = 2e6, end = 2.5e6)
#' )
#' enrich_annotations(variants, annotate_variants(variants, peaks))
#' @export
enrich_annotations <- function(x, annotations, shifts = 10000) {
  check_number(shifts, lower = 100, upper = 1e6, whole = TRUE)
  variants <- variant_table(x, needs = "cs")
  check_unweighted(x)
  features <- yes_no_annotations(align_table(annotations, variants))
  members <- set_members(variants, required = TRUE)

  circle <- distinct_in_genome_order(variants)
  seat <- match(circle$first_row[members$row], circle$rows)
  in_set <- unique(seat)
  stride <- max(length(circle$rows) %/% shifts, 1)
  tests <- vapply(features, function(feature) {
    carried <- feature[circle$rows]
    votes <- shifted_votes(which(carried), seat, members$share, stride,
                           length(carried))
    c(in_sets = sum(carried[in_set], na.rm = TRUE),
      in_all = sum(carried, na.rm = TRUE),
      votes = votes[1], expected = mean(votes),
      p = mean(votes >= votes[1] - 1e-9),
      z = (votes[1] - mean(votes)) / stats::sd(votes))
  }, numeric(6))
  tests <- as.data.frame(t(tests))

  paper <- hypergeometric_test(tests$in_sets, tests$in_all, length(in_set),
                               length(circle$rows))
  result <- data.frame(
    annotation = names(features), tests[c("in_sets", "in_all")],
    odds_ratio = paper$odds_ratio, tests[c("votes", "expected", "p")],
    p_adjusted = stats::p.adjust(tests$p, "BH"), p_hypergeometric = paper$p,
    p_hypergeometric_adjusted = stats::p.adjust(paper$p, "BH")
  )
  as_result(result[order(tests$p, -tests$z), ], "h2d2_enrichment")
}

yes_no_annotations <- function(features) {
  yes_no <- vapply(features, is.logical, NA)
  if (!any(yes_no)) {
    stop_h2d2(
      "bad_annotations", "`annotations` has no yes/no column to test. Apply ",
      "a threshold to its scores, or use regress_heritability()."
    )
  }
  if (!all(yes_no)) {
    inform_h2d2(
      "skipped_annotations", "Only yes/no annotations are tested; left out: ",
      enumerate(names(features)[!yes_no]), "."
    )
  }
  features[yes_no]
}

# The votes that fall on `carriers` when these slide by each multiple of
# `stride` around a circle of `size` seats; the first is the observed sum. A
# seat only ever meets carriers of its own residue modulo the stride, so the
# work is proportional to the annotation's density.
shifted_votes <- function(carriers, seat, share, stride, size) {
  count <- as.integer(ceiling(size / stride))
  stride <- as.integer(stride)
  residue <- structure(
    (carriers - 1L) %% stride + 1L,
    levels = as.character(seq_len(stride)), class = "factor"
  )
  laps <- split((carriers - 1L) %/% stride, residue)
  seat_residue <- (seat - 1L) %% stride + 1L
  # Two turns of the circle, folded at the end, spare a modulo in the loop.
  offset <- count + 1L - (seat - 1L) %/% stride
  votes <- numeric(2 * count)
  for (i in seq_along(seat)) {
    met <- laps[[seat_residue[i]]] + offset[i]
    votes[met] <- votes[met] + share[i]
  }
  rowSums(matrix(votes, count))
}

# `found` of `drawn` items are among the `marked` ones of a `universe`.
hypergeometric_test <- function(found, marked, drawn, universe) {
  neither <- as.numeric(universe) - marked - drawn + found
  odds_ratio <- found * neither / (drawn - found) / (marked - found)
  data.frame(
    odds_ratio = replace(odds_ratio, is.nan(odds_ratio), NA),
    p = stats::phyper(found - 1, marked, universe - marked, drawn,
                      lower.tail = FALSE)
  )
}
