#' A table of a run for a paper
#'
#' Lists the variants of every credible set, or the sets or signals themselves,
#' with alleles, effects, PIPs and the nearest gene.
#'
#' @param run An [h2d2_run].
#' @param rows String: what each row is. `"members"` are the variants in sets;
#'   `"sets"` and `"signals"` have one row each, which describes the lead.
#' @param genes `NULL`, or gene models on the panel's genome build: the result
#'   of [read_genes()] or a source for it.
#' @param gene_types Character. The types of gene to consider, or `NULL` for
#'   all.
#' @return A data frame with the columns that [h2d2_run] describes. Members and
#'   sets also have their set's `cs_size` and level `cs_cl`. With `genes`, each
#'   row has the `nearest_gene` to its variant and `gene_distance`, in base
#'   pairs from the gene's nearer end or 0 within it. The attribute `scale`
#'   names the units of `effect`.
#' @seealso [write_results()] for other tools' layouts, [target_genes()] for
#'   more evidence than distance.
#' @examples
#' example <- function(name) system.file("extdata", name, package = "h2d2r")
#' run <- h2d2_gwas(example("gwas.fastGWA.gz"), example("eur.bed"))
#' results_table(run, genes = example("toy_genes.gtf"))
#' @export
results_table <- function(run, rows = c("members", "sets", "signals"),
                          genes = NULL, gene_types = "protein_coding") {
  run <- check_current_run(run, "PIPs and effects per allele")
  rows <- check_choice(rows, c("members", "sets", "signals"))
  table <- if (rows == "signals") run$signals else member_table(run)
  if (rows == "sets") {
    leads <- run$sets$lead[match(table$cs, run$sets$cs)]
    table <- take_rows(table, table$variant == leads)
  }
  if (!is.null(genes)) {
    models <- genes_for(genes, run$regions)$genes
    is_wanted <- gene_type_filter(gene_types, models$gene_type)
    table <- cbind(table, nearest_genes(
      table, take_rows(models, is_wanted(models$gene_type))
    ))
  }
  structure(table, scale = effect_scale(run))
}

# In the order of the sets, and by falling PIP within each.
member_table <- function(run) {
  set <- match(run$variants$cs, run$sets$cs)
  rows <- which(!is.na(set))
  rows <- rows[order(set[rows], -run$variants$pip[rows])]
  sets <- take_rows(run$sets, set[rows])
  columns <- c(
    "variant", "chr", "pos", "study_pos", "effect_allele", "other_allele",
    "maf", "eaf", "n", "beta", "se", "z", "p", "pip", "cl", "effect",
    "effect_sd", "lead_r2", "observed",
    outer(c("z_", "effect_", "effect_sd_"), names(run$study$shared$studies),
          paste0)
  )
  data.frame(
    sets[c("cs", "region")], cs_size = sets$size, cs_cl = sets$cl,
    take_rows(run$variants[intersect(columns, names(run$variants))], rows),
    check.names = FALSE
  )
}

nearest_genes <- function(variants, genes) {
  nearest <- distance <- rep(NA_real_, nrow(variants))
  for (rows in rows_by_chromosome(variants$chr)) {
    here <- which(genes$chr == variants$chr[rows[1]])
    if (length(here) == 0) next
    start <- genes$start[here]
    end <- genes$end[here]
    for (row in rows) {
      gaps <- pmax(start - variants$pos[row], variants$pos[row] - end, 0)
      nearest[row] <- here[which.min(gaps)]
      distance[row] <- min(gaps)
    }
  }
  data.frame(nearest_gene = genes$gene[nearest], gene_distance = distance) |>
    integer_positions()
}
