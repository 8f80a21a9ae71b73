# Matches the variants of the studies, and of their LD, by name.

# The names of a reference's variants, unless R made them up and `scored` does
# not have them too.
reference_labels <- function(reference, scored = NULL) {
  if (is.null(reference$X)) {
    return(matrix_labels(reference$R, scored))
  }
  if (length(dim(reference$X)) == 2) {
    matrix_labels(as.matrix(reference$X[0, , drop = FALSE]), scored)
  }
}

# Scores without names take those of their LD or, failing that, are numbered.
name_scores <- function(z, references) {
  z <- Map(function(scores, reference, study) {
    in_study(study, named_scores(scores, reference_labels(reference)))
  }, z, references, names(z))
  unnamed <- vapply(z, function(scores) {
    is.null(names(scores)) || any(names(scores) %in% c(NA, ""))
  }, NA)
  if (any(unnamed) && !have_one_order(z)) {
    stop_h2d2(
      "bad_argument", "Scores of ", enumerate(names(z)[unnamed]), " lack ",
      "names, so they cannot be matched with the other studies'. Name each ",
      "score by its variant."
    )
  }
  lapply(z, function(scores) {
    stats::setNames(scores, c(variant_names(names(scores), length(scores))))
  })
}

have_one_order <- function(z) {
  length(unique(lapply(z, names))) == 1 && length(unique(lengths(z))) == 1
}

# Without names, an input for all the studies is in the order of their scores,
# and so they must have just one.
check_shared_order <- function(z, arguments) {
  unnamed <- Filter(function(x) {
    if (is_study_list(x) || length(x) <= 1) {
      return(FALSE)
    }
    is.null(if (is.null(dim(x))) names(x) else matrix_labels(x, names(z[[1]])))
  }, arguments)
  if (length(unnamed) && !have_one_order(z)) {
    stop_h2d2(
      "bad_argument", "`", names(unnamed)[1], "` does not name its variants, ",
      "and the studies differ in theirs or in their order. Name them."
    )
  }
}

# What check_allele_names() compares.
name_sources <- function(z, references) {
  scored <- lapply(z, names)
  c(stats::setNames(scored, paste("`z` of", names(z))),
    stats::setNames(lapply(references, reference_labels),
                    paste("the LD of", names(z))))
}

# Renames each study's variants as the first study to have them spells them.
agree_on_names <- function(z) {
  variants <- names(z[[1]])
  for (study in names(z)[-1]) {
    at <- locate_names(names(z[[study]]), variants)
    at[duplicated(at) | duplicated(at, fromLast = TRUE)] <- NA
    names(z[[study]])[!is.na(at)] <- variants[at[!is.na(at)]]
    variants <- union(variants, names(z[[study]]))
  }
  for (study in names(z)[length(z) > 1]) {
    others <- unlist(lapply(z[names(z) != study], names), use.names = FALSE)
    if (!any(names(z[[study]]) %in% others)) {
      stop_h2d2(
        "bad_argument", "Study ", study, " shares no variant with the others: ",
        "it has names such as ", names(z[[study]])[1], ", and they have ",
        others[1], ". Name the variants in the same way in every study."
      )
    }
  }
  z
}

# Where each of `variants` is among `count` entries named `labels`, or NA. An
# input without names is in the order of `scored`.
reference_columns <- function(labels, count, scored, variants, name) {
  if (is.null(labels) || is_same_naming(scored, labels) ||
        identical(scored, as.character(seq_along(scored)))) {
    if (count != length(scored)) {
      stop_h2d2(
        "bad_argument", "`z` has ", count_of(length(scored), "variant"),
        " but `", name, "` has ", format_count(count), ". Name the variants ",
        "in both, or give both the same ones."
      )
    }
    labels <- scored
  }
  column <- locate_names(variants, labels)
  # A variant of this very name comes before one that is spelt like it.
  column[column %in% match(variants, labels) & labels[column] != variants] <- NA
  column[duplicated(column)] <- NA
  repeated <- labels[column] %in% labels[duplicated(labels)] & !is.na(column)
  if (any(repeated)) {
    stop_variants(name, "has several entries", variants, repeated,
                  "Give each variant its own name.")
  }
  if (all(is.na(column[match(scored, variants)]))) {
    stop_h2d2(
      "bad_argument", "`", name, "` has none of the variants of `z`: it has ",
      "names such as ", labels[1], ", and `z` has ", scored[1], ". Name them ",
      "in the same way."
    )
  }
  column
}
