# Each tool's header and its row as a template: {expression|format} is printed
# as that tool prints it. `{.6g}` is the default format of most.
tool_rows <- list(
  `GWAS-SSF` = c(
    "chromosome base_pair_location effect_allele other_allele beta",
    "standard_error effect_allele_frequency p_value rsid n =",
    "{chr} {pos} {ea} {oa} {b} {se} {f} {p} {id} {n}"
  ),
  `PLINK 1` = c(
    "CHR SNP BP A1 TEST NMISS OR SE STAT P =",
    "{chr} {id} {pos} {ea} ADD {n} {exp(b)|.4g} {se|.4g} {z|.4g} {p|.4g}"
  ),
  `PLINK 2` = c(
    "#CHROM POS ID REF ALT A1 A1_FREQ TEST OBS_CT OR LOG(OR)_SE Z_STAT P =",
    "{chr} {pos} {id} {ref} {alt} {ea} {f} ADD {n} {exp(b)} {se} {z} {p}"
  ),
  `PLINK meta-analysis` = c(
    "CHR BP SNP A1 A2 N P P(R) OR OR(R) Q I =",
    "{chr} {pos} {id} {ea} {oa} 31 {p|.4g} 0.5 {exp(b)|.4f} 1.0 0.5 0"
  ),
  fastGWA = c(
    "CHR SNP POS A1 A2 N AF1 T SE_T P_noSPA BETA SE P =",
    "{chr} {id} {pos} {ea} {oa} {n} {f} {z/se} {1/se} {p} {b} {se} {p}"
  ),
  LDSC = c("SNP A1 A2 Z N =", "{id} {ea} {oa} {z|.3f} {n|.1f}"),
  PolyFun = c("SNP CHR BP A1 A2 Z N =", "{id} {chr} {pos} {ea} {oa} {z} {n}"),
  PGC = c(
    "CHROM ID POS A1 A2 FCAS FCON IMPINFO BETA SE PVAL NCAS NCON =",
    "{chr} {id} {pos} {ea} {oa} 0.5 {f|.3f} 0.9 {b|.4f} {se|.4f} {p|.4g}",
    "50000 150000"
  ),
  daner = c(
    "CHR SNP BP A1 A2 FRQ_A_50000 FRQ_U_150000 INFO OR SE P =",
    "{chr} {id} {pos} {ea} {oa} 0.5 {f|.3g} 0.9 {exp(b)|.5f} {se|.4f} {p|.4g}"
  ),
  MTAG = c(
    "SNP CHR BP A1 A2 Z N FRQ mtag_beta mtag_se mtag_z mtag_pval =",
    "{id} {chr} {pos} {ea} {oa} {rev(z)} {n} {f} {b} {se} {z} {p}"
  ),
  `GCTA-COJO` = c(
    "Chr SNP bp refA freq b se p n =",
    "{chr} {chr}:{pos}:{ref}:{alt} {pos} {ea} {f} {b} {se} {p} {n}"
  ),
  `BOLT-LMM` = c(
    "SNP CHR BP GENPOS ALLELE1 ALLELE0 A1FREQ F_MISS BETA SE P_BOLT_LMM_INF",
    "P_BOLT_LMM =", "{id} {chr} {pos} 0.1 {ea} {oa} {f} 0 {b} {se} {p|.1E} 0.5"
  ),
  REGENIE = c(
    "CHROM GENPOS ID ALLELE0 ALLELE1 A1FREQ N TEST BETA SE CHISQ LOG10P =",
    "{chr} {pos} {id} {oa} {ea} {f} {n} ADD {b} {se} {z^2} {-log10(p)}"
  ),
  `REGENIE --htp` = c(
    "Name Chr Pos Ref Alt Model Effect LCI_Effect UCI_Effect Pval AAF",
    "Num_Cases Num_Controls =", "{id} {chr} {pos} {oa} {ea} ADD-WGR-FIRTH",
    "{exp(b)} {exp(b-1.96*se)} {exp(b+1.96*se)} {p} {f} 50000 150000"
  ),
  `REGENIE --htp, linear` = c(
    "Name Chr Pos Ref Alt Model Effect LCI_Effect UCI_Effect Pval AAF",
    "Num_Cases Num_Controls =", "{id} {chr} {pos} {oa} {ea} ADD-WGR-LR",
    "{b} {b-1.96*se} {b+1.96*se} {p} {f} {n} NA"
  ),
  GBMI = c(
    "#CHR POS REF ALT rsid all_meta_AF inv_var_meta_beta inv_var_meta_sebeta",
    "inv_var_meta_p inv_var_het_p N_case N_ctrl n_dataset =",
    "{chr} {pos} {oa} {ea} {id} {f} {b|.4e} {se|.4e} {p|.3e} 0.5 50000 150000 9"
  ),
  `COVID-19 HGI` = c(
    "#CHR POS REF ALT all_meta_N all_inv_var_meta_beta all_inv_var_meta_sebeta",
    "all_inv_var_meta_p all_inv_var_meta_cases all_inv_var_meta_controls",
    "all_meta_AF rsid =",
    "{chr} {pos} {oa} {ea} 31 {b|.4e} {se|.4e} {p|.4e} 50000 150000 {f} {id}"
  ),
  GEMMA = c(
    "chr rs ps n_miss allele1 allele0 af beta se l_remle p_wald =",
    "{chr} {id} {pos} 120 {ea} {oa} {f|.3f} {b|.6e} {se|.6e} 4.3 {p|.6e}"
  ),
  METAL = c(
    "MarkerName Allele1 Allele2 Freq1 Effect StdErr P-value Direction =",
    "{id} {tolower(ea)} {tolower(oa)} {f|.4f} {b|.4f} {se|.4f} {p|.4g} ++"
  ),
  `METAL by sample size` = c(
    "MarkerName Allele1 Allele2 Weight Zscore log(P) Direction =",
    "{id} {tolower(ea)} {tolower(oa)} {n|.2f} {z|.3f} {log10(p)|.2f} ++"
  ),
  GWAMA = c(
    "rs_number reference_allele other_allele eaf OR OR_se OR_95L OR_95U z",
    "p-value n_studies n_samples =", "{id} {ea} {oa} {f|f} {exp(b)|f} 0.1",
    "{exp(b-1.96*se)|f} {exp(b+1.96*se)|f} {z|f} {p|.2e} 3 {n}"
  ),
  SAIGE = c(
    "CHR POS MarkerID Allele1 Allele2 AF_Allele2 BETA SE Tstat p.value N =",
    "{chr} {pos} {id} {oa} {ea} {f} {b} {se} {z/se} {p|.6E} {n}"
  ),
  SNPTEST = c(
    "rsid chromosome position alleleA alleleB all_total",
    "frequentist_add_pvalue frequentist_add_beta_1 frequentist_add_se_1 =",
    "{id} 0{chr} {pos} {oa} {ea} {n} {p} {b} {se}"
  ),
  GIANT = c(
    "CHR POS SNP Tested_Allele Other_Allele Freq_Tested_Allele_in_HRS BETA SE",
    "P N =", "{chr} {pos} {id} {ea} {oa} {f|.4g} {b|.4f} {se|.4f} {p|.1e} {n}"
  ),
  eQTLGen = c(
    "Pvalue SNP SNPChr SNPPos AssessedAllele OtherAllele Zscore Gene GeneChr",
    "GenePos NrCohorts NrSamples =",
    "{p|.4E} {id} {chr} {pos} {ea} {oa} {z|.4f} ENSG1 9 5 34 {n}"
  ),
  MVP = c(
    "SNP_ID chrom pos ref alt ea af num_samples case_af num_cases control_af",
    "num_controls or ci pval r2 q_pval i2 direction =",
    "{id} {chr} {pos} {ref} {alt} {ea} {f|.4g} {n} 0.5 50000 0.5 150000",
    "{exp(b)|.4g} {exp(b-1.96*se)|.4g},{exp(b+1.96*se)|.4g} {p|.4g} NA 0.3 0 +-"
  ),
  TwoSampleMR = c(
    "SNP effect_allele.outcome other_allele.outcome beta.outcome se.outcome",
    "eaf.outcome samplesize.outcome =", "{id} {ea} {oa} {b} {se} {f} {n}"
  ),
  `GWAS-VCF` = c(
    "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT study =",
    "{chr} {pos} {id} {oa} {ea} . PASS . ES:SE:LP:AF:SS",
    "{round(b,4)}:{round(se,4)}:{-log10(signif(p,4))}:{f}:{n}"
  ),
  FinnGen = c(
    "#chrom pos ref alt rsids nearest_genes pval mlogp beta sebeta af_alt =",
    "{chr} {pos} {oa} {ea} {id} CAT {p} {-log10(p)} {b} {se} {f}"
  ),
  GLGC = c(
    "rsID CHROM POS_b37 REF ALT N N_studies POOLED_ALT_AF EFFECT_SIZE SE",
    "pvalue =", "{id} {chr} {pos} {oa} {ea} {n} 3 {f|.3g} {b} {se} {p|.3g}"
  ),
  `eQTL Catalogue` = c(
    "molecular_trait_id chromosome position ref alt pvalue beta se ac an r2 =",
    "ENSG1 {chr} {pos} {oa} {ea} {p} {b} {se} {2*n*f|.0f} {2*n} 0.9"
  ),
  `Pan-UKB` = c(
    "chr pos ref alt af_controls_EUR beta_EUR se_EUR neglog10_pval_EUR =",
    "{chr} {pos} {oa} {ea} {f|.3e} {b|.3e} {se|.3e} {-log10(p)|.3e}"
  ),
  Hail = c(
    "locus alleles n beta standard_error z_stat p_value =",
    "chr{chr}:{pos} [\"{oa}\",\"{ea}\"] {n} {b|.4e} {se|.4e} {z|.4e} {p|.4e}"
  ),
  `Neale lab` = c(
    "variant minor_allele minor_AF low_confidence_variant n_complete_samples",
    "AC ytx beta se tstat pval =",
    "{chr}:{pos}:{oa}:{ea} {ifelse(f<0.5,ea,oa)} {pmin(f,1-f)|.5e} false {n} 9",
    "1.5 {b|.5e} {se|.5e} {z|.5e} {p|.5e}"
  ),
  GTEx = c(
    "gene_id variant_id ma_count maf pval_nominal slope slope_se =",
    "ENSG1.1 chr{chr}_{pos}_{oa}_{ea}_b38 12 {pmin(f,1-f)} {p} {b} {se}"
  ),
  tensorQTL = c(
    "phenotype_id variant_id af pval_nominal slope slope_se =",
    "ENSG1 chr{chr}_{pos}_{oa}_{ea} {f} {p} {b} {se}"
  ),
  `Matrix eQTL` = c(
    "SNP gene beta t-stat p-value FDR =",
    "{chr}:{pos}:{oa}:{ea} ENSG1 {b} {z} {p} 0.5"
  ),
  CAVIAR = c("=", "{chr}:{pos}:{oa}:{ea} {z|.3f}")
)

write_layout <- function(template, study) {
  parts <- strsplit(paste(template, collapse = " "), " ?= ")[[1]]
  pieces <- strsplit(parts[2], "[{}]")[[1]]
  cells <- Map(function(piece, is_code) {
    if (!is_code) {
      return(piece)
    }
    code <- c(strsplit(piece, "|", fixed = TRUE)[[1]], ".6g")
    x <- eval(str2lang(code[1]), study)
    if (is.numeric(x)) sprintf(paste0("%", code[2]), as.double(x)) else x
  }, pieces, seq_along(pieces) %% 2 == 0)
  gsub(" ", "\t", c(parts[1], do.call(paste0, unname(cells))))
}

test_that("one study gives the same z in every layout", {
  for (seed in 1:2) {
    withr::local_seed(seed)
    truth <- true_study()
    for (tool in names(tool_rows)) {
      study <- turn_effects(truth, sample(400, 200))[sample(400), ]
      file <- local_text_file(write_layout(tool_rows[[tool]], study))
      expect_no_warning(aligned <- align(file, truth))
      expected <- truth[aligned$index, ]
      # Only an effect that was rounded to 0 can lose its variant.
      expect_gte(nrow(aligned), 398, label = tool)
      error <- abs(aligned$z - expected$z)
      expect_lt(max(error - 3 * aligned$z_error), 0.004, label = tool)
      expect_lt(max(error[abs(expected$z) > 1]), 0.03, label = tool)
      expect_true(all(aligned$n %in% c(NA, 2e5)), label = tool)
      expect_lt(max(abs(aligned$eaf - expected$f), 0, na.rm = TRUE), 1e-3,
                label = tool)
      text <- paste(tool_rows[[tool]], collapse = " ")
      expect_equal(!anyNA(aligned$eaf), grepl("\\{f|n\\*f|minor_AF", text),
                   label = tool)
      expect_equal(!anyNA(aligned$n), grepl("\\{(2\\*)?n\\b|150000", text),
                   label = tool)
    }
  }
})

test_that("genes are traits where each has its own result", {
  rows <- c("ENSG1 chr1_9_A_G_b38 0.6 0.1", "ENSG2 chr1_9_A_G_b38 -0.1 0.1")
  traits <- c("ENSG1", "ENSG2")
  expect_equal(read_lines("gene_id variant_id slope slope_se", rows)$trait,
               traits)
  expect_equal(read_lines("gene variant beta se", rows)$trait, traits)
  same <- sub("-0.1", "0.6", rows)
  expect_null(read_lines("gene variant beta se", same)$trait)
  expect_null(read_lines("gene variant beta se", rows[1],
                         sub("_9_", "_8_", rows[2]))$trait)
})

test_that("of several results, the one that is named is read whole", {
  lines <- c(
    "chr pos ref alt af_meta beta_meta se_meta af_AFR af_EUR beta_AFR beta_EUR",
    "se_AFR se_EUR", "1 5 A G 0.3 1 1 0.4 0.2 -4 6 4 2"
  )
  lines <- c(paste(lines[1:2], collapse = " "), lines[3])
  expect_error(read_lines(lines), "c\\(beta = \"beta_EUR\"\\)")
  read <- read_lines(lines, columns = c(beta = "beta_EUR"))
  expect_equal(c(read$z, read$eaf), c(3, 0.2))
  cojo <- c("Chr SNP bp refA b se bC bC_se", "1 rs1 5 A 8 2 1 1")
  expect_error(read_lines(cojo), "several results")
  expect_equal(read_lines(cojo, columns = c(beta = "b"))$z, 4)
  builds <- c("CHR POS_b37 POS_b38 EA Z", "1 5 6 A 1")
  expect_error(read_lines(builds), "several genome builds")
  expect_equal(read_lines(builds, columns = c(pos = "POS_b38"))$pos, 6)
})

test_that("a column of alleles is never left unused", {
  rows <- c("1:1000:A:G A 0.1 0.01", "1:2000:C:T T 0.1 0.01")
  expect_error(read_lines("SNP counted beta se", rows),
               "effect_allele = \"counted\"")
  read <- read_lines("SNP counted beta se", rows,
                     columns = c(effect_allele = "counted"))
  expect_equal(read$other_allele, c("G", "C"))
  rows <- c("rs1 A G A 1", "rs2 C T T -1")
  expect_error(read_lines("SNP REF ALT risk z", rows), "`risk` holds alleles")
  expect_equal(read_lines("SNP REF ALT ancestral z", rows)$effect_allele,
               c("G", "T"))
  expect_equal(read_lines("SNP EA second z", "rs1 A G 1")$other_allele, "G")
})

test_that("counts and tests are not taken for what they are not", {
  expect_equal(read_lines("SNP A1 N OR P", "rs1 A 14 2 0.1")$n, NA_real_)
  expect_equal(read_lines("SNP A1 N_MISS z", "rs1 A 140 2")$n, NA_real_)
  counts <- "molecular_trait_id variant ac an z"
  read <- read_lines(counts, "g 1_5_A_G 334 50 1", "g 1_6_A_G 334 334 1")
  expect_equal(c(read$n, read$eaf), c(167, 167, 50 / 334, 1))
  expect_error(read_lines(counts, "g 1_5_A_G 334 50 1", "g 1_6_A_G 50 334 1"),
               "`ac` exceeds `an`")
  for (test in c("REC", "DOM", "HETONLY", "GENO_2DF", "ADD-SKAT", "ADDxCOV1")) {
    lines <- c("SNP A1 TEST z", paste("rs1 A", test, 2))
    expect_error(read_lines(lines), "additive tests only")
    expect_equal(read_lines(lines, columns = c(test = NA))$z, 2)
  }
  expect_error(read_lines("SNP A1 TEST z", "rs1 A ADD 2", "rs1 A DOMDEV 1"),
               "test DOMDEV")
  gwama <- read_lines("rs_number reference_allele eaf z n_studies n_samples",
                      "rs1 A -9 2 3 -9")
  expect_equal(c(gwama$eaf, gwama$n), c(NA_real_, NA))
  expect_error(read_lines("Name Ref Alt Model Effect LCI_Effect Pval",
                          "rs1 A G REC-WGR-LR 1 0.5 0.01"), "additive tests")
})

test_that("MungeSumstats' A1 is not taken for the effect allele", {
  withr::local_seed(1)
  truth <- true_study(100)
  munged <- with(truth, data.frame(SNP = id, CHR = chr, BP = pos, A1 = ref,
                                   A2 = alt, BETA = b, SE = se, P = p))
  read <- function(...) suppressMessages(read_sumstats(munged, ...))
  for (study in list(munged, read())) {
    expect_error(align(study, truth), "effect_allele = \"A2\"")
  }
  expect_equal(align(read(c(effect_allele = "A2")), truth)$z, truth$z)
  expect_equal(align(read(c(effect_allele = "A1")), truth)$z, -truth$z)
  munged[c("A1", "A2")] <- munged[c("A2", "A1")]
  expect_equal(align(munged, truth)$z, truth$z)
})

test_that("files that were once misread give their right values", {
  layouts <- source(shared_path("cases", "layouts.R"), new.env())$value
  expect_gte(length(layouts), 15)
  for (name in names(layouts)) {
    lines <- layouts[[name]]$lines
    lines <- ifelse(startsWith(lines, "# "), lines, gsub(" ", "\t", lines))
    right <- layouts[[name]]$right
    if (identical(right, "stop")) {
      expect_error(read_lines(lines), class = "h2d2r_error")
    } else {
      right[is.na(right)] <- NA_real_
      expect_equal(as.list(read_lines(lines))[names(right)], right,
                   tolerance = 1e-3, label = name)
    }
  }
})
