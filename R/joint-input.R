# The limit of src/simd/sites.h: a pattern has a bit for each study.
max_studies <- 16

check_study_count <- function(count, name) {
  if (count == 0) stop_h2d2("bad_argument", "`", name, "` holds no studies.")
  if (count > max_studies) {
    stop_h2d2(
      "too_large", "`", name, "` holds ", format_count(count), " studies, and ",
      "one fit takes at most ", max_studies, ". Keep those with the strongest ",
      "signals here. A matrix must have a column for each study."
    )
  }
}

study_names <- function(given, count, name) {
  check_study_count(count, name)
  given <- given %||% character(count)
  given <- ifelse(given %in% c(NA, ""), paste0("study", seq_len(count)), given)
  if (anyDuplicated(given)) {
    stop_h2d2(
      "bad_argument", "`", name, "` has two studies named ",
      given[duplicated(given)][1], ". Give each its own name."
    )
  }
  given
}

# Runs `code`, and names the study in whatever it raises.
in_study <- function(study, code) {
  named <- function(condition) {
    condition$message <- paste0("Study ", study, ": ", condition$message)
    condition
  }
  withCallingHandlers(
    code,
    h2d2r_error = function(error) stop(named(error)),
    h2d2r_warning = function(warning) {
      warning(named(warning))
      invokeRestart("muffleWarning")
    }
  )
}

# A named list of each study's scores.
as_study_scores <- function(z) {
  if (length(dim(z)) == 2) {
    check_study_count(ncol(z), "z")
    z <- table_columns(z)
  }
  if (!is.list(z)) {
    stop_argument("z", paste(
      "a list with a vector of z-scores for each study, or a matrix with a",
      "column for each"
    ), z)
  }
  names(z) <- study_names(names(z), length(z), "z")
  Map(function(scores, study) {
    scores <- in_study(study, as_numeric_vector(scores, "z"))
    repeated <- duplicated(names(scores), incomparables = c(NA, ""))
    if (any(repeated)) {
      in_study(study, stop_variants(
        "z", "has several scores", names(scores), repeated,
        "Give each variant its own name."
      ))
    }
    scores
  }, z, names(z))
}

# The columns of a matrix or data frame, each named by the rows.
table_columns <- function(x) {
  rows <- if (!is.data.frame(x) || .row_names_info(x) > 0) rownames(x)
  if (is.data.frame(x) && is.character(x[[1]]) && ncol(x) > 1) {
    rows <- x[[1]]
    x <- as.list(x)[-1]
  }
  columns <- if (is.list(x)) as.list(x) else asplit(as.matrix(x), 2)
  lapply(columns, function(column) stats::setNames(c(column), rows))
}

is_study_list <- function(x) is.list(x) && !is.data.frame(x)

# A list of one `x` for each study. Anything but a list serves them all, unless
# `spread` lets a table's columns, or a vector's elements, be the studies'.
by_study <- function(x, studies, name, spread = FALSE) {
  if (spread && length(dim(x)) == 2 && min(dim(x)) > 1) x <- table_columns(x)
  is_spread <- spread && is.atomic(x) &&
    (length(x) == length(studies) || any(names(x) %in% studies))
  if (!is_study_list(x) && !is_spread) {
    return(stats::setNames(rep(list(x), length(studies)), studies))
  }
  at <- if (is.null(names(x))) seq_along(studies) else match(studies, names(x))
  if (anyNA(at) || (is.null(names(x)) && length(x) != length(studies))) {
    stop_h2d2(
      "bad_argument", "`", name, "` has ", if (anyNA(at)) {
        paste("no entry for", enumerate(studies[is.na(at)]))
      } else {
        paste(length(x), "entries for", length(studies), "studies")
      }, ". Give one for each of ", enumerate(studies, max_studies),
      ", or one for all."
    )
  }
  stats::setNames(as.list(unname(x))[at], studies)
}

# Each study's LD as list(R = ) or list(X = ).
study_references <- function(R, X, studies) {
  partial <- function(x, name) {
    if (is_study_list(x) && !is.null(R) && !is.null(X) && !is.null(names(x))) {
      x[setdiff(studies, names(x))] <- list(NULL)
    }
    by_study(x, studies, name)
  }
  Map(function(R, X, study) {
    in_study(study, check_one_ld(R, X))
    if (is.null(X)) list(R = R) else list(X = X)
  }, partial(R, "R"), partial(X, "X"), studies)
}

reference_labels <- function(reference) {
  if (is.null(reference$X)) matrix_labels(reference$R) else colnames(reference$X)
}

# Scores without names take those of their LD or, failing that, are numbered.
name_scores <- function(z, references) {
  z <- Map(function(scores, reference) {
    labels <- reference_labels(reference)
    if (is.null(names(scores)) && length(labels) == length(scores)) {
      names(scores) <- labels
    }
    scores
  }, z, references)
  unnamed <- vapply(z, function(scores) is.null(names(scores)), NA)
  if (any(unnamed) && (!all(unnamed) || length(unique(lengths(z))) > 1)) {
    stop_h2d2(
      "bad_argument", "The scores of ", enumerate(names(z)[unnamed]), " have ",
      "no names, so they cannot be matched with the other studies'. Name each ",
      "score by its variant."
    )
  }
  lapply(z, function(scores) {
    stats::setNames(scores, c(variant_names(names(scores), length(scores))))
  })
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

# The LD of those of `variants` that a reference has, in its own order. One
# without names is in the order of `scored`.
study_ld <- function(reference, scored, variants, threads) {
  R <- if (!is.null(reference$R)) {
    as_square_matrix(reference$R, "R", keep_sparse = TRUE)
  }
  X <- if (is.null(R)) refuse_ld(as_genotypes(reference$X, "X"))
  name <- if (is.null(R)) "X" else "R"
  count <- ncol(R %||% X)
  labels <- reference_labels(list(R = R, X = X))
  if (is.null(labels) || is_same_naming(scored, labels) ||
        identical(scored, as.character(seq_len(count)))) {
    if (count != length(scored)) {
      stop_h2d2(
        "bad_argument", "`z` has ", count_of(length(scored), "variant"),
        " but `", name, "` has ", format_count(count), ", without names. Name ",
        "its columns, or give both the same variants."
      )
    }
    labels <- scored
  }
  column <- locate_names(variants, labels)
  column[duplicated(column) | labels[column] %in% labels[duplicated(labels)]] <- NA
  if (all(is.na(column[match(scored, variants)]))) {
    stop_h2d2(
      "bad_argument", "`", name, "` has none of the variants of `z`: it has ",
      "names such as ", labels[1], ", and `z` has ", scored[1], ". Name them ",
      "in the same way."
    )
  }
  kept <- sort(column)
  held <- variants[match(kept, column)]
  is_whole <- length(kept) == count
  ld <- if (is.null(R)) {
    ld_from_genotypes(if (is_whole) X else X[, kept, drop = FALSE], held, threads)
  } else {
    ld_from_matrix(if (is_whole) R else R[kept, kept, drop = FALSE], held, threads)
  }
  c(ld, list(variants = held))
}

# A study's value for each of the variants `wanted`, from a named vector or one
# in the order of its scores.
study_values <- function(x, name, scored, wanted) {
  if (is.null(x) || length(x) == 1) {
    return(unname(x))
  }
  x <- as_numeric_vector(x, name)
  if (is.null(names(x))) names(x) <- scored[seq_along(as_per_variant(x, name, scored))]
  unname(x[locate_names(wanted, names(x))])
}

# The loci of h2d2_joint()'s arguments, each with the variants of its own LD.
# Studies with the same LD share one copy. `lost` holds the scores without LD.
joint_loci <- function(z, references, n, maf, options) {
  variants <- unique(unlist(lapply(z, names), use.names = FALSE))
  check_variant_count(length(variants), "z")
  check_locus_size(length(variants) * length(z), 0)
  loci <- lds <- list()
  for (study in names(z)) {
    scores <- z[[study]]
    threads <- options[[study]]$control$threads
    twin <- Find(function(other) {
      identical(references[[other]], references[[study]]) &&
        (length(reference_labels(references[[study]])) ||
           identical(names(z[[other]]), names(scores)))
    }, names(lds))
    loci[[study]] <- in_study(study, {
      ld <- lds[[study]] <- if (!is.null(twin)) lds[[twin]] else {
        study_ld(references[[study]], names(scores), variants, threads)
      }
      held <- ld$variants
      locus <- summary_locus(
        unname(scores[held]), study_values(n[[study]], "n", names(scores), held),
        ld, held, options[[study]]$z_method, threads, coarse_rounding(scores)
      )
      given <- study_values(maf[[study]], "maf", names(scores), held)
      locus$maf <- as_maf(given, held) %||% locus$maf
      locus$unmeasured <- which(!held %in% names(scores))
      locus$lost <- scores[!names(scores) %in% held & !is.na(scores)]
      locus
    })
  }
  structure(loci, variants = variants)
}
