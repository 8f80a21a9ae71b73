run_format <- 2L

run_tables <- c("variants", "sets", "regions", "qc", "signals", "effects")

# Claims `out_dir` for a run, or checks that the run in it had these `inputs`
# (a list named for users). Returns `seed`, or a resumed run's first seed.
open_run_folder <- function(out_dir, seed, inputs) {
  if (is.null(out_dir)) {
    return(seed)
  }
  inputs$`version of h2d2r` <- unname(getNamespaceVersion("h2d2r"))
  hashes <- vapply(inputs, digest::digest, "", algo = "xxhash64",
                   serializeVersion = 2)
  path <- file.path(out_dir, "manifest.rds")
  stored <- read_part(path)
  if (is.list(stored) && identical(stored$package, "h2d2r")) {
    check_resume(stored, hashes, out_dir)
    return(stored$seed)
  }
  ours <- c(basename(path), "parts", "run.rds", paste0(run_tables, ".tsv"))
  taken <- ours[file.exists(file.path(out_dir, ours))]
  if (length(taken)) {
    stop_h2d2(
      "bad_folder", "'", out_dir, "' is not a run's folder, and a run would ",
      "overwrite its ", enumerate(taken), ". Choose another `out_dir`."
    )
  }
  # Only one process can create a folder, even where locks do not reach across
  # machines.
  parts <- file.path(out_dir, "parts")
  if (!dir.create(parts, showWarnings = FALSE) && dir.exists(parts)) {
    stop_folder_in_use(out_dir)
  }
  on.exit(if (!file.exists(path)) unlink(parts, recursive = TRUE))
  manifest <- list(package = "h2d2r", format = run_format, hashes = hashes,
                   seed = seed)
  save_atomically(manifest, path)
  seed
}

# Keeps other runs out of `out_dir` until the returned function is called. The
# system drops the lock when its process dies, so a crashed run can be resumed.
lock_run_folder <- function(out_dir) {
  nothing <- function() NULL
  if (is.null(out_dir)) {
    return(nothing)
  }
  path <- file.path(out_dir, ".h2d2r.lock")
  # filelock would make a file that the user's colleagues cannot open.
  if (!file.exists(path)) file.create(path, showWarnings = FALSE)
  # Some cluster file systems have no locks.
  lock <- tryCatch(filelock::lock(path, timeout = 0), error = identity)
  if (is.null(lock)) stop_folder_in_use(out_dir)
  if (is_failure(lock)) nothing else function() filelock::unlock(lock)
}

stop_folder_in_use <- function(out_dir) {
  stop_h2d2("bad_folder", "Another run is using '", out_dir, "'. Wait for it ",
            "to end, or choose another `out_dir`.")
}

check_resume <- function(stored, hashes, out_dir) {
  check_run_format(stored$format, paste0("The run in '", out_dir, "'"))
  if (stored$format < run_format) {
    stop_h2d2(
      "bad_folder", "The run in '", out_dir, "' was made by an older version ",
      "of h2d2r, whose model differs, so it cannot be resumed. If it ",
      "finished, readRDS() opens its run.rds. Choose another `out_dir` to run ",
      "again."
    )
  }
  same <- hashes == stored$hashes[names(hashes)]
  changed <- names(hashes)[is.na(same) | !same]
  if (length(changed)) {
    stop_h2d2(
      "bad_folder", "The run in '", out_dir, "' cannot be resumed, because it ",
      "differs in its ", enumerate(changed), ". Choose another `out_dir`, or ",
      "delete this one to start again."
    )
  }
}

check_run_format <- function(format, what) {
  if (!isTRUE(format <= run_format)) {
    stop_h2d2("newer_format", what, " was made by a newer version of h2d2r. ",
              "Update the package to use it.")
  }
}

# An absolute path, since workers may start in other directories.
as_out_dir <- function(out_dir) {
  if (is.null(out_dir)) {
    return(NULL)
  }
  check_string(out_dir)
  dir.create(out_dir, showWarnings = FALSE, recursive = TRUE)
  if (!dir.exists(out_dir)) {
    stop_h2d2("bad_folder", "Cannot create the folder '", out_dir, "'.")
  }
  normalizePath(out_dir, "/")
}

# Hashing a biobank's genotypes would take longer than the run. A spread of
# variants tells panels apart, and the inputs hold every variant's frequency.
panel_fingerprint <- function(panel, index) {
  spread <- index[round(seq(1, length(index), length.out = 200))]
  list(panel$samples$iid, panel_packed(panel, spread))
}

part_paths <- function(out_dir, label, count) {
  folder <- file.path(out_dir, "parts")
  dir.create(folder, showWarnings = FALSE)
  file.path(folder, sprintf("%s-%05d.rds", label, seq_len(count)))
}

# NULL if absent or unreadable, as a file can be after a power cut.
read_part <- function(path) {
  if (!is.null(path) && file.exists(path)) {
    tryCatch(readRDS(path), error = function(e) NULL)
  }
}

# Calls writers[[i]](draft) for each of `paths`, and renames the drafts only
# when all are whole. Renaming is atomic, so a path never holds half a file.
write_atomically <- function(paths, writers) {
  drafts <- tempfile(rep(".draft-", length(paths)), dirname(paths))
  on.exit(unlink(drafts))
  attempt <- function(path, code) {
    fail <- function(problem) {
      stop_h2d2("bad_folder", "Cannot write '", path, "': ",
                conditionMessage(problem), ". Check the folder's free space ",
                "and permissions, and repeat the call.")
    }
    tryCatch(code, error = fail, warning = fail)
  }
  Map(function(path, draft, write) attempt(path, write(draft)),
      paths, drafts, c(writers))
  Map(function(path, draft) attempt(path, file.rename(draft, path)),
      paths, drafts)
  invisible()
}

rds_writer <- function(x) function(draft) saveRDS(x, draft, compress = FALSE)

save_atomically <- function(x, path) write_atomically(path, rds_writer(x))

tsv_writer <- function(table) {
  function(draft) {
    data.table::fwrite(lapply(table, as_inert), draft, sep = "\t", eol = "\n",
                       na = "NA", quote = FALSE, scipen = 5)
    # fwrite() does not notice when a full disk takes only part of a write.
    if (count_line_ends(draft) != nrow(table) + 1) {
      stop("only part of it was stored")
    }
  }
}

count_line_ends <- function(path) {
  connection <- file(path, "rb")
  on.exit(close(connection))
  count <- 0
  while (length(bytes <- readBin(connection, "raw", 2^22))) {
    count <- count + length(grepRaw("\n", bytes, fixed = TRUE, all = TRUE))
  }
  count
}

write_run <- function(run, out_dir) {
  tables <- intersect(run_tables, names(run))
  write_atomically(
    file.path(out_dir, c(paste0(tables, ".tsv"), "run.rds")),
    c(lapply(run[tables], tsv_writer), rds_writer(run))
  )
}

# Text that stays in its cell, and that a spreadsheet will not run as a formula.
as_inert <- function(x) {
  if (!is.character(x)) {
    return(x)
  }
  odd <- grep("^[=+@-].|[\t\r\n\"]", x, perl = TRUE, useBytes = TRUE)
  x[odd] <- sub("^([=+@-])", "'\\1", chartr("\t\r\n\"", "   '", x[odd]))
  x
}
