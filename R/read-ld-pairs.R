# PLINK's table of pairs, for the `wanted` variants or else all that it lists.
read_ld_pairs <- function(file, wanted, unlisted, origin) {
  is_known <- function(names) grepl("^(snp|id)[ab]$", name_key(names))
  layout <- table_layout(file, is_known = is_known)
  keys <- name_key(layout$names)
  keys <- sub("^(un)?phasedr", "r", sub("^snp", "id", sub("^bp", "pos", keys)))
  keys <- sub("^chrom", "chr", keys)
  if (!"alta" %in% keys) keys <- sub("^alt1", "alt", keys)
  if (!"r" %in% keys && "r2" %in% keys) stop_squared(file)
  if (!all(c("ida", "idb", "r") %in% keys) || !layout$has_rows) {
    stop_file(file, "a pair list needs rows of SNP_A, SNP_B and R, or of ",
              "ID_A, ID_B and UNPHASED_R.")
  }
  pairs <- read_table_file(
    file, text = grep("^(id|maj|nonmaj|ref|alt)[ab]$", keys), layout = layout
  )
  names(pairs) <- keys
  pairs$r <- as_numbers(pairs$r, "R")
  origin$guessed <- origin$basis == "assumed" && !"phase" %in% keys
  if ("ida" %in% name_key(layout$names)) origin <- vcor_origin(origin, keys)
  variants <- paired_variants(pairs, origin$basis, file)
  if (!is.null(wanted)) {
    at <- match(wanted$id, variants$id)
    if (all(is.na(at))) stop_file(file, "it lists none of `variants`.")
    variants <- take_rows(variants, at)
    # A variant in no pair has no signs to get wrong.
    for (column in intersect(names(variants), names(wanted))) {
      variants[[column]][is.na(at)] <- as.vector(wanted[[column]])[is.na(at)]
    }
    variants <- take_rows(variants, which(!duplicated(variants$id)))
  }
  list(R = fill_pairs(pairs, variants$id, unlisted, file), variants = variants,
       origin = origin)
}

# PLINK 2 must list the alleles that it counts, but `allow-ambiguous-allele`
# lets it list any. So the columns tell only if its log lacks that option.
# Without a log, those of one of its two defaults give a guess.
vcor_origin <- function(origin, keys) {
  origin$plink <- 2
  if (origin$basis == "assumed") origin$basis <- "unknown"
  listed <- setdiff(grep("a$", keys, value = TRUE), "provisionalrefa")
  alleles <- intersect(c("maja", "nonmaja", "refa", "alta"), listed)
  is_telling <- if (is.null(origin$log)) {
    identical(listed, c("chra", "posa", "ida", alleles[1]))
  } else {
    !has_option(origin$log, "r-.* allow-ambiguous")
  }
  origin$guessed <- FALSE
  if (is_telling && length(alleles) == 1 && !origin$stated) {
    origin$guessed <- is.null(origin$log)
    origin$basis <- switch(alleles, maja = "minor", refa = "alt", origin$basis)
  }
  origin
}

fill_pairs <- function(pairs, ids, unlisted, file) {
  check_dense_size(length(ids), "Pass the ones that you need as `variants`.")
  at <- cbind(match(pairs$ida, ids), match(pairs$idb, ids))
  rows <- which(at[, 1] != at[, 2])
  at <- at[rows, , drop = FALSE]
  R <- matrix(as.double(unlisted), length(ids), length(ids))
  R[at] <- R[at[, 2:1, drop = FALSE]] <- pairs$r[rows]
  diag(R) <- 1
  if (is.na(unlisted) && anyNA(R)) {
    warn_h2d2(
      "incomplete_ld", "'", file, "' omits ", format_count(sum(is.na(R)) / 2),
      " of ", count_of(choose(length(ids), 2), "pair"), ", which are left NA. ",
      "Have PLINK write a square matrix, or call read_ld() with `unlisted = 0`."
    )
  }
  R
}

# The variants of a pair list in genome order, with what it tells of each.
paired_variants <- function(pairs, basis, file) {
  both <- function(stem) {
    c(pairs[[paste0(stem, "a")]], pairs[[paste0(stem, "b")]])
  }
  id <- both("id")
  first <- match(id, id)
  pos <- as_positions(both("pos"), "position")
  if (anyNA(id) || any(pos != pos[first], na.rm = TRUE)) {
    stop_file(file, "its variants do not have unique IDs. Name them with ",
              "plink2 --set-all-var-ids '@:#:$r:$a', or write a square matrix.")
  }
  rows <- which(first == seq_along(id))
  variants <- list(id = id[rows])
  if (!is.null(both("chr"))) variants$chr <- normalize_chr(both("chr")[rows])
  variants$pos <- pos[rows]

  alleles <- paired_alleles(pairs, both, basis)
  if (!is.null(alleles$alt)) {
    known <- which(!is.na(alleles$alt))
    at <- known[match(variants$id, id[known])]
    variants$alt <- normalize_allele(alleles$alt[at])
    if (!is.null(alleles$ref)) variants$ref <- normalize_allele(alleles$ref[at])
  }
  place <- variants[intersect(c("chr", "pos"), names(variants))]
  take_rows(variants, do.call(order, c(unname(place), list(seq_along(rows)))))
}

# The counted allele (`alt`) and the other (`ref`), for every A and then every
# B. Counting the other allele of all variants gives the same correlations.
paired_alleles <- function(pairs, both, basis) {
  if (!is.null(pairs[["phase"]])) {
    return(alleles_from_phase(pairs$phase, pairs$r))
  }
  columns <- switch(basis, minor = c("nonmaj", "maj"), alt = c("alt", "ref"))
  named <- Filter(length, lapply(columns, both))
  stats::setNames(named, c("alt", "ref")[seq_along(named)])
}

# "GT/AC" says that A's counted allele G goes with T, which is B's counted
# allele if r is positive. Longer alleles cannot be told apart.
alleles_from_phase <- function(phase, r) {
  phase[nchar(phase) != 5 | r == 0] <- NA
  base <- function(at) map_distinct(phase, function(x) substr(x, at, at))
  list(
    alt = c(base(1), ifelse(r > 0, base(2), base(5))),
    ref = c(base(4), ifelse(r > 0, base(5), base(2)))
  )
}
