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
  locate <- function(columns) {
    if (is.character(columns)) columns <- layout$names %in% columns
    seq_along(layout$names)[columns]
  }
  select <- locate(select %||% TRUE)
  text <- intersect(locate(text), select)
  table <- if (layout$has_rows) {
    read_rows(file, layout, select = select,
              colClasses = if (length(text)) list(character = text))
  } else {
    list2DF(rep(list(character()), length(select)))
  }
  drop_empty_rows(stats::setNames(table, layout$names[select]))
}

read_rows <- function(file, layout, ...) {
  copy <- tempfile()
  on.exit(unlink(copy))
  with_unpacked(file, function(path) {
    odd <- cpp_odd_lines(enc2native(path), layout$skip, layout$sep,
                         length(layout$names), layout$header_line)
    # Most files have no odd line, and are read where they lie.
    if (length(odd$number)) {
      tidy <- tidy_rows(odd, layout, file, ends_its_line(path))
      cpp_replace_lines(enc2native(path), copy, odd$number, tidy) ||
        stop_no_room(file)
    }
    table <- blaming_file(file, data.table::fread(
      file = if (length(odd$number)) copy else path, skip = odd$above,
      sep = layout$sep, header = FALSE, ..., na.strings = missing_marks,
      blank.lines.skip = TRUE, dec = ".", integer64 = "double",
      logical01 = FALSE, data.table = FALSE, showProgress = FALSE
    ))
    if (grepl("^(grand )?total$", table[nrow(table), 1], ignore.case = TRUE)) {
      stop_file(file, "its last row is a total. Remove it, or rename it.")
    }
    few <- if (layout$sep %in% c("\t", " ")) 10 else head_lines
    warn_if_unfinished(file, path, nrow(table) < few)
    table
  })
}

# Each odd line as a plain row, or emptied. Joined files repeat their header,
# and a whole row of empty cells can be the LD of a constant variant.
tidy_rows <- function(odd, layout, file, is_ended) {
  lines <- tidy_spaced(plain_text(odd$text), layout$sep)
  lines[is_comment(lines) | lines == layout$header_line] <- ""
  widths <- cpp_count_fields(lines, layout$sep)
  # A quoted cell can hold line breaks.
  fits <- widths %in% c(NA, length(layout$names)) |
    cumsum(is.na(widths)) %% 2 == 1
  is_footer <- is_ended & odd$number > max(odd$last, odd$number[fits]) &
    (layout$sep == " " | widths == 1) &
    grepl("^\\D*$|[a-z]{4}:? [a-z]{2}|^\\w+: ", lines, perl = TRUE)
  wrong <- which(!fits & !is_footer & !is_idle(lines))[1]
  if (!is.na(wrong)) {
    stop_file(
      file, "line ", odd$number[wrong], " has ",
      count_of(widths[wrong], "field"), " where the table has ",
      length(layout$names), ". Give every row the same fields and one kind of ",
      "separator, and start remarks with #. ", truncation_advice
    )
  }
  replace(lines, !fits, "")
}

missing_marks <- c("NA", "", "#NA", "#N/A", "N/A", "n/a", "na", "NULL")

drop_empty_rows <- function(table) {
  empty <- if (length(table) && anyNA(table[[1]])) which(is.na(table[[1]]))
  for (column in table) empty <- empty[is.na(column[empty])]
  if (length(empty)) take_rows(table, -empty) else table
}

looks_numeric <- function(x) {
  !is.na(suppressWarnings(as.numeric(sub("\u2212", "-", x, fixed = TRUE)))) |
    tolower(x) %in% c("nan", "na", "n/a", "#na", "#n/a")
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
