# A run's state is its `variants` and, as `qc`, the record of those dropped.

# Splits `variants` into those kept and QC rows for the rest.
drop_variants <- function(state, dropped, reason) {
  recorded <- dropped & is_measured(state$variants)
  if (sum(recorded) == sum(is_measured(state$variants))) {
    stop_h2d2("no_variants", "No variant is left: the last ",
              format_count(sum(recorded)), " were dropped as \"", reason,
              "\". Check the chromosome names and the genome build.")
  }
  if (!any(dropped)) {
    return(state)
  }
  name_dropped_signals(state$variants, recorded, reason)
  rows <- take_rows(state$variants, recorded)
  record <- data.frame(id = rows$id, chr = rows$chr, pos = rows$pos,
                       z = rows$z %||% NA_real_,
                       reason = rep(reason, nrow(rows)))
  list(variants = take_rows(state$variants, !dropped),
       qc = stack_tables(list(state$qc, record)))
}

name_dropped_signals <- function(variants, dropped, reason) {
  hits <- significant_variants(list(z = variants[["z"]] %||% 0, p = 1))
  hits <- cbind(hits, take_rows(variants[c("chr", "pos")], hits$row),
                kept = !dropped[hits$row])
  leads <- lost_leads(hits)
  if (length(leads)) {
    inform_h2d2(
      "signals_skipped", "Not fitting ", count_of(length(leads), "signal"),
      " at p < 5e-8 (", reason, "): ", enumerate(variants$id[leads], 20), "."
    )
  }
}

# `unmeasured` is why a variant has no score, or NA.
is_measured <- function(variants) {
  is.na(variants$unmeasured %||% rep(NA, nrow(variants)))
}

empty_qc <- function() {
  data.frame(id = character(), chr = character(), pos = integer(),
             z = numeric(), reason = character())
}

# Fits name their variants, and panels repeat IDs at multi-allelic sites.
distinct_ids <- function(panel, index) {
  ids <- panel$variants$id[index]
  if (!anyDuplicated(ids)) {
    return(ids)
  }
  repeated <- which(ids %in% ids[duplicated(ids)])
  ids[repeated] <- position_ids(take_rows(panel$variants, index[repeated]))
  make.unique(ids)
}

# PLINK marks an unknown chromosome or position with 0.
is_placed <- function(variants) variants$chr != "0" & variants$pos > 0

is_common <- function(maf, min_maf) !is.na(maf) & !is_rare(maf, min_maf)

# Pairs the variants of two references by position and alleles. Gives each of
# `x` its `row` of `y` or NA, and whether it is `turned` to the other allele.
pair_variants <- function(x, y) {
  keys <- c("chr", "pos", "effect_allele", "other_allele")
  same <- match_rows(x[keys], y[keys])
  same[duplicated(same)] <- NA
  swapped <- match_rows(x[keys[c(1, 2, 4, 3)]], y[keys])
  swapped[swapped %in% same | duplicated(swapped) | !is.na(same)] <- NA
  # Where both have one order of alleles, A>AT and AT>A are two variants.
  at <- which(!is.na(swapped))
  if (any(!is.na(same)) &&
        all(nchar(x$effect_allele[at]) != nchar(x$other_allele[at]))) {
    swapped[] <- NA
  }
  list(row = fill_gaps(same, swapped), turned = !is.na(swapped))
}

with_plain_alleles <- function(variants) {
  alleles <- c("effect_allele", "other_allele")
  replace(variants, alleles, lapply(variants[alleles], normalize_allele))
}
