# The roles a user can assign, and the guesses that each one silences.
assignable_roles <- list(
  id = NULL, chr = NULL, pos = NULL, effect_allele = NULL, other_allele = NULL,
  beta = c("odds_ratio", "z", "t"), odds_ratio = c("beta", "z", "t"),
  se = c("z", "t"), z = c("beta", "odds_ratio", "t"), p = "log10p",
  log10p = "p", n = c("n_cases", "n_effective", "allele_count"),
  eaf = c("a1_freq", "a2_freq", "alt_freq", "freq", "alt_count", "minor_freq"),
  info = NULL, trait = "gene", test = NULL
)

allele_roles <- c("a1", "a2", "alt", "ref")

sumstats_synonyms <- function() {
  synonyms <- column_synonyms
  synonyms$id <- c(synonyms$id, synonyms$loose_id)
  synonyms$pos <- c(synonyms$pos, synonyms$built_pos)
  synonyms[setdiff(names(synonyms), c(
    "loose_id", "built_pos", "start", "end", "region", "phenotype", "weight",
    "allele"
  ))]
}

# PLINK's NMISS counts the calls that are not missing, and N_MISS the others.
sumstats_keys <- function(names) {
  name_key(sub("^n[_. ]miss$", "nmissing", names, ignore.case = TRUE))
}

is_sumstats_name <- function(names) {
  known <- c(unlist(sumstats_synonyms()),
             layout_field(sumstats_layouts, "marks"))
  grepl(whole_key(known), sumstats_keys(names), perl = TRUE)
}

# Advice that also holds for those who gave the file to another function.
reread_with <- function(...) {
  paste0("call read_sumstats() with ",
         paste0("`columns = c(", ..., ")`", collapse = " or "))
}

stop_columns <- function(names, ...) {
  stop_h2d2(
    "bad_columns", ..., "\nThe columns are ", enumerate(names, 30), "."
  )
}

# How to read a table, from a named list of its top `cells`, by column:
#   at      column positions, named by role, with no more than is needed
#   effect  "id" or "none" if no column holds the effect allele
#   quirks  see sumstats_layouts
plan_sumstats <- function(cells, columns) {
  names <- names(cells)
  keys <- sumstats_keys(names)
  given <- locate_given_columns(columns, names)
  layouts <- fitting_layouts(keys, cells)
  at <- Map(function(role, patterns) {
    setdiff(columns_like(patterns, keys), if (!role %in% allele_roles) given)[1]
  }, names(sumstats_synonyms()), sumstats_synonyms())
  for (layout in rev(layouts)) {
    found <- layout_columns(layout, names, given)
    at[names(found)] <- found
  }
  at[unlist(assignable_roles[names(given)])] <- NA
  at[names(given)] <- given
  at <- drop_spare_columns(at[!is.na(at)])
  check_rival_columns(at[setdiff(names(at), names(given))], names)
  check_needed_columns(at, names)

  quirks <- layout_field(layouts, "quirk")
  if (any(c("effect_allele", "other_allele") %in% names(given)) ||
        !is.null(at[["effect_allele"]])) {
    quirks <- setdiff(quirks, "A1 may be REF")
  }
  if ("n" %in% names(given)) quirks <- setdiff(quirks, "counts in header")
  plan <- choose_alleles(at, cells, layout_field(layouts, "effect"), given)
  plan$at <- c(plan$at, label_columns(plan$at, keys))
  c(plan, list(quirks = quirks, names = names))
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

# The positions that a layout gives its roles, and NA for those it empties.
layout_columns <- function(layout, names, given) {
  locate <- function(suffix) {
    at <- vapply(layout$roles, function(pattern) {
      columns_like(sub("{}", suffix, pattern, fixed = TRUE),
                   sumstats_keys(names))[1]
    }, 0L)
    at[!is.na(at) | is.na(layout$roles)]
  }
  if (is.null(layout$results)) {
    return(locate(""))
  }
  results <- Filter(function(at) "beta" %in% names(at),
                    lapply(layout$results, locate))
  # Naming a result's effect chooses all its columns.
  betas <- vapply(results, `[[`, 0L, "beta")
  if (any(c("beta", "odds_ratio", "z") %in% names(given))) {
    return(unlist(results[betas %in% given]))
  }
  if (length(results) > 1) {
    stop_columns(
      names, "The table holds several results for each variant. To choose ",
      "one, ", reread_with("beta = \"", names[betas], "\""), "."
    )
  }
  unlist(results)
}

drop_spare_columns <- function(at) {
  has <- function(...) all(c(...) %in% names(at))
  if (has("n")) at[c("n_cases", "n_controls", "n_effective")] <- NULL
  if (has("se")) at[c("ci", "ci_lower", "ci_upper")] <- NULL
  if (has("trait")) at$gene <- NULL
  if (!has("z")) at$z_error <- NULL
  at
}

# Columns with an equal claim to a role: of one name, or of two genome builds.
check_rival_columns <- function(at, names) {
  builds <- columns_like(column_synonyms$built_pos, name_key(names))
  if (length(builds) > 1 && isTRUE(at[["pos"]] %in% builds)) {
    stop_columns(
      names, "The table has positions in several genome builds. To choose the ",
      "panel's, ", reread_with("pos = \"", names[builds], "\""), "."
    )
  }
  for (role in intersect(names(at), names(assignable_roles))) {
    name <- names[at[[role]]]
    if (sum(tolower(names) == tolower(name)) > 1) {
      stop_columns(
        names, "Several columns are called `", name, "`. Remove all but one, ",
        "or to take the first, ", reread_with(role, " = \"", name, "\""), "."
      )
    }
  }
}

check_needed_columns <- function(at, names) {
  has <- function(...) any(c(...) %in% names(at))
  sized <- has("beta", "odds_ratio") &&
    (has("se", "p", "log10p", "ci") || has("ci_lower") && has("ci_upper"))
  if (!sized && !has("z", "t")) {
    stop_columns(
      names, "Found no signed statistic: a z-score, or an effect with its ",
      "standard error or p-value. To name them, ",
      reread_with("beta = \"my_effect\", se = \"my_error\""), "."
    )
  }
  if (!has("id", "locus") && !(has("chr") && has("pos"))) {
    stop_columns(
      names, "Found neither variant IDs nor chromosomes and positions. To ",
      "name them, ", reread_with("id = \"my_id\""), "."
    )
  }
}

# Columns whose IDs may spell out a position or alleles that the table lacks.
label_columns <- function(at, keys) {
  has <- function(...) all(c(...) %in% names(at))
  if (has("chr", "pos") && (has("other_allele") || has("ref", "alt"))) {
    return(NULL)
  }
  labels <- unique(c(at[["id"]], columns_like(sumstats_synonyms()$id, keys)))
  stats::setNames(as.list(labels), sprintf("label%d", seq_along(labels)))
}
