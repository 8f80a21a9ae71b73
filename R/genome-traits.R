# Summary statistics of many molecular traits are one run, with a region for
# each trait. Each variant is aligned to the panel once, however many traits
# have it.

# Adds the `number` of each row's variant to a study of several traits, and the
# `order` of a SNP's alleles as 1 or -1. An ID counts only without a position,
# since the eQTL Catalogue repeats a row for each of a variant's IDs.
number_variants <- function(study) {
  if (is.null(study[["trait"]])) {
    return(study)
  }
  alleles <- study[c("effect_allele", "other_allele")]
  bases <- lapply(alleles, match, c("A", "C", "G", "T"))
  turned <- which(bases[[1]] > bases[[2]])
  alleles[turned, ] <- alleles[turned, 2:1]
  study$order <- replace(rep(1L, nrow(study)), turned, -1L)
  study$number <- first_seen(c(
    study[c("chr", "pos")], alleles,
    list(id = replace(study$id, !is.na(study$pos), NA))
  ))
  study
}

# Each variant's strongest row. Standard errors of different traits cannot be
# compared, so QC sees none. `beta` holds the variant's number, which comes out
# of harmonize() with the sign that aligns it.
distinct_variants <- function(study) {
  if (is.null(study[["trait"]])) {
    return(study)
  }
  rows <- order(study$number, -abs(study$z))
  distinct <- take_rows(study, rows[!duplicated(study$number[rows])])
  distinct$beta <- as.double(distinct$number * distinct$order)
  distinct$se <- NA_real_
  structure(distinct, checked = TRUE, a1_assumed = attr(study, "a1_assumed"))
}

# The `regions`, and their `variants` one region after another. `aligned` are
# the distinct variants that are left, and the panel's unmeasured ones.
trait_regions <- function(study, aligned, observed_only) {
  at <- match(study$number, abs(aligned$beta))
  rows <- which(!is.na(at) & !is.na(study$z) & !is.na(study$trait))
  rows <- without_repeats(rows, study, at)
  rows <- rows[order(at[rows])]
  group <- first_seen(list(study$trait[rows], aligned$chr[at[rows]]))
  scored <- unname(split(rows, group))
  spans <- lapply(scored, function(rows) {
    if (observed_only) at[rows] else at[rows[1]]:at[rows[length(rows)]]
  })
  sizes <- lengths(spans)
  variants <- take_rows(aligned, unlist(spans))
  source <- unlist(Map(function(span, rows) rows[match(span, at[rows])],
                       spans, scored))

  sign <- sign(variants$beta) * study$order[source]
  own <- c("z", "beta", "se", "p", "n", "eaf", "z_error")
  variants[own] <- take_rows(study[own], source)
  variants[c("z", "beta")] <- variants[c("z", "beta")] * sign
  variants$eaf <- turn_frequency(variants$eaf, sign %in% -1)
  variants$unmeasured <-
    add_reason(variants$unmeasured, is.na(source), "not in the study")

  last <- cumsum(sizes)
  first <- last - sizes + 1L
  label <- study$trait[vapply(scored, `[`, 0L, 1)]
  chr <- variants$chr[first]
  in_trans <- label %in% label[duplicated(label)]
  label[in_trans] <- paste0(label, ":", chr)[in_trans]
  list(variants = variants,
       regions = data.frame(region = label, chr, start = variants$pos[first],
                            end = variants$pos[last], first, last))
}

without_repeats <- function(rows, study, at) {
  pair <- first_seen(list(study$trait[rows], at[rows]))
  z <- study$z[rows] * study$order[rows]
  differs <- rows[z != z[match(pair, pair)]]
  if (length(differs)) {
    stop_h2d2(
      "several_results", "Trait ", study$trait[differs[1]], " has more than ",
      "one result for variant ", study$id[differs[1]], ". Pass the rows of ",
      "one tissue or condition."
    )
  }
  rows[!duplicated(pair)]
}
