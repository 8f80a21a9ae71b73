# The variants of a fit, a run or a data frame as a plain data frame with
# `variant`, `chr`, `pos` and the columns in `needs`. Unless they are needed,
# `chr` and `pos` may be NA.
variant_table <- function(x, needs = NULL, chr = NULL) {
  if (!inherits(x, c("h2d2", "h2d2_joint", "h2d2_run", "data.frame"))) {
    stop_argument("x", "a fit, a genome-wide run or a data frame", x)
  }
  variants <- as.data.frame(x)
  if (inherits(x, c("h2d2", "h2d2_joint"))) {
    variants$cs <- names(x$sets$cs)[variants$cs] %||% NA
  }
  if (inherits(x, "h2d2_joint")) {
    if ("mean" %in% needs) stop_argument("x", "of one study", x)
    variants$cl <- unname(x$level)
    variants$z <- x$z[strongest_scores(x$z)]
    variants$observed <- unname(rowSums(x$observed) > 0)
  }
  if (!nrow(variants)) stop_h2d2("bad_argument", "`x` has no variants.")
  require_columns(variants, setdiff(c("variant", needs), c("chr", "pos")))
  variants$variant <- as_text(variants$variant)
  variants <- place_variants(variants, chr)
  require_places(variants, intersect(needs, c("chr", "pos")))
  variants
}

require_columns <- function(variants, columns) {
  absent <- setdiff(columns, names(variants))
  if (length(absent)) {
    stop_h2d2(
      "bad_argument", "`x` lacks ", enumerate(paste0("`", absent, "`")),
      ". Give it the columns of as.data.frame(run)."
    )
  }
}

# Fills in `chr` and `pos`; a fit may have them only in IDs like 22_45809624.
place_variants <- function(variants, chr) {
  if (!is.null(chr) && (!is.atomic(chr) || length(chr) != 1 || is.na(chr))) {
    stop_argument("chr", "the name of one chromosome", chr)
  }
  chr <- variants[["chr"]] %||% chr
  pos <- variants[["pos"]] %||% variants[["position"]]
  if (is.null(chr) || is.null(pos)) {
    from_ids <- parse_variant_ids(variants$variant)
    chr <- chr %||% from_ids$chr
    pos <- pos %||% from_ids$pos
  }
  variants$pos <- as_numbers(pos, "pos")
  variants$chr <- normalize_chr(chr, variants$pos)
  variants
}

require_places <- function(variants, columns = c("chr", "pos")) {
  remedy <- c(
    pos = "position. Give the fit `position`, or the data frame a column `pos`",
    chr = paste("chromosome. Pass `chr` where the function takes it, or give",
                "the data frame a column `chr`")
  )
  for (column in intersect(names(remedy), columns)) {
    unplaced <- variants$variant[is.na(variants[[column]])]
    if (length(unplaced)) {
      stop_h2d2("no_position", "In `x`, ", enumerate(unplaced, 3),
                " came without a ", remedy[[column]], ".")
    }
  }
}

region_codes <- function(variants) {
  keys <- variants[intersect(c("chr", "region"), names(variants))]
  data.table::frankv(keys, ties.method = "dense")
}

# The row of the variant that stood for each one in the fit. It is looked up
# within the region, as QTL regions share variants.
tag_rows <- function(variants) {
  tag_row <- seq_len(nrow(variants))
  tag <- as_text(variants[["tag"]] %||% variants$variant)
  proxies <- which(tag != variants$variant)
  if (length(proxies)) {
    offset <- region_codes(variants) * as.numeric(nrow(variants))
    code <- function(ids) data.table::chmatch(ids, variants$variant)
    found <- match(offset[proxies] + code(tag[proxies]),
                   offset + code(variants$variant))
    tag_row[proxies] <- ifelse(is.na(found), proxies, found)
  }
  tag_row
}

# A run shares each tag's result with its proxies. This gathers it again, on the
# tag's row and theirs.
tag_totals <- function(values, tag_row) {
  totals <- rowsum(as.numeric(values), tag_row, reorder = FALSE, na.rm = TRUE)
  totals[match(tag_row, unique(tag_row))]
}

# The rows in credible sets. `share` divides each set's one causal variant among
# its members by their levels.
set_members <- function(variants, required = FALSE) {
  row <- which(!is.na(variants$cs))
  row <- row[nzchar(as.character(variants$cs[row]))]
  if (required && !length(row)) {
    stop_h2d2("no_sets", "`x` has no credible sets, so there is nothing to ",
              "compare with the annotations.")
  }
  cs <- as.character(variants$cs[row])
  region <- region_codes(variants[row, ])
  # Tables stacked from separate fits number their sets anew in each region.
  if (anyDuplicated(cs[!duplicated(paste(region, cs))])) {
    cs <- paste0(variants$chr[row], "-", variants[["region"]][row], "-", cs)
  }
  level <- variants[["cl"]][row] %||% rep(1, length(row))
  if (anyNA(level)) {
    tag <- tag_rows(variants[row, ])
    level <- tag_totals(level, tag) / tabulate(tag)[tag]
  }
  level <- pmax(level, 1e-9)
  data.frame(row, cs, share = level / stats::ave(level, cs, FUN = sum))
}

# `rows` lists each variant once, in genome order where positions are known;
# `first_row` maps every row to the one listed for its variant.
distinct_in_genome_order <- function(variants) {
  first_row <- seq_len(nrow(variants))
  if (anyDuplicated(variants$variant)) {
    code <- data.table::frankv(variants[c("variant", "chr", "pos")],
                               ties.method = "dense")
    first_row <- match(code, code)
  }
  rows <- order(match(variants$chr, unique(variants$chr)), variants$pos)
  list(rows = rows[first_row[rows] == rows], first_row = first_row)
}

# Codes for groups of variants whose results are about independent: the regions
# or, where regions share variants, all those that start in the same 5 Mb.
independent_blocks <- function(variants) {
  region <- region_codes(variants)
  first_row <- distinct_in_genome_order(variants)$first_row
  if (any(region != region[first_row])) {
    variants$region <- stats::ave(variants$pos, region, FUN = min) %/% 5e6
    region <- region_codes(variants)
  }
  region
}

check_unweighted <- function(x) {
  weights <- if (inherits(x, "h2d2_run")) x$study$variants$weight
  if (inherits(x, c("h2d2", "h2d2_joint"))) weights <- x$prior$a[x$prior$a > 0]
  if (length(unique(weights)) > 1) {
    stop_h2d2(
      "bad_argument", "`x` was fitted with prior weights, so it favours the ",
      "annotations behind them by construction. Use a run without weights."
    )
  }
}
