#' Split a genome into nearly independent LD blocks
#'
#' Applies the recursive split of Li, Sham and Zhang (2024): cut where the mean
#' r squared between the two sides is least, while that mean is below `max_r2`
#' and both sides have `min_size` variants. The paper started from pairs of
#' LDetect blocks; this takes stretches of 3 Mb, about the same length, each
#' starting at the last cut.
#'
#' In a panel of 500 people, unlinked variants have a mean r squared of 0.002.
#' That noise is subtracted, so `max_r2` means the same for any panel. At most
#' about 2,000 people are used. Chromosomes run in parallel under
#' [future::plan()].
#'
#' @inheritParams ld_matrix
#' @param max_r2 Number: the largest mean r squared across a cut.
#' @param min_size,max_size Whole numbers: the fewest and the most variants in a
#'   block. A stretch of `max_size` variants is cut at its best point, whatever
#'   the LD there.
#' @param min_maf Number: rarer variants are not used or counted.
#' @return A data frame of `chr`, `start` and `end` (both included) and
#'   `n_variants`, for the `regions` of [h2d2_gwas()]. A chromosome's blocks
#'   leave no gaps.
#' @examples
#' panel <- read_plink(system.file("extdata", "eur.bed", package = "h2d2r"))
#' ld_blocks(panel)
#' @export
ld_blocks <- function(reference, max_r2 = 0.001, min_size = 50, max_size = 8000,
                      min_maf = 0.01, threads = getOption("h2d2r.threads", 2)) {
  panel <- as_panel(reference)
  check_number(max_r2, 0, 1)
  check_number(min_size, 1, whole = TRUE)
  check_number(max_size, 2 * min_size, max_dense_variants, whole = TRUE)
  check_number(min_maf, 0, 0.5)
  check_number(threads, 1, whole = TRUE)
  variants <- panel$variants[c("chr", "pos")]
  variants$index <- seq_len(nrow(variants))
  maf <- minor(panel_stats(panel, variants$index)$alt_freq)
  variants <- take_rows(variants, is_common(maf, min_maf) & is_placed(variants))
  if (!nrow(variants)) {
    stop_h2d2("no_variants", "No variant of the panel has a position and ",
              "reaches `min_maf`.")
  }
  rule <- list(max_r2 = max_r2, min_size = min_size, max_size = max_size)
  variants <- as_one_study(sort_by_position(variants))
  integer_positions(find_blocks(list(panel), variants, threads, rule))
}

default_split_rule <- function() {
  formals(ld_blocks)[c("max_r2", "min_size", "max_size")]
}

as_one_study <- function(variants) {
  own <- intersect(c("index", "z"), names(variants))
  stats::setNames(variants[c("chr", "pos", own)],
                  c("chr", "pos", own_column(own, 1)))
}

# `variants` is sorted by position. It has chr, pos, and for the study of each
# of `panels` its own index and perhaps z. The last block of a chromosome
# reaches the last variant of `extent`.
find_blocks <- function(panels, variants, threads, rule = default_split_rule(),
                        folder = NULL, extent = variants) {
  rows <- rows_by_chromosome(variants$chr)
  variants <- variants[grepl("^(chr$|pos$|index@|z@)", names(variants))]
  blocks <- map_tasks(
    length(rows), function(i) take_rows(variants, rows[[i]]), split_chromosome,
    shared = list(panels = lapply(panels, `[`, "files"), rule = rule,
                  threads = threads),
    folder = folder, label = "blocks"
  )
  failure <- Find(is_failure, blocks)
  if (!is.null(failure)) stop(failure)
  blocks <- stack_tables(blocks)
  is_last <- function(chr) !duplicated(chr, fromLast = TRUE)
  ends <- take_rows(extent[c("chr", "pos")], is_last(extent$chr))
  last <- is_last(blocks$chr)
  blocks$end[last] <- ends$pos[match(blocks$chr[last], ends$chr)]
  blocks
}

split_chromosome <- function(variants, shared) {
  stretch_bp <- 3e6
  rule <- shared$rule
  pos <- variants$pos
  count <- length(pos)
  # `ends` holds the last variant of each block so far. What follows the last
  # cut of a stretch is split again with the next.
  ends <- integer()
  done <- last <- 0
  repeat {
    reach <- max(pos[done + 1] + stretch_bp, pos[last] + stretch_bp / 2)
    last <- min(max(findInterval(reach, pos), last + rule$min_size),
                done + rule$max_size, count)
    rows <- (done + 1):last
    is_full <- length(rows) == rule$max_size && last < count
    cuts <- split_stretch(take_rows(variants, rows), is_full, shared)
    if (is_full && !length(cuts)) {
      stop_h2d2(
        "bad_file", "Too many variants share position ", variants$chr[1], ":",
        format_count(pos[last]), " for blocks to be cut between positions."
      )
    }
    ends <- c(ends, done + cuts)
    done <- max(done, ends)
    if (last == count) break
  }
  for (k in seq_along(shared$panels)) {
    own <- lapply(c(index = "index", z = "z"), function(field) {
      variants[[own_column(field, k)]]
    })
    if (is.null(own$z)) next
    ends <- spare_signals(ends, list2DF(own),
                          list(panel = shared$panels[[k]], rule = rule))
  }
  data.frame(
    chr = variants$chr[1], start = c(1, pos[ends] + 1),
    end = pos[c(ends, count)], n_variants = diff(c(0, ends, count))
  )
}

# A low mean r squared can hide a few strong pairs, and a signal among them
# would give a set on both sides of the cut. Returns `ends` without such cuts,
# while blocks stay within twice the largest size.
spare_signals <- function(ends, variants, shared) {
  size <- abs(variants$z)
  bounds <- c(ends, nrow(variants))
  kept <- integer()
  for (i in seq_along(ends)) {
    first <- max(kept, 0) + 1
    left <- strongest_rows(first:bounds[i], size)
    right <- strongest_rows((bounds[i] + 1):bounds[i + 1], size)
    R <- panel_ld(shared$panel, variants$index[c(left, right)], threads = 1)
    r <- abs(R[seq_along(left), length(left) + seq_along(right)])
    leaks <- beyond_chance(r, panel_size(shared$panel)) &
      r * c(outer(size[left], size[right], pmax)) > least_linked_z
    if (!any(leaks) || bounds[i + 1] - first >= 2 * shared$rule$max_size) {
      kept <- c(kept, ends[i])
    }
  }
  kept
}

split_stretch <- function(variants, must_split, shared) {
  indexes <- variants[own_column("index", seq_along(shared$panels))]
  panels <- unique(unname(Map(list, shared$panels, indexes)))
  panels <- Filter(function(x) !all(is.na(x[[2]])), panels)
  calls <- lapply(panels, function(x) stretch_calls(x[[1]], x[[2]]))
  cpp_split_blocks(calls, variants$pos, shared$rule$max_r2,
                   shared$rule$min_size, must_split, shared$threads)
}

# `index` is NA at the variants that this panel lacks.
stretch_calls <- function(panel, index) {
  packed <- panel_packed(panel, index[!is.na(index)])
  people <- panel_size(panel)
  # A mean over many pairs is precise long before a biobank is used up.
  most_bytes <- 512
  if (nrow(packed) > most_bytes) {
    spread <- round(seq(1, nrow(packed) - 1, length.out = most_bytes))
    packed <- packed[spread, , drop = FALSE]
    people <- 4 * most_bytes
  }
  list(packed = packed, people = people, before = c(0L, cumsum(!is.na(index))))
}
