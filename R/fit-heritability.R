summarise_heritability <- function(draws) {
  bounds <- stats::quantile(draws, c(0.025, 0.975), names = FALSE)
  h2 <- c(estimate = mean(draws), lower = bounds[1], upper = bounds[2])
  pmin(pmax(h2, 0), 1)
}

# Observed-scale to liability-scale heritability, allowing for the oversampling
# of cases (Lee et al. 2011).
liability_factor <- function(case_fraction, prevalence) {
  if (!is.null(case_fraction)) check_number(case_fraction, 0, 1, open = TRUE)
  if (is.null(prevalence)) {
    return(NULL)
  }
  if (is.null(case_fraction)) {
    stop_h2d2(
      "bad_argument", "`prevalence` needs a binary trait: a `y` with two ",
      "values or, for summary statistics, `case_fraction`."
    )
  }
  (prevalence * (1 - prevalence) / stats::dnorm(stats::qnorm(prevalence)))^2 /
    (case_fraction * (1 - case_fraction))
}
