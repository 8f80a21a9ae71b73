# A GMT line has a name, a description and then genes. Its rows differ in
# length, so it is not a table.
read_gmt <- function(file) {
  check_file(file)
  lines <- blaming_file(file, readLines(normalizePath(file), warn = FALSE))
  lines <- sub("^\ufeff", "", iconv(lines, "UTF-8", "UTF-8", sub = "byte"))
  lines <- lines[!startsWith(lines, "#")]
  marks <- c("\t", ";", ",")
  used <- vapply(marks, function(mark) sum(grepl(mark, lines, fixed = TRUE)), 0)
  sep <- marks[which.max(used)]
  rows <- if (sep == "\t") {
    # Between tabs a quote protects nothing, and a lone one would hide genes.
    lines <- gsub("\"", "", lines, fixed = TRUE)
    strsplit(lines, sep, fixed = TRUE)
  } else {
    lapply(lines, split_fields, sep)
  }
  rows <- rows[vapply(rows, function(row) any(nzchar(row[-(1:2)])), NA)]
  if (!length(rows)) {
    stop_file(file, "no line has a pathway's name, a description and genes, ",
              "separated by tabs as in a GMT file.")
  }
  field <- function(k) trimws(vapply(rows, `[`, "", k))
  structure(lapply(rows, `[`, -(1:2)), names = field(1),
            description = field(2))
}
