# The `id`, `chr` and `pos` of the study's rows. Those without a position take
# that of their `site` in the panel, if any.
locate_rows <- function(study, rows, site, variants) {
  placed <- take_rows(study[c("id", "chr", "pos")], rows)
  placed$chr <- fill_gaps(placed$chr, variants$chr[site[rows]])
  placed$pos <- fill_gaps(placed$pos, variants$pos[site[rows]])
  placed
}

# Its positions are the panel's if the study has `study_pos`.
list_dropped <- function(study, reasons, matches, variants, leads) {
  rows <- which(!is.na(reasons))
  dropped <- locate_rows(study, rows, matches$index, variants)
  dropped$z <- study$z[rows]
  dropped$reason <- drop_reasons[reasons[rows]]
  unmatched <- (match_kinds %in% drop_reasons)[matches$kind[rows]]
  dropped$index <- replace(matches$index[rows], unmatched, NA)
  dropped$lead <- rows %in% leads
  dropped$study_pos <- study[["study_pos"]][rows]
  dropped
}

report_harmonized <- function(kept, kinds, reasons, moved) {
  counts <- tabulate(reasons, length(drop_reasons))
  lines <- paste0("\n  ", format(format_count(counts), justify = "right"), " ",
                  drop_reasons)
  reasons <- paste(lines[counts > 0], collapse = "")
  if (!nrow(kept)) {
    stop_h2d2(
      "no_variants", "No variant is left. Check that the panel covers the ",
      "study's chromosomes and names its variants alike. Dropped:", reasons
    )
  }
  flips <- sum(kinds[kept$row] == match("other strand", match_kinds))
  inform_h2d2(
    "harmonized", "Kept ", format_count(nrow(kept)), " of ",
    count_of(length(kinds), "variant"), ": ", format_count(sum(kept$swapped)),
    " with the effect turned to the other allele, ", format_count(flips),
    " from the other strand.", if (any(counts > 0)) " Dropped:", reasons,
    if (moved) {
      "\nPositions and `regions` are in the panel's build; see `study_pos`."
    }
  )
}
