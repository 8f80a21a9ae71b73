# Plans of one worker may or may not use this process.
plan_is_local <- function() {
  inherits(future::plan(), "sequential") || future::nbrOfWorkers() == 1 &&
    identical(survive(future::value(future::future(Sys.getpid()))),
              Sys.getpid())
}

# Back ends report a lost worker by errors of many classes. This package's own,
# such as a full disk, end the run.
survive <- function(code) {
  tryCatch(code, error = function(e) {
    if (inherits(e, "h2d2r_error")) stop(e) else e
  })
}

# Waits for at least one of `futures` to end, and tells which have.
await_any <- function(futures) {
  is_over <- function(future) !isFALSE(survive(future::resolved(future)))
  while (!any(over <- vapply(futures, is_over, NA))) Sys.sleep(0.02)
  over
}

# Each chunk's results, or the error of the worker that it was lost with.
run_on_workers <- function(chunks, job_of) {
  values <- futures <- vector("list", length(chunks))
  running <- integer()
  collect_finished <- function() {
    over <- await_any(futures[running])
    for (i in running[over]) {
      values[[i]] <<- survive(future::value(futures[[i]]))
      futures[i] <<- list(NULL)
    }
    running <<- running[!over]
  }
  for (i in seq_along(chunks)) {
    job <- job_of(chunks[[i]])
    launched <- launch_chunk(job)
    # A dead worker fails every launch that is sent to it or has to wait for a
    # place, so the launch is tried again as places come free.
    while (is_failure(launched) && length(running)) {
      collect_finished()
      launched <- launch_chunk(job)
    }
    launched <- relaunch_if_failed(launched, job)
    if (is_failure(launched)) {
      values[[i]] <- launched
    } else {
      futures[[i]] <- launched
      running <- c(running, i)
    }
  }
  while (length(running)) collect_finished()
  values
}

launch_chunk <- function(job) {
  survive(future::future(
    run_chunk(job), globals = list(run_chunk = run_chunk, job = job),
    seed = NULL
  ))
}

relaunch_if_failed <- function(launched, job) {
  if (is_failure(launched) && renew_cluster()) launch_chunk(job) else launched
}

# Rids an idle cluster plan of its dead workers, and tells whether it could.
# Workers that the plan started are started again; the user's own are left out.
renew_cluster <- function() {
  plans <- future::plan("list")
  if (!inherits(plans[[1]], "cluster")) {
    return(FALSE)
  }
  workers <- formals(plans[[1]])$workers
  if (inherits(workers, "cluster")) {
    alive <- vapply(seq_along(workers), function(i) {
      !is_failure(survive(parallel::clusterCall(workers[i], Sys.getpid)))
    }, NA)
    if (all(alive) || !any(alive)) {
      return(FALSE)
    }
    warn_h2d2("lost_workers", "The plan goes on without ",
              count_of(sum(!alive), "worker"), " that died.")
    plans[[1]] <- future::tweak(future::cluster, workers = workers[alive])
  }
  survive(future::plan(future::sequential))
  !is_failure(survive(future::plan(plans)))
}
