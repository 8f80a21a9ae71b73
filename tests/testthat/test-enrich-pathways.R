toy_pathways <- function() {
  genes <- paste0("G", 1:200)
  c(split(genes, rep(letters[1:10], each = 20)),
    list(part_of_a = genes[1:12], tiny = genes[1:2]))
}

test_that("p-values are Fisher's, adjusted over every pathway of enough size", {
  result <- enrich_pathways(c(paste0("g", c(1:5, 15, 16, 45)), "unknown"),
                            toy_pathways())
  fisher <- function(found, size) {
    counts <- matrix(c(found, 8 - found, size - found, 192 - size + found), 2)
    fisher.test(counts, alternative = "greater")$p.value
  }
  p <- c(fisher(7, 20), fisher(1, 20), fisher(5, 12), rep(1, 8))
  expect_equal(result$pathway, c("a", "c"))
  expect_equal(result$p, p[1:2])
  expect_equal(result$p_adjusted, p.adjust(p, "BH")[1:2])
  expect_equal(result$genes[2], "g45")
  figure <- expect_draws(plot(result))
  expect_equal(drawn(figure, "GeomPoint")$x, result$fold)
  expect_true(all(c("a (7/20)", sprintf("%.2g", result$p_adjusted)) %in%
                    text_of(figure)))
})

test_that("the Dice filter equals its definition", {
  set.seed(1)
  found <- replicate(80, sample(letters, sample(8, 1)), simplify = FALSE)
  kept <- logical(80)
  for (i in 1:80) {
    dice <- vapply(found[kept], function(other) {
      2 * sum(other %in% found[[i]]) / length(c(other, found[[i]]))
    }, 0)
    kept[i] <- all(dice <= 0.4)
  }
  expect_identical(not_redundant(found, 0.4), kept)
  expect_true(all(not_redundant(found, 1)))
})

test_that("GMT files equal lists, and each database has its own universe", {
  pathways <- toy_pathways()
  members <- vapply(pathways, paste, "", collapse = "\t")
  file <- local_text_file(
    c("", paste(names(pathways), "a 5\" end", members, "\r", sep = "\t"))
  )
  genes <- paste0("G", 1:5)
  result <- enrich_pathways(genes, list(file = file, few = pathways[1:3]),
                            max_dice = 1)
  expect_equal(result$p[result$database == "file"],
               enrich_pathways(genes, pathways, max_dice = 1)$p)
  expect_equal(result$universe, c(200, 200, 60))
  expect_equal(enrich_pathways(genes, file, paste0("G", 1:50))$universe, 50)
  expect_error(enrich_pathways(genes, local_text_file("G1")), "GMT")
})

test_that("target genes are matched by the database's kind of name", {
  targets <- data.frame(cs = c("L1", "L1", "L2"), gene = c("A", "B", "C"),
                        gene_id = paste0("G", 1:3))
  result <- enrich_pathways(targets, toy_pathways())
  expect_equal(list(result$genes, result$sets), list("A, B, C", 2L))
  expect_warning(result <- enrich_pathways("A", toy_pathways()), "kind of name")
  expect_equal(nrow(result), 0)
  expect_equal(nrow(enrich_pathways(targets[0, ], toy_pathways())), 0)
})

test_that("the paper's pathway table is reproduced", {
  read <- function(name) read_table_file(shared_path("data", "prostate", name))
  # The paper gives each term's found genes and size; the rest are filled in.
  database <- function(terms) {
    found <- strsplit(terms$genes, ", ")
    others <- paste0("other", seq_len(terms$universe[1] - terms$input_size[1]))
    missing <- terms$term_genes - terms$genes_found
    filling <- split(rep_len(others, sum(missing)),
                     factor(rep(seq_along(found), missing), seq_along(found)))
    c(stats::setNames(Map(c, found, filling), terms$annotation_id),
      list(others = others))
  }
  databases <- list(go = database(read("GO_BP.tsv")),
                    wiki = database(read("WikiPathways.tsv")))
  genes <- grep("^other", unlist(databases), value = TRUE, invert = TRUE)
  paper <- read("gene_pathway_enrichment.txt")
  ours <- enrich_pathways(genes, databases, adjust = "after")
  expect_equal(ours$pathway, paper$annotation_id)
  expect_equal(ours$p / paper$pval, rep(1, 241))
  expect_equal(ours$p_adjusted, paper$pval_adj)
  expect_equal(sum(ours$p_adjusted < 0.05), 29)
  expect_equal(sum(enrich_pathways(genes, databases)$p_adjusted < 0.05), 16)
})
