# The one reader of text tables. Returns a data frame with the names as the
# file spells them (less a leading "#"), or V1, V2, ... without a header.
# It accepts what open_file() does, the usual separators and line ends, empty
# rows, comments, a title and a footer. A row of another width is an error.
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
  text <- blaming_file(file, cpp_tidy_rows(
    enc2native(path), scratch[2], layout$sep, length(layout$names), layout$skip,
    c(layout$header_line, footer_lines(path, layout))
  ))
  explain <- function(...) check_widths(file, text, layout)
  table <- withCallingHandlers(
    blaming_file(file, data.table::fread(
      file = text$path, sep = layout$sep, skip = text$skip, header = FALSE,
      ..., na.strings = missing_marks, blank.lines.skip = TRUE, dec = ".",
      integer64 = "double", logical01 = FALSE, data.table = FALSE,
      showProgress = FALSE
    )),
    h2d2r_bad_file = explain
  )
  # fread() passes over a ragged start unasked.
  if (nrow(table) != text$rows || nrow(table) < head_lines) explain()
  # Programs end their last line; people and spreadsheets often do not.
  by_hand <- nrow(table) < if (layout$sep %in% c("\t", " ")) 10 else head_lines
  if (!by_hand && !ends_its_line(path)) {
    warn_h2d2("unfinished_file", "The last line of '", file,
              "' has no line end. ", truncation_advice)
  }
  table
}

check_widths <- function(file, text, layout) {
  widths <- blaming_file(file, utils::count.fields(
    text$path, sub(" ", "", layout$sep), quote = "\"", skip = text$skip,
    blank.lines.skip = FALSE, comment.char = ""
  ))
  width <- if (length(layout$names)) length(layout$names) else widths[1]
  line <- which(widths != width & widths > 0)[1]
  if (!is.na(line)) {
    stop_file(
      file, "line ", text$skip + line, " has ",
      count_of(widths[line], "field"), " where the table has ", width, ". ",
      "Give every row the same fields and one kind of separator, and start ",
      "remarks with #. ", truncation_advice
    )
  }
}

missing_marks <- c("NA", "", "#NA", "#N/A", "N/A", "n/a", "na", "NULL")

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
