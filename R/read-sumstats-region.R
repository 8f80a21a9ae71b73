# NULL, or the chr, start and end of "22:1,000-2,000" or of a whole chromosome.
as_sumstats_region <- function(region) {
  if (is.null(region)) {
    return(NULL)
  }
  pattern <- "^([^:]+)(:([0-9.e+]+)-([0-9.e+]+))?$"
  text <- if (is.atomic(region)) gsub("[, ]", "", region)
  if (length(text) == 1 && grepl(pattern, text)) {
    parts <- regmatches(text, regexec(pattern, text))[[1]]
    # The last position that tabix can index.
    ends <- if (nzchar(parts[3])) parts[4:5] else c(1, 2^29 - 1)
    ends <- suppressWarnings(as.numeric(ends))
    if (isTRUE(ends[1] <= ends[2])) {
      return(list(chr = parts[2], start = ends[1], end = ends[2]))
    }
  }
  stop_argument("region", "one string like \"22:45000000-46000000\"", region)
}

which_outside <- function(sumstats, region) {
  inside <- sumstats$chr == normalize_chr_like(region$chr, sumstats$chr) &
    sumstats$pos >= region$start & sumstats$pos <= region$end
  which(!inside | is.na(inside))
}

# Writes the region's lines to `copy`, if the file has a tabix index.
copy_indexed_rows <- function(file, region, copy) {
  index <- Filter(file.exists, paste0(file, c(".tbi", ".csi")))
  if (!length(index)) {
    return(FALSE)
  }
  if (!requireNamespace("Rsamtools", quietly = TRUE)) {
    inform_h2d2("unused_index", "Reading the whole file. To use its index, ",
                "install Rsamtools with BiocManager::install(\"Rsamtools\").")
    return(FALSE)
  }
  lines <- blaming_file(file, {
    tabix <- Rsamtools::TabixFile(normalizePath(file), normalizePath(index[1]))
    listed <- Rsamtools::seqnamesTabix(tabix)
    known <- normalize_chr(listed)
    wanted <- listed[known %in% normalize_chr_like(region$chr, known)]
    ranges <- sprintf("%s:%.0f-%.0f", wanted, max(region$start, 1), region$end)
    if (length(ranges)) {
      Rsamtools::scanTabix(tabix, param = GenomicRanges::GRanges(ranges))
    }
  })
  writeLines(as.character(unlist(lines)), copy, useBytes = TRUE)
  TRUE
}
