# IDs, positions and alleles from the raw columns, as a list by role. Its
# `reading` says where the effect allele came from.
identify_variants <- function(values, headers, plan) {
  roles <- c("effect_allele", "other_allele", "minor_allele", allele_roles)
  roles <- intersect(roles, names(values))
  distinct <- roles[!duplicated(headers[roles])]
  cleaned <- lapply(values[distinct], normalize_allele)
  variants <- cleaned[match(headers[roles], headers[distinct])]
  names(variants) <- roles
  variants$id <- normalize_id(values[["id"]])
  variants$pos <- as_positions(values[["pos"]], headers[["pos"]])
  variants$chr <- study_chromosomes(values[["chr"]], variants[["pos"]], plan)
  variants$reading <- paste0(
    "Effect allele: `", headers[["effect_allele"]], "`."
  )
  labels <- values[startsWith(names(values), "label")]
  if (!is.null(values[["locus"]])) {
    labels$alleles <- hail_ids(values$locus, values$alleles)
    variants$id <- variants[["id"]] %||% labels$alleles
  }
  label <- most_telling(labels)
  if (length(label)) {
    variants <- fill_from_ids(variants, labels[[label]], headers[[label]], plan)
  }
  if (is.null(variants[["effect_allele"]])) {
    variants$reading <- "Effect allele: none."
    warn_h2d2(
      "no_alleles", "The table has no alleles, so the signs of its effects ",
      "cannot be aligned with a panel. Add a column `effect_allele`."
    )
  } else if (is.null(variants[["other_allele"]])) {
    variants$other_allele <- remaining_allele(variants)
  }
  variants
}

study_chromosomes <- function(chr, pos, plan) {
  # PLINK's 25, the pseudo-autosomal regions, turns up in such files as well.
  if ("25 is MT" %in% plan$quirks && !is.null(chr)) {
    rows <- which(chr == 25)
    if (length(rows) && !any(pos[rows] > human_lengths[["26"]], na.rm = TRUE)) {
      chr <- replace(as.character(chr), rows, "MT")
    }
  }
  if (!is.null(chr)) normalize_chr(chr, pos)
}

# From chr1:5 and ["A","G"], chr1:5:A:G.
hail_ids <- function(locus, alleles) {
  paste0(locus, map_distinct(alleles, function(pair) {
    sub(":$", "", gsub("[^A-Za-z*]+", ":", paste0(":", pair)))
  }))
}

# The name of the ID column that spells out the most, if any does.
most_telling <- function(labels) {
  told <- vapply(labels, function(ids) {
    parsed <- parse_variant_ids(ids[spaced_rows(length(ids))])
    sum(!is.na(parsed$pos), !is.na(parsed$alt))
  }, 0)
  names(which.max(told[told > 0]))
}

fill_from_ids <- function(variants, ids, column, plan) {
  parsed <- parse_variant_ids(ids)
  variants$chr <- variants[["chr"]] %||% parsed$chr
  variants$pos <- variants[["pos"]] %||% parsed$pos
  if (mean(is.na(parsed$alt)) > 0.5 || !is.null(variants[["alt"]])) {
    return(variants)
  }
  variants$ref <- normalize_allele(parsed$ref)
  variants$alt <- normalize_allele(parsed$alt)
  if (identical(plan$effect, "id")) {
    check_unsorted_alleles(variants, column)
    variants$effect_allele <- variants$alt
    variants$reading <- paste0(
      "Effect allele: ALT, reading `", column, "` as chr_pos_REF_ALT."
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
