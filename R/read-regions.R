# Regions as a data frame of region (a label), chr, start and end (from 1, both
# included), sorted by position. `x` is a data frame, a GRanges or a file.
# Its chromosomes 23 to 26 are read as those of `panel` were.
as_regions <- function(x, name = deparse(substitute(x)), panel = NULL) {
  force(name)
  table <- source_table(x, name, header = NA)
  from_zero <- counts_from_zero(x, table)
  if (identical(names(table)[1:3], c("V1", "V2", "V3"))) {
    names(table) <- c("chr", "start", "end", "name")[seq_along(table)]
  }
  regions <- closed_intervals(region_columns(table, name), name, from_zero,
                              panel$variants$chr, shortest = 1)
  regions$name <- as_text(pick_column(table, column_synonyms$region) %||% NA)
  regions <- sort_by_position(regions, "start")

  # LDetect ends each block at the next one's start.
  following <- data.table::shift(regions[c("chr", "start")], -1)
  abuts <- which(regions$chr == following[[1]] & regions$end == following[[2]] &
                   regions$end > regions$start)
  regions$end[abuts] <- regions$end[abuts] - 1
  data.frame(region = region_labels(regions), regions[c("chr", "start", "end")])
}

region_columns <- function(table, name) {
  columns <- pick_columns(table, c("chr", "start", "end"))
  if (!all(lengths(columns))) {
    stop_h2d2(
      "bad_column", "`", name, "` needs rows with the columns chr, start and ",
      "end. It has ", count_of(nrow(table), "row"), " of ",
      enumerate(names(table), 8), "."
    )
  }
  columns
}

# A panel often lacks a human chromosome; any other name may be a slip.
check_chromosomes <- function(regions, panel, name) {
  odd <- setdiff(regions$chr, c(1:22, chromosome_aliases))
  if (length(odd)) odd <- setdiff(odd, panel$variants$chr)
  if (length(odd)) {
    warn_h2d2(
      "unknown_chromosome", "The genotypes have no chromosome ",
      enumerate(encodeString(odd, quote = "\"")), ", so no variant is in ",
      count_of(sum(regions$chr %in% odd), "row"), " of `", name, "`. Check ",
      "the spelling."
    )
  }
}

# "chr-name" where names tell the regions apart, and otherwise "chr-number".
region_labels <- function(regions) {
  name <- regions$name
  has_chr <- startsWith(name, paste0(regions$chr, "-"))
  labels <- ifelse(has_chr, name, paste0(regions$chr, "-", name))
  if (anyNA(name) || any(name == ".") || anyDuplicated(labels)) {
    labels <- paste0(regions$chr, "-", data.table::rowid(regions$chr))
  }
  labels
}
