# Validates the arguments that all three entry points share, found in `frame`.
fit_options <- function(frame) {
  options <- mget(
    c(
      "prior_weights", "a", "b", "coverage", "min_abs_corr", "position",
      "estimate_residual_variance", "prevalence", "polygenic", "control"
    ),
    frame
  )
  check_set_rule(options$coverage, options$min_abs_corr)
  check_flag(options$estimate_residual_variance, "estimate_residual_variance")
  check_flag(options$polygenic, "polygenic")
  if (!inherits(options$control, "h2d2_control")) {
    stop_argument("control", "the result of h2d2_control()", options$control)
  }
  b <- options$b
  if (is.character(b)) {
    check_choice(tolower(b), c("hess", "learn"), "b")
    options["b"] <- list(if (tolower(b) == "hess") "hess")
  } else if (!is.null(b)) {
    check_number(b, 0, open = TRUE)
  }
  if (!is.null(options$prevalence)) {
    check_number(options$prevalence, 0, 1, open = TRUE, name = "prevalence")
  }
  options
}

# fit_options(), and the arguments that only summary statistics have.
summary_options <- function(frame) {
  options <- c(fit_options(frame), mget(
    c("R_finite", "observed_only", "case_fraction"), frame
  ))
  check_flag(options$observed_only, "observed_only")
  options$z_method <-
    check_choice(frame$z_method, c("wald", "score"), "z_method")
  options$trusted <- !identical(frame$R_mismatch, "eb") &&
    check_choice(frame$R_mismatch, c("auto", "none"), "R_mismatch") == "none"
  options
}

# summary_options() for a list of h2d2_rss()'s arguments, with its defaults.
run_options <- function(settings) {
  frame <- list2env(settings, parent = topenv())
  defaults <- formals(h2d2_rss)
  for (name in setdiff(names(defaults), c(names(settings), "..."))) {
    frame[[name]] <- eval(defaults[[name]], frame)
  }
  summary_options(frame)
}

check_set_rule <- function(coverage, min_abs_corr) {
  check_number(coverage, 0, 1, open = TRUE)
  check_number(min_abs_corr, 0, 1)
}
