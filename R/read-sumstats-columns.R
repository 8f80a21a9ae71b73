# What each role's column is called, as patterns for name_key(), best first.
# a1, a2, alt and ref name an allele without saying that the effect is its own.
sumstats_synonyms <- list(
  id = c(
    "id", "rsids?", "snp", "snpid", "markername", "markerid", "marker", "rs",
    "rsnumber", "snpname", "variantid", "variant", "varid", "alternateids",
    "chrpos(id)?", "name"
  ),
  chr = c("chr", "chrom", "chromosome", "chrname", "seqnames"),
  pos = c(
    "pos", "bp", "position", "basepairlocation", "basepair(position)?",
    "posbp", "positionbp", "chrposition", "ps", "genpos"
  ),
  effect_allele = c(
    "effectallele", "ea", "effallele", "testedallele", "codedallele",
    "assessedallele", "a1effect", "effectalleleexposure"
  ),
  other_allele = c(
    "otherallele", "nea", "oa", "noneffectallele", "noneffallele",
    "noncodedallele", "a2other", "otheralleleexposure", "omitted", "ax"
  ),
  a1 = c("a1", "allele1", "allelea"),
  a2 = c("a2", "a0", "allele2", "allele0", "alleleb"),
  alt = c("alt", "altallele", "alternat(iv)?eallele"),
  ref = c("ref", "refallele", "referenceallele"),
  beta = c(
    "beta", "b", "effect", "effectsize", "es", "logor", "lnor", "logodds",
    "estimate", "slope", "bhat", "betahat", "frequentistaddbeta1",
    "betaexposure"
  ),
  odds_ratio = c("or", "oddsratio", "hr", "hazardratio"),
  se = c(
    "se", "standarderror", "stderr(or)?", "sebeta", "betase", "logorse",
    "selogor", "stderrlogor", "slopese", "shat", "sebetahat",
    "frequentistaddse1", "seexposure"
  ),
  z = c("z", "zscore", "zstat(istic)?", "zvalue", "ez"),
  t = c("tstat(istic)?", "t", "tvalue", "stat"),
  # BOLT-LMM's BETA and SE belong to its infinitesimal model.
  p = c(
    "p", "pval(ue)?", "pboltlmminf", "pboltlmm", "pwald", "pvalnominal",
    "frequentistaddpvalue", "pvalexposure"
  ),
  log10p = c("(neg|m|minus)?log(10)?p(val|value)?", "lp"),
  n = c(
    "n", "ntotal", "totaln", "(total)?samplesize", "nsamples?", "obsct",
    "nmiss", "ss", "ncompletesamples", "alltotal", "samplesizeexposure"
  ),
  n_cases = c("n(um)?cases?", "ncas?"),
  n_controls = c("n(um)?controls?", "nctrls?", "ncon?"),
  n_effective = c("neff", "neffective", "effectiven"),
  eaf = c(
    "eaf", "effectallelefreq(uency)?", "eafreq", "freqtestedallele",
    "eafexposure"
  ),
  a1_freq = c("a1fre?q", "fre?q(a|allele)?1", "af1", "afallele1", "frqu[0-9]+"),
  a2_freq = c("a2fre?q", "fre?q(a|allele)?2", "af2", "afallele2"),
  alt_freq = c("afalt", "altaf", "altfreqs?", "altallelefreq(uency)?", "af"),
  freq = c("fre?q", "frequency", "allelefreq(uency)?"),
  info = c(
    "info(score)?", "si", "rsq", "machr2", ".*imputation(info|r2|quality)"
  ),
  test = "test",
  trait = c("moleculartraitid", "phenotypeid", "trait", "phenotype")
)

# Names that mean other things elsewhere (PLINK's R2, a score's weight), under a
# column that marks their source: the eQTL Catalogue, and METAL.
private_names <- list(
  moleculartraitid = c(info = "r2", alt_count = "ac", allele_count = "an"),
  markername = c(n_effective = "weight")
)

# The roles a user can assign, and the guesses that each one silences.
assignable_roles <- list(
  id = NULL, chr = NULL, pos = NULL, effect_allele = NULL, other_allele = NULL,
  beta = c("odds_ratio", "z", "t"), odds_ratio = c("beta", "z", "t"),
  se = c("z", "t"), z = c("beta", "odds_ratio", "t"), p = "log10p",
  log10p = "p", n = c("n_cases", "n_effective", "allele_count"),
  eaf = c("a1_freq", "a2_freq", "alt_freq", "freq", "alt_count"),
  info = NULL, trait = NULL
)

allele_roles <- c("a1", "a2", "alt", "ref")

whole_key <- function(patterns) {
  paste0("^(", paste(patterns, collapse = "|"), ")$")
}

is_sumstats_name <- function(names) {
  grepl(whole_key(unlist(sumstats_synonyms)), name_key(names), perl = TRUE)
}

# Positions of the columns that could fill a role, best first.
columns_for <- function(role, keys) {
  unlist(lapply(sumstats_synonyms[[role]], function(pattern) {
    grep(whole_key(pattern), keys, perl = TRUE)
  }))
}

stop_columns <- function(names, ...) {
  stop_h2d2(
    "bad_columns", ..., "\nThe columns are ", enumerate(names, 30), "."
  )
}

# A list of column positions, named by role, with no more than is needed.
find_sumstats_columns <- function(names, columns) {
  keys <- name_key(names)
  given <- locate_given_columns(columns, names)
  roles <- names(sumstats_synonyms)
  at <- lapply(stats::setNames(roles, roles), function(role) {
    setdiff(columns_for(role, keys), if (!role %in% allele_roles) given)[1]
  })
  for (sign in intersect(names(private_names), keys)) {
    found <- match(private_names[[sign]], keys)
    at[names(private_names[[sign]])[!is.na(found)]] <- found[!is.na(found)]
  }
  at[unlist(assignable_roles[names(given)])] <- NA
  at[names(given)] <- given
  at <- at[!is.na(at)]
  check_repeated_names(at[setdiff(names(at), names(given))], names)
  choose_alleles(drop_spare_columns(at), names, names(given))
}

locate_given_columns <- function(columns, names) {
  if (!length(columns)) {
    return(integer())
  }
  columns <- unlist(columns)
  roles <- names(columns)
  if (is.null(roles) || !all(roles %in% names(assignable_roles))) {
    stop_h2d2(
      "bad_argument", "`columns` must look like c(effect_allele = \"A1\"), ",
      "with names among ", enumerate(names(assignable_roles), Inf), "."
    )
  }
  exact <- match(columns, names)
  at <- ifelse(is.na(exact), match(name_key(columns), name_key(names)), exact)
  absent <- columns[is.na(at) & !is.na(columns)]
  if (length(absent)) {
    stop_columns(names, "`columns` names an absent column, `", absent[1], "`.")
  }
  stats::setNames(at, roles)
}

check_repeated_names <- function(at, names) {
  for (role in intersect(names(at), names(assignable_roles))) {
    if (sum(tolower(names) == tolower(names[at[[role]]])) > 1) {
      stop_columns(
        names, "Several columns are called `", names[at[[role]]], "`. Rename ",
        "or remove all but one, or choose with `columns = c(", role, " = )`."
      )
    }
  }
}

drop_spare_columns <- function(at) {
  has <- function(...) all(c(...) %in% names(at))
  # SAIGE's Tstat is a score, not a ratio, but it comes with BETA and SE.
  if (has("se") && (has("beta") || has("odds_ratio"))) at$t <- NULL
  if (has("n")) at[c("n_cases", "n_controls", "n_effective")] <- NULL
  if (has("p") && has("se")) at$log10p <- NULL
  at
}

# Settles `effect_allele`, where the table has alleles, and `other_allele`
# where it is the effect allele's partner in a pair of columns.
choose_alleles <- function(at, names, given) {
  partner <- function(column) {
    role <- allele_roles[vapply(at[allele_roles], identical, NA, column)][1]
    at[[c(a1 = "a2", a2 = "a1", alt = "ref", ref = "alt")[role]]]
  }
  other <- if ("other_allele" %in% given) at[["other_allele"]]
  effect <- at[["effect_allele"]] %||%
    (if (!is.null(other)) partner(other)) %||% implied_effect(at, names)
  if (!is.null(effect)) {
    at$effect_allele <- effect
    at$other_allele <- other %||% partner(effect) %||% at[["other_allele"]]
  }
  at
}

# The effect allele's column by the convention of the tool that the header
# points to. Allele1 and Allele2 mean opposite things to METAL and SAIGE.
implied_effect <- function(at, names) {
  keys <- name_key(names)
  if (!any(c(allele_roles, "other_allele") %in% names(at))) {
    return(NULL)
  }
  pair <- keys[c(at[["a1"]], at[["a2"]])]
  has <- function(...) any(c(...) %in% keys)
  votes <- c(
    alt = !length(pair),
    a1 = any(pair == "a1", pair == "allele0") ||
      (has("allele1") && has("markername", "direction", "freq1")),
    a2 = any(pair == "alleleb") && has("frequentistaddbeta1") ||
      has("acallele2", "afallele2") ||
      ("a2_freq" %in% names(at) && !"a1_freq" %in% names(at))
  )
  column <- if (sum(votes) == 1) at[[names(which(votes))]]
  if (is.null(column)) {
    choices <- names[unlist(at[c(allele_roles, "other_allele")])]
    stop_columns(
      names, "The header does not show which allele the effects refer to, and ",
      "tools differ. Look it up in the study's notes and pass ",
      paste0(
        "`columns = c(effect_allele = \"", choices, "\")`", collapse = " or "
      ), "."
    )
  }
  column
}
