# Chromosome names as "1" to "22", "X", "Y" and "MT", from spellings such as
# "chr1", "01" and "chrM". Other names lose only their "chr". In human data 23
# to 26 are PLINK's codes, and the pseudo-autosomal regions become "X", whose
# positions they use. `human` is by default judged from the names and `pos`.
normalize_chr <- function(x, pos = NULL, human = NULL) {
  map_distinct(x, function(name) {
    name <- plain_chr(name)
    coded <- name %in% names(human_codes)
    if (any(coded) && (human %||% can_be_human(name, x, pos))) {
      name[coded] <- human_codes[name[coded]]
    }
    name
  })
}

# Reads 23 to 26 as they were read for `others`, which are normalised, if any.
normalize_chr_like <- function(x, others) {
  normalize_chr(x, human = if (length(others)) looks_human(others))
}

# Of chromosome names that are normalised.
looks_human <- function(chr) !any(distinct_values(chr) %in% 23:98)

# The longest of each human autosome in any build, in Mb.
autosome_lengths <- c(250, 244, 202, 200, 183, 173, 161, 147, 151, 136, 136,
                      134, 116, 108, 103, 97, 85, 81, 64, 67, 49, 52)

# Whether variants are on the human genome, or NA if they cover too little of it
# to tell. Species with fewer chromosomes show by their lengths: longer in mice,
# and shorter in rice. A few stray positions do not count.
is_human_genome <- function(chr, pos) {
  rows <- spaced_rows(length(chr), 1e5)
  number <- match(chr[rows], 1:22)
  share <- pos[rows] / (1e6 * autosome_lengths[number])
  if (!looks_human(chr) || mean((share > 1) %in% TRUE) >= 1e-3) {
    return(FALSE)
  }
  ends <- vapply(split(share, number), covered_end, 0)
  short <- names(which(ends < 0.85))
  if (any(!is.na(ends)) && !length(short)) {
    return(TRUE)
  }
  # One short chromosome may be the first piece of a human one, but the first
  # 60 kb of chromosome 6 are a gap in GRCh37 and GRCh38.
  in_gap <- "6" %in% short && any(pos > 0 & pos < 6e4 & chr == "6")
  if (length(short) > max(length(ends) / 2, 1) || in_gap) FALSE else NA
}

# The last of `pos` if they fill a chromosome up to there, and else NA.
covered_end <- function(pos) {
  tenths <- unique(ceiling(10 * pos[pos > 0] / max(pos)))
  if (length(tenths) >= 9) max(pos) else NA
}

plain_chr <- function(name) {
  name <- sub("^chr(om(osome)?)?[ _]?", "", trimws(name), ignore.case = TRUE)
  # RefSeq's names for the human ones.
  accessions <- sprintf("NC_%06d", c(1:24, 12920))
  human <- match(sub("\\.[0-9]+$", "", name), accessions)
  name <- fill_gaps(c(1:22, "X", "Y", "MT")[human], name)
  numbered <- grep("^[0-9]+(\\.0*|\\.?[0-9]*[eE]\\+[0-9]+)?$", name)
  name[numbered] <- as_text(as.numeric(name[numbered]))
  known <- chromosome_aliases[toupper(name)]
  name[!is.na(known)] <- known[!is.na(known)]
  # Spreadsheets write errors such as "#REF!".
  unknown <- name %in% c(missing_marks, ".", "NaN") | startsWith(name, "#")
  replace(name, unknown, NA)
}

chromosome_aliases <- c(
  X = "X", XY = "X", PAR1 = "X", PAR2 = "X", Y = "Y", MT = "MT", M = "MT"
)
human_codes <- c(`23` = "X", `24` = "Y", `25` = "X", `26` = "MT")

# The longest in any build, in base pairs.
human_lengths <- c(`23` = 156.1e6, `24` = 62.5e6, `26` = 16571)

# `names` are the distinct chromosomes of `x`. Some tools write 99 for unknown.
can_be_human <- function(names, x, pos) {
  # A whole genome that has both needs 23 for an autosome.
  if (any(names %in% 27:98) || all(c(1:23, "X") %in% names)) {
    return(FALSE)
  }
  if (is.null(pos)) {
    return(TRUE)
  }
  rows <- spaced_rows(length(x), 1e5)
  rows <- rows[which(pos[rows] > 0)]
  pos <- split(pos[rows],
               factor(map_distinct(x[rows], plain_chr), names(human_codes)))
  too_long <- vapply(names(human_lengths), function(code) {
    any(pos[[code]] > human_lengths[[code]])
  }, NA)
  # The stretches that X shares with Y, which 25 takes away from 23.
  shared <- vapply(pos[c("23", "25")], function(pos) {
    mean(findInterval(pos, c(1e4, 2.8e6, 88e6, 94e6, 154.5e6)) %% 2)
  }, 0)
  !any(too_long) &&
    (is.nan(shared[2]) || shared[2] > 0.95 && !isTRUE(shared[1] > 0.5))
}
