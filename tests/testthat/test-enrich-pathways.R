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

test_that("a locus counts once, with the chance of all its genes", {
  genes <- data.frame(gene = paste0("G", c(1:6, 6:8, 21, 22, 41)),
                      cs = rep(c("a", "b", "c", "d"), c(6, 3, 2, 1)))
  result <- enrich_pathways(genes, toy_pathways(), max_dice = 1)
  a <- result[result$pathway == "a", ]
  chances <- 1 - choose(180, c(8, 2, 1)) / choose(200, c(8, 2, 1))
  expect_equal(c(a$found, a$sets, a$loci), c(8, 2, 1))
  expect_equal(a$expected, sum(chances))
  expect_equal(a$p, 1 - prod(1 - chances), tolerance = 0.15)
})

# 2,000 genes of 10 kb, 1 Mb apart. The first 400 lie in clusters of ten, 12 kb
# apart, and the last 100 are 300 kb long.
uneven_genes <- function() {
  gene <- 1:2000
  start <- ifelse(gene <= 400, 1e6 * ceiling(gene / 10) + 12000 * gene %% 10,
                  1e6 * gene)
  read_genes(data.frame(
    gene = paste0("G", gene), chr = "1", start,
    end = start + ifelse(gene > 1900, 3e5, 1e4), gene_type = "protein_coding"
  ))
}

test_that("clusters and long genes do not make random sets significant", {
  set.seed(2)
  genes <- uneven_genes()
  names <- genes$genes$gene
  pathways <- list(cluster = names[1:50], long = names[1901:2000],
                   all = names, real = names[1001:1020])
  p <- replicate(30, {
    gene <- c(sample(2000, 60, prob = genes$genes$end - genes$genes$start),
              1001:1005)
    # Neighbouring sets reach the whole of the first cluster.
    pos <- genes$genes$start[c(gene, 1:10)] + 5000
    crowded <- target_genes(variants_at(pos, cs = seq_along(pos)), genes)
    test <- function(x) {
      result <- enrich_pathways(x, pathways, max_dice = 1)
      result$p[match(c("cluster", "long", "real"), result$pathway)]
    }
    cbind(by_locus = test(crowded), by_gene = test(crowded$gene))
  })
  rejected <- apply(p < 0.05, 1:2, mean)
  expect_lt(max(rejected[1:2, "by_locus"]), 0.11)
  expect_gt(min(rejected[1:2, "by_gene"]), 0.9)
  expect_equal(rejected[[3, "by_locus"]], 1)
})

test_that("sets within 500 kb of each other are one locus", {
  variants <- variants_at(c(1e6, 1.2e6, 1.6e6, 2.2e6, 1e6, NA),
                          c(1, 1, 1, 1, 2, NA), cs = c(1, 1:5))
  eqtls <- data.frame(variant = variants$variant, gene = LETTERS[1:6])
  targets <- target_genes(variants, eqtls = eqtls, gene_types = NULL)
  expect_equal(targets$locus, c("1", "1", "1", "3", "4", "5"))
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
