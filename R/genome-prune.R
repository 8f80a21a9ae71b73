#' Choose tag variants
#'
#' Takes variants in falling order of |z|. Each one without a tag becomes the
#' tag of itself and of its proxies that have none. Given `prune`,
#' [h2d2_gwas()] fits the tags, then expands each credible set to their proxies.
#'
#' By default a proxy is a variant that the data cannot tell from its tag: |r|
#' is 1, and their z-scores give log Bayes factors within 0.01. A `threshold`
#' gives smaller fits and larger sets; the paper used 0.95.
#'
#' @param R Numeric correlation matrix.
#' @param z Numeric vector of z-scores, or `NULL` to take the variants in order
#'   and judge by `R` alone.
#' @param threshold `NULL`, or a number in (0, 1]: every variant whose |r| with
#'   a tag is at least this is a proxy, whatever its z-score.
#' @return An integer vector with the index of each variant's tag. A tag has its
#'   own index.
#' @examples
#' panel <- read_plink(system.file("extdata", "eur.bed", package = "h2d2r"))
#' R <- ld_matrix(panel, 1:500)
#' length(unique(prune_ld(R)))
#' length(unique(prune_ld(R, threshold = 0.95)))
#' @export
prune_ld <- function(R, z = NULL, threshold = NULL) {
  if (!is.numeric(R) || !identical(dim(R), rep(NROW(R), 2)) || anyNA(R)) {
    stop_argument("R", "a square numeric matrix without missing values", R)
  }
  z <- z %||% numeric(ncol(R))
  if (!is.numeric(z) || !all(length(z) == ncol(R), is.finite(z))) {
    stop_argument("z", "a finite number for each column of `R`", z)
  }
  check_threshold(threshold)
  stats::setNames(choose_tags(cpp_view_matrix(R), z, threshold), colnames(R))
}

check_threshold <- function(x, name = deparse(substitute(x))) {
  if (!is.null(x) && !(is.numeric(x) && isTRUE(x > 0 & x <= 1))) {
    stop_argument(name, "NULL, or one number above 0 and at most 1", x)
  }
}

choose_tags <- function(ld, z, threshold) {
  # Text files of LD round a correlation of 1 in the sixth digit, and the LD is
  # read in single precision.
  min_abs_r <- min(threshold - 1e-7, 1 - 1e-6)
  cpp_choose_tags(ld, z, min_abs_r, if (is.null(threshold)) 0.01 else Inf) + 1L
}

# Sums of r squared, less the noise of a panel of this many people.
ld_scores <- function(ld, people, threads) {
  sums <- cpp_sum_r2(ld, threads)
  pmax(sums - (length(sums) - sums) / max(people - 2, 1), 1)
}
