test_that("each tool's header gives the same variant", {
  layouts <- list(
    plink2 = c("#CHROM POS ID REF ALT A1 A1_FREQ TEST OBS_CT OR LOG(OR)_SE P",
               "23 5 rs1 A G A 0.2 ADD 100 1.648721271 0.25 0.0455",
               "23 5 rs1 A G A 0.2 age 100 3 0.1 1e-9"),
    regenie = c("CHROM GENPOS ID ALLELE0 ALLELE1 A1FREQ N BETA SE LOG10P",
                "23 5 rs1 G A 0.2 100 0.5 0.25 1.342"),
    bolt = c("SNP CHR BP GENPOS ALLELE1 ALLELE0 A1FREQ N BETA SE P_BOLT_LMM",
             "rs1 X 5 0.01 A G 0.2 100 0.5 0.25 0.0455"),
    saige = c(paste("CHR POS MarkerID Allele1 Allele2 AF_Allele2 BETA SE Tstat",
                    "p.value N_case N_ctrl"),
              "chrX 5 rs1 G A 0.2 0.5 0.25 8 0.0455 40 60"),
    metal = c("MarkerName Chr Pos Allele1 Allele2 Freq1 Effect StdErr Weight",
              "rs1 X 5 a g 0.2 0.5 0.25 100"),
    finngen = c("#chrom pos ref alt rsids mlogp beta sebeta af_alt n",
                "23 5 G A rs1 1.342 0.5 0.25 0.2 100"),
    gtex = c("variant_id rsid af slope slope_se n",
             "chrX_5_G_A_b38 rs1 0.2 0.5 0.25 100"),
    own = c("SNP,Chr,Position,REF,ALT,Effect Allele,ALT freq,Beta,Z score,N",
            "rs1,x,5,A,G,A,0.8,0.5,2,100"),
    vcf = c("##fileformat=VCFv4.2",
            "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tstudy",
            "X\t5\trs1\tG\tA\t.\tPASS\t.\tSS:ES:SE:AF:ID\t100:.5:.25:.2:X:5")
  )
  expected <- data.frame(
    id = "rs1", chr = "X", pos = 5L, effect_allele = "A", other_allele = "G",
    beta = 0.5, se = 0.25, z = 2, p = 0.0455, n = 100, eaf = 0.2
  )
  for (tool in names(layouts)) {
    has_p <- !tool %in% c("metal", "gtex", "own", "vcf")
    expect_equal(read_lines(layouts[[tool]])[names(expected)],
                 replace(expected, "p", if (has_p) 0.0455 else 2 * pt(-2, 98)),
                 tolerance = 1e-3, label = tool)
  }
  expect_message(read_sumstats(local_text_file(layouts$saige)), "`Allele2`")
  expect_equal(suppressMessages(read_sumstats(expected)),
               cbind(expected, z_error = 0))
})

test_that("an unclear effect allele stops until it is named", {
  lines <- c("rsid allele1 allele2 af1 z", "rs1 A G 0.3 2")
  expect_error(read_lines(lines), "effect_allele = \"allele2\"")
  for (columns in list(c(effect_allele = "ALLELE2"),
                       c(other_allele = "allele1"))) {
    read <- read_lines(lines, columns = columns)
    expect_equal(read[c("effect_allele", "other_allele", "eaf")],
                 data.frame(effect_allele = "G", other_allele = "A", eaf = 0.7))
  }
  unclear <- c(
    "SNP A1 A2 A2_freq z", "MarkerName Allele1 Allele2 AF_Allele2 z",
    "SNP reference_allele other_allele eaf z"
  )
  for (header in unclear) {
    expect_error(read_lines(header, "rs1 A G 0.3 2"), "which allele")
  }
  expect_error(read_lines(lines, columns = c(beta = "b")), "absent column")
  expect_error(read_lines(lines, columns = c(rsid = "id")), "names among")
  expect_error(read_lines("SNP A1 z Z", "rs1 A 1 2"), "Several columns")
})

test_that("`columns` reads any header and silences the guesses it replaces", {
  read <- read_lines(
    "locus tested kind size error z maf", "rs1 T SNP 1 0.5 -9 0.1",
    columns = c(id = "locus", effect_allele = "tested", beta = "size",
                se = "error")
  )
  expect_equal(unname(as.list(read[c("id", "effect_allele", "z", "eaf")])),
               list("rs1", "T", 2, NA_real_))
  read <- read_lines("My first study", "snv tested score", "rs1 T 2",
                     columns = c(id = "snv", effect_allele = "tested",
                                 z = "score"))
  expect_equal(read$z, 2)
  read <- read_lines("SNP,EA,z,freq", ",,,(%)", "rs1,A,\u22122,12",
                     columns = c(eaf = NA))
  expect_equal(read[c("z", "eaf")], data.frame(z = -2, eaf = NA_real_))
})

test_that("alleles come from IDs only where their order means something", {
  expect_warning(
    read <- read_lines("SNP NMISS BETA SE", "1:5:A:G 100 0.5 0.25"),
    class = "h2d2r_no_alleles"
  )
  expect_equal(read[2:4], data.frame(chr = "1", pos = 5L,
                                     effect_allele = NA_character_))
  expect_error(
    read_lines("SNP z", paste0("1:", 1:40, ":A:G ", c(-1, 1))), "alphabetical"
  )
  read <- read_lines("SNP A1 z", "1:5:A:G A 1", "chr2-6-at/a a 1", "rs7 C 1")
  expect_equal(read$other_allele, c("G", "AT", NA))
  expect_equal(read$pos, c(5, 6, NA))
})

test_that("z survives p-values that underflow", {
  log_p <- function(z) log(2) + stats::pnorm(-abs(z), log.p = TRUE)
  read <- read_lines("SNP A1 OR P", "a A 0.5 2.5E-400", "b A 2 0.05")
  expect_equal(sign(read$z), c(-1, 1))
  expect_equal(log_p(read$z), c(log(2.5) - 400 * log(10), log(0.05)),
               tolerance = 1e-6)
  expect_equal(read$beta / read$se, read$z)
  read <- read_lines("SNP A1 beta -log10(p)", "a A -1 500")
  expect_equal(log_p(read$z), -500 * log(10), tolerance = 1e-6)
  expect_equal(read_lines("SNP A1 b se p", "a A 5 0.1 1e-545")$z, 50)
  expect_warning(read_lines("SNP A1 b p", "a A 5 0"), class = "h2d2r_zero_p")
})

test_that("failed fits and empty columns give NA, not a number", {
  read <- read_lines(
    "SNP\tA1\tbeta\tOR\tse\tp", "a\tA\t\t2\t0.5\t0.2", "b\tA\t.\t2\t0\t0.2",
    "c\tA\t\t0\t1\t0.2", "d\tA\t#NA\tNA\tNA\tNA"
  )
  expect_equal(read$z, c(2 * log(2), NA, NA, NA))
})

test_that("statistics that cannot be what their names say are caught", {
  withr::local_seed(1)
  z <- stats::rnorm(100, sd = 2)
  read <- function(...) {
    suppressMessages(read_sumstats(data.frame(SNP = "a", A1 = "A", ...)))
  }
  expect_error(read(effect = exp(z / 50), se = 0.02), "odds_ratio = \"effect")
  expect_error(read(OR = z, se = 1), "between 0 and")
  expect_error(read(beta = z, z = -z), "disagree in sign")
  expect_error(read(z = z, p = abs(z)), "between 0 and 1")
  expect_error(read(beta = "0,5", se = 1), "row 1 has \"0,5\"")
  expect_error(read(beta = z), "no signed statistic")
  expect_error(read(z = z, test = c("DOM", "age")), "no ADD test")
  expect_warning(read(z = abs(z)), class = "h2d2r_unsigned")
  expect_warning(read(z = z / 3, p = 2 * stats::pnorm(-abs(z))),
                 class = "h2d2r_inconsistent_p")
})

test_that("a GWAS-VCF of several studies is read by name", {
  lines <- gsub(" ", "\t", c(
    "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT one two",
    "1 5 . G A . . . ES:SE:SS 1:2:9 -3:1", "1 6 rs6 G A . . . SE:ES . 2:4"
  ))
  expect_error(read_lines(lines), "one and two")
  expect_equal(read_lines(lines, columns = c(trait = "one"))$z, c(0.5, NA))
  two <- read_lines(lines, columns = c(trait = "two"), n = 50)
  expect_equal(two[c("id", "z", "n")],
               data.frame(id = c(NA, "rs6"), z = c(-3, 2), n = 50))
})

test_that("every sample file gives its tool's effect allele and z", {
  # Columns of the effect allele, the effect and its error, per the manuals.
  manuals <- list(
    bolt = c("ALLELE1", "BETA", "SE"), eqtl_catalogue = c("alt", "beta", "se"),
    finngen = c("alt", "beta", "sebeta"), ldsc = c("A1", "Z"),
    `gcta/*.ma` = c("A1", "b", "se"), `gcta/*GWA` = c("A1", "BETA", "SE"),
    gwas_catalog = c("effect_allele", "beta", "standard_error"),
    `metal/sa*` = c("Allele1", "Zscore"),
    `metal/st*` = c("Allele1", "Effect", "StdErr"),
    `plink1/*.assoc` = c("A1", "OR", "SE"), `plink1/*.l*` = c("A1", "STAT"),
    `plink2/*r` = c("A1", "T_STAT"), `plink2/*d` = c("A1", "Z_STAT"),
    regenie = c("ALLELE1", "BETA", "SE"), saige = c("Allele2", "BETA", "SE")
  )
  for (name in names(manuals)) {
    pattern <- if (grepl("/", name)) name else file.path(name, "*")
    files <- Sys.glob(shared_path("data", "sumstats", pattern))
    expect_gt(length(files), 0)
    for (file in files) {
      sep <- if (grepl("\t", readLines(file, 1))) "\t" else ""
      raw <- utils::read.delim(file, sep = sep)
      raw <- raw[manuals[[name]]]
      z <- if (names(raw)[2] == "OR") log(raw[[2]]) else raw[[2]]
      if (length(raw) == 3) z <- z / raw[[3]]
      expect_no_warning(read <- suppressMessages(read_sumstats(file)))
      expect_equal(read$effect_allele, toupper(raw[[1]]), label = file)
      expect_equal(read$z, z, tolerance = 3e-3, label = file)
    }
  }
  vcf <- shared_path("data", "sumstats", "gwas_vcf", "ieu_data.vcf.gz")
  raw <- utils::read.table(vcf)
  fields <- utils::read.table(text = raw$V10, sep = ":", fill = TRUE)
  read <- suppressMessages(read_sumstats(vcf))
  expect_equal(read$effect_allele, raw$V5)
  expect_equal(read$z, fields$V1 / fields$V2, tolerance = 3e-3)
  expect_equal(is.na(read$eaf), !grepl("AF", raw$V9))
})
