# Variants sorted along one axis on which chromosomes follow each other.
position_index <- function(variants) {
  chromosomes <- unique(variants$chr)
  place <- genome_place(chromosomes, variants$chr, variants$pos)
  rows <- order(place)
  list(chromosomes = chromosomes, rows = rows, place = place[rows])
}

genome_place <- function(chromosomes, chr, pos) {
  genome_offset(data.table::chmatch(chr, chromosomes), pos)
}

genome_offset <- function(group, pos) group * 2^33 + pmin(pmax(pos, 0), 2^32)

# Interval i holds the sorted variants after `before[i]`, up to `last[i]`.
index_ranges <- function(index, intervals) {
  place <- function(pos) genome_place(index$chromosomes, intervals$chr, pos)
  before <- findInterval(place(intervals$start), index$place, left.open = TRUE)
  last <- findInterval(place(intervals$end), index$place)
  hit <- which(last > before)
  list(interval = hit, before = before[hit], last = last[hit])
}

# Every pair of an interval and a variant in it, as their row numbers.
variants_in <- function(index, intervals) {
  ranges <- index_ranges(index, intervals)
  count <- ranges$last - ranges$before
  list(interval = rep(ranges$interval, count),
       variant = index$rows[sequence(count, ranges$before + 1L)])
}

# The rows of the variants in any interval. Each is listed once, so memory does
# not grow with how deeply the intervals overlap.
variants_covered <- function(index, intervals) {
  ranges <- index_ranges(index, intervals)
  rising <- order(ranges$before)
  last <- cummax(ranges$last[rising])
  before <- pmax(ranges$before[rising], c(0L, last)[seq_along(last)])
  index$rows[sequence(last - before, before + 1L)]
}

# Every pair of overlapping intervals, as their rows of `x` and `y`.
overlapping_intervals <- function(x, y) {
  keys <- c("chr", "start", "end")
  keyed <- function(intervals) {
    table <- data.table::as.data.table(intervals[keys])
    data.table::set(table, j = "row", value = seq_len(nrow(table)))
    data.table::setkeyv(table, keys)
  }
  pairs <- data.table::foverlaps(keyed(x), keyed(y), nomatch = NULL)
  list(x = pairs$i.row, y = pairs$row)
}

# Numbered chromosomes first, and the same in every locale.
sort_by_position <- function(table, position = "pos") {
  names <- unique(table$chr)
  names <- names[order(strtoi(names, 10), names, method = "radix")]
  take_rows(table, order(match(table$chr, names), table[[position]]))
}

rows_by_chromosome <- function(chr) {
  split(seq_along(chr), factor(chr, unique(chr)))
}

# The first and last of the sorted `variants` in each region. The last is the
# smaller for an empty region.
region_spans <- function(regions, variants) {
  ranges <- index_ranges(position_index(variants), regions)
  filled <- function(x) replace(integer(nrow(regions)), ranges$interval, x)
  data.frame(first = filled(ranges$before) + 1L, last = filled(ranges$last))
}

# How many regions hold each of the sorted `variants`.
region_depth <- function(regions, variants) {
  spans <- region_spans(regions, variants)
  count <- nrow(variants)
  cumsum(tabulate(spans$first, count) - tabulate(spans$last + 1L, count))
}
