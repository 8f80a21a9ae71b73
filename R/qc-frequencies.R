# Whether the study's frequencies, taken together, are those of the panel.

# If many frequencies mirror the panel's, either they are minor allele
# frequencies or the effect allele is wrong, and with it the signs. Filtering
# would hide that, and turn the A/T and C/G variants the wrong way.
check_frequency_side <- function(eaf, alt_freq) {
  mirrored <- is_other_strand(eaf, alt_freq) & abs(eaf + alt_freq - 1) < 0.05
  mirrored <- mirrored[!is.na(eaf) & minor(alt_freq) < 0.35]
  count <- sum(mirrored, na.rm = TRUE)
  if (count >= 5 && count > 0.1 * length(mirrored)) {
    stop_h2d2(
      "mirrored_frequency", "For ", round(100 * count / length(mirrored)),
      "% of variants, `eaf` is the panel's frequency of the other allele. If ",
      "the effect allele is wrong, so are the signs: name the right one in ",
      "the `columns` of read_sumstats(). If only the frequency is wrong (a ",
      "MAF, say), correct it or ", reread_with("eaf = NA"), "."
    )
  }
}

# Drift and sampling make the gap between two frequencies about normal, with
# variance 2 f (1 - f) times their Fst. A quantile ignores mismatched variants.
# NA if too few variants are common.
estimate_fst <- function(eaf, alt_freq) {
  f <- (eaf + alt_freq) / 2
  ratio <- ((eaf - alt_freq)^2 / (2 * f * (1 - f)))[which(minor(f) >= 0.05)]
  if (length(ratio) < 50) {
    return(NA)
  }
  stats::quantile(ratio, 0.8, names = FALSE) / stats::qchisq(0.8, 1)
}

# Variants in LD share their sampling error, so one locus can have many times
# the expected amount.
are_other_ancestries <- function(fst, sizes, limit) {
  isTRUE(fst > limit + 10 * sampling_fst(sizes))
}

sampling_fst <- function(sizes) sum(1 / (4 * sizes), na.rm = TRUE)

check_panel_fits <- function(eaf, alt_freq, n, people, limit) {
  fst <- estimate_fst(eaf, alt_freq)
  sizes <- c(people, stats::median(n, na.rm = TRUE))
  if (are_other_ancestries(fst, sizes, limit)) {
    stop_h2d2(
      "panel_misfit", "The panel does not fit the study: their allele ",
      "frequencies differ as those of different ancestries do (Fst is about ",
      signif(fst - sampling_fst(sizes), 2),
      "; within Europe it is near 0.01 at most). ",
      "Its LD would give false credible sets. Use a panel of the study's ",
      "ancestry. If the frequencies are not the study's own, remove them; to ",
      "go on regardless, pass `max_fst = Inf`."
    )
  }
}
