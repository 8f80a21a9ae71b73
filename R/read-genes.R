#' Read gene models
#'
#' Reads genes for [annotate_variants()], [target_genes()] and [plot_locus()].
#' Those also take the file itself; reading a large one once saves time.
#'
#' Introns, splice sites (the first and last two bases of an intron) and
#' untranslated regions are worked out from each transcript's exons and coding
#' span, so GENCODE, Ensembl, RefSeq and UCSC files give the same parts. If a
#' file has no gene types, genes with a coding sequence count as protein-coding.
#'
#' An ID or name that occurs at several loci gives a gene at each: transcripts
#' are joined only if they overlap on one strand or a gene's row spans them, and
#' exons that no row spans only if they are within 1.5 Mb of each other.
#'
#' @param source The path of a GTF or GFF3 file, or of a BED file with a gene's
#'   name in column 4; a `GRanges` imported from one; or a data frame or table
#'   with `gene`, `chr`, `start` and `end` (counted from 1) and, if known,
#'   `strand`, `gene_id` and `gene_type`.
#' @param upstream,downstream Numbers. The bases before a gene's start and after
#'   its end that count as its flanks. The defaults are dbSNP's.
#' @param promoter Number. The bases on either side of a transcript's start that
#'   count as its promoter.
#' @return A list of class `h2d2_genes` with two data frames, whose intervals
#'   are closed and count from 1: `genes` (`gene`, `gene_id`, `gene_type`,
#'   `chr`, `start`, `end`, `strand`) and `parts` (`gene`, a row of `genes`;
#'   `part`, `chr`, `start`, `end`).
#' @examples
#' read_genes(system.file("extdata", "toy_genes.gtf", package = "h2d2r"))
#' @export
read_genes <- function(source, upstream = 2000, downstream = 500,
                       promoter = 2000) {
  check_number(upstream, lower = 0, whole = TRUE)
  check_number(downstream, lower = 0, whole = TRUE)
  check_number(promoter, lower = 0, whole = TRUE)
  records <- gene_records(source)
  records$gene_row <- gene_loci(records)
  genes <- summarize_genes(records)
  exons <- transcript_exons(records)
  parts <- data.table::setDF(data.table::rbindlist(c(
    flanking_parts(genes, exons, upstream, downstream, promoter),
    exon_parts(exons, genes$strand[exons$gene] == "-")
  ), idcol = "part"))
  parts <- take_rows(parts, which(parts$start <= parts$end))
  parts$part <- factor(parts$part, gene_parts)
  parts$chr <- genes$chr[parts$gene]
  structure(lapply(list(genes = genes, parts = parts), integer_positions),
            class = "h2d2_genes")
}

#' @export
print.h2d2_genes <- function(x, ...) {
  cat("Models of ", count_of(nrow(x$genes), "gene"), " (",
      format_count(sum(x$genes$gene_type %in% "protein_coding")),
      " protein-coding) on ",
      count_of(length(unique(x$genes$chr)), "chromosome"), "\n", sep = "")
  invisible(x)
}

# From the most to the least telling about a variant.
gene_parts <- c("splice_site", "coding", "utr5", "utr3", "exon", "intron",
                "genic", "upstream", "downstream", "promoter")

genes_for <- function(genes, variants) {
  if (!inherits(genes, "h2d2_genes")) genes <- read_genes(genes)
  warn_if_elsewhere(unique(variants$chr), genes$genes, "genes")
  genes
}

# Any source as rows of features, with the fields of a GTF.
gene_records <- function(source) {
  name <- if (is.character(source)) source else "genes"
  table <- source_table(source, name, header = NA)
  from_zero <- counts_from_zero(source, table)
  if (identical(names(table)[1], "V1")) {
    from_zero <- length(table) < 9 || is.numeric(table[[2]])
    table <- if (from_zero) bed_fields(table) else gff_fields(table)
  }
  if (all(c("ID", "Parent") %in% names(table))) {
    table <- resolve_parents(table, name)
  }
  field <- function(...) as_text(pick_column(table, c(...)) %||% NA)
  records <- closed_intervals(interval_columns(table, name), name, from_zero)
  if (!nrow(records)) stop_source(name, "it has no genes.")
  records$feature <- feature_types(field("feature", "type"), name)
  records$strand <- c("+", "+", "-", "-", "*")[
    match(field("strand"), c("+", "1", "-", "-1"), nomatch = 5)
  ]
  records$gene <- field(column_synonyms$gene, "name")
  records$gene_id <- data.table::fcoalesce(
    rep_len(field("geneid"), nrow(records)), records$gene
  )
  records$gene_type <- field("genetype", "genebiotype", "biotype")
  records$transcript <- field("transcriptid")
  if (anyNA(records$gene_id)) {
    stop_source(
      name, "data row ", which(is.na(records$gene_id))[1], " names no gene. ",
      "Use a GTF or GFF3 file, or a table with a column `gene`."
    )
  }
  records
}

# Other types are passed over, so a slip would cost a gene an exon unseen.
feature_types <- function(feature, name) {
  map_distinct(feature, function(type) {
    type <- label_key(type)
    slips <- c(utils::adist(type, "exon") %in% 1:2 |
                 utils::adist(type, "cds") %in% 1)
    if (any(slips)) {
      stop_source(name, "the feature type \"", type[slips][1], "\" looks like ",
                  "a misspelt \"exon\" or \"CDS\". Correct it.")
    }
    type
  })
}

bed_fields <- function(table) {
  fields <- c("chr", "start", "end", "gene", "score", "strand")
  kept <- seq_len(min(length(table), length(fields)))
  stats::setNames(table[kept], fields[kept])
}

# Numbers the genes. One ID can have copies at several loci, so a gene is those
# of its transcripts that overlap on one strand. A transcript that no row spans
# is cut where its exons are further apart than any known intron is long.
gene_loci <- function(records) {
  longest_intron <- 1.5e6
  gene <- first_seen(records[c("gene_id", "chr", "strand")])
  transcript <- first_seen(list(gene, records$transcript))
  is_spanned <- transcript %in% transcript[is_whole_feature(records$feature)]
  piece <- join_intervals(records, transcript, longest_intron * !is_spanned)
  spans <- span_by(records, piece, max(piece))
  locus <- join_intervals(spans, gene[match(seq_len(max(piece)), piece)], 0)
  first_seen(list(locus[piece]))
}

# Numbers the runs of a group's intervals with at most `gap` bases between them.
join_intervals <- function(intervals, group, gap) {
  start <- genome_offset(group, intervals$start)
  rising <- order(start)
  reach <- cummax((genome_offset(group, intervals$end) + gap + 1)[rising])
  run <- cumsum(start[rising] > data.table::shift(reach, fill = -Inf))
  replace(run, rising, run)
}

# The smallest start and the largest end in each of `count` groups.
span_by <- function(intervals, group, count) {
  list(start = -union_by(-intervals$start, group, count),
       end = union_by(intervals$end, group, count))
}

summarize_genes <- function(records) {
  genes <- take_rows(
    records[c("gene", "gene_id", "gene_type", "chr", "start", "end", "strand")],
    which(!duplicated(records$gene_row))
  )
  genes[c("start", "end")] <- span_by(records, records$gene_row, nrow(genes))
  genes$gene <- data.table::fcoalesce(genes$gene, genes$gene_id)
  coding <- seq_len(nrow(genes)) %in% records$gene_row[records$feature == "cds"]
  if (all(is.na(genes$gene_type)) && any(coding)) {
    genes$gene_type <- ifelse(coding, "protein_coding", "non_coding")
  }
  genes
}

# Exons sorted within transcripts, each with its transcript's coding span.
transcript_exons <- function(records) {
  transcript <- first_seen(records[c("gene_row", "transcript")])
  translated <- records$feature %in% c("cds", "stop_codon")
  coding <- span_by(records, replace(transcript, !translated, NA),
                    max(transcript))
  is_exon <- records$feature == "exon"
  # Gene finders list only the coding parts of exons.
  rows <- which(is_exon | records$feature == "cds" &
                  !transcript %in% transcript[is_exon])
  rows <- rows[order(transcript[rows], records$start[rows])]
  transcript <- transcript[rows]
  list2DF(list(
    gene = records$gene_row[rows], transcript = transcript,
    start = records$start[rows], end = records$end[rows],
    coding_start = coding$start[transcript], coding_end = coding$end[transcript]
  ))
}

# Distinct intervals, as transcripts of one gene share most of theirs.
gene_part <- function(gene, start, end) {
  distinct_rows(list(gene = gene, start = start, end = end))
}

exon_parts <- function(exons, minus) {
  followed <- which(diff(exons$transcript) == 0)
  intron <- gene_part(exons$gene[followed], exons$end[followed] + 1,
                      exons$start[followed + 1] - 1)
  left_end <- pmin(exons$end, exons$coding_start - 1)
  right_start <- pmax(exons$start, exons$coding_end + 1)
  untranslated <- function(right) {
    gene_part(exons$gene, data.table::fifelse(right, right_start, exons$start),
              data.table::fifelse(right, exons$end, left_end))
  }
  list(
    exon = gene_part(exons$gene, exons$start, exons$end),
    coding = gene_part(exons$gene, pmax(exons$start, exons$coding_start),
                       pmin(exons$end, exons$coding_end)),
    utr5 = untranslated(minus), utr3 = untranslated(!minus), intron = intron,
    splice_site = gene_part(rep(intron$gene, 2),
                            c(intron$start, intron$end - 1),
                            c(intron$start + 1, intron$end))
  )
}

flanking_parts <- function(genes, exons, upstream, downstream, promoter) {
  gene <- seq_len(nrow(genes))
  # Without a strand, either end may be the start.
  plus <- genes$strand != "-"
  minus <- genes$strand != "+"
  flank <- function(left, right, width) {
    gene_part(c(gene[left], gene[right]),
              c(genes$start[left] - width, genes$end[right] + 1),
              c(genes$start[left] - 1, genes$end[right] + width))
  }
  first <- !duplicated(exons$transcript) & plus[exons$gene]
  last <- !duplicated(exons$transcript, fromLast = TRUE) & minus[exons$gene]
  starts <- c(genes$start[plus], genes$end[minus], exons$start[first],
              exons$end[last])
  list(
    genic = gene_part(gene, genes$start, genes$end),
    upstream = flank(plus, minus, upstream),
    downstream = flank(minus, plus, downstream),
    promoter = gene_part(
      c(gene[plus], gene[minus], exons$gene[first], exons$gene[last]),
      starts - promoter, starts + promoter
    )
  )
}

# Ensembl IDs lose their version, and letter case does not count.
gene_key <- function(gene) {
  sub("^(ENS[A-Z]*G[0-9]+)\\..*$", "\\1", toupper(label_key(gene)))
}
