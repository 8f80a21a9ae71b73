gtf_file <- function(strand, attributes = 'gene_id "G"; transcript_id "T";',
                     env = parent.frame()) {
  rows <- paste(c("exon", "exon", "CDS", "CDS"), c(101, 121, 105, 121),
                c(110, 130, 110, 124), sep = "\t")
  withr::local_tempfile(.local_envir = env, lines = c(
    "#!genome-build GRCh37",
    paste("chr1\ttoy", rows, ".", strand, ".", attributes, sep = "\t")
  ))
}

bases_by_part <- function(file) {
  genes <- read_genes(file, upstream = 5, downstream = 2, promoter = 3)
  bases <- data.frame(variant = paste0("1_", 1:200))
  lapply(annotate_variants(bases, genes = genes)[-(1:3)], which)
}

test_that("a transcript's parts are right to the base on either strand", {
  shared <- list(
    splice_site = c(111:112, 119:120), coding = c(105:110, 121:124),
    exon = c(101:110, 121:130), intron = 111:120, genic = 101:130
  )
  expect_mapequal(bases_by_part(gtf_file("+")), c(shared, list(
    utr5 = 101:104, utr3 = 125:130, upstream = 96:100, downstream = 131:132,
    promoter = 98:104
  )))
  expect_mapequal(bases_by_part(gtf_file("-")), c(shared, list(
    utr5 = 125:130, utr3 = 101:104, upstream = 131:135, downstream = 99:100,
    promoter = 127:133
  )))
})

test_that("names and types are read as GENCODE, Ensembl and UCSC write them", {
  gene <- function(attributes) {
    unname(unlist(read_genes(gtf_file("+", attributes))$genes[1:3]))
  }
  expect_equal(
    gene('gene_id "E1.2"; gene_type "lncRNA"; gene_name "A"; havana_gene "O";'),
    c("A", "E1.2", "lncRNA")
  )
  expect_equal(gene('gene_id "E1"; gene_name "A"; gene_biotype "miRNA";'),
               c("A", "E1", "miRNA"))
  expect_equal(gene('gene_id "A"; transcript_id "NM_1";'),
               c("A", "A", "protein_coding"))
  expect_equal(
    gene(paste('gene_id "A"; description "a; gene 1"; note "like gene 2";',
               'old_gene_id "B"; gene "A1"; gene_biotype "tRNA";')),
    c("A1", "A", "tRNA")
  )
  expect_equal(gene('gene_id "A"; gene_name "B;1"; gene_type ""; level 2'),
               c("B;1", "A", "protein_coding"))
  expect_error(gene("ID=exon1;Parent=T"), "parent T, which is no row's ID")
})

feature_file <- function(..., env = parent.frame()) {
  rows <- sub("^(\\S+) (\\S+) (\\S+) (\\S+) ",
              "chr1\ttoy\t\\1\t\\2\t\\3\t.\t\\4\t.\t", c(...))
  local_text_file(rows, env = env)
}

test_that("GFF3 gives the genes of the same GTF", {
  gff3 <- feature_file(
    "##gff-version 3", "chromosome 1 9000 . ID=chromosome:1",
    "exon 101 110 + Parent=transcript:T,transcript:U;Name=E1",
    "gene 101 150 + ID=gene:G;description=my gene=1;Name=A%2CB;biotype=lncRNA",
    "mRNA 101 130 + ID=transcript:T;Parent=gene:G;Name=A-201;biotype=other",
    "exon 121 130 + Parent=transcript:T", "CDS 105 110 + Parent=transcript:T",
    "lnc_RNA 101 150 + ID=transcript:U;Parent=gene:G",
    "exon 141 150 + Parent=transcript:U", "###",
    "biological_region 300 400 . logic_name=cpg",
    "##FASTA", ">chr1 a toy", rep(strrep("ACGT", 15), 500)
  )
  gtf <- feature_file(paste0(
    c("exon 101 110", "exon 121 130", "CDS 105 110", "exon 101 110",
      "exon 141 150"),
    ' + gene_id "G"; gene_name "A,B"; gene_type "lncRNA"; transcript_id "',
    c("T", "T", "T", "U", "U"), '";'
  ))
  expect_equal(read_genes(gff3)$genes, read_genes(gtf)$genes)
  expect_equal(bases_by_part(gff3), bases_by_part(gtf))
})

test_that("an ID at several loci gives a gene at each", {
  spans <- function(rows, transcripts) {
    file <- feature_file(
      paste0(rows, ' gene_id "G"; transcript_id "', transcripts, '";')
    )
    with(read_genes(file)$genes, paste(start, end, strand))
  }
  exons <- c("exon 10 20 +", "exon 50 60 +", "exon 9010 9020 +")
  expect_equal(spans(exons, c(1, 1, 2)), c("10 60 +", "9010 9020 +"))
  expect_equal(spans(exons, 1), "10 9020 +")
  expect_equal(spans(c("gene 10 9020 +", exons), c("", 1, 1, 2)), "10 9020 +")
  expect_equal(spans(c(exons[1], "exon 15 30 -"), 1), c("10 20 +", "15 30 -"))
  expect_length(spans(c(exons, "exon 5000001 5000009 +"), 1), 2)
  copies <- data.frame(gene = "Y_RNA", chr = 1, start = c(1, 50, 900),
                       end = c(99, 150, 999))
  expect_equal(read_genes(copies)$genes$end, c(150, 999))
})

test_that("tables, BED files and GRanges give genes too", {
  table <- data.frame(Gene = "A", chr = 1, start = 11, end = 20, strand = "-")
  expect_equal(read_genes(local_text_file("chr1\t10\t20\tA\t0\t-")),
               read_genes(table))
  expect_output(print(read_genes(toy_file("toy_genes.gtf"))),
                "7 genes \\(6 protein-coding\\)")
  skip_if_not_installed("GenomicRanges")
  ranges <- GenomicRanges::GRanges("chr1:11-20:-", type = "gene", gene_id = "A")
  expect_equal(read_genes(ranges), read_genes(table))
})

test_that("a slip in a feature's type or position loses no exon unseen", {
  exons <- function(second) {
    file <- feature_file(paste(c("exon 10 20", second), '+ gene_id "G";'))
    parts <- read_genes(file)$parts
    parts$start[parts$part == "exon"]
  }
  for (type in c("Exon", "exon.", "\uff45\uff58\uff4f\uff4e")) {
    expect_equal(exons(paste(type, "50 60")), c(10, 50))
  }
  expect_equal(exons("intron 21 49"), 10)
  for (type in c("exn", "exno", "CD")) {
    expect_error(exons(paste(type, "50 60")), "misspelt")
  }
  expect_error(exons("exon 1.050 1.060"), "whole base pairs")
})

test_that("a transcript without exons has those of its coding sequence", {
  file <- feature_file(paste(c("CDS 10 20", "CDS 50 60"), '+ gene_id "G";'))
  expect_equal(bases_by_part(file)[c("coding", "intron")],
               list(coding = c(10:20, 50:60), intron = 21:49))
})
