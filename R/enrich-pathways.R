#' Test genes for enrichment in pathways
#'
#' Tests whether more loci point to each pathway than chance would have it, and
#' then removes pathways that repeat a more significant one.
#'
#' A locus counts once, however many of the pathway's genes it brings, so a
#' cluster of related genes cannot carry a pathway alone. Loci that share a gene
#' are one. A locus with k genes has the chance that any of k random genes is in
#' the pathway, and the test is hypergeometric with the loci's mean chance. A
#' plain vector of genes has a locus for each, which gives the usual test, as in
#' Li, Sham and Zhang (2024).
#'
#' Long genes are found more often. For a result of [target_genes()] or a subset
#' of it, a gene's chance is a constant plus a multiple of its length, fitted to
#' the genes found, and a pathway of long genes counts as that much larger.
#'
#' Each database has its own universe: the genes that are in any of its
#' pathways. Pathways are visited from the smallest p-value, and one is kept if
#' the Dice coefficient of its found genes with those of every pathway kept so
#' far is at most `max_dice`.
#'
#' By default p-values are adjusted over all pathways tested, those without any
#' of the genes included. The paper adjusted only over the pathways that pass
#' the filter, which picks them by their p-values and so overstates
#' significance; `adjust = "after"` does the same.
#'
#' @param genes A result of [target_genes()]; a data frame with a `gene` and its
#'   `locus` or set `cs` in each row; or a character vector of genes from
#'   separate loci. Names or IDs (`gene_id`) are used, whichever the database
#'   knows. Letter case and the version of an Ensembl ID do not count.
#' @param pathways One database or a list of several. A database is the path of
#'   a GMT file, or a named list with a character vector of genes for each
#'   pathway.
#' @param universe Character or `NULL`. The genes that could have been found, to
#'   which each database is then limited.
#' @param min_size,max_size Numbers. The sizes of the pathways to test.
#' @param max_dice Number from 0 to 1. 1 turns the filter off.
#' @param adjust Character. Whether Benjamini-Hochberg adjustment comes
#'   `"before"` or `"after"` the filter.
#' @return A data frame of class `h2d2_pathways` with a row for each pathway
#'   kept, most significant first: `database`, `pathway`, `description`, the
#'   number of genes `found` among its `size`, the number `tested` among the
#'   database's `universe`, the number of `loci` that point to it and the number
#'   `expected`, their ratio `fold`, `odds_ratio`, `p`, `p_adjusted`, the number
#'   of credible `sets` behind it (if known) and the `genes` found.
#' @seealso [plot.h2d2_pathways()]
#' @examples
#' pathways <- split(paste0("G", 1:400), rep(paste("pathway", 1:20), each = 20))
#' pathways$`part of pathway 1` <- paste0("G", 1:10)
#' enrich_pathways(paste0("G", c(1:6, 15, 45, 130)), pathways)
#' @export
enrich_pathways <- function(genes, pathways, universe = NULL, min_size = 5,
                            max_size = Inf, max_dice = 0.3,
                            adjust = c("before", "after")) {
  if (!is.data.frame(genes) || is.null(genes[["gene"]])) {
    genes <- data.frame(gene = check_genes(genes))
  }
  if (!is.null(universe)) universe <- gene_key(check_genes(universe))
  check_number(min_size, lower = 1)
  check_ceiling(max_size, min_size)
  check_number(max_dice, lower = 0, upper = 1)
  adjust <- check_choice(adjust, c("before", "after"))

  if (is_pathway_list(pathways)) pathways <- list(pathways)
  if (!length(pathways) || is.object(pathways)) {
    stop_argument("pathways", "GMT files or named lists of genes", pathways)
  }
  tests <- do.call(rbind, unname(map_sources(
    pathways, "pathways", test_database, genes = genes, universe = universe
  )))
  tests <- tests[tests$size >= min_size & tests$size <= max_size, ]
  tests$p_adjusted <- stats::p.adjust(tests$p, "BH")
  tests <- tests[tests$found > 0, ]
  # Rounding lets equal p-values keep the input's order on every platform.
  tests <- tests[order(signif(tests$p, 10)), ]
  tests <- tests[not_redundant(tests$genes, max_dice), ]
  if (adjust == "after") tests$p_adjusted <- stats::p.adjust(tests$p, "BH")

  if (!is.null(genes[["cs"]])) {
    sets <- split(genes$cs, as_text(genes$gene))
    owner <- rep(seq_len(nrow(tests)), tests$found)
    by_test <- split(match(unlist(tests$genes), names(sets)), owner)
    tests$sets <- vapply(by_test, function(found) {
      length(unique(unlist(sets[found], use.names = FALSE)))
    }, 0L, USE.NAMES = FALSE)
  }
  tests$genes <- vapply(tests$genes, toString, "")
  as_result(tests[order(names(tests) == "genes")], "h2d2_pathways")
}

check_genes <- function(genes, name = deparse(substitute(genes))) {
  if (!is.character(genes) && !is.factor(genes) && !is.numeric(genes)) {
    stop_argument(name, "a character vector of genes", genes)
  }
  as_text(genes)
}

# Tells a list of pathways from a list of databases, which are lists or paths.
is_pathway_list <- function(x) {
  is_path <- function(item) {
    is.character(item) && length(item) == 1 && !is.na(item)
  }
  is.list(x) && !is.object(x) && length(x) > 0 &&
    !any(vapply(x, is.list, NA)) && !all(vapply(x, is_path, NA))
}

test_database <- function(source, name, genes, universe) {
  if (is.character(source)) source <- read_gmt(source)
  if (!is.list(source) || is.null(names(source))) {
    stop_source(name, "a database must be a GMT file or a named list of genes.")
  }
  pathway <- rep(seq_along(source), lengths(source))
  key <- map_distinct(unlist(lapply(source, as.character), use.names = FALSE),
                      gene_key)
  known <- setdiff(key, c("", NA))
  if (!is.null(universe)) known <- intersect(known, universe)
  gene <- match(key, known)
  kept <- !is.na(gene) & !duplicated(pathway * as.numeric(length(known)) + gene)
  pathway <- factor(pathway[kept], seq_along(source))
  gene <- gene[kept]

  ids <- known_genes(genes, known, name)
  label <- as_text(genes$gene)[match(seq_along(known), ids)]
  locus <- gene_locus(genes, ids, length(known))
  hit <- !is.na(locus[gene])
  by_pathway <- function(x) unname(split(x[gene[hit]], pathway[hit]))
  found <- by_pathway(label)
  tests <- data.frame(
    database = name, pathway = names(source),
    description = attr(source, "description") %||% NA_character_,
    found = lengths(found), size = tabulate(pathway, length(source)),
    tested = sum(!is.na(locus)), universe = length(known),
    loci = lengths(lapply(by_pathway(locus), unique))
  )
  chance <- gene_chances(attr(genes, "lengths"), known, !is.na(locus))
  size <- vapply(split(chance[gene], pathway), sum, 0, USE.NAMES = FALSE)
  tests <- cbind(tests, locus_test(tests$loci, pmax(size, tests$size),
                                   c(table(locus)), length(known)))
  tests$genes <- found
  tests
}

# The place of each row of `genes` among the `known`, by name or by ID,
# whichever finds more.
match_genes <- function(genes, known) {
  ids <- lapply(genes[intersect(c("gene", "gene_id"), names(genes))],
                function(ids) match(gene_key(ids), known))
  ids[[which.max(vapply(ids, function(id) sum(!is.na(unique(id))), 0))]]
}

known_genes <- function(genes, known, name) {
  ids <- match_genes(genes, known)
  if (nrow(genes) && all(is.na(ids))) {
    warn_h2d2(
      "no_overlap", "None of the genes (", enumerate(unique(genes$gene), 3),
      ") is among those of '", name, "' (", enumerate(known, 3), "). Check ",
      "that the genes, the pathways and any `universe` use one kind of name."
    )
  }
  ids
}

# Which sets of genes, taken in order, differ enough from all those kept before.
not_redundant <- function(found, max_dice) {
  kept <- rep(max_dice == 1, length(found))
  size <- lengths(found)
  owner <- rep(seq_along(found), size)
  gene <- factor(unlist(found))
  holders <- rep(list(integer()), nlevels(gene))
  held <- split(as.integer(gene), factor(owner, seq_along(found)))
  for (i in which(!kept)) {
    others <- unlist(holders[held[[i]]], use.names = FALSE)
    shared <- tabulate(match(others, others), length(others))
    kept[i] <- all(2 * shared / (size[i] + size[others]) <= max_dice)
    if (kept[i]) holders[held[[i]]] <- lapply(holders[held[[i]]], c, i)
  }
  kept
}
