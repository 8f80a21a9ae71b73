# A GMT line has a name, a description and then genes. Its rows differ in
# length, so it is not a table.
read_gmt <- function(file) {
  rows <- gmt_rows(file)
  field <- function(k) trimws(vapply(rows, `[`, "", k))
  names <- field(1)
  description <- field(2)
  genes <- lapply(rows, `[`, -(1:2))
  if (are_genes(description[description != names], unlist(genes))) {
    inform_h2d2(
      "no_descriptions", "The second column of '", file, "' is read as genes, ",
      "which it resembles. If it holds descriptions, empty it."
    )
    genes <- lapply(rows, `[`, -1)
    description[] <- NA
  }
  kept <- vapply(genes, function(row) any(nzchar(row)), NA)
  if (!any(kept)) {
    stop_file(file, "no line has a pathway's name, a description and genes, ",
              "separated by tabs as in a GMT file.")
  }
  structure(genes[kept], names = names[kept], description = description[kept])
}

# The fields of the lines that have at least two.
gmt_rows <- function(file) {
  lines <- with_unpacked(file, function(path) {
    lines <- text_lines(path)
    warn_if_unfinished(file, path, length(lines) < 10)
    lines[!is_comment(lines)]
  })
  marks <- c("\t", ";", ",")
  used <- vapply(marks, function(mark) sum(grepl(mark, lines, fixed = TRUE)), 0)
  sep <- marks[which.max(used)]
  rows <- if (sep == "\t") {
    # Between tabs a quote protects nothing, and a lone one would hide genes.
    lines <- gsub("\"| +(?=\t|$)|\t\\K +", "", lines, perl = TRUE)
    strsplit(lines, sep, fixed = TRUE)
  } else {
    lapply(lines, split_fields, sep)
  }
  rows[vapply(rows, function(row) any(nzchar(row[-1])), NA)]
}

# Genes recur in other pathways. Where pathways share too few for that to tell,
# they are at least distinct, and spelt like the other genes.
are_genes <- function(fields, genes) {
  genes <- genes[nzchar(genes)]
  if (!length(fields) || !length(genes) ||
        any(toupper(fields) %in% c("", "NA"))) {
    return(FALSE)
  }
  recurring <- mean(duplicated(genes) | duplicated(genes, fromLast = TRUE))
  if (recurring * length(fields) >= 5) {
    return(mean(fields %in% genes) > recurring / 2)
  }
  spelling <- function(x) {
    x <- gsub("[[:upper:]][[:upper:][:digit:]]*", "A", x)
    gsub("[[:digit:]]+", "9", gsub("[[:lower:]]+", "a", x))
  }
  all(fields %in% genes) || !anyDuplicated(fields) &&
    mean(spelling(fields) %in% spelling(unique(genes))) > 0.8
}
