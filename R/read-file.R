check_file <- function(file, name = deparse(substitute(file))) {
  if (!is.character(file) || length(file) != 1 || is.na(file)) {
    stop_argument(name, "the path of one file", file)
  }
  if (!utils::file_test("-f", file)) {
    stop_file(file, "there is no such file. Check the path.")
  }
  invisible(file)
}

stop_file <- function(file, ...) {
  stop_h2d2("bad_file", "Cannot read '", file, "': ", ...)
}

truncation_advice <- "If the file was cut short, copy or download it again."

# How packed files start, in hexadecimal.
packings <- c(
  bgzip = "^1f8b0804.{16}4243", gzip = "^1f8b", bzip2 = "^425a683.314159",
  xz = "^fd377a585a00", zstd = "^(28b52ffd|5.2a4d18)", zip = "^504b0304",
  parquet = "^5041523115"
)
bgzip_end <- "1f8b08040000000000ff0600424302001b0003000000000000000000"
bzip2_end <- as.raw(c(0x17, 0x72, 0x45, 0x38, 0x50, 0x90))

as_hex <- function(bytes) paste(bytes, collapse = "")

packing_of <- function(file) {
  start <- as_hex(readBin(normalizePath(check_file(file)), "raw", 14))
  c(names(packings)[vapply(packings, grepl, NA, start)], "none")[1]
}

# The one way to open a file that may be compressed. The caller closes it.
open_file <- function(file, mode = "rt") {
  packing <- packing_of(file)
  if (packing %in% c("zip", "parquet")) {
    stop_file(file, "it is a ", c(zip = "zip archive or workbook",
                                  parquet = "Parquet file")[packing],
              ". Unpack it or save it as text.")
  }
  check_end_mark(file, packing)
  if (packing == "zstd") require_package("archive", "to read zstd files")
  connect <- if (packing == "zstd") archive::file_read else gzfile
  connection <- connect(normalizePath(file))
  withCallingHandlers(blaming_file(file, open(connection, mode)),
                      error = function(problem) close(connection))
  connection
}

# R reads a cut gzip, bgzip or bzip2 file without complaint.
check_end_mark <- function(file, packing) {
  bits <- function(bytes) {
    paste(as.integer(rev(rawToBits(rev(bytes)))), collapse = "")
  }
  whole <- switch(
    packing,
    bgzip = as_hex(last_bytes(file, 28)) == bgzip_end,
    # Its checksum and padding follow the mark, which is not aligned to bytes.
    bzip2 = grepl(paste0(bits(bzip2_end), ".{32,39}$"),
                  bits(last_bytes(file, 11))),
    TRUE
  )
  if (!whole) stop_cut(file)
}

stop_cut <- function(file) {
  stop_file(file, "its compressed data end too early. ", truncation_advice)
}

# Text that string functions accept: what is not UTF-8 is taken for Latin-1.
as_utf8 <- function(x) {
  invalid <- !validUTF8(x)
  x[invalid] <- iconv(x[invalid], "latin1", "UTF-8")
  Encoding(x) <- "UTF-8"
  x
}

# Evaluates `code`, and reports its first warning or error as the file's fault.
# A warning is raised only afterwards, so that fread() can tidy up.
blaming_file <- function(file, code) {
  problems <- NULL
  note <- function(problem) problems <<- c(problems, conditionMessage(problem))
  value <- withCallingHandlers(
    tryCatch(code, error = note),
    warning = function(problem) {
      note(problem)
      invokeRestart("muffleWarning")
    }
  )
  if (length(problems)) {
    stop_file(file, strtrim(as_utf8(problems[1]), 300), "\n", truncation_advice)
  }
  value
}

# The path of the file's uncompressed bytes: its own, or `scratch`.
plain_path <- function(file, scratch) {
  packing <- packing_of(file)
  if (packing == "none") {
    return(normalizePath(file))
  }
  input <- open_file(file, "rb")
  on.exit(close(input))
  copy_bytes(input, scratch, file)
  if (packing == "gzip" && !is_whole_gzip(file, scratch)) stop_cut(file)
  scratch
}

# A failed read is the fault of `file`, and a failed write that of the folder.
copy_bytes <- function(input, path, file) {
  size <- 0
  file.create(path, showWarnings = FALSE)
  while (length(bytes <- blaming_file(file, readBin(input, "raw", 2^22)))) {
    size <- size + length(bytes)
    suppressWarnings(try(append_bytes(bytes, path), silent = TRUE))
    if (!isTRUE(file.size(path) == size)) {
      stop_h2d2(
        "bad_folder", "Cannot unpack '", file, "' into the temporary folder '",
        dirname(path), "', which is full or cannot be written. Free space ",
        "there, or set TMPDIR to another folder before starting R."
      )
    }
  }
}

append_bytes <- function(bytes, path) {
  output <- file(path, "ab")
  on.exit(close(output))
  writeBin(bytes, output)
}

# A gzip file ends with the size of its last member: all the data, none, or some
# whole lines.
is_whole_gzip <- function(path, plain) {
  stated <- unsigned_value(last_bytes(path, 4))
  size <- file.size(plain)
  stated %in% c(0, size %% 2^32) || (stated < size && ends_its_line(plain))
}

last_bytes <- function(path, count) {
  connection <- file(normalizePath(path), "rb")
  on.exit(close(connection))
  seek(connection, max(file.size(path) - count, 0))
  readBin(connection, "raw", count)
}

# Little-endian.
unsigned_value <- function(bytes) {
  sum(as.integer(bytes) * 256^(seq_along(bytes) - 1))
}

ends_its_line <- function(path) {
  grepl("0[ad](00)?$", as_hex(last_bytes(path, 2)))
}
