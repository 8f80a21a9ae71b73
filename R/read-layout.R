# Finds a text table's separator, column names and first data row from its top
# lines. `is_known` marks the column names that the caller expects, which tells
# a header from a title of the same width.
table_layout <- function(file, header = TRUE, is_known = NULL) {
  top <- read_top_lines(file)
  lines <- plain_spaces(top$lines)
  sep <- choose_separator(lines)
  rows <- lapply(lines, split_fields, sep)
  comment <- startsWith(lines, "#") & !grepl("^#N/?A", lines)
  first <- if (!is.null(is_known)) known_header(rows, is_known)
  if (length(first)) header <- TRUE
  if (isFALSE(header)) first <- which.min(comment)
  first <- first %||% first_full_row(rows, comment)
  if (is.na(header)) header <- !any(looks_numeric(rows[[first]]))
  body <- which(seq_along(rows) >= first + header & !comment)
  list(
    sep = sep, has_header = header, has_rows = length(body) > 0,
    skip = top$numbers[body[1]] - 1, top_rows = rows[body],
    # Joined files repeat it.
    header_line = if (header) lines[first],
    names = if (header) {
      column_names(rows[[first]], rows[body])
    } else {
      paste0("V", seq_along(rows[[first]]))
    }
  )
}

head_lines <- 200

# The header's fields, made as many as the rows' where the reason is plain.
column_names <- function(header, rows) {
  names <- sub("^#\\s*", "", header)
  if (!length(rows)) {
    return(names)
  }
  rows <- rows[lengths(rows) == commonest(lengths(rows))]
  surplus <- length(rows[[1]]) - length(names)
  if (identical(surplus, -1L) && !nzchar(names[length(names)])) {
    return(names[-length(names)])
  }
  if (identical(surplus, 1L)) {
    cells <- do.call(rbind, rows)
    if (!any(nzchar(cells[, ncol(cells)]))) {
      return(c(names, ""))
    }
    # write.table() leaves the column of row names without a name.
    if (!anyDuplicated(cells[, 1])) {
      return(c("", names))
    }
  }
  names
}

# The first lines that hold something: a VCF may start with thousands of "##"
# lines. Their `numbers` leave out empty lines, which programs count
# differently.
read_top_lines <- function(file, count = head_lines) {
  connection <- open_file(file)
  on.exit(close(connection))
  lines <- character()
  repeat {
    more <- blaming_file(file, readLines(
      connection, max(count, length(lines)), warn = FALSE, skipNul = TRUE
    ))
    lines <- c(lines, as_utf8(more))
    lines <- sub("^(\ufeff|\u00ff\u00fe|\u00fe\u00ff)", "", lines)
    lines <- lines[nzchar(lines)]
    numbers <- which(!is_idle(lines))
    if (length(numbers) >= count || !length(more)) break
  }
  if (!length(numbers)) stop_file(file, "it is empty. ", truncation_advice)
  numbers <- utils::head(numbers, count)
  list(lines = lines[numbers], numbers = numbers)
}

# Empty rows, and the preambles of VCF and UCSC files.
is_idle <- function(lines) {
  idle <- "^(##|track +\\w+=|browser +[a-z]+ |[ \t\r,;\"]*$)"
  grepl(idle, lines, perl = TRUE, useBytes = TRUE)
}

# No-break spaces come with text copied from a page.
plain_spaces <- function(lines) gsub("\u00a0", " ", lines, fixed = TRUE)

split_fields <- function(line, sep) {
  suppressWarnings(scan(
    text = line, what = "", sep = if (sep == " ") "" else sep, quote = "\"",
    strip.white = TRUE, na.strings = character(), quiet = TRUE
  ))
}

commonest <- function(counts) {
  frequency <- tabulate(counts)
  max(which(frequency == max(frequency)))
}

# The separator that cuts the most lines into equally many fields. A space
# must do better than the others, because titles and names hold spaces too.
choose_separator <- function(lines) {
  comment <- startsWith(lines, "#")
  if (!all(comment)) lines <- lines[!comment]
  lines <- gsub("\"[^\"]*\"", "x", lines, perl = TRUE)
  marks <- c("\t", ";", ",", " ")
  agreeing <- vapply(marks, function(mark) {
    if (mark == " ") lines <- gsub("[ \t]+", " ", trimws(lines), perl = TRUE)
    widths <- 1 + nchar(lines) - nchar(gsub(mark, "", lines, fixed = TRUE))
    usual <- commonest(widths)
    if (usual > 1) sum(widths == usual) else 0
  }, 0)
  marks[which.max(agreeing)]
}

looks_numeric <- function(x) {
  x <- sub("\u2212", "-", x, fixed = TRUE)
  !is.na(suppressWarnings(as.numeric(x))) |
    tolower(x) %in% c("nan", "na", "n/a", "#na", "#n/a")
}

# Numbers count against a row, whose "T" or "N" may look like a name.
known_header <- function(rows, is_known) {
  fields <- unlist(rows)
  score <- is_known(fields) - looks_numeric(fields)
  known <- rowsum(score, rep(seq_along(rows), lengths(rows)))
  if (max(known) >= 2) which.max(known)
}

# The first row below any title. The last line of a comment can be the header.
first_full_row <- function(rows, comment) {
  width <- commonest(lengths(rows[!comment | all(comment)]))
  filled <- vapply(rows, function(row) sum(nzchar(row)), 0)
  # A spreadsheet pads its title rows with empty cells.
  fits <- lengths(rows) >= width - 1 & filled > width / 2
  followed_by_comment <- c(comment[-1], FALSE)
  which.max(fits & !(comment & (followed_by_comment | lengths(rows) != width)))
}

# The closing lines that are words, not cut rows: they are ended, and have
# neither the table's separator nor its width nor its numbers.
footer_lines <- function(path, layout) {
  end <- last_bytes(path, 4096)
  lines <- strsplit(as_utf8(rawToChar(end[end != 0])), "[\r\n]+")[[1]][-1]
  lines <- rev(lines[!is_idle(lines) & !startsWith(lines, "#")])
  words <- strsplit(trimws(lines), "[ \t]+")
  numbers <- vapply(words, function(x) sum(looks_numeric(x)), 0)
  spaced <- layout$sep == " "
  is_prose <- lengths(words) != length(layout$names) & numbers <= 1 - spaced &
    (spaced | !grepl(layout$sep, lines, fixed = TRUE))
  can_end_so <- length(layout$names) > 1 && ends_its_line(path)
  lines[can_end_so & cumsum(!is_prose) == 0]
}
