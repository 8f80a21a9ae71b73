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
  parquet = "^5041523115", utf16 = "^(fffe|feff)"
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
    stop_file(file, "it is a zip archive, workbook or Parquet file. Unpack it ",
              "or save it as text.")
  }
  check_end_mark(file, packing)
  if (packing == "zstd") require_package("archive", "to read zstd files")
  path <- normalizePath(file)
  connection <- switch(packing, zstd = archive::file_read(path),
                       utf16 = file(path, encoding = "UTF-16"), gzfile(path))
  withCallingHandlers(blaming_file(file, open(connection, mode)),
                      error = function(problem) close(connection))
  connection
}

# R reads a cut bgzip or bzip2 file without complaint.
check_end_mark <- function(file, packing) {
  bits <- function(x) paste(as.integer(rev(rawToBits(rev(x)))), collapse = "")
  end <- last_bytes(file, 28)
  whole <- switch(
    packing, bgzip = as_hex(end) == bgzip_end,
    # Its checksum and padding follow the mark, which is not aligned to bytes.
    bzip2 = grepl(paste0(bits(bzip2_end), ".{32,39}$"), bits(end)), TRUE
  )
  if (!whole) stop_cut(file)
}

stop_cut <- function(file) {
  stop_file(file, "its compressed data end too early. ", truncation_advice)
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

# Calls read(path) on the file's uncompressed bytes.
with_unpacked <- function(file, read, scratch = tempfile()) {
  packing <- packing_of(file)
  if (packing == "none") {
    return(read(normalizePath(file)))
  }
  input <- if (packing == "utf16") {
    rawConnection(charToRaw(paste0(text_lines(file), "\n", collapse = "")))
  } else {
    open_file(file, "rb")
  }
  on.exit(close(input))
  on.exit(unlink(scratch), add = TRUE)
  file.create(scratch, showWarnings = FALSE)
  size <- 0
  while (length(bytes <- blaming_file(file, readBin(input, "raw", 2^22)))) {
    size <- size + length(bytes)
    suppressWarnings(try(append_bytes(bytes, scratch), silent = TRUE))
    if (!isTRUE(file.size(scratch) == size)) stop_no_room(file)
  }
  # gzip ends with the size of its last member: all the data, none, or some
  # whole lines.
  stated <- unsigned_value(last_bytes(file, 4))
  whole <- stated %in% c(0, size %% 2^32) ||
    stated < size && ends_its_line(scratch)
  if (packing == "gzip" && !whole) stop_cut(file)
  read(scratch)
}

append_bytes <- function(bytes, path) {
  output <- file(path, "ab")
  on.exit(close(output))
  writeBin(bytes, output)
}

stop_no_room <- function(file) {
  stop_h2d2(
    "bad_folder", "The temporary folder '", tempdir(), "' has no room for a ",
    "copy of '", file, "'. Free space there, or set TMPDIR and restart R."
  )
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
  grepl("0[ad]", as_hex(last_bytes(path, 1)))
}

# The first `count` lines or, if it is negative, all.
text_lines <- function(file, count = -1) {
  connection <- open_file(file)
  on.exit(close(connection))
  plain_text(blaming_file(file, readLines(connection, count, warn = FALSE,
                                          skipNul = TRUE)))
}

# No-break spaces come with text copied from a page.
plain_text <- function(lines) {
  sub("^\ufeff", "", gsub("\u00a0", " ", as_utf8(lines), fixed = TRUE))
}

# Programs end their last line; people, who write `few` lines, often do not.
warn_if_unfinished <- function(file, path, few) {
  if (!few && !ends_its_line(path)) {
    warn_h2d2("unfinished_file", "The last line of '", file,
              "' has no line end. ", truncation_advice)
  }
}
