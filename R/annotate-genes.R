#' Find the target genes of credible sets
#'
#' Lists, for each credible set, the genes that any of its variants (proxies
#' included) points to, and the evidence for each.
#'
#' There are three sources of evidence:
#' * `annotation`: a variant lies in the gene or its flanks (see
#'   [read_genes()]).
#' * `eqtl`: a variant is listed as an eQTL of the gene. This is overlap, not
#'   colocalisation.
#' * `loop`: a variant lies in one anchor of a loop whose other anchor overlaps
#'   one of the gene's promoters.
#'
#' Genes of eQTL tables are found in `genes` by name or by Ensembl ID, whatever
#' its version.
#'
#' @inheritParams annotate_variants
#' @param gene_types Character. The types of gene to keep, or `NULL` for all.
#'   With `NULL`, eQTLs can be used without `genes`.
#' @return A data frame of class `h2d2_targets` with a row for each set (`cs`)
#'   and `gene`, the best supported first: `gene_id`, `gene_type`, the logical
#'   columns `annotation`, `eqtl` and `loop`, the number of `variants` that
#'   point to the gene, their `share` of the set's credible levels, the
#'   `evidence` in words, and the `locus`, which joins sets within 500 kb of
#'   each other and is named after the first. The attribute `links` has a row
#'   for each variant, gene and piece of evidence, and `lengths` for each of
#'   `genes`. `summary()` counts the genes found by each combination of sources,
#'   and `plot()` draws those counts.
#' @seealso [plot.h2d2_targets()], [enrich_pathways()]
#' @examples
#' toy <- function(name) system.file("extdata", name, package = "h2d2r")
#' variants <- data.frame(variant = c("rs1", "rs2", "rs3"), chr = 22,
#'                        pos = c(45707000, 45731000, 45790500),
#'                        cl = c(0.7, 0.3, 1), cs = c("L1", "L1", "L2"))
#' targets <- target_genes(
#'   variants, toy("toy_genes.gtf"), loops = toy("toy_loops.bedpe"),
#'   eqtls = list(liver = data.frame(variant = "rs1", gene = "TOY2"))
#' )
#' targets
#' summary(targets)
#' @export
target_genes <- function(x, genes = NULL, eqtls = NULL, loops = NULL,
                         gene_types = "protein_coding", eqtl_p = NULL,
                         chr = NULL) {
  eqtls_alone <- length(eqtls) && !length(loops) && is.null(gene_types)
  if (is.null(genes) && !eqtls_alone) {
    stop_h2d2(
      "bad_argument", "`genes` is needed to find genes, promoters and gene ",
      "types. Give a GTF file, or use `eqtls` alone with gene_types = NULL."
    )
  }
  variants <- variant_table(x, c("cs", if (length(genes)) c("chr", "pos")), chr)
  members <- set_members(variants)
  members$variant <- variants$variant[members$row]
  models <- if (!is.null(genes)) genes_for(genes, variants)
  index <- position_index(variants[members$row, ])

  links <- distinct_rows(data.table::rbindlist(c(
    if (!is.null(models)) list(annotation_links(index, models)),
    map_sources(eqtls, "eqtl", function(source, name) {
      pairs <- eqtl_pairs(source, name, variants, eqtl_p)
      eqtl_links(pairs, members, models$genes, name)
    }),
    map_sources(loops, "loop", function(source, name) {
      loops <- read_loops(source, name)
      warn_if_elsewhere(unique(variants$chr), loops$left, name)
      loop_links(index, loops, models, name)
    })
  )))
  links <- keep_gene_types(links, gene_types, models$genes$gene_type)
  links <- cbind(members[links$member, c("cs", "variant", "share")], links)
  targets <- summarize_links(links, unique(members$cs))
  locus <- set_loci(members$cs, take_rows(variants, members$row))
  targets$locus <- locus[match(targets$cs, members$cs)]
  structure(
    as_result(targets, "h2d2_targets"),
    links = as_result(links[setdiff(names(links), c("member", "share"))]),
    lengths = if (!is.null(models)) {
      data.frame(models$genes[c("gene", "gene_id")],
                 length = models$genes$end - models$genes$start + 1)
    }
  )
}

# For each member of a set `cs`, the first set of its locus. A set that has no
# place is a locus alone.
set_loci <- function(cs, variants, gap = 5e5) {
  placed <- !is.na(variants$chr) & !is.na(variants$pos)
  set <- match(cs, cs)[placed]
  pos <- variants$pos[placed]
  spans <- span_by(list(start = pos, end = pos), set, length(cs))
  locus <- join_intervals(take_rows(spans, set),
                          match(variants$chr, variants$chr)[placed], gap)
  replace(cs, placed, cs[placed][match(locus, locus)])
}

evidence_sources <- c("annotation", "eqtl", "loop")

gene_links <- function(member, genes, source, detail) {
  count <- length(member)
  list2DF(list(
    member = member, gene = genes$gene, gene_id = genes$gene_id,
    gene_type = genes$gene_type, source = rep_len(source, count),
    detail = rep_len(detail, count)
  ))
}

# Each variant's most telling part of each gene.
annotation_links <- function(index, models) {
  hits <- variants_in(index, models$parts)
  parts <- take_rows(models$parts, hits$interval)
  best <- order(parts$part)
  best <- best[parts$part[best] != "promoter" &
                 !duplicated(paste(hits$variant, parts$gene)[best])]
  gene_links(hits$variant[best], take_rows(models$genes, parts$gene[best]),
             "annotation", as.character(parts$part[best]))
}

eqtl_links <- function(pairs, members, genes, name) {
  member <- match(pairs$variant, members$row)
  listed <- pairs$gene[!is.na(member)]
  key <- gene_key(listed)
  row <- data.table::fcoalesce(match(key, gene_key(genes$gene_id)),
                               match(key, gene_key(genes$gene)))
  known <- function(column) as.character(genes[[column]])[row]
  gene_links(
    member[!is.na(member)],
    list(gene = data.table::fcoalesce(known("gene"), listed),
         gene_id = data.table::fcoalesce(known("gene_id"), key),
         gene_type = known("gene_type")),
    "eqtl", name
  )
}

loop_links <- function(index, loops, models, name) {
  hits <- variants_in(index, rbind(loops$left, loops$right))
  far_ends <- take_rows(rbind(loops$right, loops$left), hits$interval)
  promoters <- take_rows(models$parts, which(models$parts$part == "promoter"))
  reached <- overlapping_intervals(far_ends, promoters)
  gene_links(hits$variant[reached$x],
             take_rows(models$genes, promoters$gene[reached$y]), "loop", name)
}

# A function that tells the wanted types, given those that the models have.
gene_type_filter <- function(gene_types, present) {
  present <- stats::na.omit(unique(present))
  if (!is.null(gene_types) && !length(present)) {
    inform_h2d2("no_gene_types", "`genes` has no gene types, so all are kept.")
  }
  if (is.null(gene_types) || !length(present)) {
    return(function(types) rep(TRUE, length(types)))
  }
  is_wanted <- function(types) name_key(types) %in% name_key(gene_types)
  if (!any(is_wanted(present))) {
    stop_argument("gene_types", paste("NULL or among", enumerate(present)),
                  gene_types)
  }
  is_wanted
}

keep_gene_types <- function(links, gene_types, present) {
  kept <- gene_type_filter(gene_types, present)(links$gene_type)
  unknown <- unique(links$gene[!kept & is.na(links$gene_type)])
  if (length(unknown)) {
    inform_h2d2(
      "unknown_genes", "Left out ", count_of(length(unknown), "gene"),
      " whose type `genes` does not give: ", enumerate(unknown), "."
    )
  }
  links[kept, ]
}

summarize_links <- function(links, set_order) {
  pair <- factor(first_seen(links[c("cs", "gene_id")]))
  by_pair <- function(values, f, type) {
    vapply(split(values, pair), f, type, USE.NAMES = FALSE)
  }
  targets <- links[!duplicated(pair), c("cs", "gene", "gene_id", "gene_type")]
  for (source in evidence_sources) {
    targets[[source]] <- by_pair(links$source == source, any, NA)
  }
  counted <- !duplicated(paste(pair, links$member))
  targets$variants <- by_pair(counted, sum, 0L)
  targets$share <- by_pair(links$share * counted, sum, 0)
  words <- ifelse(links$source == "annotation" | links$source == links$detail,
                  links$detail, paste0(links$source, " (", links$detail, ")"))
  targets$evidence <- by_pair(words, function(x) toString(unique(x)), "")
  sources <- Reduce(`+`, targets[evidence_sources])
  targets[order(match(targets$cs, set_order), -sources, -targets$share), ]
}

# subset() would otherwise drop the gene lengths that enrich_pathways() needs.
#' @export
`[.h2d2_targets` <- function(x, ...) {
  part <- NextMethod()
  if (is.data.frame(part)) attr(part, "lengths") <- attr(x, "lengths")
  part
}

#' @rdname target_genes
#' @param object A result of `target_genes()`.
#' @param ... Unused.
#' @export
summary.h2d2_targets <- function(object, ...) {
  found <- rowsum(data.matrix(object[evidence_sources]) + 0, object$gene_id) > 0
  yes_no <- stats::setNames(rep(list(c(FALSE, TRUE)), 3), evidence_sources)
  overlap <- expand.grid(yes_no, KEEP.OUT.ATTRS = FALSE)[-1, ]
  overlap$genes <- tabulate(found %*% c(1, 2, 4), 7)
  as_result(overlap)
}
