# The sign of a correlation follows the counted alleles, which few files name.
# What is known of them otherwise is the file's `origin`: a list of the `plink`
# version that wrote it (0 if none is evident), its `log` if that is at hand,
# and the `basis` of its signs:
#   "alt"      the order of alleles in the genotype files
#   "minor"    their frequencies; counting major alleles gives the same signs
#   "unknown"  either, as far as can be told
#   "assumed"  taken for "alt", since nothing points to PLINK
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
  list(plink = plink, log = log, basis = counted %||% logged_basis(log, plink))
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
# allele where the file gives it.
is_turned <- function(named, variants, origin, file) {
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
  turned[open] <- switch(
    origin$basis,
    minor = alt_is_major(variants, open, origin$log), unknown = NA, FALSE
  )
  if (anyNA(turned)) stop_signs(file, origin)
  turned
}

# By the frequencies in `variants`, or else in the .bed file beside them if
# PLINK's came from the same people. NA where neither tells.
alt_is_major <- function(variants, rows, log) {
  if (!is.null(variants[["alt_freq"]])) {
    return(as_numbers(variants$alt_freq, "alt_freq")[rows] > 0.5)
  }
  bed <- sub("\\.bim$", ".bed", attr(variants, "path") %||% "")
  if (!length(rows) || !endsWith(bed, ".bed") || !file.exists(bed)) {
    return(NA)
  }
  panel <- read_plink(bed)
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
  if (origin$basis %in% c("alt", "assumed")) {
    return(invisible())
  }
  # PLINK 1's own tests, and often its .bim files, count the minor allele too.
  if (origin$plink == 2 && origin$basis == "minor") stop_signs(file, origin)
  warn_h2d2("ld_signs", "In '", file, "' ", sign_trouble(origin))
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
