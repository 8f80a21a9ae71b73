# Moves a study to the panel's genome build through a UCSC chain file.

# The study with its own `study_pos`, and NA where a position has no match.
lift_study <- function(study, chain) {
  blocks <- read_chain(chain)
  chr <- rep(NA_character_, nrow(study))
  pos <- rep(NA_integer_, nrow(study))
  reversed <- logical(nrow(study))
  for (rows in rows_by_chromosome(study$chr)) {
    here <- take_rows(blocks, which(blocks$chr == study$chr[rows[1]]))
    at <- findInterval(study$pos[rows] - 1, here$start)
    at[at == 0] <- NA
    offset <- study$pos[rows] - 1 - here$start[at]
    at[which(offset >= here$size[at])] <- NA
    chr[rows] <- here$to_chr[at]
    pos[rows] <- as.integer(here$to_pos[at] + here$step[at] * offset)
    reversed[rows] <- here$step[at] < 0
  }
  # An indel on the other strand has another anchor base, and will not match.
  rows <- which(reversed)
  for (allele in c("effect_allele", "other_allele")) {
    study[[allele]][rows] <- chartr("ACGT", "TGCA", study[[allele]][rows])
  }
  study$study_pos <- study$pos
  study$chr <- chr
  study$pos <- pos
  study
}

# The aligned blocks, in order: `chr`, `start` (from 0) and `size` in the old
# build, and the `to_chr` and `to_pos` (from 1) of their first base in the new,
# along which they run by `step`.
read_chain <- function(file) {
  lines <- trimws(with_unpacked(check_file(file, "chain"), text_lines))
  lines <- lines[nzchar(lines) & !startsWith(lines, "#")]
  fields <- strsplit(lines, "[ \t]+")
  is_head <- startsWith(lines, "chain")
  ends_chain <- c(is_head[-1], TRUE)
  if (!isTRUE(is_head[1]) || any(lengths(fields[is_head]) < 12) ||
        any((lengths(fields) != 3 - 2 * ends_chain)[!is_head])) {
    stop_file(file, "it is not a whole chain file, such as UCSC's ",
              "hg38ToHg19.over.chain.gz. ", truncation_advice)
  }
  chain <- cumsum(is_head)[!is_head]
  head <- lapply(data.table::transpose(fields[is_head]), `[`, chain)
  # A block's size, then the gaps that follow it in the old and the new build.
  block <- lapply(data.table::transpose(c(fields[!is_head], list(rep("0", 3))),
                                        fill = "0"),
                  function(x) as_numbers(x[-length(x)], "size"))
  start <- function(first, gap) {
    before <- cumsum(block[[1]] + gap) - block[[1]] - gap
    as_numbers(first, "start") + before - before[match(chain, chain)]
  }
  to_start <- start(head[[11]], block[[3]])
  reversed <- head[[10]] == "-"
  blocks <- data.frame(
    chr = normalize_chr(head[[3]]), start = start(head[[6]], block[[2]]),
    size = block[[1]], to_chr = normalize_chr(head[[8]]),
    to_pos = ifelse(reversed, as_numbers(head[[9]], "size") - to_start,
                    to_start + 1),
    step = 1 - 2 * reversed
  )
  take_rows(blocks, order(blocks$start))
}
