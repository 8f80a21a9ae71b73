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

# A named list of each study's scores, as yet unchecked.
as_study_scores <- function(z) {
  if (length(dim(z)) == 2) z <- table_columns(z)
  if (!is.list(z)) {
    stop_argument("z", paste(
      "a list with a vector of z-scores for each study, or a matrix with a",
      "column for each"
    ), z)
  }
  names(z) <- study_names(names(z), length(z), "z")
  z
}

named_scores <- function(scores, labels) {
  if (is.atomic(scores) && all(is.na(scores))) {
    stop_h2d2("bad_argument", "`z` has no scores. Leave this study out.")
  }
  scores <- as_numeric_vector(scores, "z")
  if (is.null(names(scores)) && length(labels) == length(scores)) {
    names(scores) <- labels
  }
  repeated <- duplicated(names(scores), incomparables = c(NA, ""))
  if (any(repeated)) {
    stop_variants("z", "has several scores", names(scores), repeated,
                  "Give each variant its own name.")
  }
  scores
}

# The columns of a matrix or data frame, each named by the rows or by a first
# column of text.
table_columns <- function(x) {
  rows <- if (!is.data.frame(x) || .row_names_info(x) > 0) rownames(x)
  columns <- if (is.list(x)) as.list(x) else asplit(as.matrix(x), 2)
  if (length(columns) > 1 && inherits(x[[1]], c("character", "factor"))) {
    rows <- as.character(columns[[1]])
    columns <- columns[-1]
  }
  lapply(columns, function(column) stats::setNames(c(column), rows))
}

is_study_list <- function(x) is.list(x) && !is.data.frame(x)

# A list of a table's columns, or else `x` itself. A single column is a vector.
spread_columns <- function(x) {
  if (length(dim(x)) != 2) {
    return(x)
  }
  columns <- table_columns(x)
  if (length(columns) == 1) columns[[1]] else columns
}

# A list of one `x` for each study. Anything but a list serves them all, unless
# `spread` lets a table's columns, or a vector's elements, be the studies'.
by_study <- function(x, studies, name, spread = FALSE) {
  if (spread) x <- spread_columns(x)
  is_spread <- spread && is.atomic(x) &&
    (length(x) == length(studies) || any(names(x) %in% studies))
  if (!is_study_list(x) && !is_spread) {
    return(stats::setNames(rep(list(x), length(studies)), studies))
  }
  stats::setNames(as.list(unname(x))[study_order(x, studies, name)], studies)
}

# Where each study is in `x`: by name, unless either has none of its own.
study_order <- function(x, studies, name) {
  at <- match(studies, names(x))
  is_unnamed <- is.null(names(x)) ||
    (all(is.na(at)) && identical(studies, paste0("study", seq_along(studies))))
  repeated <- intersect(studies, names(x)[duplicated(names(x))])
  fault <- if (is_unnamed) {
    at <- seq_along(x)
    if (length(x) != length(studies)) paste("length", length(x))
  } else if (anyNA(at)) {
    paste("no entry for", enumerate(studies[is.na(at)]))
  } else if (length(repeated)) {
    paste("several entries for", enumerate(repeated))
  }
  if (length(fault)) {
    stop_h2d2("bad_argument", "`", name, "` has ", fault, ". Give one for ",
              "each of ", enumerate(studies, max_studies), ", or one for all.")
  }
  at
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

# The LD of those of `variants` that a reference has, in its own order.
study_ld <- function(reference, scored, variants, threads) {
  is_panel <- !is.null(reference$X)
  x <- if (is_panel) {
    refuse_ld(as_genotypes(reference$X, "X"))
  } else {
    as_square_matrix(reference$R, "R", keep_sparse = TRUE)
  }
  labels <- reference_labels(stats::setNames(list(x), names(reference)), scored)
  column <- reference_columns(labels, ncol(x), scored, variants,
                              names(reference))
  kept <- sort(column)
  held <- variants[match(kept, column)]
  if (length(kept) < ncol(x)) {
    x <- if (is_panel) x[, kept, drop = FALSE] else x[kept, kept, drop = FALSE]
  }
  ld_from <- if (is_panel) ld_from_genotypes else ld_from_matrix
  c(ld_from(x, held, threads), list(variants = held))
}

# A study's value for each of the variants `wanted`.
study_values <- function(x, name, scored, wanted) {
  if (is.null(x) || (name == "n" && length(x) == 1)) {
    return(unname(x))
  }
  x <- as_numeric_vector(x, name)
  if (is.null(names(x)) && length(x) != length(scored)) {
    stop_h2d2(
      "bad_argument", "`", name, "` has ", count_of(length(x), "value"),
      " for ", count_of(length(scored), "variant"), ". Give one for each ",
      "variant", if (name == "n") ", or one for each study", "."
    )
  }
  variants <- union(wanted, scored)
  at <- reference_columns(names(x), length(x), scored, variants, name)
  unname(x[at[seq_along(wanted)]])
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
    scored <- names(scores)
    threads <- options[[study]]$control$threads
    twin <- Find(function(other) {
      identical(references[[other]], references[[study]]) &&
        (length(reference_labels(references[[study]], scored)) ||
           identical(names(z[[other]]), scored))
    }, names(lds))
    loci[[study]] <- in_study(study, {
      ld <- lds[[study]] <- if (is.null(twin)) {
        study_ld(references[[study]], scored, variants, threads)
      } else {
        lds[[twin]]
      }
      held <- ld$variants
      locus <- summary_locus(
        unname(scores[held]), study_values(n[[study]], "n", scored, held), ld,
        held, options[[study]]$z_method, threads, coarse_rounding(scores)
      )
      given <- study_values(maf[[study]], "maf", scored, held)
      locus$maf <- as_maf(given, held) %||% locus$maf
      locus$unmeasured <- which(!held %in% scored)
      locus$lost <- scores[!scored %in% held & !is.na(scores)]
      locus
    })
  }
  structure(loci, variants = variants)
}
