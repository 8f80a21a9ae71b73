# The arguments in `...` for `fitter`, less those that the runner supplies.
# `trial` fits a toy locus with them, so that a bad value stops the run at once
# instead of failing every region.
fit_settings <- function(settings, caller, fitter, supplied, trial) {
  allowed <- setdiff(names(formals(fitter)), supplied)
  known <- (names(settings) %||% character(length(settings))) %in% allowed
  check_susie_arguments(settings[!known], caller, settings)
  settings <- settings[known]
  settings$control <- settings$control %||% h2d2_control()
  with_seed(1, suppressWarnings(do.call(fitter, c(trial, settings))))
  settings$control$progress <- FALSE
  settings[sort(names(settings), method = "radix")]
}

# The settings that can change a result.
decisive_settings <- function(settings) {
  settings$control$threads <- NULL
  settings
}

# do.call() without the values in the call, where a traceback would print them.
call_with <- function(f, arguments) {
  symbols <- sapply(names(arguments), as.name, simplify = FALSE)
  do.call(f, symbols, envir = list2env(arguments))
}
