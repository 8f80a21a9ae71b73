# Returns work(task_of(i), shared) for i in 1:count, or the error that it
# raised, under the user's future::plan(). A worker is sent `shared` and its own
# tasks only, so `work` must be a function of this package, not a closure.
# With a `folder`, each result is stored as it finishes and is not computed
# again. Failures are not stored, so that they are retried.
map_tasks <- function(count, task_of, work, shared, folder, label) {
  paths <- if (!is.null(folder)) part_paths(folder, label, count)
  stored <- function(tasks, otherwise = NULL) {
    lapply(tasks, function(i) read_part(paths[i]) %||% otherwise)
  }
  results <- stored(seq_len(count))
  pending <- which(vapply(results, is.null, NA))
  if (!length(pending)) {
    return(results)
  }
  permit <- issue_permit(folder)
  on.exit(unlink(permit))
  job_of <- function(chunk) {
    list(tasks = lapply(chunk, task_of), paths = paths[chunk], work = work,
         shared = shared, permit = permit)
  }
  chunks <- deal_chunks(pending, future::nbrOfWorkers())
  values <- with_steps(length(pending), label, if (plan_is_local()) {
    # A future would take Ctrl-C for the end of its own chunk.
    lapply(chunks, function(chunk) run_chunk(job_of(chunk)))
  } else {
    run_on_workers(chunks, job_of)
  })
  for (i in seq_along(chunks)) {
    value <- values[[i]]
    # A worker that dies loses only what it had not stored of its chunk.
    if (is_failure(value)) value <- stored(chunks[[i]], as_failure(value))
    results[chunks[[i]]] <- value
  }
  results
}

# A file that workers need in order to go on. It goes when the call ends, by
# Ctrl-C too, or when a later call takes over the folder of one that crashed.
issue_permit <- function(folder) {
  if (!is.null(folder)) {
    unlink(dir(folder, "^\\.permit-", all.files = TRUE, full.names = TRUE))
  }
  permit <- tempfile(".permit-", folder %||% tempdir(check = TRUE))
  write_atomically(permit, file.create)
  permit
}

# A worker on another machine cannot see this one's temporary folder.
check_permit <- function(permit) {
  if (!file.exists(permit) && dir.exists(dirname(permit))) {
    stop_h2d2("stopped_run", "The run was stopped, because another took over '",
              dirname(permit), "'. Give each run its own `out_dir`.")
  }
}

# A future can be a whole Slurm job, so each takes many tasks. Several for each
# worker, dealt like cards, even out the load.
deal_chunks <- function(tasks, workers) {
  count <- max(ceiling(length(tasks) / 100), if (workers > 1) 4 * workers)
  unname(split(tasks, seq_along(tasks) %% min(count, length(tasks))))
}

run_chunk <- function(job) {
  lapply(seq_along(job$tasks), function(i) {
    result <- tryCatch(job$work(job$tasks[[i]], job$shared), error = as_failure)
    check_permit(job$permit)
    if (!is.null(job$paths) && !is_failure(result)) {
      save_atomically(result, job$paths[i])
    }
    report_step()
    result
  })
}

# Keeps only the message, since an error's call can hold a region's data.
as_failure <- function(error) {
  new_condition("failed_task", "error", conditionMessage(error))
}

is_failure <- function(x) inherits(x, "error")

# Evaluates `code` under `seed`, whatever generator the process was using, and
# leaves that generator as it was.
with_seed <- function(seed, code) {
  withr::with_seed(seed, code, "Mersenne-Twister", "Inversion", "Rejection")
}

draw_seeds <- function(count) sample.int(.Machine$integer.max, count)
