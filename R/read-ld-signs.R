# The sign of a correlation follows the counted alleles, which few files name.
# What is known of them otherwise is the file's `origin`: a list of the `plink`
# version that wrote it (0 if none is evident), its `log` if that is at hand,
# and the `basis` of its signs:
#   "alt"      the order of alleles in the genotype files
#   "minor"    their frequencies; counting major alleles gives the same signs
#   "unknown"  either, as far as can be told
#   "assumed"  taken for "alt", since no log or file points to PLINK
# A basis is `guessed` if the file could well be PLINK's with another one, and
# `stated` if the user gave it.
ld_origin <- function(file, counted) {
  unpacked <- without_packing(file)
  if (grepl("\\.vcor2(\\.bin)?$", unpacked)) stop_squared(file)
  prefix <- sub("\\.(ld|((un)?phased\\.)?vcor1?)(\\.bin)?$", "", unpacked)
  ending <- substring(unpacked, nchar(prefix) + 1)
  log <- if (nzchar(ending)) read_plink_log(paste0(prefix, ".log"))
  has_vars <- file.exists(paste0(unpacked, ".vars"))
  plink <- if (grepl("vcor", ending) || has_vars) 2 else 1 * !is.null(log)
  # A later run with the same --out replaces the log.
  written <- paste0(prefix, ld_ending(log))
  is_own <- written == file || written == unpacked && !file.exists(unpacked)
  if (!is_own) log <- NULL
  if (has_option(log, "r2\\b")) stop_squared(file)
  basis <- counted %||% logged_basis(log, plink)
  list(plink = plink, log = log, basis = basis, stated = !is.null(counted),
       guessed = basis == "assumed" && nzchar(ending))
}

without_packing <- function(file) sub("\\.(gz|zst|bz2|xz)$", "", file)

read_plink_log <- function(path) {
  lines <- if (utils::file_test("-f", path)) {
    as_utf8(readLines(path, 1000, warn = FALSE, skipNul = TRUE))
  }
  if (any(grepl("^PLINK v|^  --", lines))) lines
}

has_option <- function(log, pattern) any(grepl(paste0("^  --", pattern), log))

# The ending of the LD file that a log's run wrote, if it wrote one.
ld_ending <- function(log) {
  line <- grep("^  --r2?(-(un)?phased)?( |$)", log, value = TRUE)[1]
  if (is.na(line) || any(startsWith(log, "Error"))) {
    return("?")
  }
  words <- strsplit(trimws(line), " +")[[1]]
  if_any <- function(modifiers, text) if (any(modifiers %in% words)) text
  kind <- strsplit(words[1], "-")[[1]][4]
  matrix <- paste0(".", kind, ".vcor", if (grepl("2", words[1])) 2 else 1)
  shapes <- c("square", "square0", "triangle", "bin", "bin4")
  paste0(if (is.na(kind)) ".ld" else if_any(shapes, matrix) %||% ".vcor",
         if_any(c("bin", "bin4"), ".bin"), if_any("gz", ".gz"),
         if_any("zs", ".zst"))
}

logged_basis <- function(log, plink) {
  if (plink == 0) {
    return("assumed")
  }
  # PLINK 2 accepts --keep-allele-order, and ignores it.
  keeps_order <- c("(keep-allele-order|real-ref)", "r-.* ref-based")[plink]
  reorders <- "(a[12]|ref|alt1?|reference)-allele|^  --(maj-ref|ref-from-fa)"
  if (is.null(log) || has_option(log, reorders)) {
    "unknown"
  } else if (has_option(log, keeps_order)) {
    "alt"
  } else {
    "minor"
  }
}

# Whether the file counts `ref`, for each of `variants`. `named` is the counted
# allele where the file gives it, and `R` its correlations.
is_turned <- function(R, named, variants, origin, file) {
  named <- named %||% rep(NA_character_, nrow(variants))
  turned <- named == normalize_allele(variants$ref)
  foreign <- which(!turned & named != normalize_allele(variants$alt))
  if (length(foreign)) {
    stop_file(
      file, "its alleles are not those in `variants` for ",
      enumerate(variants$id[foreign]), ". Pass the variants it was made from."
    )
  }
  open <- which(is.na(turned))
  if (origin$basis == "assumed" && any(turned, na.rm = TRUE)) {
    origin$basis <- "unknown"
  }
  claimed <- replace(turned, open, switch(
    origin$basis,
    minor = alt_is_major(variants, open, origin$log), unknown = NA, FALSE
  ))
  is_unsure <- origin$guessed || origin$basis == "assumed" && length(open)
  if (!anyNA(claimed) && !is_unsure) {
    return(claimed)
  }
  panel <- genotypes_beside(variants)
  if (!is.null(panel)) {
    return(turned_by_genotypes(R, turned, panel, file))
  }
  if (anyNA(claimed)) stop_signs(file, origin)
  if (origin$guessed) check_guess(variants, origin, file)
  claimed
}

# Frequencies can show whether counting minor alleles would change any sign.
check_guess <- function(variants, origin, file) {
  if (origin$plink == 2 || is.null(variants[["alt_freq"]])) {
    warn_guessed_signs(file, origin)
  } else if (length(unique(alt_is_major(variants, TRUE))) > 1) {
    stop_signs(file, origin)
  }
}

# The genotypes whose .bim or .pvar file gave `variants`, if they are there.
genotypes_beside <- function(variants) {
  path <- genotypes_path(attr(variants, "path") %||% "")
  panel <- if (!is.null(path)) read_plink(path)
  if (identical(panel$variants$id, variants$id)) panel
}

genotypes_path <- function(table) {
  table <- without_packing(table)
  path <- sub("\\.pvar$", ".pgen", sub("\\.bim$", ".bed", table))
  if (path != table && file.exists(path)) path
}

# Of the alleles that a file may count, those that give the LD of the genotypes.
# `named` is where the file claims to count `ref`, or NA. Windows of neighbours
# hold the strong pairs, whose signs other people share too.
turned_by_genotypes <- function(R, named, panel, file) {
  rows <- seq_along(named)
  major <- (panel_stats(panel, rows)$alt_freq > 0.5) %in% TRUE
  choices <- cbind(named %in% TRUE, fill_gaps(named, major), FALSE, major)
  scores <- lapply(split(rows, rows %/% 500), function(window) {
    product <- R[window, window] * panel_ld(panel, window, "pairwise")
    apply(1 - 2 * choices[window, , drop = FALSE], 2, function(sign) {
      agreement <- product * outer(sign, sign)
      c(sum(agreement, na.rm = TRUE), sum(agreement < -0.25, na.rm = TRUE))
    })
  })
  scores <- Reduce(`+`, scores)
  best <- which.max(scores[1, ])
  if (scores[2, best] > 0) {
    stop_h2d2(
      c("unknown_signs", "bad_file"), "Cannot read '", file, "': nothing ",
      "shows which alleles its signs follow, and neither ALT nor the minor ",
      "alleles give the signs of ", basename(panel$files$path), ". Pass the ",
      "variants that it was made from, or `counted`."
    )
  }
  choices[, best]
}

# By the frequencies in `variants`, or else in the genotypes beside them if
# PLINK's came from the same people. NA where neither tells.
alt_is_major <- function(variants, rows, log = NULL) {
  if (!is.null(variants[["alt_freq"]])) {
    return(as_numbers(variants$alt_freq, "alt_freq")[rows] > 0.5)
  }
  panel <- if (length(rows)) genotypes_beside(variants)
  if (is.null(panel)) {
    return(NA)
  }
  founders <- unlist(regmatches(log, regexec("([0-9]+) founders", log)))
  if (!identical(utils::tail(founders, 1), as.character(panel_size(panel))) ||
        has_option(log, "(read-freq|nonfounders|mind)")) {
    return(NA)
  }
  frequency <- panel_stats(panel, rows)$alt_freq
  # PLINK weighs the sexes differently off the autosomes.
  replace(frequency > 0.5 & !is.na(frequency),
          variants$chr[rows] %in% c("X", "Y", "MT"), NA)
}

# For a matrix that is returned without both alleles of its variants.
check_unlabelled_signs <- function(origin, file) {
  if (origin$basis == "alt" && origin$guessed) warn_guessed_signs(file, origin)
  if (origin$basis %in% c("alt", "assumed")) {
    return(invisible())
  }
  # PLINK 1's own tests, and often its .bim files, count the minor allele too.
  if (origin$plink == 2 && origin$basis == "minor") stop_signs(file, origin)
  warn_h2d2("ld_signs", "In '", file, "' ", sign_trouble(origin))
}

warn_guessed_signs <- function(file, origin) {
  taken <- if (origin$basis == "minor") "major" else "ALT"
  origin$basis <- "unknown"
  warn_h2d2(c("guessed_signs", "ld_signs"), "Taking '", file, "' to count ",
            taken, " alleles, though ", sign_trouble(origin))
}

stop_signs <- function(file, origin) {
  stop_h2d2(c("unknown_signs", "bad_file"), "Cannot read '", file, "': ",
            sign_trouble(origin))
}

sign_trouble <- function(origin) {
  paste0(
    if (origin$basis == "minor") {
      paste("the signs follow allele frequencies, not REF and ALT. If it names",
            "its alleles, pass the .bim or .pvar file as `variants`. ")
    } else {
      paste(
        "neither the file nor a log of its run shows which alleles the signs",
        "follow. If they are those of the .bim or .pvar file, pass",
        "`counted = \"alt\"`. "
      )
    },
    "For major or minor alleles, pass `counted = \"minor\"`, with `alt_freq` ",
    "in `variants` if that has alleles. Or run PLINK again with ",
    c("--keep-allele-order.", "--r-unphased ref-based.")[max(origin$plink, 1)]
  )
}
