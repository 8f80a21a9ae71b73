# Progress bars are cli's. Each lasts as long as the call in `frame`.

# Returns report(sweeps, mcse) for the sampler. Most fits end before a bar is
# due, and never make one.
progress_reporter <- function(control, frame = parent.frame()) {
  force(frame)
  due <- proc.time()[["elapsed"]] + getOption("cli.progress_show_after", 2)
  bar <- NULL
  function(sweeps, mcse) {
    if (!control$progress || proc.time()[["elapsed"]] < due) {
      return(invisible())
    }
    status <- paste0(count_of(sweeps, "sweep"), ", ", if (mcse < 1) {
      sprintf("Monte Carlo error %.4f, aiming for %g", mcse, control$cl_mcse)
    } else {
      "first round"
    })
    is_first <- is.null(bar)
    bar <<- bar %||% cli::cli_progress_bar(
      format = "{cli::pb_spin} Sampling: {cli::pb_status}", .envir = frame
    )
    cli::cli_progress_update(id = bar, status = status, force = is_first)
  }
}

# Evaluates `code`, with a bar that counts its `total` calls of report_step().
with_steps <- function(total, label, code) {
  if (isTRUE(getOption("knitr.in.progress"))) {
    return(code)
  }
  bar <- cli::cli_progress_bar(
    label, total = total, auto_terminate = FALSE, format = paste(
      "{cli::pb_bar} {cli::pb_current} of {cli::pb_total} {cli::pb_name}|",
      "{cli::pb_eta} left"
    )
  )
  withCallingHandlers(
    code, h2d2r_step = function(step) cli::cli_progress_update(id = bar)
  )
}

# The future package passes an immediateCondition from a worker to the main
# process as soon as its back end can.
report_step <- function() {
  signalCondition(structure(
    list(message = "A task is done."),
    class = c("h2d2r_step", "immediateCondition", "condition")
  ))
}
