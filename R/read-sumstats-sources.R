# Opens a data frame, or a text, VCF or Parquet file, as a list of
#   cells    the top of each column, as text, under its name
#   columns  what is left of the user's `columns`
#   read     a function from column positions, by role, to their values
open_sumstats <- function(source, columns, region, scratch) {
  if (is.data.frame(source)) {
    top <- seq_len(min(nrow(source), head_lines))
    return(list(
      cells = lapply(source, function(x) as.character(x[top])),
      columns = columns,
      read = function(at) lapply(at, function(column) source[[column]])
    ))
  }
  table <- read_parquet_file(check_file(source, "file"))
  if (!is.null(table)) {
    return(open_sumstats(table, columns))
  }
  layout <- table_layout(source, header = NA, is_known = function(names) {
    is_sumstats_name(names) | names %in% unlist(columns)
  })
  if (!is.null(region) && copy_indexed_rows(source, region, scratch)) {
    source <- scratch
    layout[c("skip", "has_rows")] <- list(0, file.size(scratch) > 0)
  }
  if (is_vcf(layout$names)) {
    table <- read_gwas_vcf(source, layout, as.list(columns)[["trait"]])
    return(open_sumstats(table, columns[names(columns) != "trait"]))
  }
  cells <- lapply(seq_along(layout$names), function(column) {
    vapply(layout$top_rows, `[`, "", column)
  })
  names(cells) <- layout$names
  # A separator at the end of each line makes no column.
  if (!layout$has_header && !any(nzchar(cells[[length(cells)]]))) {
    cells <- cells[-length(cells)]
  }
  list(cells = cells, columns = columns,
       read = function(at) read_roles(source, layout, at))
}

read_roles <- function(file, layout, at) {
  roles <- names(at)
  is_text <- grepl("^label|_allele$", roles) | roles %in% c("id", allele_roles)
  # A p-value that has to give z stays text, where it cannot underflow.
  if (!any(c("se", "z", "t") %in% roles)) is_text <- is_text | roles == "p"
  select <- sort(unique(unlist(at)))
  table <- read_table_file(
    file, select = select, text = unlist(at[is_text]), layout = layout
  )
  lapply(at, function(column) table[[match(column, select)]])
}

is_vcf <- function(names) {
  identical(toupper(names[c(1, 8, 9)]), c("CHROM", "INFO", "FORMAT"))
}

# One study of a GWAS-VCF, as a table with a column for each FORMAT field.
read_gwas_vcf <- function(file, layout, study) {
  studies <- layout$names[-(1:9)]
  study <- study %||% studies
  if (length(study) != 1 || !study %in% studies) {
    stop_file(
      file, "a GWAS-VCF is read one study at a time. To choose among ",
      enumerate(studies), ", ", reread_with("trait = \"", studies[1], "\""), "."
    )
  }
  select <- c(1:5, 9, 9 + match(study, studies))
  table <- read_table_file(
    file, select = select, text = select[-(1:2)], layout = layout
  )
  if (!nrow(table)) stop_no_rows(NULL)
  keys <- intersect(
    c("ES", "SE", "EZ", "LP", "AF", "SS", "SI"),
    unlist(strsplit(unique(table[[6]]), ":", fixed = TRUE))
  )
  fields <- lapply(keys, function(key) {
    cpp_vcf_field(table[[6]], table[[7]], key)
  })
  list2DF(c(table[1:5], stats::setNames(fields, keys)))
}
