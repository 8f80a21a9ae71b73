#' Fine-map a locus with both h2-D2 and SuSiE
#'
#' Runs [h2d2_rss()] and `susieR::susie_rss()` on the same summary statistics
#' and pairs their credible sets. Two sets pair when they share variants or,
#' failing that, when their lead variants have an absolute correlation of at
#' least 0.5. Each set pairs once, with its best match.
#'
#' @param z Numeric vector of z-scores, none missing.
#' @param R Numeric matrix of correlations between the variants. If it and `z`
#'   have names, both methods get it in the order of `z`.
#' @param n The sample size: a number, or one for each variant, of which SuSiE
#'   gets the median.
#' @param ... For `compare_susie()`, named arguments, each passed to the methods
#'   that take it: `coverage` to both, `L` to SuSiE, `position` to h2-D2. For
#'   `plot()`, it must be empty.
#' @return A list of class `h2d2_comparison`:
#' * `sets`: a data frame with a row for each pair of sets and for each set that
#'   only one method found. For each method it gives the set's name, size and
#'   lead variant, and that variant's level or PIP. `shared` counts the variants
#'   in both sets, and `lead_r` is the correlation of the two leads.
#' * `variants`: `as.data.frame()` of the h2-D2 fit, with its PIPs as
#'   `h2d2_pip`, and SuSiE's as `pip`.
#' * `h2d2`, `susie`: the two fits.
#' * `seconds`: the elapsed time of each.
#'
#' `plot()` draws levels above PIPs, with paired sets in one colour, and returns
#' a patchwork of ggplots.
#' @examplesIf requireNamespace("susieR", quietly = TRUE)
#' set.seed(1)
#' R <- 0.95^abs(outer(1:200, 1:200, "-"))
#' locus <- simulate_locus(R = R, n = 50000, n_causal = 3)
#' comparison <- compare_susie(locus$z, locus$R, locus$n, L = 5)
#' comparison
#' plot(comparison)
#' @export
compare_susie <- function(z, R, n, ...) {
  require_package("susieR", "to compare with SuSiE")
  arguments <- route_arguments(list(...))
  # h2d2_rss() mends the input in the same way, and says so.
  input <- suppressMessages(susie_input(z, R, n, arguments$susie))
  ours <- timed(do.call(h2d2_rss, c(alist(z, R, n), arguments$h2d2)))
  theirs <- timed(do.call(susieR::susie_rss, input))
  variants <- as.data.frame(ours$fit)
  names(variants) <- sub("^pip", "h2d2_pip", names(variants))
  variants$pip <- unname(theirs$fit$pip)
  sets <- pair_sets(
    findings_of(ours$fit), findings_of(theirs$fit), input$R, variants$variant
  )
  structure(
    list(
      sets = sets, variants = variants, h2d2 = ours$fit, susie = theirs$fit,
      seconds = c(h2d2 = ours$seconds, susie = theirs$seconds)
    ),
    class = "h2d2_comparison"
  )
}

#' @export
print.h2d2_comparison <- function(x, ...) {
  found <- function(method) {
    count <- sum(!is.na(x$sets[[paste0(method, "_set")]]))
    sprintf("%s in %.2f s", count_of(count, "set"), x$seconds[[method]])
  }
  cat(
    count_of(nrow(x$variants), "variant"), ". h2-D2: ", found("h2d2"),
    ". SuSiE: ", found("susie"), ".\n",
    sep = ""
  )
  if (nrow(x$sets)) print(x$sets, digits = 2, row.names = FALSE)
  invisible(x)
}

timed <- function(fit) {
  started <- proc.time()
  list(fit = fit, seconds = (proc.time() - started)[["elapsed"]])
}

# Whatever SuSiE does not take goes to h2d2_rss(), which refuses unknown names.
route_arguments <- function(arguments) {
  given <- names(arguments) %||% character(length(arguments))
  # Before 0.16, susie_rss() hands most of its options to susie_suff_stat().
  functions <- mget(
    c("susie_rss", "susie_suff_stat"), asNamespace("susieR"),
    ifnotfound = list(function() NULL)
  )
  susie_names <- unlist(lapply(functions, function(f) names(formals(f))))
  to_susie <- given %in% setdiff(susie_names, "control")
  to_h2d2 <- !to_susie | given %in% names(formals(h2d2_rss))
  list(h2d2 = arguments[to_h2d2], susie = arguments[to_susie])
}

# susie_rss() ignores names and takes only plain matrices and one sample size.
susie_input <- function(z, R, n, arguments) {
  z <- as_numeric_vector(z, "z")
  R <- as_square_matrix(R, "R")
  variants <- locus_variants(z, R)
  ld <- ld_from_matrix(align_matrix(R, variants, "R", "z"), variants, 1)
  missing <- is.na(z) | ld$absent
  if (any(missing)) {
    stop_h2d2(
      "bad_argument", "SuSiE cannot leave out a variant that has no z-score ",
      "or no LD. Remove ", name_variants(variants, missing), "."
    )
  }
  if (!is.null(arguments$prior_weights)) {
    arguments$prior_weights <- as_per_variant(
      arguments$prior_weights, "prior_weights", variants
    )
  }
  if (identical(arguments$R_mismatch, "auto")) arguments$R_mismatch <- "eb"
  n <- stats::median(as_numeric_vector(n, "n"), na.rm = TRUE)
  c(list(z = z, R = ld$R, n = n), arguments)
}

pair_sets <- function(ours, theirs, R, ids) {
  our_leads <- set_leads(ours$sets, ours$level)
  their_leads <- set_leads(theirs$sets, theirs$level)
  lead_r <- R[our_leads, their_leads, drop = FALSE]
  shared <- array(0L, dim(lead_r))
  shared[] <- as.integer(Map(
    function(i, j) length(intersect(ours$sets[[i]], theirs$sets[[j]])),
    row(shared), col(shared)
  ))
  union <- outer(lengths(ours$sets), lengths(theirs$sets), "+") - shared
  # Any overlap outranks any correlation.
  pairs <- best_pairs(
    ifelse(shared > 0, 1 + shared / union, abs(lead_r)), least = 0.5
  )
  describe <- function(found, leads, rows, columns) {
    stats::setNames(data.frame(
      as.character(names(found$sets))[rows], lengths(found$sets)[rows],
      ids[leads[rows]], found$level[leads[rows]], row.names = NULL
    ), columns)
  }
  data.frame(
    describe(
      ours, our_leads, pairs[, 1],
      c("h2d2_set", "h2d2_size", "h2d2_lead", "cl")
    ),
    describe(
      theirs, their_leads, pairs[, 2],
      c("susie_set", "susie_size", "susie_lead", "pip")
    ),
    shared = shared[pairs], lead_r = lead_r[pairs]
  )
}

# Matches rows to columns, best score first. Returns a two-column matrix that
# holds every row and column once, beside NA if it has no match.
best_pairs <- function(score, least) {
  partner <- rep(NA_integer_, nrow(score))
  while (any(score >= least)) {
    best <- arrayInd(which.max(score), dim(score))
    partner[best[1]] <- best[2]
    score[best[1], ] <- -Inf
    score[, best[2]] <- -Inf
  }
  alone <- setdiff(seq_len(ncol(score)), partner)
  cbind(c(seq_along(partner), rep(NA, length(alone))), c(partner, alone))
}
