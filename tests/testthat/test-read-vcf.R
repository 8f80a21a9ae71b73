local_vcf <- function(..., ending = ".vcf", env = parent.frame()) {
  local_text_file(gsub(" ", "\t", c(
    "##fileformat=VCFv4.2", "##contig=<ID=1>",
    "##FORMAT=<ID=GT,Number=1,Type=String,Description=\"Call\">",
    "##FORMAT=<ID=DS,Number=A,Type=Float,Description=\"Dosage\">",
    "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT a b c d", ...
  )), ending, env = env)
}

test_that("VCF and BCF files give the panel of the .bed file that made them", {
  set.seed(1)
  prefix <- local_plink(random_calls(70, 30, missing = 0.05))
  bed <- read_plink(prefix)
  forms <- c(.vcf = "vcf", .vcf.gz = "vcf bgz vcf-dosage=DS-force",
             .bcf = if (nzchar(Sys.which("bcftools"))) "bcf")
  for (ending in names(forms)) {
    out <- run_plink("plink2", "--bfile", prefix, "--export", forms[[ending]],
                     "id-paste=iid")
    path <- paste0(out, ending)
    panel <- read_plink(path)
    expect_equal(panel[c("variants", "samples")], bed[c("variants", "samples")])
    expect_identical(panel_genotypes(panel, 30:2), panel_genotypes(bed, 30:2))
    # A worker, or a later session, has no packed copy.
    unlink(packed_vcf_path(panel$files))
    expect_equal(ld_matrix(panel), ld_matrix(bed))
    writeBin(readBin(path, "raw", file.size(path) - 40), path)
    expect_error(read_plink(path), "cut short")
  }
})

test_that("dosages, haploid people and several alleles are counted rightly", {
  panel <- read_plink(local_vcf(
    "1 10 x A G . . . GT:DS 0/1:0.75 1|1:. 1:0.875 ./.:.",
    "1 20 . A C,T . . . GT 0|0 2/0 1/2 1", "1 30 z A C . . . GT ./1 . 0 0/1",
    "1 40 w A C,T . . . DS 0.5,1 . 0,2 0,0", ending = ".vcf.gz"
  ))
  expect_equal(panel$variants$id, c("x", "1:20:A:C", "1:20:A:T", "z", "w", "w"))
  expect_equal(panel_genotypes(panel, 1:6), matrix(c(
    0.75, 2, 1.75, NA, 0, 0, 1, 2, 0, 1, 1, 0, NA, NA, 0, 1, 0.5, NA, 0, 0,
    1, NA, 2, 0
  ), 4))
})

test_that("records that hold no usable genotypes are refused", {
  refused <- function(why, ...) {
    expect_error(read_plink(local_vcf(...)), why, class = "h2d2r_bad_file")
  }
  refused("impossible call or dosage 2", "1 1 x A G . . . GT 0/2 0 0 0")
  refused("impossible call or dosage 3.5", "1 1 x A G . . . DS 3.5 0 0 0")
  refused("polyploid", "1 1 x A G . . . GT 0/0/1 0 0 0")
  refused("neither calls", "1 1 x A G . . . GP 1,0,0 . . .")
  refused("no variant")
})

test_that("QTL from a VCF's dosages have lm()'s z", {
  set.seed(2)
  X <- grouped_calls(80, c(3, 3)) + round(rnorm(480, 0, 0.2), 2)
  X <- round(pmin(pmax(X, 0), 2), 2)
  ids <- paste0("s", 1:80)
  vcf <- local_text_file(gsub(" ", "\t", c(
    "##FORMAT=<ID=DS,Number=1,Type=Float>",
    paste(c("#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT", ids),
          collapse = " "),
    paste(1, 1:6, ". A G . . . DS", apply(X, 2, paste, collapse = " "))
  )), ".vcf")
  y <- setNames(X[, 2] + rnorm(80), ids)
  gene <- data.frame(chr = 1, start = 1, end = 2, id = "g", t(y[80:11]))
  z <- apply(X[11:80, ], 2, function(x) coef(summary(lm(y[11:80] ~ x)))[2, 3])
  expect_equal(quietly(h2d2_qtl(vcf, gene))$variants$z, z, tolerance = 1e-3)
})

test_that("the command given for a BGEN file converts it", {
  skip_if_not_installed("pgenlibr")
  skip_on_os("windows")
  set.seed(3)
  prefix <- local_plink(random_calls(20, 5))
  out <- run_plink("plink2", "--bfile", prefix, "--export bgen-1.2 ref-first")
  said <- tryCatch(read_plink(paste0(out, ".bgen")), error = conditionMessage)
  system(paste(sub(".*\n", "", said), "--silent --memory 1024 --threads 1"))
  expect_equal(ld_matrix(out), ld_matrix(prefix))
})

test_that("the sample VCF is the twin of its .bed file", {
  vcf <- shared_path("data", "stores", "three-ancestries-EUR.vcf.gz")
  bed <- read_plink(shared_path("data", "joint", "three-ancestries", "EUR.bed"))
  expect_equal(ld_matrix(vcf), ld_matrix(bed))
})
