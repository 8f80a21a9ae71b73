# Finds a text table's separator, column names and first data row from its top
# lines. `is_known` marks the column names that the caller expects, which tells
# a header from a title of the same width.
table_layout <- function(file, header = TRUE, is_known = NULL) {
  top <- top_lines(file)
  sep <- choose_separator(top)
  lines <- tidy_spaced(top, sep)
  rows <- lapply(unname(lines), split_fields, sep)
  comment <- is_comment(lines)
  first <- if (!is.null(is_known)) known_header(rows, is_known)
  if (length(first)) header <- TRUE
  if (isFALSE(header)) first <- which.min(comment)
  first <- first %||% first_full_row(rows, comment)
  if (is.na(header)) header <- !any(looks_numeric(rows[[first]]))
  body <- which(seq_along(rows) >= first + header & !comment)
  names <- paste0("V", seq_along(rows[[first]]))
  list(
    sep = sep, has_header = header, has_rows = length(body) > 0,
    skip = as.numeric(names(top)[body[1]]) - 1, top_rows = rows[body],
    header_line = if (header) lines[[first]] else "",
    names = if (header) column_names(rows[[first]], rows[body]) else names
  )
}

head_lines <- 200

# The first lines that hold something: a VCF may start with thousands of "##"
# lines. They are named by numbers that leave out empty lines, which programs
# count differently.
top_lines <- function(file, count = head_lines, most = 2 * count) {
  lines <- text_lines(file, most)
  is_whole <- length(lines) < most || "##FASTA" %in% lines
  lines <- lines[nzchar(lines) & !cumsum(lines == "##FASTA")]
  at <- utils::head(which(!is_idle(lines)), count)
  if (length(at) < count && !is_whole) {
    return(top_lines(file, count, 8 * most))
  }
  if (!length(at)) stop_file(file, "it is empty. ", truncation_advice)
  stats::setNames(lines[at], at)
}

# Empty rows, and the preambles of VCF and UCSC files.
is_idle <- function(lines) {
  grepl("^(##|track +\\w+=|browser +[a-z]+ |[ \t,;\"]*$)", lines, perl = TRUE,
        useBytes = TRUE)
}

# "#N/A" and "#REF!" are a spreadsheet's values.
is_comment <- function(lines) {
  grepl("^#(?!N/?A|[A-Z/0]+[!?])", lines, perl = TRUE)
}

# The separator that cuts the most lines into equally many fields. A space
# must do better than the others, because titles and names hold spaces too.
choose_separator <- function(lines) {
  lines <- unwrap(lines[!is_comment(lines) | all(is_comment(lines))])
  marks <- c("\t", ";", ",", " ")
  agreeing <- vapply(marks, function(mark) {
    widths <- cpp_count_fields(lines, mark)
    sum(widths == commonest(widths) & widths > 1, na.rm = TRUE)
  }, 0)
  marks[which.max(agreeing)]
}

# A spreadsheet takes a line of a spaced table for one cell, and saves it so.
unwrap <- function(lines) {
  sub("^\"([^\"]*)\",*$|,+$", "\\1", lines, perl = TRUE)
}

tidy_spaced <- function(lines, sep) {
  if (sep == " ") gsub("\t", " ", unwrap(lines), fixed = TRUE) else lines
}

split_fields <- function(line, sep) {
  suppressWarnings(scan(
    text = line, what = "", sep = sub(" ", "", sep), quote = "\"",
    strip.white = TRUE, na.strings = character(), quiet = TRUE
  ))
}

commonest <- function(counts) {
  max(which(tabulate(counts) == max(tabulate(counts))))
}

# Numbers count against a row, whose "T" or "N" may look like a name.
known_header <- function(rows, is_known) {
  score <- is_known(unlist(rows)) - looks_numeric(unlist(rows))
  known <- rowsum(score, rep(seq_along(rows), lengths(rows)))
  if (max(known) >= 2) which.max(known)
}

# The first row below any title. The last line of a comment can be the header.
first_full_row <- function(rows, comment) {
  width <- commonest(lengths(rows[!comment | all(comment)]))
  # A spreadsheet pads its title rows with empty cells.
  filled <- vapply(rows, function(row) sum(nzchar(row)), 0)
  is_remark <- comment & (c(comment[-1], FALSE) | lengths(rows) != width)
  which.max(lengths(rows) >= width - 1 & filled > width / 2 & !is_remark)
}

# Either the header or the rows may end in a separator, and write.table() leaves
# the column of row names without a name.
column_names <- function(header, rows) {
  names <- sub("^#\\s*", "", header)
  width <- if (length(rows)) commonest(lengths(rows)) else length(names)
  cells <- do.call(rbind, rows[lengths(rows) == width])
  if (width == length(names) + 1) {
    if (!any(nzchar(cells[, width]))) names <- c(names, "")
    if (!anyDuplicated(cells[, 1])) names <- utils::tail(c("", names), width)
  }
  names[nzchar(names) | seq_along(names) <= width]
}
