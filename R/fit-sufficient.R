#' Fine-map a locus from sufficient statistics
#'
#' Takes the place of `susieR::susie_ss()`, formerly `susie_suff_stat()`. The
#' statistics must all come from the same centred `X` and `y`; with LD from
#' other people, use [h2d2_rss()].
#'
#' @param XtX Numeric matrix, `crossprod(X)`.
#' @param Xty Numeric vector, `crossprod(X, y)`.
#' @param yty Number, `sum(y^2)`.
#' @param n Number. The sample size.
#' @param X_colmeans,y_mean Numeric vector and number: the means removed from
#'   `X` and `y`. With both, [coef()] gives the intercept.
#' @param estimate_residual_variance `TRUE` or `FALSE`. Whether to learn the
#'   residual variance, or hold it at the trait's variance.
#' @param maf,maf_thresh Numeric vector of minor allele frequencies, and the
#'   number at or below which a variant cannot have an effect.
#' @inheritParams h2d2_rss
#' @return An [h2d2 fit][h2d2-fit].
#' @examples
#' X <- scale(fam118a$X, scale = FALSE)
#' y <- fam118a$y - mean(fam118a$y)
#' h2d2_ss(crossprod(X), crossprod(X, y), sum(y^2), n = length(y))
#' @export
h2d2_ss <- function(XtX, Xty, yty, n, ...,
                    X_colmeans = NULL, # nolint: object_name_linter.
                    y_mean = NULL, maf = NULL, maf_thresh = 0,
                    prior_weights = NULL, a = NULL, b = NULL, coverage = 0.95,
                    min_abs_corr = 0.5, estimate_residual_variance = TRUE,
                    position = NULL, case_fraction = NULL, prevalence = NULL,
                    polygenic = TRUE, control = h2d2_control()) {
  check_susie_arguments(list(...), "h2d2_ss", environment())
  options <- fit_options(environment())
  check_given(c("XtX", "Xty", "yty", "n"))
  check_number(yty <- c(yty), 0, open = TRUE, name = "yty")
  check_number(n, 3, 1e12)
  Xty <- as_numeric_vector(Xty, "Xty")
  XtX <- as_square_matrix(XtX, "XtX")
  variants <- locus_variants(Xty, XtX)
  XtX <- align_matrix(XtX, variants, "XtX", "Xty")

  squares <- diag(XtX, names = FALSE)
  bad <- !is.finite(squares) | squares < 0 | !is.finite(Xty) |
    Xty^2 > squares * yty * (1 + 1e-6) + 1e-12
  if (any(bad)) {
    stop_variants(
      "Xty", "is missing, or impossible beside `XtX` and `yty`,", variants, bad,
      "Compute all three from the same centred data, with no missing values."
    )
  }
  scale <- ifelse(squares > 0, 1 / sqrt(squares), 0)
  ld <- cpp_scale_matrix(XtX, scale)
  on.exit(cpp_release_matrix(ld))
  scan <- cpp_scan_ld(ld, control$threads)
  check_scan(scan, XtX, "XtX", variants, scale)
  if (!scan$has_negative) check_centred(XtX, squares)

  statistics <- list(
    ld = ld, length = sqrt(squares), correlation = Xty * scale / sqrt(yty),
    mean = if (!all(is.na(X_colmeans))) {
      as_per_variant(X_colmeans, "X_colmeans", variants, recycle = TRUE)
    }
  )
  if (!all(is.na(y_mean))) check_number(y_mean)
  locus <- in_sample_locus(
    statistics, variants, yty, n - 1, y_mean, n_people = n,
    case_fraction = case_fraction, neighbours = scan$neighbours,
    excluded = too_rare(as_maf(maf, variants), maf_thresh)
  )
  fit_as_exact(locus, options) %||% stop_runaway("`XtX`, `Xty` and `yty`")
}

# Products of raw allele counts are whole numbers, and none is negative.
check_centred <- function(XtX, squares) {
  products <- XtX[, which.max(squares)]
  if (length(unique(squares)) >= 5 && mean(products > 0) > 0.9 &&
        all(c(squares, products) %% 1 == 0)) {
    stop_h2d2(
      "bad_argument", "`XtX` looks uncentred: it holds whole numbers, none ",
      "negative. Centre `X` and `y` first, or give them to h2d2()."
    )
  }
}

# `df` is the sample size less the intercept and any covariates.
in_sample_locus <- function(statistics, variants, yty, df, y_mean, ...) {
  r <- unname(statistics$correlation)
  usable <- statistics$length > 0
  z <- ifelse(usable, r * sqrt((df - 1) / pmax(1 - r^2, 1e-12)), NA_real_)
  new_locus(
    variants, z, sqrt(df) * r, df, new_ld(statistics$ld, !usable),
    ifelse(usable, NA_character_, "no variation"), var_y = yty / df,
    allele_scale = ifelse(usable, sqrt(yty) / statistics$length, 0),
    x_mean = statistics$mean, y_mean = y_mean, in_sample = TRUE, ...
  )
}
