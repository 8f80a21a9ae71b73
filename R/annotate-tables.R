# The one of variant_links() that matches the most rows.
link_rows <- function(table, variants, name) {
  places <- table_places(table, variants)
  links <- variant_links(table, variants, name, places)
  matched <- vapply(links, function(link) sum(!is.na(link$row)), 0)
  # IDs tell the alleles of one site apart, so positions must do much better.
  best <- which.max(matched * ifelse(names(links) == "site", 1, 2))
  warn_if_unmatched(matched[best], places, variants, name)
  links[[best]]
}

# On another build, about 1 in 400 positions meets a common variant by chance.
warn_if_unmatched <- function(matched, places, variants, name) {
  bin <- function(x) genome_place(unique(variants$chr), x$chr, x$pos %/% 1e5)
  nearby <- function() sum(bin(places) %in% stats::na.omit(bin(variants)))
  too_few <- matched < 0.01 * min(length(places$pos), nrow(variants)) &&
    matched < 0.01 * nearby()
  if (matched == 0 || too_few) {
    warn_h2d2(
      "no_overlap", "'", name, "' matches ", count_of(matched, "variant"),
      ". Check that it has the same kind of IDs, or the same genome build."
    )
  }
}

# A per-variant table as a list of logical or numeric vectors that follow the
# rows of `variants`.
align_table <- function(source, variants, name = "annotations") {
  table <- source_table(source, name)
  columns <- as.list(table)[!identifies_variants(table)]
  if (!length(columns)) {
    columns <- stats::setNames(list(rep(TRUE, nrow(table))), name)
  }
  features <- do.call(c, unname(Map(as_features, columns, names(columns))))
  names(features) <- make.unique(names(features), "_")
  if (identical(table[["variant"]], variants$variant)) {
    return(features)
  }
  link <- link_rows(table, variants, name)
  unlisted <- nrow(table) + 1L
  code <- replace(link$variant, is.na(link$variant), unlisted)
  lapply(features, function(values) union_by(values, link$row, unlisted)[code])
}

# Which columns say what variant a row is. The type counts too, as users may
# well call an annotation `A1` or `BP`.
identifies_variants <- function(table) {
  key <- name_key(names(table))
  places <- c(unlist(column_synonyms[c("id", "chr", "pos")]), "cm",
              if (is_bioconductor(table)) c("start", "end", "width", "strand"))
  yes_no <- vapply(table, is.logical, NA)
  text <- !yes_no & !vapply(table, is.numeric, NA)
  !nzchar(names(table)) | (key %in% places & !yes_no) |
    (key %in% column_synonyms$allele & text)
}

# One column as a named list of annotations: text gives one for each label.
as_features <- function(column, name, most_labels = 200) {
  if (!is.numeric(column) && !is.logical(column)) {
    column <- from_text(as.character(column), name)
  }
  if (!is.character(column)) {
    if (is.numeric(column) && all(column == 0 | column == 1, na.rm = TRUE)) {
      column <- column == 1
    }
    if (is.logical(column) && anyNA(column)) column[is.na(column)] <- FALSE
    return(stats::setNames(list(column), name))
  }
  labels <- split_labels(column)
  key <- label_key(labels$label)
  # A label that is typed in several ways takes its commonest spelling.
  usual <- order(-tabulate(match(labels$label, labels$label), length(key)))
  rows <- split(labels$row, labels$label[usual][match(key, key[usual])])
  if (length(rows) > most_labels) {
    stop_source(
      name, "this column has ", count_of(length(rows), "label"), ", and each ",
      "would become an annotation (the limit is ", most_labels, "). Remove ",
      "it, or turn it into TRUE and FALSE."
    )
  }
  names(rows) <- paste0(name, "_", names(rows), recycle0 = TRUE)
  lapply(rows, function(row) replace(logical(length(column)), row, TRUE))
}

# Text that only spells out yes and no, or numbers, is not a set of labels.
from_text <- function(text, name) {
  text[text %in% c("", ".", "-")] <- NA
  words <- label_key(c(stats::na.omit(unique(text))))
  yes <- c("yes", "y", "true", "t")
  if (all(words %in% c(yes, "no", "n", "false", "f"))) {
    return(label_key(text) %in% yes)
  }
  numbers <- grepl("^[-+(]?[0-9][0-9.,e+ -]*[%)]?$", words)
  if (mean(numbers) > 0.5) as_numbers(text, name) else text
}

# "INT,R5" holds two labels. Returns each label with the row it came from.
split_labels <- function(text) {
  parts <- strsplit(text, "[,;&]", perl = TRUE)
  label <- trimws(unlist(parts, use.names = FALSE))
  kept <- !is.na(label) & nzchar(label)
  list(row = rep(seq_along(parts), lengths(parts))[kept], label = label[kept])
}

# The pairs of a row of `variants` and a gene that an eQTL table lists.
eqtl_pairs <- function(source, name, variants, eqtl_p) {
  table <- significant_eqtls(source, name, eqtl_p)
  link <- link_rows(table, variants, name)
  listed <- which(!is.na(link$row))
  gene <- pick_column(table, column_synonyms$gene)
  if (is.null(gene)) {
    stop_source(name, "it needs a column `gene`. Its columns are ",
                enumerate(names(table)), ".")
  }
  genes <- split_labels(as_text(gene[listed]))
  pairs <- merge(
    data.table::data.table(code = link$row[listed][genes$row],
                           gene = genes$label),
    data.table::data.table(code = link$variant,
                           variant = seq_along(link$variant)),
    by = "code", allow.cartesian = TRUE
  )
  list(variant = pairs$variant, gene = pairs$gene)
}

significant_eqtls <- function(source, name, eqtl_p) {
  if (!is.null(eqtl_p)) check_number(eqtl_p, lower = 0, upper = 1)
  if (inherits(source, "h2d2_run")) {
    table <- as.data.frame(source)
    table$gene <- table$region
    return(table[!is.na(table$cs), c("variant", "chr", "pos", "gene")])
  }
  table <- source_table(source, name)
  p <- as_numbers(pick_column(table, column_synonyms$p), "p")
  if (is.null(eqtl_p) && any(p > 0.05, na.rm = TRUE)) {
    stop_source(
      name, "it has p-values up to ", signif(max(p, na.rm = TRUE), 2), ", so ",
      "not every row is an eQTL. Give a threshold, such as eqtl_p = 1e-5."
    )
  }
  if (length(p) && !is.null(eqtl_p)) table[which(p <= eqtl_p), ] else table
}
