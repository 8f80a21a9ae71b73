# Which variants plot_locus() draws. A place is a list of `chr` and `xlim`, and
# perhaps of the `rows` of a whole region, a `variant` to centre on, and the
# `traits` to prefer where several overlap.

# A study's `region` gives its place, or else its first `signal` does.
find_place <- function(study, genes = NULL, flank = 0) {
  variants <- study$variants
  wanted <- study$region %||% study$signal[1]
  if (is.null(wanted)) {
    strongest <- which.max(fill_gaps(abs(variants$z), numeric(nrow(variants))))
    return(region_place(variants, strongest))
  }
  text <- trimws(as_text(wanted))
  place <- named_place(variants, text) %||%
    variant_place(study$x, variants, text, flank) %||%
    gene_place(genes, variants, text, flank) %||%
    span_place(variants, text, flank)
  if (is.null(place) && is.null(study$region)) {
    stop_argument("signal", "a set's full name or a signal's lead", wanted)
  }
  place %||% stop_h2d2(
    "bad_argument", "`region` must name one region, set or variant of `x`, a ",
    "gene of `genes`, or a span such as \"22:45000000-46000000\", but ",
    describe_value(wanted), " is none of these."
  )
}

region_place <- function(variants, row) {
  code <- region_codes(variants)
  rows <- which(code == code[row])
  list(chr = variants$chr[row], xlim = padded_range(variants$pos[rows]),
       rows = rows)
}

named_place <- function(variants, name) {
  rows <- which(variants[["region"]] %in% name)
  if (!length(rows)) rows <- which(variants$cs %in% name)
  if (!length(rows)) {
    return(NULL)
  }
  # A run's set can reach into other regions, but its name is its own.
  count <- length(unique(region_codes(take_rows(variants, rows))))
  if (count > 1 && !startsWith(name, "CS:")) {
    stop_h2d2(
      "bad_argument", "`region` must name one region of `x`, or a set in just ",
      "one, but \"", name, "\" fits ", count, ". See the columns `region` and ",
      "`cs`."
    )
  }
  region_place(variants, rows[order(-abs(variants$z[rows]))[1]])
}

# A run names variants as its panel does, and also knows the study's IDs.
variant_place <- function(x, variants, id, flank) {
  ids <- unique(c(id, tolower(id)))
  if (inherits(x, "h2d2_run")) {
    known <- x$study$variants
    ids <- c(ids, known$variant[which(known[["id"]] %in% ids)])
  }
  row <- which(variants$variant %in% ids)[1]
  if (!is.na(row)) {
    c(place_around(variants, variants$chr[row], variants$pos[row], flank),
      variant = variants$variant[row])
  }
}

gene_place <- function(genes, variants, name, flank) {
  genes <- genes$genes
  at <- which(gene_key(genes$gene) == gene_key(name) |
                gene_key(genes$gene_id) == gene_key(name))
  at <- at[order(!genes$chr[at] %in% variants$chr)][1]
  if (!is.na(at)) {
    ends <- c(genes$start[at], genes$end[at])
    c(place_around(variants, genes$chr[at], ends, flank),
      list(traits = c(genes$gene[at], genes$gene_id[at])))
  }
}

# Papers and browsers write spans with commas and long dashes.
span_place <- function(variants, text, flank) {
  text <- gsub("\u2013", "-", gsub(",", "", text))
  if (grepl("^[^:]+: *[0-9][0-9.e+ ]*-", text)) {
    span <- as_sumstats_region(text)
    return(list(chr = normalize_chr_like(span$chr, variants$chr),
                xlim = c(span$start, span$end)))
  }
  site <- parse_variant_ids(text)
  if (!is.na(site$pos)) place_around(variants, site$chr, site$pos, flank)
}

# `ends` and their flanks, as far as there are variants.
place_around <- function(variants, chr, ends, flank) {
  place <- list(chr = chr, xlim = range(ends) + c(-flank, flank))
  near <- variants$pos[rows_within(variants, place)]
  list(chr = chr, xlim = padded_range(c(ends, near)))
}

# A fit may not know its chromosome.
rows_within <- function(variants, place) {
  rows <- which(variants$pos >= place$xlim[1] & variants$pos <= place$xlim[2])
  elsewhere <- variants$chr[rows] != place$chr
  rows[!elsewhere %in% TRUE]
}

# The rows of a study at a place. Of regions that are traits or that overlap it
# takes one: the preferred, or else the one with the strongest association.
rows_at <- function(x, variants, place, name) {
  rows <- rows_within(variants, place)
  if (!is.null(place$rows)) rows <- intersect(rows, place$rows)
  if (!length(rows)) stop_no_variants(variants, place, name)
  here <- take_rows(variants, rows)
  code <- region_codes(here)
  are_traits <- inherits(x, "h2d2_run") && is_molecular(x$study)
  if (!are_traits && !anyDuplicated(here$variant)) {
    return(rows)
  }
  preferred <- gene_key(here[["region"]] %||% character(length(rows))) %in%
    gene_key(place$traits)
  best <- order(!preferred, !here$variant %in% place$variant, -abs(here$z))[1]
  rows[code == code[best]]
}

stop_no_variants <- function(variants, place, name) {
  span <- function(pos) paste(format_count(range(pos)), collapse = " to ")
  near <- place$rows %||% rows_within(variants, list(chr = place$chr,
                                                     xlim = c(-Inf, Inf)))
  stop_h2d2(
    "bad_argument", name, " has no variants from ", span(place$xlim),
    if (!is.na(place$chr)) paste(" on chromosome", place$chr), ".",
    if (length(near)) paste0(" It runs from ", span(variants$pos[near]), "."),
    " Give positions in bases, on the genome build of `x`."
  )
}
