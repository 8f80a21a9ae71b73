# Operations on plain data frames, for where base R's are slow on millions of
# rows.

# table[rows, ] without the cost of row names.
take_rows <- function(table, rows) list2DF(lapply(table, `[`, rows))

# Evenly spaced rows, enough to judge a whole column by.
spaced_rows <- function(size, most = 5000) {
  round(seq.int(1, size, length.out = min(size, most)))
}

stack_tables <- function(tables) {
  data.table::setDF(data.table::rbindlist(tables))
}

# unique() on a data frame is far slower.
distinct_rows <- function(table) {
  take_rows(table, which(data.table::rowidv(table) == 1))
}

# Numbers the distinct rows of a table in order of appearance.
first_seen <- function(keys) {
  code <- data.table::frankv(keys, ties.method = "dense")
  match(code, unique(code))
}

# match() over several columns.
match_rows <- function(x, table) {
  keys <- data.table::rbindlist(list(x, table), use.names = FALSE)
  key <- data.table::frankv(keys, ties.method = "dense", na.last = "keep")
  ours <- seq_len(nrow(x))
  match(key[ours], key[-ours], incomparables = NA)
}

# The largest value in each of `count` groups, which for yes/no is the union.
union_by <- function(values, group, count) {
  known <- !is.na(group)
  if (is.logical(values)) {
    return(replace(logical(count), group[which(values & known)], TRUE))
  }
  rising <- order(values, na.last = NA)
  rising <- rising[known[rising]]
  replace(rep(NA_real_, count), group[rising], values[rising])
}

# On millions of rows, unique() spends longer on memory than on the work.
distinct_values <- function(x) {
  if (is.character(x)) unique(cpp_distinct_strings(x)) else unique(x)
}

# Text that string functions accept: what is not UTF-8 is taken for Latin-1, and
# accents are joined to their letters. `plain` also undoes full-width forms.
as_utf8 <- function(x, plain = FALSE) {
  wide <- grep("[^\001-\177]", x, perl = TRUE, useBytes = TRUE)
  if (length(wide)) {
    text <- x[wide]
    Encoding(text) <- ifelse(validUTF8(text), "UTF-8", "latin1")
    x[wide] <- utf8::utf8_normalize(enc2utf8(text), map_compat = plain)
  }
  x
}

# f(as.character(x)), computed once for each distinct value.
map_distinct <- function(x, f) {
  distinct <- distinct_values(x)
  mapped <- f(as_utf8(as.character(distinct), plain = TRUE))
  locate <- if (is.character(x)) data.table::chmatch else match
  if (identical(mapped, distinct)) x else mapped[locate(x, distinct)]
}

# `x`, with its gaps filled from `other`, which is evaluated only if needed.
fill_gaps <- function(x, other) {
  if (is.null(x)) {
    return(if (length(other)) other)
  }
  if (anyNA(x) && length(other)) {
    gaps <- which(is.na(x))
    x[gaps] <- other[gaps]
  }
  x
}

# R prints a double as 3e+07, but an integer in full.
integer_positions <- function(table) {
  columns <- c("pos", "position", "start", "end", "gene_distance")
  for (name in intersect(columns, names(table))) {
    x <- table[[name]]
    if (all(x == round(x) & abs(x) <= .Machine$integer.max, na.rm = TRUE)) {
      table[[name]] <- as.integer(x)
    }
  }
  table
}

as_result <- function(table, class = NULL) {
  structure(table, row.names = .set_row_names(nrow(table)),
            class = c(class, "data.frame"))
}

`%||%` <- function(x, fallback) if (is.null(x)) fallback else x

is_absent <- function(column) all(is.na(column[1])) && all(is.na(column))

print_table <- function(table) {
  levels <- names(table) %in%
    c("cl", "mcse", "min_abs_corr", "lead_cl", "lead_pip", "pip", "probability")
  table[levels] <- lapply(table[levels], sprintf, fmt = "%.3f")
  print(table, digits = 3, row.names = FALSE)
}
