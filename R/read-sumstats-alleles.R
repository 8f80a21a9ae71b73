# IDs, positions and alleles from the raw columns, as a list by role. Its
# `reading` says where the effect allele came from.
identify_variants <- function(values, headers) {
  roles <- c("effect_allele", "other_allele", allele_roles)
  roles <- intersect(roles, names(values))
  distinct <- roles[!duplicated(headers[roles])]
  cleaned <- lapply(values[distinct], normalize_allele)
  variants <- cleaned[match(headers[roles], headers[distinct])]
  names(variants) <- roles
  variants$id <- normalize_id(values[["id"]])
  if (!is.null(values[["chr"]])) variants$chr <- normalize_chr(values$chr)
  variants$pos <- as_positions(values[["pos"]], headers[["pos"]])
  variants$reading <- paste0(
    "Effect allele: `", headers[["effect_allele"]], "`."
  )
  label <- most_telling(values[startsWith(names(values), "label")])
  if (length(label)) {
    variants <- fill_from_ids(variants, values[[label]], headers, label)
  }
  if (is.null(variants[["effect_allele"]])) {
    variants$reading <- "Effect allele: none."
    warn_h2d2(
      "no_alleles", "The table has no alleles, so the signs of its effects ",
      "cannot be aligned with a panel. Name the effect allele's column with ",
      "`columns = c(effect_allele = )`, or add one."
    )
  } else if (is.null(variants[["other_allele"]])) {
    variants$other_allele <- remaining_allele(variants)
  }
  variants
}

# The name of the ID column that spells out the most, if any does.
most_telling <- function(labels) {
  told <- vapply(labels, function(ids) {
    parsed <- parse_variant_ids(ids[spaced_rows(length(ids))])
    sum(!is.na(parsed$pos), !is.na(parsed$alt))
  }, 0)
  names(which.max(told[told > 0]))
}

fill_from_ids <- function(variants, ids, headers, label) {
  parsed <- parse_variant_ids(ids)
  variants$chr <- variants[["chr"]] %||% parsed$chr
  variants$pos <- variants[["pos"]] %||% parsed$pos
  if (mean(is.na(parsed$alt)) > 0.5 || !is.null(variants[["alt"]])) {
    return(variants)
  }
  variants$ref <- normalize_allele(parsed$ref)
  variants$alt <- normalize_allele(parsed$alt)
  # PLINK 1 tests the minor allele, whatever the ID says.
  from_plink <- identical(name_key(headers[["n"]]), "nmiss")
  if (is.null(variants[["effect_allele"]]) && !from_plink) {
    check_unsorted_alleles(variants, headers[[label]])
    variants$effect_allele <- variants$alt
    variants$reading <- paste0(
      "Effect allele: ALT, reading `", headers[[label]], "` as chr_pos_REF_ALT."
    )
  }
  variants
}

# Meta-analyses often sort an ID's alleles, which then say nothing of the sign.
check_unsorted_alleles <- function(variants, column) {
  bases <- c("A", "C", "G", "T")
  ascending <- match(variants$ref, bases) < match(variants$alt, bases)
  if (sum(!is.na(ascending)) >= 30 && all(ascending, na.rm = TRUE)) {
    stop_h2d2(
      "bad_columns", "The table has no allele columns, and the alleles in `",
      column, "` are in alphabetical order, not REF then ALT. Add an ",
      "`effect_allele` column."
    )
  }
}

# Row by row, the allele of a pair that is not the effect allele: PLINK 2's A1
# is REF for some variants and ALT for others.
remaining_allele <- function(variants) {
  effect <- variants$effect_allele
  for (pair in list(c("ref", "alt"), c("a1", "a2"))) {
    if (all(pair %in% names(variants))) {
      other <- variants[[pair[1]]]
      same <- which(effect == other)
      other[same] <- variants[[pair[2]]][same]
      return(other)
    }
  }
  NULL
}
