# The ways to link a table's rows to `variants`, most telling first: each of its
# ID columns with each of their `ids`, and then its `places`, as "site". A link
# has codes that are equal where a `row` and a `variant` match, and else NA.
variant_links <- function(table, variants, name, places, ids = "variant") {
  links <- unlist(recursive = FALSE, lapply(variants[ids], function(known) {
    lapply(id_columns(table), function(listed) {
      link_keys(as_text(listed), known, unknown = c(NA, "."))
    })
  }))
  if (!is.null(places)) {
    place <- function(x) genome_place(unique(variants$chr), x$chr, x$pos)
    links$site <- link_keys(place(places), place(variants))
  }
  if (!length(links)) {
    stop_source(name, "it needs a column `variant`, or `chr` and `pos`. Its ",
                "columns are ", enumerate(names(table)), ".")
  }
  links
}

id_columns <- function(table) {
  table[name_key(names(table)) %in% column_synonyms$id]
}

# The `chr` and `pos` of a table's rows, from its columns or its IDs, or NULL.
table_places <- function(table, variants) {
  chr <- pick_column(table, column_synonyms$chr)
  pos <- pick_column(table, c(column_synonyms$pos,
                              if (is_bioconductor(table)) "start"))
  if (!is.null(chr) && !is.null(pos)) {
    return(list(chr = normalize_chr_like(chr, variants$chr),
                pos = as_numbers(pos, "pos")))
  }
  for (ids in id_columns(table)) {
    places <- parse_variant_ids(ids)
    if (!all(is.na(places$pos))) {
      return(places)
    }
  }
  NULL
}

# A code is the first row that has its key.
link_keys <- function(row_keys, variant_keys, unknown = NA) {
  variant <- match(variant_keys, row_keys, incomparables = unknown)
  row <- match(row_keys, row_keys)
  used <- tabulate(variant, length(row)) > 0
  list(row = replace(row, !used[row], NA), variant = variant)
}
