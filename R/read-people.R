# The rows of a panel's `samples` that read_plink() keeps. `path` is the panel's
# first file.
kept_people <- function(samples, keep, populations, path) {
  if (!is.atomic(keep) || !length(keep) || anyNA(keep)) {
    stop_argument("keep", "IDs, names of populations, or a file of IDs", keep)
  }
  kept <- find_people(samples$iid, as_text(keep), populations, path)
  if (length(kept) < 10) {
    stop_h2d2(
      "bad_samples", "`keep` (", enumerate(keep, 3), ") picks ",
      count_of(length(kept), "sample"), " of ", basename(path), ", and a ",
      "panel needs at least 10. Give IDs such as ", samples$iid[1], ", a file ",
      "of them, or a population that its sample file or `populations` names."
    )
  }
  kept
}

find_people <- function(ids, keep, populations, path) {
  if (!is.null(populations)) {
    people_labelled(ids, people_table(populations, "populations"), keep)
  } else if (length(keep) == 1 && utils::file_test("-f", keep)) {
    which(ids %in% id_column(people_table(keep, "keep"), ids))
  } else if (is_vcf_path(path) || any(keep %in% ids)) {
    which(ids %in% keep)
  } else {
    people_labelled(ids, people_table(plink_paths(path)[3], "prefix"), keep)
  }
}

# A header does no harm as a row, since it names nobody.
people_table <- function(source, name) {
  if (is.character(source)) {
    return(read_table_file(check_file(source, name), header = FALSE,
                           text = TRUE))
  }
  lapply(source_table(source, name), as_text)
}

# Of an FID and an IID that match equally well, the second.
id_column <- function(table, ids) {
  table <- rev(table)
  table[[which.max(vapply(table, function(x) sum(ids %in% x), 0))]]
}

# The `ids` whose row of `table` holds one of `labels`.
people_labelled <- function(ids, table, labels) {
  absent <- setdiff(labels, unlist(table))
  if (length(absent)) {
    kinds <- Filter(function(x) anyDuplicated(x) && !all(looks_numeric(x[-1])),
                    table)
    known <- unlist(lapply(kinds, function(x) unique(x[duplicated(x)])))
    stop_h2d2(
      "bad_samples", "`keep` names ", enumerate(absent), ", which is no file, ",
      "ID or population of the panel. ", if (length(known)) {
        paste0("Its people are labelled ", enumerate(unique(known), 10), ".")
      } else {
        "Give a table of IDs and their populations as `populations`."
      }
    )
  }
  has_label <- Reduce(`|`, lapply(table, `%in%`, labels))
  which(ids %in% id_column(table, ids)[has_label])
}
