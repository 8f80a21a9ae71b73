#' Read GWAS or QTL summary statistics
#'
#' Reads the output of the common association tools and archives, or a table of
#' your own, into one layout, and says which column it took as the effect
#' allele. Where the header leaves that in doubt it stops and says what to pass.
#'
#' Fields may be separated by tabs, spaces, commas or semicolons, and lines that
#' start with `#` are passed over. The file may be compressed with gzip, bgzip,
#' bzip2, xz or zstd (which needs the archive package), or be a Parquet file
#' (which needs nanoparquet). Case and punctuation in column names do not
#' matter. Without a header, the columns are `V1`, `V2` and so on.
#'
#' @section Layouts:
#' | Source | Effect allele | Note |
#' |---|---|---|
#' | GWAS-SSF, your own table | `effect_allele`, `EA` | in GWAS-SSF, 25 is MT |
#' | PLINK 1, PLINK 2 | `A1` | only the `ADD` test is kept |
#' | PLINK meta-analysis | `A1` | `N` counts studies, and is not read |
#' | fastGWA, LDSC, PolyFun | `A1` | |
#' | PGC, daner | `A1` | `eaf` is the controls' |
#' | MTAG | `A1` | the `mtag_` columns are read |
#' | GCTA-COJO | `refA` | several results |
#' | BOLT-LMM, REGENIE, GEMMA | `ALLELE1` | |
#' | REGENIE with `--htp` | `Alt` | `Effect` is an odds ratio, unless linear |
#' | METAL | `Allele1` | |
#' | GWAMA | `reference_allele` | |
#' | SAIGE | `Allele2` | |
#' | SNPTEST | `alleleB` | |
#' | GIANT | `Tested_Allele` | |
#' | eQTLGen | `AssessedAllele` | a `trait` for each gene |
#' | MVP | `ea` | |
#' | TwoSampleMR | `effect_allele.outcome` | several results |
#' | GWAS-VCF, FinnGen, GLGC | `ALT` | |
#' | GBMI, COVID-19 HGI | `ALT` | |
#' | eQTL Catalogue | `alt` | a `trait` for each gene |
#' | Pan-UKB | `alt` | several results |
#' | Hail | the second of `alleles` | |
#' | Neale lab, GTEx, tensorQTL, Matrix eQTL | the ID's last allele | |
#' | CAVIAR | the ID's last allele | an ID and z, with no header |
#'
#' Of several results for each variant, choose one by its effect, as in
#' `columns = c(beta = "beta_EUR")`; its other columns follow.
#'
#' `Allele1` and `Allele2` with nothing to tell METAL from SAIGE, as in a
#' FINEMAP `.z` file, need `columns`, as does a column of alleles with an
#' unknown name. MungeSumstats puts the effect allele in `A2`: pass
#' `columns = c(effect_allele = "A2")`, for which [harmonize()] asks when `A1`
#' is the panel's reference allele. A table with no alleles, such as PLINK's
#' `.qassoc`, is read with a warning and cannot be harmonised.
#'
#' @section Precision:
#' Rounding `beta` and `se` to three or four decimals can move a strong z-score
#' by 1 or more, which is enough to give false credible sets. So each `z` comes
#' from the most precise of the table's own z, `beta / se`, the t statistic and
#' the p-value, judged by how many digits each column shows. Six significant
#' digits count as exact, and so does a column of whole numbers. p-values such
#' as `1e-400` keep their size, and those of a t test are recognised if there is
#' an `n`. A 95% confidence interval serves where nothing else does.
#'
#' A column improves on another only if they agree within rounding (3.5 standard
#' deviations), in that row and in 90% of rows. It is passed over if it was
#' computed from the rounded ones, or if it is a p-value of one digit or at a
#' floor such as `1e-300`. `z_error` is the standard deviation of the rounding
#' error that is left, or 0 if it is below 0.001. `beta` and `se` stay as
#' written, so fit with `z`. An effect that was rounded to 0 has no sign: its
#' `z` is 0, or `NA` if its p-value puts it beyond 1.
#'
#' @section Other derived values:
#' `beta` is the log of an odds ratio, and `se` is on that scale too: one that
#' the p-values show to be the odds ratio's own is not used. A frequency given
#' for the other allele is turned to the effect allele. `n` is the total sample
#' size, or the effective one if the table has no other. A column `N` that never
#' reaches 20 is taken to count studies.
#'
#' Chromosomes 23 to 26 become X, Y, X and MT, unless the data cannot be human:
#' they have a higher number, or positions that these chromosomes lack.
#'
#' @param file Path of a text, GWAS-VCF or Parquet file, or a data frame.
#' @param columns Named character vector that assigns columns to roles, such as
#'   `c(effect_allele = "Allele2", beta = "effect_meta")`. The roles are `id`,
#'   `chr`, `pos`, `effect_allele`, `other_allele`, `beta`, `odds_ratio`, `se`,
#'   `z`, `p`, `log10p` (-log10 p), `n`, `eaf`, `info`, `trait` and `test`. `NA`
#'   leaves a role empty. In a GWAS-VCF of several studies, `trait` names the
#'   one to read.
#' @param n One number: the sample size. It replaces any in the table.
#' @param region `NULL`, or one string such as `"22:45000000-46000000"` or
#'   `"22"`: the variants to keep, in the file's own genome build and with both
#'   ends included. If the file has a tabix index and Rsamtools is installed,
#'   the rest of it is not read.
#' @return A data frame with `id`, `chr`, `pos`, `effect_allele`,
#'   `other_allele`, `beta`, `se`, `z`, `p`, `n` and `eaf` (the effect allele's
#'   frequency), which are `NA` where absent, and `z_error`. It also has `info`
#'   if the table gives imputation quality, and `trait` if it holds several
#'   traits. A table without p-values gets them from t on `n - 2` degrees of
#'   freedom, or without `n` from the normal. Any warnings are its attribute
#'   `"warnings"`, from which a run and its report take them.
#' @seealso [harmonize()] to align the result with a reference panel.
#' @export
#' @examples
#' file <- tempfile()
#' writeLines(c(
#'   "MarkerName Allele1 Allele2 Freq1 Effect StdErr P-value",
#'   "chr22:43500212 t g 0.50 -0.142 0.008 5.5e-71",
#'   "chr22:43500435 a c 0.12 0.031 0.013 0.017"
#' ), file)
#' read_sumstats(file, n = 140254)
read_sumstats <- function(file, columns = NULL, n = NULL, region = NULL) {
  warnings <- NULL
  sumstats <- withCallingHandlers(
    load_sumstats(file, columns, n, region),
    warning = function(w) warnings <<- c(warnings, conditionMessage(w))
  )
  attr(sumstats, "warnings") <- unique(c(reading_warnings(file), warnings))
  traits <- unique(sumstats[["trait"]])
  inform_h2d2(
    "read", "Read ", count_of(nrow(sumstats), "row"),
    if (length(traits)) paste(" for", length(traits), "traits (see `trait`)"),
    ". ", attr(sumstats, "reading")
  )
  attr(sumstats, "reading") <- NULL
  sumstats
}

# What read_sumstats() warned of in a table, or in each of a list of studies.
reading_warnings <- function(x) {
  if (is.data.frame(x)) {
    attr(x, "warnings")
  } else if (is.list(x)) {
    unlist(Map(function(table, study) {
      sprintf("Study %s: %s", study, as.character(reading_warnings(table)))
    }, x, names(x) %||% seq_along(x)), use.names = FALSE)
  }
}

# read_sumstats() without its message, whose text is attribute "reading".
load_sumstats <- function(source, columns = NULL, n = NULL, region = NULL) {
  if (!is.null(n)) check_number(n, 1, open = TRUE)
  region <- as_sumstats_region(region)
  scratch <- tempfile()
  on.exit(unlink(scratch))
  table <- open_sumstats(source, columns, region, scratch)
  plan <- plan_sumstats(table$cells, table$columns)
  values <- table$read(plan$at)
  if (!length(values[[1]])) stop_no_rows(region)
  sumstats <- keep_results(build_sumstats(values, plan, n), values[["test"]],
                           region)
  # harmonize() can tell, from the panel, whether this matters.
  if ("A1 may be REF" %in% plan$quirks || doubts_a1(source)) {
    attr(sumstats, "a1_assumed") <- TRUE
  }
  sumstats
}

doubts_a1 <- function(sumstats) isTRUE(attr(sumstats, "a1_assumed"))

stop_no_rows <- function(region) {
  stop_h2d2("no_variants", "The summary statistics have no rows",
            if (!is.null(region)) " in `region` of their genome build", ".")
}

# Leaves out rows that name no variant, such as one of units, and the rows that
# PLINK and REGENIE write for covariates and interactions.
keep_results <- function(sumstats, test, region) {
  unwanted <- if (anyNA(sumstats$z)) {
    which(is.na(sumstats$z) & is.na(sumstats$id) & is.na(sumstats$pos))
  }
  reading <- attr(sumstats, "reading")
  tests <- unique(test)
  if (sum(!is.na(tests)) > 1) {
    # Beside a dominance term, ADD is no longer the test that LD describes.
    check_additive(tests[name_key(tests) %in% "domdev"])
    unwanted <- c(unwanted, which_not_additive(sumstats, test))
    reading <- paste(reading, "Kept the ADD test only.")
  } else {
    check_additive(stats::na.omit(tests))
  }
  if (!is.null(region)) unwanted <- c(unwanted, which_outside(sumstats, region))
  if (length(unwanted)) sumstats <- take_rows(sumstats, -unwanted)
  if (!nrow(sumstats)) stop_no_rows(region)
  attr(sumstats, "reading") <- reading
  sumstats
}

# The names that PLINK and REGENIE give to other models, joint tests,
# interactions and tests of whole genes.
check_additive <- function(test) {
  other <- "^(dom|rec|het|hom|geno|user|addx|addint)|skat|acat"
  if (any(grepl(other, name_key(test)))) {
    stop_h2d2(
      "bad_column", "The table holds the test ", test, ", but LD describes ",
      "additive tests only. Run the additive model. If the column means ",
      "something else, ", reread_with("test = NA"), "."
    )
  }
}

which_not_additive <- function(sumstats, test) {
  test <- map_distinct(test, name_key)
  additive <- test %in% c("add", "additive")
  variant <- if (anyNA(sumstats$pos)) sumstats$id else sumstats$pos
  row <- which(!variant %in% c(NA, variant[additive]))[1]
  if (!is.na(row)) {
    stop_h2d2(
      "bad_column", "The table mixes the tests ",
      enumerate(toupper(unique(test))), ", and the variant in data row ", row,
      " has no ADD test. Keep the rows of the additive test only."
    )
  }
  which(!additive)
}
