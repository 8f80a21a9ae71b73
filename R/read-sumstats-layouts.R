# What each tool means by its columns, where column_synonyms is not enough.
# Every layout that fits a header applies, the earlier first. Names are patterns
# for name_key(), except that N_MISS is `nmissing`.
#
# marks    Columns that the header must all have.
# unless   Columns that it must not have.
# order    A pattern for the whole header, with spaces between its names.
# cells    Patterns for the top cells of columns, which one of them must fit.
# effect   The role (a1, a2, alt) of the effect allele's column, or "id" for the
#          ID's last allele, or "none". Layouts that disagree stop the reading.
# roles    Columns by role. NA empties a role.
# results  The suffixes of alternative results, which replace {} in `roles`.
# quirk    What build_sumstats() or harmonize() must know.
sumstats_layouts <- list(
  `GCTA-COJO` = list(
    marks = c("refa", "b"), results = c("", "j", "c"),
    roles = c(effect_allele = "refa", beta = "b{}", se = "b{}se", p = "p{}")
  ),
  `Pan-UKB` = list(
    marks = c("alt", "beta(meta|metahq|afr|amr|csa|eas|eur|mid)"),
    unless = "beta",
    results = c("eur", "afr", "amr", "csa", "eas", "mid", "meta", "metahq"),
    # Its `pval` columns changed scale between releases, and are not read.
    roles = c(beta = "beta{}", se = "se{}", log10p = "neglog10pval{}",
              alt_freq = "af(controls)?{}")
  ),
  TwoSampleMR = list(
    marks = "effectallele(exposure|outcome)", unless = "beta",
    results = c("exposure", "outcome"),
    roles = c(
      effect_allele = "effectallele{}", other_allele = "otherallele{}",
      beta = "beta{}", se = "se{}", p = "pval{}", eaf = "eaf{}", chr = "chr{}",
      pos = "pos{}", n = "samplesize{}", n_cases = "ncase{}",
      n_controls = "ncontrol{}", trait = "id{}"
    )
  ),
  # Z is its input.
  MTAG = list(
    marks = "mtagbeta",
    roles = c(beta = "mtagbeta", se = "mtagse", z = "mtagz", p = "mtagpval",
              a1_freq = "metafreq")
  ),
  # N counts studies.
  `PLINK meta-analysis` = list(marks = c("pr", "q", "i"), roles = c(n = NA)),
  `PLINK 1` = list(marks = "nmiss", roles = c(n = "nmiss")),
  `PLINK 1 --assoc` = list(marks = c("fa", "fu"), roles = c(a1_freq = "fu")),
  # It tests the minor allele, whatever an ID says.
  `PLINK 1 .qassoc` = list(marks = "nmiss", unless = "a1|alt", effect = "none"),
  daner = list(marks = "frqu[0-9]+", roles = c(a1_freq = "frqu[0-9]+"),
               quirk = "counts in header"),
  PGC = list(marks = c("fcas", "fcon"), roles = c(a1_freq = "fcon")),
  # BETA and SE belong to its infinitesimal model.
  `BOLT-LMM` = list(marks = "pboltlmm(inf)?", roles = c(p = "pboltlmminf")),
  `BOLT-LMM, one p-value` = list(marks = "pboltlmm", roles = c(p = "pboltlmm")),
  REGENIE = list(marks = "genpos", unless = "bp|pos|position",
                 roles = c(pos = "genpos")),
  # Without controls, its count of cases is the sample size.
  `REGENIE --htp, linear` = list(
    marks = "lcieffect", cells = c(model = "-LR"),
    roles = c(beta = "effect", odds_ratio = NA, n = "numcases")
  ),
  `REGENIE --htp` = list(
    marks = c("model", "lcieffect"),
    roles = c(test = "model", alt_freq = "aaf", beta = NA,
              odds_ratio = "effect", ci_lower = "lcieffect",
              ci_upper = "ucieffect")
  ),
  GEMMA = list(marks = "ps|pwald", unless = "bp|pos|position",
               roles = c(pos = "ps", p = "pwald")),
  `BOLT-LMM, REGENIE, GEMMA` = list(marks = "allele0", effect = "a1"),
  METAL = list(marks = c("allele1", "markername|direction|freq1"),
               effect = "a1"),
  `METAL by sample size` = list(marks = c("markername", "weight"),
                                roles = c(n_effective = "weight")),
  SAIGE = list(marks = "a[cf]allele2", effect = "a2"),
  SNPTEST = list(
    marks = c("alleleb", "frequentistaddbeta1"), effect = "a2",
    roles = c(beta = "frequentistaddbeta1", se = "frequentistaddse1",
              p = "frequentistaddpvalue", n = "alltotal")
  ),
  # OR_se is not on the log scale, and is not read.
  GWAMA = list(marks = c("rsnumber", "referenceallele", "nstudies"),
               roles = c(effect_allele = "referenceallele"),
               quirk = "-9 is missing"),
  # all_meta_N counts studies.
  `GBMI, COVID-19 HGI` = list(
    marks = "(all)?invvarmetabeta",
    roles = c(
      beta = "(all)?invvarmetabeta", se = "(all)?invvarmetasebeta",
      p = "(all)?invvarmetap", alt_freq = "allmetaaf",
      n_cases = "allinvvarmetacases", n_controls = "allinvvarmetacontrols"
    )
  ),
  Hail = list(marks = c("locus", "alleles"), effect = "id",
              roles = c(locus = "locus", alleles = "alleles")),
  `Neale lab` = list(
    marks = c("variant", "minorallele", "minoraf",
              "ytx|ncompletesamples|lowconfidencevariant"),
    unless = "alt|a1", effect = "id",
    roles = c(minor_allele = "minorallele", minor_freq = "minoraf")
  ),
  MVP = list(marks = c("snpid", "ea", "numsamples"),
             roles = c(eaf = "af", info = "r2", ci = "ci")),
  `GWAS-SSF` = list(marks = c("basepairlocation", "effectallele"),
                    quirk = "25 is MT"),
  `eQTL Catalogue` = list(
    marks = "moleculartraitid",
    roles = c(info = "r2", alt_count = "ac", allele_count = "an")
  ),
  GTEx = list(marks = c("geneid", "slope"), unless = "phenotypeid",
              roles = c(trait = "geneid")),
  eQTLGen = list(marks = c("assessedallele", "gene"),
                 roles = c(trait = "gene")),
  `Matrix eQTL` = list(marks = c("gene", "tstat", "fdr"),
                       roles = c(trait = "gene")),
  CAVIAR = list(order = "^v1 v2$", roles = c(id = "v1", z = "v2"),
                quirk = "no header"),
  # Its effect allele is A2, but others use this header for A1.
  MungeSumstats = list(order = "^snp chr bp a1 a2 ", marks = "p",
                       unless = "mtagbeta", quirk = "A1 may be REF"),

  # Conventions that many tools share.
  A1 = list(marks = "a1", effect = "a1"),
  `frequency of the second allele` = list(
    marks = c("a2|allele2", "a2fre?q|fre?q(a|allele)?2|af2"),
    unless = "a1fre?q|fre?q(a|allele)?1|af1|afallele1", effect = "a2"
  ),
  ALT = list(marks = "alt|altallele|alternat(iv)?eallele",
             unless = "a[012]|allele[012ab]", effect = "alt")
)

fitting_layouts <- function(keys, cells) {
  has <- function(pattern) any(grepl(whole_key(pattern), keys, perl = TRUE))
  holds <- function(text, key) any(grepl(text, unlist(cells[keys == key])))
  Filter(function(layout) {
    all(vapply(layout$marks, has, NA)) &&
      all(unlist(Map(holds, layout$cells, names(layout$cells)))) &&
      !any(vapply(layout$unless, has, NA)) &&
      grepl(layout$order %||% "", paste(keys, collapse = " "))
  }, sumstats_layouts)
}

layout_field <- function(layouts, field) {
  unique(unlist(lapply(layouts, `[[`, field), use.names = FALSE))
}
