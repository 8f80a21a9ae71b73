# Rows without a position take that of their site in the panel, if any.
list_dropped <- function(study, reasons, matches, variants) {
  rows <- which(!is.na(reasons))
  site <- matches$index[rows]
  dropped <- take_rows(study[c("id", "chr", "pos", "z", "p")], rows)
  dropped$chr <- fill_gaps(dropped$chr, variants$chr[site])
  dropped$pos <- fill_gaps(dropped$pos, variants$pos[site])
  dropped$reason <- drop_reasons[reasons[rows]]
  unmatched <- (match_kinds %in% drop_reasons)[matches$kind[rows]]
  dropped$index <- replace(site, unmatched, NA)
  dropped
}

report_harmonized <- function(kept, kinds, dropped) {
  counts <- tabulate(
    data.table::chmatch(dropped$reason, drop_reasons), length(drop_reasons)
  )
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
    " from the other strand.", if (nrow(dropped)) " Dropped:", reasons
  )
}

# Compares the strongest dropped and kept variants in bins of `width` base
# pairs, each with the two bins on either side.
warn_lost_leads <- function(kept, dropped, width = 250000) {
  significant <- stats::qnorm(5e-8 / 2, lower.tail = FALSE)
  strongest_by_bin <- function(table) {
    table <- take_rows(table[c("id", "chr", "pos", "z")],
                       which(abs(table$z) > significant))
    table <- take_rows(table, order(-abs(table$z)))
    table$bin <- match(table$chr, chromosomes) * 1e5 + table$pos %/% width
    take_rows(table, which(!duplicated(table$bin) & !is.na(table$bin)))
  }
  strongest_near <- function(table, bins) {
    near <- lapply(-2:2, function(by) abs(table$z)[match(bins + by, table$bin)])
    do.call(pmax, c(near, 0, na.rm = TRUE))
  }
  chromosomes <- setdiff(kept$chr, NA)
  # The strongest variants can lose their z-score to underflow, but keep a p.
  unscored <- which(is.na(dropped$z))
  dropped$z[unscored] <- stats::qnorm(dropped$p[unscored] / 2)
  lost <- strongest_by_bin(dropped)
  # A signal outside the stretch that the panel covers was never in question.
  spans <- chromosome_spans(kept, chromosomes) + c(-width, width)
  at <- match(lost$chr, chromosomes)
  lost <- take_rows(lost, which(
    lost$pos >= spans[1, at] & lost$pos <= spans[2, at] &
      abs(lost$z) >= strongest_near(lost, lost$bin) &
      abs(lost$z) > strongest_near(strongest_by_bin(kept), lost$bin)
  ))
  if (nrow(lost)) {
    names <- fill_gaps(lost$id, paste0(lost$chr, ":", lost$pos))
    warn_h2d2(
      "lead_lost", "Dropped the lead variant of ",
      count_of(nrow(lost), "signal"), ": ", enumerate(names), ". If it is ",
      "causal, its credible set will hold only proxies. See its reason among ",
      "the dropped variants."
    )
  }
}
