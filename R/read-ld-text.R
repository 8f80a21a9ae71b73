read_ld_square <- function(file) {
  layout <- table_layout(file, header = has_pandas_header(file) || NA)
  check_dense_size(length(layout$names) - 1)
  if (!layout$has_rows) stop_file(file, "it has no rows. ", truncation_advice)
  table <- read_rows(file, layout)
  # A row of NA is a monomorphic variant, unless there are too many rows.
  if (nrow(table) > length(table)) table <- drop_empty_rows(table)
  ids <- if (layout$has_header) layout$names
  # A separator at the end of each line makes an empty last column.
  last <- length(table)
  if (last > nrow(table) && is.logical(table[[last]])) {
    table <- table[-last]
    ids <- ids[-last]
  }
  if (has_row_labels(table, layout$has_header)) {
    labels <- as_text(table[[1]])
    ids <- ids[-1] %||% labels
    table <- take_rows(table[-1], row_order(labels, ids) %||% TRUE)
  }
  if (length(table) != nrow(table)) {
    stop_file(
      file, "it has ", count_of(nrow(table), "row"), " and ",
      count_of(length(table), "column"), ", but an LD matrix is square. ",
      truncation_advice
    )
  }
  R <- as.double(unlist(Map(as_numbers, table, names(table)), FALSE, FALSE))
  dim(R) <- dim(table)
  # These are the names that R and pandas invent, not IDs.
  numbers <- seq_along(ids)
  named <- any(ids != paste0("V", numbers)) && any(ids != numbers - 1)
  list(R = symmetric(R, file), variants = if (named) data.frame(id = ids))
}

has_row_labels <- function(table, has_header) {
  has_header && length(table) == nrow(table) + 1 ||
    length(table) > 1 && !any(looks_numeric(table[[1]]) | is.na(table[[1]]))
}

# pandas numbers its columns from 0, where a matrix would start with 1.
has_pandas_header <- function(file) {
  grepl("^[\t,; ]?0[\t,; ]1([\t,; ]2\\b|$)", top_lines(file, 1))
}

# Completes a matrix of which one triangle is blank or zero (PLINK's square0).
symmetric <- function(R, file) {
  cpp_symmetrise(R, ld_tolerance) %||% stop_file(
    file, "the matrix is not symmetric. Put its rows and columns in the same ",
    "order."
  )
}

# The symmetric matrix whose lower triangle is `values`, row after row.
unpack_triangle <- function(values, size) {
  R <- matrix(0, size, size)
  for (i in seq_len(size)) R[1:i, i] <- values[i * (i - 1) / 2 + 1:i]
  cpp_symmetrise(R, Inf)
}

# Rows in a triangle of this many values, diagonal included; may be fractional.
triangle_size <- function(count) (sqrt(8 * count + 1) - 1) / 2

read_ld_triangle <- function(file) {
  values <- scan_numbers(file, with_unpacked(file, text_lines))
  size <- triangle_size(length(values))
  if (size != round(size)) {
    stop_file(file, "its numbers do not fill a triangle. ", truncation_advice)
  }
  check_dense_size(size)
  list(R = unpack_triangle(values, size))
}

scan_numbers <- function(file, lines) {
  lines <- lines[!is_idle(lines)]
  sep <- sub("[ \t]", "", choose_separator(utils::head(lines, 2)))
  blaming_file(file, scan(text = lines, sep = sep, quiet = TRUE))
}

read_matrix_market <- function(file) {
  lines <- with_unpacked(file, text_lines)
  lines <- lines[!is_idle(lines)]
  kind <- tolower(lines[1])
  lines <- lines[!startsWith(lines, "%")]
  shape <- scan_numbers(file, lines[1])
  if (!isTRUE(shape[1] == shape[2]) || grepl("complex|pattern", kind)) {
    stop_file(file, "it is not a square MatrixMarket matrix of real numbers.")
  }
  check_dense_size(shape[1])
  R <- diag(shape[1])
  if (grepl("array", kind)) {
    # readMM() lacks this form, in which SciPy writes dense matrices.
    listed <- row(R) >= col(R) | !grepl("symmetric", kind)
    values <- scan_numbers(file, lines[-1])
    if (length(values) != sum(listed)) {
      stop_file(file, "its numbers do not fill it. ", truncation_advice)
    }
    R[listed] <- values
  } else {
    require_package("Matrix", "to read MatrixMarket files")
    text <- textConnection(c(sub("matrixmarket", "MatrixMarket", kind), lines))
    on.exit(close(text))
    R <- as.matrix(blaming_file(file, Matrix::readMM(text)))
    diag(R)[diag(R) == 0] <- 1
  }
  list(R = symmetric(R, file))
}
