#' Check z-scores against an LD matrix
#'
#' Makes the diagnosis that [h2d2_rss()] starts with, and fits nothing. A fault
#' of the whole input, which would stop the fit, is a warning here so that the
#' plot can show it.
#'
#' `flag` is what a fit acts on. The paper's filter and SLALOM's rule are given
#' for comparison: both test raw z-scores, so they also fire on real
#' neighbouring signals.
#'
#' @inheritParams h2d2_rss
#' @param x The result of `check_ld()`.
#' @param ... Must be empty.
#' @return A data frame of class `h2d2_ld_check`, with a row for each variant:
#'   * `variant`, `z`;
#'   * `expected_z`: z as its neighbours and the locus's signals predict it;
#'   * `deviation`: the difference, in standard deviations;
#'   * `flag`: why a fit would set the variant aside, or `NA`;
#'   * `r_lead`, `dentist_s`: its correlation with the lead variant, and the
#'     DENTIST-S statistic of that pair;
#'   * `slalom`: whether `r_lead^2` exceeds 0.6 and `dentist_s` 15.1;
#'   * `pairwise_filter`: whether the paper's filter drops it, for a DENTIST-S
#'     of 30 or more against a more significant variant with |r| of 0.5 or more.
#'
#'   Its attribute `diagnosis` holds `fault` (a message, or `NULL`), `mismatch`
#'   (as in a fit) and `negative_eigenvalues`, which are sought in runs of 300
#'   variants.
#' @examples
#' z <- fam118a$z
#' z[520] <- -z[520]
#' check <- check_ld(z, cor(fam118a$X), n = 358)
#' check
#' plot(check)
#' @export
check_ld <- function(z, R = NULL, n = NULL, ..., X = NULL,
                     z_method = c("wald", "score"),
                     R_finite = NULL) { # nolint: object_name_linter.
  check_dots(list(...), "check_ld")
  check_given("z")
  threads <- getOption("h2d2r.threads", 2)
  check_number(threads, 1, 1024, whole = TRUE)
  scores <- locus_of_arguments(
    as_numeric_vector(z, "z"), R, X, n,
    check_choice(z_method, c("wald", "score")), threads
  )
  on.exit(cpp_release_matrix(scores$ld))
  fault <- input_fault(scores)
  scores <- diagnose_scores(scores, as_panel_size(R_finite, scores))
  diagnosis <- scores$diagnosis
  fault <- fault %||% damage_fault(scores)
  if (!is.null(fault)) warn_h2d2(fault$kind, fault$text)

  z <- scores$z
  lead <- which.max(abs(scores$mu))
  r_lead <- cpp_matrix_entries(scores$ld, seq_along(z), rep(lead, length(z)))
  statistic <- cpp_dentist_s(z, z[lead], r_lead)
  to_z <- fill_gaps(scores$z_unit / sqrt(scores$n), rep(1, length(z)))
  table <- list2DF(list(
    variant = c(scores$variants), z = z, expected_z = diagnosis$expected * to_z,
    deviation = (z / to_z - diagnosis$expected) / diagnosis$sd,
    flag = scores$reason, r_lead = r_lead, dentist_s = statistic,
    slalom = r_lead^2 > 0.6 & statistic > 15.1,
    pairwise_filter = cpp_dentist_filter(scores$ld, z)
  ))
  structure(
    table,
    class = c("h2d2_ld_check", "data.frame"),
    diagnosis = list(
      fault = fault$text, mismatch = scores$mismatch,
      negative_eigenvalues = if (is.null(X)) negative_eigenvalues(scores)
    )
  )
}

# A negative eigenvalue of a block implies one of the whole, at least as large.
negative_eigenvalues <- function(scores, run = 300) {
  runs <- split(seq_along(scores$z), (seq_along(scores$z) - 1) %/% run)
  rounding <- 1e-3
  values <- lapply(runs, function(j) {
    # chol() takes a fraction of eigen()'s time, and rules most runs out.
    R <- ld_block(scores$ld, j)
    lifted <- R + diag(rounding, length(j))
    root <- tryCatch(chol(lifted), error = identity)
    if (is.matrix(root)) 0 else eigen(R, TRUE, only.values = TRUE)$values
  })
  values <- sort(unlist(values, use.names = FALSE))
  values[values < -rounding]
}

# Part of the table is no longer a diagnosis of the locus.
#' @export
`[.h2d2_ld_check` <- function(x, ...) {
  structure(x, class = "data.frame", diagnosis = NULL)[...]
}

#' @rdname check_ld
#' @export
print.h2d2_ld_check <- function(x, ...) {
  diagnosis <- attr(x, "diagnosis")
  negative <- diagnosis$negative_eigenvalues
  flagged <- sum(!is.na(x$flag))
  writeLines(strwrap(c(
    paste("LD check of", count_of(nrow(x), "variant")),
    diagnosis$fault %||% describe_mismatch(diagnosis$mismatch),
    if (length(negative)) {
      paste0(
        "R has ", count_of(length(negative), "negative eigenvalue"),
        ", down to ", signif(negative[1], 2), "."
      )
    },
    sprintf(
      "Flagged: %d. The paper's filter would drop %d, and SLALOM's rule %d.",
      flagged, sum(x$pairwise_filter), sum(x$slalom, na.rm = TRUE)
    ),
    "", "Largest deviations:"
  ), 80))
  worst <- order(is.na(x$flag), -abs(x$deviation))
  shown <- x[utils::head(worst, min(max(flagged, 5), 15)), 1:5]
  shown$flag[is.na(shown$flag)] <- ""
  print_table(shown)
  invisible(x)
}
