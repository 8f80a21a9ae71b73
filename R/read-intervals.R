# Intervals count from 1 and include both ends, as in R. Only BED and its kin
# count from 0: they are known by the file's ending, by having no column names,
# or by BED's own `chromStart`.
counts_from_zero <- function(source, table) {
  ending <- "\\.(bed(pe|graph)?|(narrow|broad|gapped)peak)(\\.\\w+)?$"
  is.character(source) && grepl(ending, tolower(source)) ||
    identical(names(table)[1:3], c("V1", "V2", "V3")) ||
    "chromstart" %in% name_key(names(table))
}

is_bioconductor <- function(table) any(grepl("seqnames", names(table)))

# `columns` are the chromosome, start and end. Chromosomes 23 to 26 are read as
# they were for `chromosomes`, if given. An annotation can lie between two
# bases, so that its `shortest` length is 0.
closed_intervals <- function(columns, name, zero_based, chromosomes = NULL,
                             shortest = 0) {
  start <- as_numbers(columns[[2]], paste("start of", name)) + zero_based
  end <- as.numeric(as_numbers(columns[[3]], paste("end of", name)))
  chr <- normalize_chr_like(columns[[1]], chromosomes)
  valid <- !is.na(chr) & start %% 1 == 0 & end %% 1 == 0 &
    end - start + 1 >= shortest
  wrong <- which(is.na(valid) | !valid)
  if (length(wrong)) {
    stop_h2d2(
      "bad_column", "Each row of `", name, "` needs a chromosome, and a start ",
      "and an end in whole base pairs, with the start not after the end. ",
      "Check row ", enumerate(wrong), "."
    )
  }
  list2DF(list(chr = chr, start = start, end = end))
}

# The columns with the usual names, or else the first three.
interval_columns <- function(table, name, remedy = NULL) {
  named <- pick_columns(table, c("chr", "start", "end"))
  if (!any(vapply(named, is.null, NA))) {
    return(named)
  }
  lists_variants <- !is.null(pick_column(table, column_synonyms$pos))
  if (length(table) < 3 || lists_variants) {
    stop_source(name, "it needs the columns chr, start and end. ", remedy)
  }
  table[1:3]
}

read_intervals <- function(source, name) {
  table <- source_table(source, name, header = NA)
  columns <- interval_columns(table, name,
                              "Pass a table of single variants as `tables`.")
  closed_intervals(columns, name, counts_from_zero(source, table))
}

# Loops as their two anchors, `left` and `right`, in rows that correspond.
read_loops <- function(source, name) {
  table <- source_table(source, name, header = NA)
  keys <- name_key(names(table))
  # Named columns come in pairs such as start1 and start2, in any order.
  pairs <- lapply(c("seqnames|chr", "start", "end|stop"), function(role) {
    order(keys)[grep(role, keys[order(keys)])]
  })
  columns <- if (all(lengths(pairs) == 2)) do.call(rbind, pairs) else 1:6
  if (length(table) < 6) {
    stop_source(name, "loops need six columns, as in BEDPE: chromosome, start ",
                "and end of one anchor, then of the other.")
  }
  anchor <- function(k) {
    closed_intervals(table[columns[k]], name, counts_from_zero(source, table))
  }
  list(left = anchor(1:3), right = anchor(4:6))
}

warn_if_elsewhere <- function(chromosomes, intervals, name) {
  if (nrow(intervals) && !any(chromosomes %in% intervals$chr)) {
    warn_h2d2(
      "no_overlap", "'", name, "' has nothing on the variants' chromosomes (",
      enumerate(chromosomes, 3), "), only on ",
      enumerate(unique(intervals$chr), 3), "."
    )
  }
}
