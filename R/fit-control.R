#' Settings of the sampler
#'
#' The chains run until they agree and the Monte Carlo standard error of every
#' credible level, of variants and of sets, is below `cl_mcse`. Halving
#' `cl_mcse` takes about four times as long.
#'
#' `set.seed()` reproduces a fit exactly, with any number of threads, on the
#' same kind of CPU.
#'
#' @param chains Whole number. How many chains to run, at least 2.
#' @param threads Whole number. The default is the option `h2d2r.threads`, or
#'   else 2. A forked process, as in [parallel::mclapply()], uses one.
#' @param cl_mcse Number. The largest Monte Carlo standard error to accept.
#' @param max_sweeps Whole number. The most sweeps for each chain, warm-up
#'   included. A fit that stops here warns and is marked as not converged.
#'   `NULL` follows `cl_mcse` and `chains`, and with their defaults is 50,000.
#' @param ... Must be empty.
#' @param min_sweeps Whole number. The fewest sweeps for each chain after
#'   warm-up. `NULL` follows them too, and with their defaults is 200.
#' @param progress `TRUE` or `FALSE`. Whether a fit that takes more than two
#'   seconds reports its progress. By default it does, except in a knitted
#'   document.
#' @return A list of class `h2d2_control`.
#' @examples
#' precise <- h2d2_control(cl_mcse = 0.005, threads = 1)
#' h2d2_rss(fam118a$z, cor(fam118a$X), n = 358, control = precise)
#' @export
h2d2_control <- function(chains = 4, threads = getOption("h2d2r.threads", 2),
                         cl_mcse = 0.01, max_sweeps = NULL, ...,
                         min_sweeps = NULL,
                         progress = !isTRUE(getOption("knitr.in.progress"))) {
  check_dots(list(...), "h2d2_control")
  check_number(chains, 2, 256, whole = TRUE)
  check_number(threads, 1, 1024, whole = TRUE)
  check_number(cl_mcse, 1e-4, 0.5)
  check_flag(progress)
  # Whatever the number of chains, the same total suffices.
  effort <- 1 / (chains * cl_mcse^2)
  min_sweeps <- min_sweeps %||% max(round(0.08 * effort), 100)
  check_number(min_sweeps, 1, 1e9, whole = TRUE)
  max_sweeps <- max_sweeps %||%
    min(max(round(20 * effort), 2e4, 2 * min_sweeps), 2e9)
  check_number(max_sweeps, 4, 2e9, whole = TRUE)
  structure(
    list(
      chains = chains, threads = threads, cl_mcse = cl_mcse,
      min_sweeps = min_sweeps, max_sweeps = max_sweeps, progress = progress
    ),
    class = "h2d2_control"
  )
}
