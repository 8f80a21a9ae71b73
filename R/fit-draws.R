#' Posterior draws
#'
#' Gives the stored draws of the standardised effects to the posterior package,
#' whose `summarise_draws()` and others then work on a fit. `as_draws_df()` and
#' the other formats take `variants` too.
#'
#' An effect too small to touch the likelihood is stored as zero, so a variant
#' with no signal can have constant draws and an R-hat of `NA`. The fit's own
#' `cl`, `mean` and `sd` are more precise than averages of these draws.
#'
#' @param x An [h2d2 fit][h2d2-fit].
#' @param variants Character vector of names, or whole numbers giving positions.
#'   The default is all variants; at most 250 million values are returned.
#' @param ... Not used.
#' @return A `draws_array` with a variable for each variant.
#' @examplesIf requireNamespace("posterior", quietly = TRUE)
#' fit <- with(fam118a, h2d2(X, y, covariates = covariates))
#' posterior::summarise_draws(posterior::as_draws(fit, fit$sets$cs$L1))
#' @exportS3Method posterior::as_draws
as_draws.h2d2 <- function(x, # nolint: object_name_linter.
                          variants = seq_along(x$cl), ...) {
  x <- check_fit(x, "x")
  index <- unique(variant_index(x, variants, "variants"))
  values <- dense_draws(x, index)
  chains <- x$diagnostics$chains
  dim(values) <- c(nrow(values) / chains, chains, length(index))
  dimnames(values) <- list(NULL, NULL, make.unique(names(x$cl)[index]))
  posterior::as_draws_array(values)
}

# posterior's default methods would drop `variants`.
#' @exportS3Method posterior::as_draws_df
as_draws_df.h2d2 <- function(x, ...) { # nolint: object_name_linter.
  posterior::as_draws_df(as_draws.h2d2(x, ...))
}

#' @exportS3Method posterior::as_draws_array
as_draws_array.h2d2 <- function(x, ...) { # nolint: object_name_linter.
  posterior::as_draws_array(as_draws.h2d2(x, ...))
}

#' @exportS3Method posterior::as_draws_matrix
as_draws_matrix.h2d2 <- function(x, ...) { # nolint: object_name_linter.
  posterior::as_draws_matrix(as_draws.h2d2(x, ...))
}

#' @exportS3Method posterior::as_draws_list
as_draws_list.h2d2 <- function(x, ...) { # nolint: object_name_linter.
  posterior::as_draws_list(as_draws.h2d2(x, ...))
}

#' @exportS3Method posterior::as_draws_rvars
as_draws_rvars.h2d2 <- function(x, ...) { # nolint: object_name_linter.
  posterior::as_draws_rvars(as_draws.h2d2(x, ...))
}

# Standardised effects with a row for each draw, one chain after another.
dense_draws <- function(fit, index) {
  draws <- fit$draws
  lengths <- diff(draws$start)
  if (as.double(length(lengths)) * length(index) > 2.5e8) {
    stop_h2d2(
      "too_large", "Draws of all these variants would take over 2 GB. Choose ",
      "fewer with posterior::as_draws(fit, variants = )."
    )
  }
  at <- cbind(rep(seq_along(lengths), lengths), match(draws$variant, index))
  wanted <- !is.na(at[, 2])
  values <- matrix(0, length(lengths), length(index))
  values[at[wanted, , drop = FALSE]] <- draws$theta[wanted] / sqrt(fit$scale$n)
  values
}
