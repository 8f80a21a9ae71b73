run_format <- 1L

run_tables <- c("variants", "sets", "regions", "qc")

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
  manifest <- list(package = "h2d2r", format = run_format, hashes = hashes,
                   seed = seed)
  save_atomically(manifest, path)
  seed
}

check_resume <- function(stored, hashes, out_dir) {
  check_run_format(stored$format, paste0("The run in '", out_dir, "'"))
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

# Renaming is atomic, so `path` never holds half a file.
write_atomically <- function(path, write) {
  draft <- tempfile(".draft-", dirname(path))
  on.exit(unlink(draft))
  written <- tryCatch(
    {
      write(draft)
      file.rename(draft, path)
    },
    warning = conditionMessage, error = conditionMessage
  )
  if (!isTRUE(written)) {
    stop_h2d2("bad_folder", "Cannot write '", path, "': ", written)
  }
}

save_atomically <- function(x, path) {
  write_atomically(path, function(draft) saveRDS(x, draft, compress = FALSE))
}

write_run <- function(run, out_dir) {
  for (name in run_tables) {
    write_atomically(file.path(out_dir, paste0(name, ".tsv")), function(draft) {
      data.table::fwrite(lapply(run[[name]], as_inert), draft, sep = "\t",
                         na = "NA", quote = FALSE, scipen = 5)
    })
  }
  save_atomically(run, file.path(out_dir, "run.rds"))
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
