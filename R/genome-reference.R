# A GWAS takes its LD from a reference: a genotype panel or an LD store. Both
# have `variants` and `files`, and workers are sent only `files`.
as_gwas_reference <- function(reference, regions) {
  if (is.function(reference)) {
    return(store_of_function(reference, regions))
  }
  files <- list_ld_files(reference)
  if (!is.null(files)) {
    return(store_of_files(files))
  }
  if (!is.character(reference) && !inherits(reference, "h2d2_panel")) {
    stop_argument("reference", paste(
      "a panel from read_plink(), a folder or table of LD matrices, or a",
      "function that returns a region's LD"
    ), reference)
  }
  as_panel(reference)
}

# All that a run asks of a reference. `index` holds rows of its variants, and
# `variants` is part of a study's table.
#   catalogue()              what harmonize() aligns to
#   stats(index)             alt_freq, missing_rate and hwe_p, or NA
#   fingerprint(index)       what tells it from another when a run resumes
#   blocks(variants, threads, folder)   the default regions
#   reach(variants)          the positions between which all have LD with these
#   ld(variants, threads)    their LD, as from new_ld(), with any genotypes'
#                            `variance`
#   signal_ld(variants, strong, spans, threads)   a function that gives the
#                            correlations among any of the `strong` rows of the
#                            regions with these `spans`
ld_source <- function(reference) {
  if (is_store(reference)) store_source(reference) else panel_source(reference)
}

is_store <- function(reference) inherits(reference$files, "h2d2_ld_parts")

panel_source <- function(panel) {
  list(
    catalogue = function() panel,
    stats = function(index) panel_quality(panel, index),
    fingerprint = function(index) panel_fingerprint(panel, index),
    blocks = function(variants, threads, folder) {
      measured <- as_one_study(take_rows(variants, is_measured(variants)))
      find_blocks(list(panel), measured, threads, folder = folder,
                  extent = variants)
    },
    reach = function(variants) c(0, Inf),
    ld = function(variants, threads) {
      people <- panel_size(panel)
      check_locus_size(nrow(variants), people / 2)
      packed <- panel_packed(panel, variants$index)
      ld <- ld_of_panel(cpp_calls_matrix(packed, people, threads), variants$maf)
      ld$variance <- call_variance(packed, people)
      ld
    },
    signal_ld = function(variants, strong, spans, threads) {
      function(rows) panel_ld(panel, variants$index[rows], threads = threads)
    }
  )
}

# It is 2 f (1 - f) only under random mating, and twice that in inbred lines.
call_variance <- function(packed, people) {
  stats <- cpp_call_stats(packed, people)
  variance <- 4 * stats$alt_freq * (1 - stats$alt_freq) -
    stats$heterozygotes / round(people * (1 - stats$missing_rate))
  replace(variance, variance <= 0, NA)
}

store_source <- function(store) {
  parts <- store$files
  list(
    catalogue = function() store$variants,
    stats = function(index) {
      unknown <- rep(NA_real_, length(index))
      list(alt_freq = store$variants[["alt_freq"]][index] %||% unknown,
           missing_rate = unknown, hwe_p = unknown)
    },
    fingerprint = function(index) as.list(parts)[c("digest", "counted")],
    blocks = function(variants, threads, folder) {
      cores <- data.frame(chr = parts$chr, start = parts$from, end = parts$to)
      filled_regions(cores, variants)
    },
    reach = function(variants) {
      part <- covering_part(parts, variants)
      c(part$start, part$end)
    },
    ld = function(variants, threads) {
      part <- covering_part(parts, variants) %||% stop_uncovered(variants)
      ld <- ld_from_matrix(part_ld(part, variants), variants$variant, threads)
      ld$maf <- if (!all(is.na(variants$maf))) variants$maf
      ld
    },
    signal_ld = function(variants, strong, spans, threads) {
      stored_signal_ld(parts, variants, strong, spans)
    }
  )
}

stop_uncovered <- function(variants) {
  stop_h2d2(
    "bad_argument", "No one matrix of `reference` spans ", variants$chr[1], ":",
    paste(format_count(range(variants$pos)), collapse = "-"), ". Give smaller ",
    "`regions`, or none to follow the matrices."
  )
}

# A matrix is slow to read, so each is read once, and only if it holds strong
# variants of another region. A variant's column comes from its region's matrix
# and is zero beyond it, so that a region's guests are always within its reach.
stored_signal_ld <- function(parts, variants, strong, spans) {
  all_strong <- unique(unlist(strong))
  pos <- variants$pos[all_strong]
  held <- Map(function(own, first, last) {
    part <- covering_part(parts, take_rows(variants, c(first, last)))
    near <- all_strong[pos >= part$start & pos <= part$end]
    if (length(near) > length(own)) {
      R <- part_ld(part, take_rows(variants, near))[, match(own, near)]
      list(rows = near, columns = own,
           R = matrix(replace(R, is.na(R), 0), length(near)))
    }
  }, strong, spans$first, spans$last)
  function(rows) {
    R <- diag(length(rows))
    for (block in Filter(length, held)) {
      i <- match(rows, block$rows)
      j <- match(rows, block$columns)
      R[!is.na(i), !is.na(j)] <- block$R[i[!is.na(i)], j[!is.na(j)]]
    }
    R
  }
}
