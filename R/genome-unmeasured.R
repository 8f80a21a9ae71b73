# Adds the panel's variants that could be causal but have no usable score: those
# that QC `dropped`, and those within `reach` base pairs of a measured variant.
# `qc` holds the arguments of harmonize().
add_unmeasured <- function(variants, dropped, panel, qc, reach = 5e4) {
  reason <- rep(NA_character_, nrow(panel$variants))
  reason[is_near(panel$variants, variants, reach)] <- "not in the study"
  matched <- !is.na(dropped$index)
  reason[dropped$index[matched]] <- dropped$reason[matched]
  reason[variants$index] <- NA
  index <- which(!is.na(reason) & is_placed(panel$variants))

  limit <- function(name) qc[[name]] %||% formals(harmonize)[[name]]
  stats <- ld_source(panel)$stats(index)
  maf <- minor(stats$alt_freq)
  fails <- is_rare(maf, limit("min_maf")) |
    stats$missing_rate > limit("max_missing") | stats$hwe_p < limit("min_hwe_p")
  sound <- !fails %in% TRUE
  index <- index[sound]
  rows <- take_rows(panel$variants, index)
  names <- distinct_ids(panel, c(variants$index, index))
  names <- make.unique(c(variants$variant, utils::tail(names, length(index))))
  data.table::setDF(data.table::rbindlist(list(variants, list(
    index = index, variant = utils::tail(names, length(index)), id = rows$id,
    chr = rows$chr, pos = rows$pos, effect_allele = normalize_allele(rows$alt),
    other_allele = normalize_allele(rows$ref), maf = maf[sound],
    unmeasured = reason[index]
  )), fill = TRUE))
}

# Whether each of `sites` is within `reach` of one of `others`.
is_near <- function(sites, others, reach) {
  near <- logical(nrow(sites))
  positions <- split(others$pos, others$chr)
  for (rows in rows_by_chromosome(sites$chr)) {
    known <- sort(c(integer(), positions[[sites$chr[rows[1]]]]))
    near[rows] <- findInterval(sites$pos[rows] + reach, known) >
      findInterval(sites$pos[rows] - reach, known, left.open = TRUE)
  }
  near
}

# Unmeasured variants are of use only in a region that has measured ones.
without_stray_unmeasured <- function(variants, regions) {
  depth <- region_depth(filled_regions(regions, variants), variants)
  take_rows(variants, is_measured(variants) | depth > 0)
}

filled_regions <- function(regions, variants) {
  measured <- take_rows(variants[c("chr", "pos")], is_measured(variants))
  spans <- region_spans(regions, measured)
  take_rows(regions, spans$last >= spans$first)
}
