# A source is a table given as a path, a data frame or a Bioconductor object.

source_table <- function(source, name, header = TRUE) {
  if (is.character(source)) {
    return(read_parquet_file(source) %||% read_table_file(source, header))
  }
  if (isS4(source)) {
    require_package("BiocGenerics", "for Bioconductor objects")
    return(BiocGenerics::as.data.frame(source, row.names = NULL))
  }
  if (!is.data.frame(source)) {
    stop_argument(name, "a file's path, a data frame or a GRanges", source)
  }
  as.data.frame(source)
}

# NULL for a file of another kind.
read_parquet_file <- function(file) {
  if (packing_of(file) == "parquet") {
    require_package("nanoparquet", "to read Parquet files")
    table <- as.data.frame(blaming_file(file, nanoparquet::read_parquet(file)))
    # pandas stores its row numbers as a column.
    table[!startsWith(names(table), "__index_level_")]
  }
}

stop_source <- function(name, ...) {
  stop_h2d2("bad_annotations", "Cannot use '", name, "': ", ...)
}

# One source or several (paths, data frames, GRanges) as a named list. Files
# without a name go by their own, and other unnamed sources by `default`.
named_sources <- function(sources, default) {
  if (is.object(sources)) sources <- list(sources)
  sources <- as.list(sources)
  given <- names(sources) %||% character(length(sources))
  for (i in which(!nzchar(given))) {
    given[i] <- if (is.character(sources[[i]])) {
      tools::file_path_sans_ext(basename(sources[[i]][1]), compression = TRUE)
    } else {
      default
    }
  }
  stats::setNames(sources, make.unique(given, "_"))
}

map_sources <- function(sources, default, f, ...) {
  sources <- named_sources(sources, default)
  Map(f, source = sources, name = names(sources), MoreArgs = list(...))
}
