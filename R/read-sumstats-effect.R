# Which column holds the effect allele, and which the other.

# `votes` are the layouts' conventions. Returns `at` and `effect`: see
# plan_sumstats().
choose_alleles <- function(at, cells, votes, given) {
  partner <- function(column) {
    role <- allele_roles[vapply(at[allele_roles], identical, NA, column)][1]
    at[[c(a1 = "a2", a2 = "a1", alt = "ref", ref = "alt")[role]]]
  }
  other <- if ("other_allele" %in% names(given)) at[["other_allele"]]
  named <- at[["effect_allele"]] %||% (if (!is.null(other)) partner(other))
  effect <- named %||% implied_effect(at, names(cells), votes)
  unused <- setdiff(which(vapply(cells, holds_bases, NA)), unlist(at))
  if (is.null(effect)) {
    check_unused_alleles(names(cells), unused, NULL)
    return(list(at = at, effect = if ("none" %in% votes) "none" else "id"))
  }
  at$effect_allele <- effect
  at$other_allele <- other %||% partner(effect) %||% at[["other_allele"]]

  upper <- function(column) toupper(cells[[column]])
  differs <- vapply(unused, function(column) {
    mean(upper(column) != upper(effect), na.rm = TRUE)
  }, 0)
  has_pair <- !is.null(at[["other_allele"]]) ||
    all(c("ref", "alt") %in% names(at))
  if (!has_pair && !"other_allele" %in% names(given) &&
        sum(differs == 1, na.rm = TRUE) == 1) {
    at$other_allele <- unused[which(differs == 1)]
  }
  if (is.null(named)) {
    # These say what an allele is, and make no claim to the effect.
    described <- grepl("^(min|maj|anc|der|aa$)", name_key(names(cells)[unused]))
    rivals <- setdiff(unused[which(differs > 0 & !described)], at$other_allele)
    check_unused_alleles(names(cells), rivals, effect)
  }
  list(at = at)
}

holds_bases <- function(cells) {
  cells <- toupper(cells[!is.na(cells) & !cells %in% c(missing_marks, ".")])
  # "T" alone may mean true, and a gene can be called CAT.
  any(cells %in% c("A", "C", "G")) && mean(grepl("^[ACGT]+$", cells)) >= 0.5 &&
    all(grepl("^([ACGTN,]+|[IDR0-]|<.*>)$", cells))
}

# Allele1 and Allele2 mean opposite things to METAL and SAIGE.
implied_effect <- function(at, names, votes) {
  choices <- unlist(at[c(allele_roles, "other_allele")])
  if (!length(choices)) {
    return(NULL)
  }
  votes <- intersect(votes, names(at))
  if (length(votes) != 1) stop_effect_allele(names, choices)
  at[[votes]]
}

check_unused_alleles <- function(names, unused, effect) {
  if (length(unused)) {
    stop_effect_allele(
      names, c(effect, unused), " Column `", names[unused[1]], "` holds ",
      "alleles, but its name does not say which; remove it if it is neither."
    )
  }
}

stop_effect_allele <- function(names, choices, ...) {
  stop_columns(
    names, "The header does not show which allele the effects refer to, and ",
    "tools differ. Look it up in the study's notes, and ",
    reread_with("effect_allele = \"", names[choices], "\""), ".", ...
  )
}
