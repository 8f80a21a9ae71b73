# A column name without case, spaces or punctuation.
name_key <- function(names) tolower(gsub("[^A-Za-z0-9]", "", names))

# A label without case, spaces around it or a closing period.
label_key <- function(labels) {
  map_distinct(labels, function(x) tolower(sub("(.)\\.$", "\\1", trimws(x))))
}

# What tables call their columns, best first, as patterns for name_key(). Names
# whose meaning depends on the tool belong in sumstats_layouts. The names of
# `id`, `chr`, `pos` and `allele` are plain, for use with %in%.
column_synonyms <- list(
  id = c(
    "id", "rsid", "rsids", "snp", "snpid", "snps", "markername", "markerid",
    "rsnumber", "snpname", "variantid", "variant", "varid", "alternateids"
  ),
  loose_id = c("marker", "rs", "chrpos(id)?", "name"),
  chr = c("chr", "chrom", "chromosome", "chrname", "seqnames", "seqname",
          "snpchr"),
  pos = c(
    "pos", "bp", "position", "basepairlocation", "basepair", "basepairposition",
    "posbp", "positionbp", "chrposition", "snppos", "bpos"
  ),
  built_pos = "(pos|position|bp)(b|hg|grch|build)(18|19|36|37|38)",
  start = c("start", "chromstart", "begin", "from", "startpos", "startbp"),
  end = c("end", "chromend", "stop", "to", "endpos", "endbp"),
  region = c("region", "name", "id", "block", "locus"),
  gene = c("genename", "genesymbol", "symbol", "genes?", "egenes?", "geneid",
           "phenotypeid", "moleculartraitid"),
  trait = c("moleculartraitid", "phenotypeid", "pheid", "probe(id)?", "trait",
            "phenotype"),
  phenotype = c("phenotypeid", "pid", "id", "geneid", "gene", "name"),
  weight = c("weight", "priorweight", "snpvar"),

  allele = c("ref", "alt", "a1", "a2", "effectallele", "otherallele"),
  effect_allele = c("eff(ect)?allele", "ea", "testedallele", "codedallele",
                    "assessedallele", "a1effect"),
  other_allele = c("otherallele", "nea", "oa", "noneff(ect)?allele",
                   "noncodedallele", "a2other", "omitted", "ax"),
  # These four name an allele without saying that the effect is its own.
  a1 = c("a1", "allele1", "allelea"),
  a2 = c("a2", "a0", "allele2", "allele0", "alleleb"),
  alt = c("alt", "altallele", "alternat(iv)?eallele"),
  ref = c("ref", "refallele", "referenceallele"),

  beta = c("beta", "b", "effect", "effectsize", "es", "logor", "lnor",
           "logodds", "estimate", "slope", "bhat", "betahat"),
  odds_ratio = c("or", "oddsratio", "hr", "hazardratio"),
  se = c("se", "standarderror", "stderr(or)?", "sebeta", "b(eta)?se", "logorse",
         "selogor", "stderrlogor", "slopese", "shat", "sebetahat"),
  ci_lower = c("cilower", "l95", "(or)?95l"),
  ci_upper = c("ciupper", "u95", "(or)?95u"),
  z = c("z", "zscore", "zstat(istic)?", "zvalue", "ez"),
  z_error = "zerror",
  t = c("tstat(istic)?", "t", "tvalue", "stat"),
  p = c("p", "pval(ue)?", "pvalnominal", "nompval"),
  log10p = c("(neg|m|minus)?log(10)?p(val|value)?", "pval(ue)?neglog10", "lp"),
  n = c("n", "ntotal", "totaln", "(total)?samplesize", "n(um|r)?samples?",
        "obsct", "nobs", "ss", "ncompletesamples"),
  n_cases = c("n(um)?cases?", "ncas?"),
  n_controls = c("n(um)?controls?", "nctrls?", "ncon?"),
  n_effective = c("neff", "neffective", "effectiven"),
  eaf = c("eaf", "effectallelefreq(uency)?", "eafreq",
          "freqtestedallele(inhrs)?"),
  a1_freq = c("a1fre?q", "fre?q(a|allele)?1", "af1", "afallele1"),
  a2_freq = c("a2fre?q", "fre?q(a|allele)?2", "af2", "afallele2"),
  alt_freq = c("afalt", "(pooled)?altaf", "altfreqs?", "altallelefreq(uency)?",
               "af"),
  freq = c("fre?q", "frequency", "allelefreq(uency)?"),
  info = c("(imp)?info(score)?", "si", "rsq", "machr2",
           ".*imputation(info|r2|quality)"),
  test = "test"
)

whole_key <- function(patterns) {
  paste0("^(", paste(patterns, collapse = "|"), ")$")
}

# Positions of the `keys` that fit the patterns, best first.
columns_like <- function(patterns, keys) {
  unique(unlist(lapply(patterns, function(pattern) {
    grep(whole_key(pattern), keys, perl = TRUE)
  })))
}

# The best of `candidates` that the table has, or NULL.
pick_column <- function(table, candidates) {
  at <- columns_like(candidates, name_key(names(table)))
  if (length(at)) table[[at[1]]]
}

pick_columns <- function(table, roles) {
  lapply(column_synonyms[roles], pick_column, table = table)
}
