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
  has_labels <- length(table) == nrow(table) + 1 &&
    (layout$has_header || !any(looks_numeric(table[[1]])))
  if (has_labels) {
    labels <- as.character(table[[1]])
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

# pandas numbers its columns from 0, where a matrix would start with 1.
has_pandas_header <- function(file) {
  grepl("^[\t,; ]?0[\t,; ]1([\t,; ]2\\b|$)", read_top_lines(file, 1)$lines)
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
  scratch <- tempfile()
  on.exit(unlink(scratch))
  sep <- choose_separator(read_top_lines(file, 2)$lines)
  connection <- file(plain_path(file, scratch), "rt", encoding = "UTF-8-BOM")
  on.exit(close(connection), add = TRUE, after = FALSE)
  values <- blaming_file(file, scan(
    connection, sep = if (sep %in% c(",", ";")) sep else "", quiet = TRUE
  ))
  size <- triangle_size(length(values))
  if (size != round(size)) {
    stop_file(file, "its numbers do not fill a triangle. ", truncation_advice)
  }
  check_dense_size(size)
  list(R = unpack_triangle(values, size))
}

read_matrix_market <- function(file) {
  header <- read_market_header(file)
  size <- header$size
  table <- read_rows(file, list(sep = " ", skip = header$lines))
  if (nrow(table) != header$entries || length(table) != 1 + 2 * header$sparse) {
    stop_file(file, "it does not have the ", format_count(header$entries),
              " entries that it announces. ", truncation_advice)
  }
  table <- Map(as_numbers, table, names(table))
  R <- diag(size)
  if (header$sparse) {
    at <- cbind(table[[1]], table[[2]])
    if (!all(at %in% seq_len(size))) {
      stop_file(file, "an entry lies outside its ", size, " rows and columns.")
    }
    R[at] <- table[[3]]
    if (header$half) R[at[, 2:1, drop = FALSE]] <- table[[3]]
  } else {
    R[if (header$half) lower.tri(R, diag = TRUE) else TRUE] <- table[[1]]
  }
  list(R = symmetric(R, file))
}

read_market_header <- function(file) {
  top <- read_top_lines(file)
  kind <- tolower(split_fields(plain_spaces(top$lines[1]), " "))
  last <- which(!startsWith(top$lines, "%"))[1]
  shape <- suppressWarnings(as.numeric(split_fields(top$lines[last], " ")))
  sparse <- "coordinate" %in% kind
  half <- "symmetric" %in% kind
  size <- shape[1]
  readable <- all(
    any(c("real", "double", "integer") %in% kind), length(shape) == 2 + sparse,
    shape >= 1, shape == round(shape), size == shape[2],
    last < length(top$lines)
  )
  if (!isTRUE(readable)) {
    stop_file(file, "it is not a square MatrixMarket matrix of real numbers. ",
              truncation_advice)
  }
  check_dense_size(size)
  list(
    size = size, sparse = sparse, half = half, lines = top$numbers[last],
    entries = c(shape[-(1:2)], if (half) choose(size + 1, 2) else size^2)[1]
  )
}
