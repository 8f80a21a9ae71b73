normalize_allele <- function(x) {
  map_distinct(x, function(allele) {
    allele <- toupper(trimws(allele))
    # read.table() takes a column of "T" for logical.
    allele[allele %in% "TRUE"] <- "T"
    replace(allele, allele %in% c("", ".", "NA"), NA)
  })
}

normalize_id <- function(x) {
  if (is.null(x)) {
    return(NULL)
  }
  x <- as_text(x)
  unnamed <- cpp_which_among(x, c(".", missing_marks))
  if (length(unnamed)) x[unnamed] <- NA
  x
}

as_positions <- function(x, column) {
  if (is.null(x) || is.integer(x)) {
    return(x)
  }
  x <- numbers_within(x, column, -9, .Machine$integer.max)
  row <- which(x != round(x))[1]
  if (!is.na(row)) {
    stop_h2d2(
      "bad_column", "Column `", column, "` must hold positions in base pairs, ",
      "but data row ", row, " has ", x[row], ". Write them as whole numbers."
    )
  }
  as.integer(x)
}

position_ids <- function(variants) {
  sprintf("%s:%.0f:%s:%s", variants$chr, variants$pos, variants$ref,
          variants$alt)
}

# The chr, pos, ref and alt that IDs such as chr22_123_C_T spell out, or NA.
parse_variant_ids <- function(ids) {
  parsed <- cpp_parse_variant_ids(as.character(ids))
  parsed$chr <- normalize_chr(parsed$chr, parsed$pos)
  parsed
}

as_reference_table <- function(table) {
  absent <- setdiff(c("id", "chr", "pos", "alt", "ref"), names(table))
  if (length(absent)) {
    stop_h2d2(
      "bad_argument", "`reference` lacks the columns ", enumerate(absent),
      ". `alt` is the allele that its LD counts."
    )
  }
  pos <- as_positions(table$pos, "pos")
  variants <- list(
    id = as_text(table$id), chr = normalize_chr(table$chr, pos),
    pos = pos, alt = table$alt, ref = table$ref
  )
  if (!is.null(table[["alt_freq"]])) {
    variants$alt_freq <- numbers_within(table$alt_freq, "alt_freq", 0, 1)
  }
  list2DF(variants)
}
