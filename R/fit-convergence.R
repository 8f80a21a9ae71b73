check_convergence <- function(fit, sampled, control) {
  is_loose <- function(x) {
    x$mcse > control$cl_mcse | x$rhat > sampled$largest_rhat
  }
  loose <- is_loose(sampled)
  loose[unlist(fit$sets$cs[vapply(sampled$sets, is_loose, NA)])] <- TRUE
  if (!any(loose) && control$max_sweeps >= control$min_sweeps) {
    return(TRUE)
  }
  worst <- order(!loose, -sampled$mcse)[seq_len(max(sum(loose), 1))]
  warn_h2d2(
    "not_converged", "The chains had not converged after ",
    format_count(sampled$sweeps), " sweeps. Levels are least certain for ",
    name_variants(names(fit$cl), worst), " (Monte Carlo error up to ",
    signif(max(sampled$mcse, fit$sets$mcse), 2), "). Raise `max_sweeps` in ",
    "h2d2_control()."
  )
  FALSE
}

stop_runaway <- function(inputs) {
  stop_h2d2(
    "runaway", "The effects grew without bound, because ", inputs,
    " contradict each other. Check that they describe the same variants and ",
    "people."
  )
}
