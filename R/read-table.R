# The one reader of text tables. Returns a data frame with the names as the
# file spells them (less a leading "#"), or V1, V2, ... without a header.
# It accepts gzip, bzip2 and xz, the usual separators and line ends, empty rows
# and a title above the header. A row of another width is an error.
#
# header: TRUE, FALSE, or NA for "if the first row holds no number".
# select: names or numbers of the columns wanted, by default all.
# text:   names or numbers of columns to keep as character (IDs such as "007"),
#         or TRUE for all.
# layout: from table_layout(), for callers that choose columns by their names.
read_table_file <- function(file, header = TRUE, select = NULL, text = NULL,
                            layout = table_layout(file, header)) {
  force(layout)
  locate <- function(columns) {
    if (is.character(columns)) {
      return(which(layout$names %in% columns))
    }
    seq_along(layout$names)[columns]
  }
  select <- locate(select %||% TRUE)
  text <- intersect(locate(text), select)

  table <- if (layout$has_rows) {
    read_rows(
      file, layout, select = select,
      colClasses = if (length(text)) list(character = text)
    )
  } else {
    list2DF(rep(list(character()), length(select)))
  }
  names(table) <- layout$names[select]
  drop_empty_rows(table)
}

read_rows <- function(file, layout, ...) {
  scratch <- tempfile(c("plain", "tidy"))
  on.exit(unlink(scratch))
  path <- plain_path(file, scratch[1])
  read <- function(path) {
    blaming_file(file, data.table::fread(
      file = path, sep = layout$sep, skip = layout$skip, header = FALSE, ...,
      na.strings = missing_marks, blank.lines.skip = TRUE, dec = ".",
      integer64 = "double", logical01 = FALSE, data.table = FALSE,
      showProgress = FALSE
    ))
  }
  # Tidying takes a pass over the file, so it waits until fread() objects.
  table <- if (layout$is_tidy) {
    tryCatch(read(path), h2d2r_bad_file = function(problem) NULL)
  }
  table <- table %||% read(tidy_copy(path, scratch[2], layout$sep))
  # People and spreadsheets often leave the last line open.
  by_hand <- nrow(table) < if (layout$sep %in% c("\t", " ")) 10 else head_lines
  if (!by_hand) warn_if_unfinished(path, file)
  table
}

# A copy with one kind of line end and of blank, and its idle lines emptied.
tidy_copy <- function(path, copy, sep) {
  input <- file(path, "rt")
  on.exit(close(input))
  output <- file(copy, "wb")
  on.exit(close(output), add = TRUE)
  while (length(lines <- readLines(input, 1e5, warn = FALSE, skipNul = TRUE))) {
    lines <- plain_spaces(as_utf8(lines))
    lines[is_idle(lines)] <- ""
    if (sep == " ") lines <- gsub("\t", " ", lines, fixed = TRUE)
    writeLines(lines, output, useBytes = TRUE)
  }
  copy
}

missing_marks <- c("NA", "", "#NA", "#N/A", "N/A", "n/a", "na", "NULL")

# More than the 100 lines in which fread() would skip a ragged start unasked.
head_lines <- 200

drop_empty_rows <- function(table) {
  empty <- if (length(table) && anyNA(table[[1]])) which(is.na(table[[1]]))
  for (column in table) empty <- empty[is.na(column[empty])]
  if (length(empty)) take_rows(table, -empty) else table
}

# A column as numbers. Text that is neither a number nor a mark for "missing"
# is an error, since "0,5" or "(0.5)" read as NA would lose data unseen.
as_numbers <- function(x, column) {
  if (is.numeric(x)) {
    return(x)
  }
  x <- sub("\u2212", "-", as_utf8(as.character(x)), fixed = TRUE)
  numbers <- suppressWarnings(as.numeric(x))
  unread <- which(is.na(numbers) & !is.nan(numbers) & !is.na(x))
  wrong <- unread[!trimws(x[unread]) %in% c(missing_marks, ".", "-", "None")]
  if (length(wrong)) {
    stop_h2d2(
      "bad_column", "Column `", column, "` must hold numbers, but data row ",
      wrong[1], " has \"", x[wrong[1]], "\". Write plain numbers such as ",
      "-1234.5 (a decimal point, no thousands marks), and NA where missing."
    )
  }
  numbers
}
