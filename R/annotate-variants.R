#' Annotate variants from your own files
#'
#' Marks the variants of a fit or a run with peaks, gene parts, loop anchors,
#' eQTLs and per-variant tables. Nothing is downloaded or lifted over: every
#' source must be on the genome build of the variants.
#'
#' `intervals`, `loops`, `eqtls` and `tables` each take one source or several,
#' as a vector of paths or a list of paths, data frames and `GRanges`. An
#' annotation is called by its name in the list, or else by its file's name.
#' Files may be compressed, and `chr1` is the same chromosome as `1`.
#'
#' Intervals and loops count from 1 and include both ends, as `regions` and
#' genes do. Only BED counts its starts from 0: a file named `.bed`, `.bedpe`,
#' `.bedGraph`, `.narrowPeak` or the like, and a file or data frame that has a
#' column `chromStart` or no column names (`V1`, `V2` and so on).
#'
#' Rows of `eqtls` and `tables` are matched to variants by ID (`variant`,
#' `variant_id`, `SNP`, `rsid` or `id`) or, if the IDs are of another kind, by
#' position (`chr` and `pos` or `BP`, or IDs such as `chr1_13550_G_A`).
#'
#' @param x A fit, a run of [h2d2_gwas()] or [h2d2_qtl()], or a data frame with
#'   the columns of `as.data.frame(run)`.
#' @param intervals BED or narrowPeak files, `GRanges`, or data frames with
#'   `chr`, `start` and `end`. Each gives one annotation.
#' @param genes Gene models from [read_genes()], or anything that it reads.
#' @param loops BEDPE files, or data frames with its six columns (or
#'   Bioconductor pairs of ranges).
#' @param eqtls Tables with a variant and a gene (`gene`, `gene_id` or
#'   `phenotype_id`) in each row, as GTEx and the eQTL Catalogue give them, or
#'   runs of [h2d2_qtl()], whose credible sets are taken.
#' @param tables Tables with a row for a variant. A column of numbers gives a
#'   score, one of 0 and 1 or TRUE and FALSE a yes/no annotation, and one of
#'   text an annotation for each of up to 200 comma-separated labels. A bare
#'   list of variants gives one annotation. Variants that are not listed get
#'   `FALSE`, or `NA` for a score.
#' @param eqtl_p Number or `NULL`. Keeps the eQTL rows with a p-value up to
#'   this. `NULL` keeps all rows, but refuses a table with p-values above 0.05.
#' @param tags Logical. `TRUE` returns only the tags, each with the union of its
#'   own and its proxies' annotations (for a score, the largest).
#' @param chr Character or number. The chromosome of a fit whose variant IDs do
#'   not give it.
#' @return A data frame with `variant`, `chr`, `pos` and a column for each
#'   annotation. `loops` marks the variants in either anchor. `genes` gives
#'   `genic`, `upstream`, `downstream`, `promoter` and, as far as the models
#'   have exons, `exon`, `coding`, `utr5`, `utr3`, `splice_site` and `intron`;
#'   each is `TRUE` if it holds for any transcript.
#' @seealso [enrich_annotations()], [regress_heritability()],
#'   [learn_prior_weights()], [target_genes()]
#' @examples
#' variants <- data.frame(variant = c("rs1", "rs2", "rs3"), chr = 22,
#'                        pos = c(100, 101, 900), tag = c("rs1", "rs1", "rs3"))
#' peaks <- list(enhancer = data.frame(chr = "chr22", start = 101, end = 200))
#' scores <- data.frame(rsid = c("rs2", "rs3"), conservation = c(4.1, 0.2))
#' annotate_variants(variants, peaks, tables = scores)
#' annotate_variants(variants, peaks, tables = scores, tags = TRUE)
#' @export
annotate_variants <- function(x, intervals = NULL, genes = NULL, loops = NULL,
                              eqtls = NULL, tables = NULL, eqtl_p = NULL,
                              tags = FALSE, chr = NULL) {
  check_flag(tags)
  by_position <- length(intervals) + length(genes) + length(loops) > 0
  variants <- variant_table(x, if (by_position) c("chr", "pos"), chr)
  index <- if (by_position) position_index(variants)
  mark <- function(rows) replace(logical(nrow(variants)), rows, TRUE)
  inside <- function(intervals) mark(variants_covered(index, intervals))
  inside_source <- function(intervals, name) {
    warn_if_elsewhere(index$chromosomes, intervals, name)
    inside(intervals)
  }

  features <- c(
    map_sources(intervals, "interval", function(source, name) {
      inside_source(read_intervals(source, name), name)
    }),
    if (!is.null(genes)) {
      parts <- genes_for(genes, variants)$parts
      lapply(split(parts, parts$part, drop = TRUE), inside)
    },
    map_sources(loops, "loop", function(source, name) {
      inside_source(do.call(rbind, unname(read_loops(source, name))), name)
    }),
    map_sources(eqtls, "eqtl", function(source, name) {
      mark(eqtl_pairs(source, name, variants, eqtl_p)$variant)
    }),
    do.call(c, unname(map_sources(tables, "listed", align_table,
                                  variants = variants)))
  )
  if (!length(features)) {
    stop_h2d2("bad_argument", "There is nothing to annotate with. Give ",
              "`intervals`, `genes`, `loops`, `eqtls` or `tables`.")
  }
  keys <- integer_positions(variants[c("variant", "chr", "pos")])
  if (tags) {
    tag_row <- tag_rows(variants)
    rows <- which(tag_row == seq_along(tag_row))
    features <- lapply(features, union_by, match(tag_row, rows), length(rows))
    keys <- keys[rows, ]
  }
  columns <- c(keys, features)
  list2DF(stats::setNames(columns, make.unique(names(columns), "_")))
}
