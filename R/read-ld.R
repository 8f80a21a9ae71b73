#' Read an LD matrix
#'
#' Reads signed correlations from the files that LD programs write. The format
#' is recognised from the content, and any of them may be compressed with gzip.
#'
#' | Format | Written by |
#' |---|---|
#' | Square or triangular text | PLINK, FINEMAP, LDstore, [write.csv()] |
#' | Square or triangular binary | PLINK's `bin` and `bin4` |
#' | Pair list | PLINK 1.9's `--r`, PLINK 2's `--r-unphased` |
#' | MatrixMarket | `Matrix::writeMM()`, SciPy |
#' | `.bcor`, version 1.1 | LDstore 2 |
#'
#' @section Signs:
#' A correlation's sign depends on which allele is counted, and z-scores must
#' count the same one. PLINK counts the minor allele unless it is run with
#' `--keep-allele-order` (1.9) or `ref-based` (2); a warning is given if its log
#' lies beside the file and shows neither. Files that name their alleles
#' (`.bcor`, and pair lists made by PLINK 2 or with `in-phase`) are turned to
#' the `alt` allele of `variants`. Squared correlations have no sign and are
#' refused.
#'
#' @param file Path of the file.
#' @param variants The variants: a character vector of IDs, a data frame with
#'   `id` and optionally `chr`, `pos`, `alt` and `ref`, or the path of a `.bim`
#'   or `.pvar` file. If the LD file names its variants, these are picked from
#'   it; if not, they must be its rows, in order.
#' @param unlisted Number for the pairs that a pair list omits. A fit needs
#'   every pair, so they are `NA` by default: zeros in place of weak
#'   correlations can create false signals.
#' @return A symmetric numeric matrix, named by variant where IDs are known,
#'   with `NA` for undefined correlations. Where alleles are known, attribute
#'   `"variants"` is a data frame that [harmonize()] takes as its reference.
#'   A `.bcor` file's number of samples is attribute `"n"`.
#' @seealso [ld_matrix()] to compute LD from genotypes.
#' @export
#' @examples
#' file <- tempfile()
#' writeLines(c("1", "0.8 1", "-0.3 -0.2 1"), file)
#' variants <- data.frame(
#'   id = c("rs1", "rs2", "rs3"), chr = 1, pos = c(100, 200, 300),
#'   alt = c("A", "C", "T"), ref = c("G", "T", "G")
#' )
#' R <- read_ld(file, variants)
#'
#' # Line up z-scores with the matrix.
#' gwas <- data.frame(
#'   id = c("rs3", "rs1"), effect_allele = c("G", "A"),
#'   other_allele = c("T", "G"), z = c(2.1, 6.3)
#' )
#' aligned <- harmonize(gwas, attr(R, "variants"))
#' aligned$z
#' R[aligned$index, aligned$index]
read_ld <- function(file, variants = NULL, unlisted = NA) {
  check_file(file)
  if (!identical(is.na(unlisted), TRUE)) check_number(unlisted, -1, 1)
  variants <- as_ld_variants(variants)
  counts_minor <- inspect_plink_output(file)
  # Each reader gives `R` and, if the file has them, `variants` and `n`.
  ld <- switch(ld_format(file),
    bcor = read_bcor(file),
    binary = read_ld_binary(file),
    market = read_matrix_market(file),
    pairs = read_ld_pairs(file, variants, unlisted),
    triangle = read_ld_triangle(file),
    square = read_ld_square(file)
  )
  check_correlations(ld$R, file)
  ld$variants <- ld$variants %||% read_vars_file(file, nrow(ld$R))
  if (counts_minor && is.null(ld$variants[["alt"]])) {
    warn_h2d2(
      "ld_signs", "PLINK's log shows that '", file, "' counts minor alleles, ",
      "which need not be those in the .bim or .pvar file. If they are not, ",
      "run PLINK with --keep-allele-order (1.9) or ref-based (2)."
    )
  }
  if (!is.null(variants)) ld <- pick_ld_variants(ld, variants, file)
  ids <- ld$variants[["id"]]
  has_alleles <- all(c("chr", "pos", "alt", "ref") %in% names(ld$variants))
  structure(
    ld$R, dimnames = if (!is.null(ids)) list(ids, ids),
    variants = if (has_alleles) ld$variants, n = ld[["n"]]
  )
}

as_ld_variants <- function(variants) {
  if (is.null(variants)) {
    return(NULL)
  }
  if (is.character(variants) || is.factor(variants)) {
    is_path <- length(variants) == 1 && grepl("\\.(bim|pvar)$", variants)
    variants <- if (is_path) read_plink_variants(variants) else
      data.frame(id = variants)
  }
  if (!is.data.frame(variants) || !length(variants[["id"]])) {
    stop_argument(
      "variants", "IDs, a data frame with `id`, or a .bim or .pvar file",
      variants
    )
  }
  variants <- as.data.frame(variants)
  variants$id <- as.character(variants$id)
  variants
}

stop_squared <- function(file) {
  stop_file(
    file, "it holds squared correlations, and fine-mapping needs their signs. ",
    "Run PLINK with --r (1.9) or --r-unphased (2)."
  )
}

# A matrix does not say what it holds, but its name and PLINK's log may. Stops
# at r squared, and returns whether the signs are those of minor alleles.
inspect_plink_output <- function(file) {
  ending <- "\\.(ld|((un)?phased\\.)?vcor[12]?)(\\.bin)?(\\.gz)?$"
  if (grepl("\\.vcor2(\\.bin)?(\\.gz)?$", file)) stop_squared(file)
  log <- sub(ending, ".log", file)
  if (log == file || !utils::file_test("-f", log)) {
    return(FALSE)
  }
  lines <- readLines(log, 100, warn = FALSE, skipNul = TRUE)
  has <- function(option) {
    any(grepl(paste0("^  --", option), lines, useBytes = TRUE))
  }
  if (has("r2\\b")) stop_squared(file)
  has("r\\b") && !has("(keep-allele-order|real-ref|a[12]-allele|r.*ref-based)")
}

ld_format <- function(file) {
  connection <- open_file(file, "rb")
  on.exit(close(connection))
  start <- blaming_file(file, readBin(connection, "raw", 4))
  if (identical(start, charToRaw("bcor"))) {
    return("bcor")
  }
  # The first number is 1 or NaN, whose first two bytes are zero.
  if (identical(start[1:2], raw(2)) && length(start) == 4) {
    return("binary")
  }
  lines <- read_top_lines(file, 20)$lines
  if (grepl("^%%MatrixMarket", lines[1], ignore.case = TRUE)) {
    return("market")
  }
  if (any(grepl("\\b(SNP|ID)[_ ]A\\b.*(SNP|ID)[_ ]B\\b", toupper(lines)))) {
    return("pairs")
  }
  widths <- lengths(strsplit(trimws(utils::head(lines, 3)), "[ \t,;]+"))
  if (all(widths == seq_along(widths))) "triangle" else "square"
}

is_unit_diagonal <- function(diagonal) {
  all(abs(diagonal - 1) < ld_tolerance, na.rm = TRUE)
}

# Wide enough for three decimals and for a .bcor file of one byte a value.
ld_tolerance <- 0.01

check_correlations <- function(R, file) {
  largest <- max(max(R, 0, na.rm = TRUE), -min(R, 0, na.rm = TRUE))
  if (largest > 1 + ld_tolerance || !is_unit_diagonal(diag(R))) {
    stop_file(
      file, "it is not a correlation matrix, which has ones on its diagonal ",
      "and nothing beyond -1 and 1. Convert covariances with cov2cor()."
    )
  }
}

# PLINK 2 lists a matrix's variants in a file of their own.
read_vars_file <- function(file, size) {
  path <- paste0(sub("\\.gz$", "", file), ".vars")
  if (file.exists(path)) {
    ids <- read_table_file(path, header = FALSE, text = TRUE)[[1]]
    check_ld_size(size, length(ids), file, paste0("'", path, "'"))
    data.frame(id = ids)
  }
}

check_ld_size <- function(size, listed, file, source) {
  if (size != listed) {
    stop_file(
      file, "it has ", count_of(size, "variant"), ", but ", source, " has ",
      format_count(listed), ". ", truncation_advice
    )
  }
}

pick_ld_variants <- function(ld, variants, file) {
  own <- ld$variants
  if (is.null(own)) {
    check_ld_size(nrow(ld$R), nrow(variants), file, "`variants`")
  } else if (!identical(own$id, variants$id)) {
    at <- match(variants$id, own$id)
    unclear <- is.na(at) | variants$id %in% own$id[duplicated(own$id)]
    if (any(unclear)) {
      stop_file(
        file, "it lacks or repeats ", enumerate(variants$id[unclear]),
        ". Leave such variants out of `variants`."
      )
    }
    ld$R <- ld$R[at, at, drop = FALSE]
    own <- take_rows(own, at)
  }
  if (!all(c("alt", "ref") %in% names(variants))) {
    ld$variants <- own %||% variants
    return(ld)
  }
  turned <- which_turned(own[["alt"]], variants, file)
  ld$R[turned, ] <- -ld$R[turned, ]
  ld$R[, turned] <- -ld$R[, turned]
  ld$variants <- variants
  ld
}

# The variants at which the file counts `ref`.
which_turned <- function(counted, variants, file) {
  turned <- counted == normalize_allele(variants$ref)
  foreign <- which(!turned & counted != normalize_allele(variants$alt))
  if (length(foreign)) {
    stop_file(
      file, "its alleles are not those in `variants` for ",
      enumerate(variants$id[foreign]), ". Pass the variants it was made from."
    )
  }
  if (anyNA(turned) && any(turned, na.rm = TRUE)) {
    warn_h2d2(
      "ld_signs", "'", file, "' does not follow the alleles in `variants`, ",
      "and does not show which it counts for ",
      enumerate(variants$id[is.na(turned)]), ". Their signs may be wrong: ",
      "run PLINK with --keep-allele-order."
    )
  }
  which(turned)
}
