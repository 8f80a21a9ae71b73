test_that("each source points to its genes, and loops work both ways", {
  targets <- toy_targets(
    eqtls = list(liver = data.frame(variant = c("v1", "v3", "v5"),
                                    gene = c("toy2", "TOY1_ID", "TOY5"))),
    loops = toy_file("toy_loops.bedpe")
  )
  expect_equal(paste(targets$cs, targets$gene), c(
    "L1 TOY2", "L1 TOY1", "L1 TOY4", "L2 TOY4", "L2 TOY1", "L2 TOY5"
  ))
  expect_equal(targets$evidence[1], "intron, eqtl (liver), loop (toy_loops)")
  expect_equal(targets$share, c(1, 0.75, 0.25, 0.5, 0.5, 0.5))
  expect_equal(targets$variants, c(2, 1, 1, 1, 1, 1))
  expect_equal(summary(targets)$genes, c(0, 0, 0, 1, 1, 1, 1))
  counts <- drawn(expect_draws(plot(targets)), "GeomText")
  expect_equal(counts$label, c("0", "0", "0", "1", "1", "1", "1"))
})

test_that("only protein-coding genes are kept by default", {
  expect_false("TOY3" %in% toy_targets()$gene)
  expect_true("TOY3" %in% toy_targets(gene_types = NULL)$gene)
  expect_error(toy_targets(gene_types = "coding"), "protein_coding and lncRNA")
  expect_message(toy_targets(eqtls = data.frame(id = "v1", gene = "OTHER")),
                 "Left out 1 gene")
})

test_that("Ensembl IDs match across versions", {
  genes <- data.frame(gene = "A", gene_id = "ENSG01.5_2", chr = 1, start = 1e6,
                      end = 2e6, gene_type = "protein_coding")
  eqtls <- data.frame(chr = 1, pos = 5, phenotype_id = "ENSG01.3")
  expect_equal(target_genes(variants_at(5, cs = 1), genes, eqtls)$gene, "A")
})

test_that("no sets give no genes", {
  targets <- target_genes(variants_at(45707000, 22, cs = NA),
                          toy_file("toy_genes.gtf"),
                          data.frame(id = "v1", gene = "TOY1"),
                          toy_file("toy_loops.bedpe"))
  expect_equal(nrow(targets), 0)
  expect_equal(sum(summary(targets)$genes), 0)
})

test_that("the paper's links give its 369 genes", {
  paper <- prostate_variants(
    shared_path("data", "prostate", "variant_info_CS95.csv")
  )
  links <- lapply(paper[grep("genes", names(paper))], function(gene) {
    data.frame(paper["variant"], gene)
  })
  targets <- target_genes(paper, eqtls = links, gene_types = NULL)
  expect_setequal(targets$gene,
                  readLines(shared_path("data", "prostate", "CS95_genes.txt")))
})

test_that("a fit goes to genes, enrichment and the figure as it is", {
  set.seed(1)
  z <- stats::setNames(c(rnorm(199), 9), paste0("rs", 1:200))
  fit <- h2d2_rss(z, diag(200), 1e4, position = 45.7e6 + 100 * (1:200))
  genes <- read_genes(toy_file("toy_genes.gtf"))
  targets <- target_genes(fit, genes, chr = 22)
  expect_equal(c(targets$cs, targets$gene), c("L1", "TOY2"))
  expect_equal(enrich_annotations(fit, data.frame(id = "rs200"))$p, 1 / 200)
  expect_draws(plot_locus(fit, genes = genes, chr = 22))
  expect_error(target_genes(fit, genes), "Pass `chr`")
})

test_that("the sets of a QTL run serve as eQTLs", {
  set.seed(1)
  qtl <- quietly(h2d2_qtl(
    example_path("eur.bed"), example_path("expression.bed.gz"),
    example_path("covariates.txt.gz"), window = 2e4
  ))
  lead <- data.frame(variant = qtl$sets$lead[1], cs = "L1")
  targets <- target_genes(lead, eqtls = qtl, gene_types = NULL)
  expect_true(qtl$sets$region[1] %in% targets$gene)
})

test_that("a gene is the same however its name is typed", {
  expect_equal(gene_key(c("Tp53", " TP53.", "\uff34\uff30\uff15\uff13")),
               rep("TP53", 3))
})

test_that("a subset of the targets keeps the lengths of all genes", {
  genes <- data.frame(gene = c("A", "B"), gene_id = c("a", "b"), chr = "1",
                      start = c(100, 5000), end = c(199, 5999), strand = "+")
  targets <- target_genes(variants_at(c(150, 5500), cs = 1:2), genes)
  expect_equal(attr(subset(targets, gene == "A"), "lengths")$length,
               c(100, 1000))
})
