# Genome-wide significance, p = 5e-8.
significant_z <- stats::qnorm(5e-8 / 2, lower.tail = FALSE)

# Warnings that name what harmonize() drops and a user would miss.

warn_lost_chromosomes <- function(study, kept, strength) {
  lost <- setdiff(distinct_values(study$chr),
                  c(NA, "0", distinct_values(study$chr[kept])))
  if (length(lost)) {
    hits <- sum(study$chr[strength$row] %in% lost)
    warn_h2d2(
      "chromosome_lost", "Dropped all of chromosome", if (length(lost) > 1) "s",
      " ", enumerate(lost[order(strtoi(lost, 10))], 30), ", with ",
      count_of(hits, "variant"), " at p < 5e-8. Check that the panel covers ",
      if (length(lost) > 1) "them" else "it", " and uses the same names."
    )
  }
}

# The `row` and `size` (|z|) of the variants with p < 5e-8, strongest first.
significant_variants <- function(study) {
  # The strongest can lose their z-score to underflow, but keep a p-value.
  unscored <- if (anyNA(study$z)) which(is.na(study$z) & study$p < 5e-8)
  scored <- which(abs(study$z) > significant_z)
  size <- c(abs(study$z[scored]), -stats::qnorm(study$p[unscored] / 2))
  take_rows(list(row = c(scored, unscored), size = size), order(-size))
}

# The rows of dropped `hits` that are stronger than every kept variant around
# them: in their bin of `width` base pairs and the two on either side. Without a
# position, a variant may be anywhere, and only the strongest counts.
lost_leads <- function(hits, width = 250000) {
  bin <- match(hits$chr, unique(hits$chr), incomparables = NA) * 1e5 +
    hits$pos %/% width
  # `hits` has the strongest first, which match() finds.
  strongest_near <- function(among) {
    near <- lapply(-2:2, function(by) {
      hits$size[among][match(bin + by, bin[among], incomparables = NA)]
    })
    do.call(pmax, c(near, 0, na.rm = TRUE))
  }
  first_lost <- !hits$kept & !duplicated(ifelse(hits$kept, -1, bin))
  hits$row[first_lost & hits$size >= strongest_near(!hits$kept) &
             hits$size > strongest_near(hits$kept)]
}

warn_lost_leads <- function(leads) {
  if (nrow(leads)) {
    names <- fill_gaps(leads$id, paste0(leads$chr, ":", leads$pos))
    warn_h2d2(
      "lead_lost", "Dropped the lead variant of ",
      count_of(nrow(leads), "signal"), ": ", enumerate(names, 20), ". If it ",
      "is causal, no credible set will hold it as a measured variant. See its ",
      "reason among the dropped variants."
    )
  }
}

# Warns of what is lost, and returns the rows of the lost lead variants.
name_losses <- function(study, kept, reasons, site, variants) {
  strength <- significant_variants(study)
  warn_lost_chromosomes(study, kept, strength)
  hits <- cbind(strength, locate_rows(study, strength$row, site, variants),
                kept = is.na(reasons[strength$row]))
  leads <- lost_leads(hits)
  warn_lost_leads(take_rows(hits, match(leads, hits$row)))
  leads
}
