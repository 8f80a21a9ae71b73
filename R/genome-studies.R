# A joint run has one table of variants, the union of its studies'. Each study
# has its own columns there, and its `shared` holds, as `studies`, what a run of
# each alone would share.

is_joint <- function(study) !is.null(study$shared$studies)

# The names of the studies in `x`, or NULL if it is the input of one.
listed_studies <- function(x, name, overlap, sharing) {
  if (is_study_list(x) || is.character(x) && length(x) > 1) {
    return(study_names(names(x), length(x), name))
  }
  if (!is.null(overlap) || !is.null(sharing)) {
    stop_h2d2("bad_argument", "`overlap` and `sharing` are for several ",
              "studies. Give `", name, "` as a named list with one for each.")
  }
}

# A list of `x` for each study. Paths that are named by study are a list too.
input_by_study <- function(x, studies, name) {
  if (inherits(x, "h2d2_panel")) x <- rep(list(x), length(studies))
  if (is.character(x) && any(names(x) %in% studies)) x <- as.list(x)
  by_study(x, studies, name)
}

# open(x) for each study, called once for those that share it.
open_references <- function(x, studies, name, open) {
  if (is.null(studies)) {
    return(list(open(x)))
  }
  x <- input_by_study(x, studies, name)
  first <- first_identical(x)
  opened <- lapply(seq_along(x), function(k) {
    if (first[k] == k) in_study(studies[k], open(x[[k]]))
  })
  stats::setNames(opened[first], studies)
}

# For each study, the first that has its reference.
same_reference <- function(shared) {
  first_identical(lapply(shared$studies, `[[`, "panel"))
}

# Stands for all of `panels` where only their chromosomes matter.
all_chromosomes <- function(panels) {
  if (length(panels) == 1) {
    return(panels[[1]])
  }
  chr <- lapply(panels, function(panel) distinct_values(panel$variants$chr))
  list(variants = list(chr = unique(unlist(chr))))
}

# Those of `arguments` that apply to `study`. Each is one for all, one for each,
# or named by some of the studies.
own_arguments <- function(arguments, study, studies) {
  own <- list()
  for (name in names(arguments)) {
    x <- arguments[[name]]
    if (!length(names(x)) || !all(names(x) %in% studies)) {
      if (length(names(x))) x <- as.list(x)
      x <- by_study(x, studies, name, spread = TRUE)
    }
    if (study %in% names(x)) own[name] <- list(x[[study]])
  }
  own
}

own_column <- function(field, k) paste0(field, "@", k, recycle0 = TRUE)

# Study k's own table. `row` is each variant's in the union, and `turned` marks
# those whose other allele its reference counts.
study_view <- function(variants, k) {
  rows <- which(!is.na(variants[[own_column("index", k)]]))
  own <- variants[endsWith(names(variants), own_column("", k))]
  names(own) <- sub("@.*", "", names(own))
  common <- c("variant", "chr", "pos", "effect_allele", "other_allele")
  list2DF(c(take_rows(c(variants[common], own), rows), list(row = rows)))
}

# A study's reference, as it must be read for these rows of its view.
turned_reference <- function(shared, view) {
  c(shared$panel, list(turned = view$index[view$turned]))
}

# The union of the studies' `tables`, each variant with the name and alleles of
# the first that has it. `twins` is from same_reference().
unite_variants <- function(tables, twins) {
  identity <- c("variant", "id", "chr", "pos", "effect_allele", "other_allele")
  union <- NULL
  places <- list()
  for (study in names(Filter(length, tables))) {
    table <- with_plain_alleles(tables[[study]])
    place <- in_study(study, place_in_union(table, union))
    new <- which(is.na(place$row))
    place$row[new] <- NROW(union) + seq_along(new)
    places[[study]] <- place
    union <- stack_tables(list(union, take_rows(table[identity], new)))
  }
  union$variant <- make.unique(union$variant)
  union$index <- seq_len(nrow(union))
  for (k in seq_along(tables)) {
    own <- own_columns(tables[[k]], places[[names(tables)[k]]], nrow(union))
    own <- own[!names(own) %in% identity]
    union[own_column(names(own), k)] <- own
  }
  sort_by_position(share_variants(union, twins))
}

place_in_union <- function(table, union) {
  if (is.null(union)) {
    return(list(row = rep(NA_integer_, nrow(table)),
                turned = logical(nrow(table))))
  }
  place <- pair_variants(table, union)
  is_new <- is.na(place$row)
  check_one_genome(take_rows(table, is_new), union, sum(!is_new))
  place
}

# A reference on another build or strand would pass for one of other variants.
check_one_genome <- function(unmatched, union, matched) {
  at <- match(unmatched$variant, union$variant)
  moved <- sum(unmatched$pos != union$pos[at], na.rm = TRUE)
  if (moved > matched || matched == 0) {
    stop_h2d2(
      "genome_build", "Its genotypes or LD share ",
      count_of(matched, "variant"), " with the studies before it",
      if (moved) c(paste0(", and have ", format_count(moved), " more at ",
                          "other positions")),
      ". Give them all one genome build, and the same stretch of it."
    )
  }
  keys <- c("chr", "pos", "effect_allele", "other_allele")
  other <- lapply(unmatched[keys[3:4]], chartr, old = "ACGT", new = "TGCA")
  seek <- function(alleles) {
    match_rows(list2DF(c(unmatched[keys[1:2]], alleles)), union[keys])
  }
  opposite <- sum(!is.na(fill_gaps(seek(other), seek(rev(other)))))
  if (opposite > 0.01 * matched + 1) {
    stop_h2d2(
      "alleles_differ", "Its genotypes or LD have ",
      count_of(opposite, "variant"), " on the other strand from the studies ",
      "before it, so its A/T and C/G variants cannot be aligned. Put them all ",
      "on the forward strand, as with plink --flip."
    )
  }
}

# A study's columns, with a value for each of the union's `size` variants.
own_columns <- function(table, place, size) {
  if (is.null(table)) {
    return(list(index = rep(NA_integer_, size)))
  }
  table$turned <- place$turned
  signed <- intersect(c("z", "beta"), names(table))
  table[signed] <- lapply(table[signed], `*`, 1 - 2 * place$turned)
  if (!is.null(table$eaf)) table$eaf <- turn_frequency(table$eaf, place$turned)
  take_rows(table, match(seq_len(size), place$row))
}

# Studies with one reference all get the variants of any, so that they can share
# their LD too.
share_variants <- function(union, twins) {
  scored <- which(own_column("unmeasured", seq_along(twins)) %in% names(union))
  for (group in split(scored, twins[scored])) {
    for (k in group) {
      union[[own_column("unmeasured", k)]] <- add_reason(
        union[[own_column("unmeasured", k)]],
        is.na(union[[own_column("index", k)]]), "not in the study"
      )
    }
    for (field in c("index", "turned", "maf")) {
      columns <- own_column(field, group)
      any_of <- Reduce(fill_gaps, union[columns])
      union[columns] <- lapply(union[columns], fill_gaps, any_of)
    }
  }
  union
}

# The dropped variants of every study's state, and then those of them all.
joint_qc <- function(states, common) {
  tables <- c(lapply(unname(states), `[[`, "qc"), list(common))
  data.frame(study = rep(c(names(states), NA), vapply(tables, NROW, 0L)),
             stack_tables(tables))
}

# The row and column of each variant's strongest score, as an index of `z`.
strongest_scores <- function(z) {
  cbind(seq_len(nrow(z)), max.col(replace(abs(z), is.na(z), -1), "first"))
}

# prepare(study) for each, or NULL for one whose data are at fault. A slip in
# the call stops the run instead, as does a fault in every study.
usable_studies <- function(studies, prepare) {
  slips <- paste0("h2d2r_", c("bad_argument", "bad_file", "bad_column",
                              "bad_columns", "bad_samples", "missing_package"))
  prepared <- sapply(studies, simplify = FALSE, function(study) {
    inform_h2d2("study", "Study ", study, ":")
    tryCatch(in_study(study, prepare(study)), h2d2r_error = function(error) {
      if (inherits(error, slips)) stop(error)
      inform_h2d2("study_left_out", "Leaving out study ", study, ".")
      error
    })
  })
  faulty <- vapply(prepared, is_failure, NA)
  if (all(faulty)) stop(prepared[[1]])
  for (fault in prepared[faulty]) {
    warn_h2d2("study_left_out", conditionMessage(fault), " THIS STUDY WAS ",
              "LEFT OUT of the run, and the others were fitted without it.")
  }
  replace(prepared, faulty, list(NULL))
}

# For what only a run of one study can give.
check_single_run <- function(run, what, remedy = "Run each study alone") {
  if (inherits(run, "h2d2_run") && is_joint(run$study)) {
    stop_h2d2("bad_argument", what, " needs a run of one study, and this one ",
              "has several. ", remedy, ".")
  }
}
