# GTF and GFF3 have the same nine columns. A GTF row names its gene and
# transcript, where a GFF3 row names only its parent.
gff_fields <- function(table) {
  text <- as_utf8(as.character(table[[9]]))
  fields <- list(chr = table[[1]], feature = table[[3]], start = table[[4]],
                 end = table[[5]], strand = table[[7]])
  top <- utils::head(text, 100)
  if (all(is.na(gff_attribute(top, "gene_id", " "))) &&
        any(grepl("^\\w+=", top))) {
    keys <- c("ID", "Parent", "Name", "gene_id", "gene_name", "gene",
              "gene_type", "gene_biotype", "biotype")
    values <- lapply(keys, gff_attribute, text = text, mark = "=")
    return(list2DF(c(fields, stats::setNames(values, keys))))
  }
  gene_id <- gff_attribute(text, "gene_id", " ")
  # A gene's own attributes need reading from only one of its many rows.
  firsts <- order(table[[3]] != "gene")
  firsts <- firsts[!duplicated(gene_id[firsts])]
  of_gene <- function(...) {
    values <- lapply(c(...), gff_attribute, text = text[firsts], mark = " ")
    data.table::fcoalesce(values)[match(gene_id, gene_id[firsts])]
  }
  list2DF(c(fields, list(
    gene_id = gene_id, gene_name = of_gene("gene_name", "gene"),
    gene_type = of_gene("gene_type", "gene_biotype"),
    transcript_id = gff_attribute(text, "transcript_id", " ")
  )))
}

# The value that follows `key` and `mark`, or NA. A key starts an attribute, and
# is never inside a GTF's quoted value.
gff_attribute <- function(text, key, mark) {
  pattern <- paste0(if (mark == " ") "\"[^\"]*\"(*SKIP)(*FAIL)|",
                    "(?:^|;) *", key, mark,
                    " *+(?:\"++\\K[^\";][^\"]*|\\K[^\";][^;]*)")
  found <- regexpr(pattern, text, perl = TRUE)
  value <- substr(text, found, found + attr(found, "match.length") - 1)
  replace(value, found < 0, NA)
}

# Features with GFF3's `ID` and `Parent` as those of a GTF: a row for each
# transcript that a feature is in, and none for what is in no gene.
resolve_parents <- function(table, name) {
  field <- function(...) first_given(table, c(...))
  id <- as.character(table$ID)
  parents <- table$Parent
  if (!is.list(parents)) parents <- strsplit(as.character(parents), ",", TRUE)
  parents <- replace(unclass(parents), lengths(parents) == 0, NA)
  rows <- rep(seq_along(id), lengths(parents))
  parents <- as.character(unlist(parents))
  parent <- match(parents, id, incomparables = NA)
  orphan <- which(is.na(parent) & !is.na(parents))[1]
  if (!is.na(orphan)) {
    stop_source(name, "data row ", rows[orphan], " has the parent ",
                parents[orphan], ", which is no row's ID. Keep whole genes ",
                "when taking part of a GFF3 file.")
  }
  above <- data.table::fcoalesce(parent, rows)
  root <- above
  for (level in 1:4) root <- above[match(root, rows)]

  feature <- feature_types(field("feature", "type"), name)
  is_piece <- !is_whole_feature(feature)
  has_exons <- seq_along(id) %in% root[feature[rows] == "exon"]
  kept <- which((endsWith(feature, "gene") | has_exons)[root])
  transcript <- ifelse(is_piece[rows], parents, id[rows])[kept]
  of_gene <- function(values) map_distinct(values[root[kept]], decode_percents)
  rows <- rows[kept]
  list2DF(c(
    take_rows(interval_columns(table, name), rows),
    list(feature = feature[rows], strand = field("strand")[rows],
         gene_id = sub("^gene[:-]", "", of_gene(field("geneid", "id"))),
         gene_name = of_gene(field("genename", "name", "gene")),
         gene_type = of_gene(field("genetype", "genebiotype", "biotype")),
         transcript_id = transcript)
  ))
}

# For each row, the first value that it has in these columns.
first_given <- function(table, keys) {
  columns <- table[stats::na.omit(match(keys, name_key(names(table))))]
  data.table::fcoalesce(c(unname(lapply(columns, as.character)),
                          list(rep(NA_character_, nrow(table)))))
}

decode_percents <- function(x) {
  coded <- grep("^([^%]|%[[:xdigit:]]{2})*$", x)
  coded <- coded[grepl("%", x[coded], fixed = TRUE)]
  replace(x, coded, vapply(x[coded], utils::URLdecode, ""))
}

# Whether a feature spans a gene or a transcript, and is not a piece of one.
is_whole_feature <- function(feature) {
  !map_distinct(feature, function(x) grepl("exon|cds|utr|codon|intron", x))
}
