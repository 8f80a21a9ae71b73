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
#' | Sparse `.npz`, with its variants in a `.gz` or `.parquet` | PolyFun |
#'
#' @section Signs:
#' A correlation's sign depends on which allele is counted, and z-scores must
#' count the same one. PLINK counts by frequency (minor alleles in 1.9, major in
#' 2, which give the same signs) unless it is run with `--keep-allele-order`
#' (1.9) or `ref-based` (2). PLINK 2 ignores `--keep-allele-order`.
#'
#' The matrix is turned to the `alt` alleles of `variants`, going by:
#' 1. The alleles that the file names as counted: `.bcor`, `.npz`, and pair
#'    lists made with `in-phase`.
#' 2. `counted`, or else PLINK's log if it lies beside the file and is of the
#'    run that wrote it. Signs that follow frequencies need PLINK 2's `MAJ`
#'    columns, `alt_freq` in `variants`, or the genotypes.
#' 3. The genotypes, if `variants` is a `.bim` or `.pvar` file with its `.bed`
#'    or `.pgen` file beside it. The alleles that give their signs are taken,
#'    and the file is refused if none do.
#'
#' With none of these, a `.ld` file is taken to count `alt` and PLINK 2's
#' default pair list the alleles that it lists, with a warning. The first is
#' refused if `alt_freq` shows that minor alleles would give other signs, as is
#' PLINK's other output. A file that shows no sign of PLINK counts `alt`.
#'
#' If `variants` gives no alleles, PLINK 2's output by frequency is refused, and
#' other doubts give a warning. Squared correlations have no sign and are
#' refused.
#'
#' @param file Path of the file.
#' @param variants The variants: a character vector of IDs, a data frame with
#'   `id` and optionally `chr`, `pos`, `alt`, `ref` and `alt_freq`, or the path
#'   of a `.bim` or `.pvar` file. If the LD file names its variants, these are
#'   picked from it; if not, they must be its rows, in order.
#' @param unlisted Number for the pairs that a pair list omits. A fit needs
#'   every pair, so they are `NA` by default: zeros in place of weak
#'   correlations can create false signals.
#' @param counted `NULL`, or a string that says which alleles a file that does
#'   not name them counts: `"alt"` (or all `ref`), or `"minor"` (or all major).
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
read_ld <- function(file, variants = NULL, unlisted = NA, counted = NULL) {
  check_file(file)
  if (!identical(is.na(unlisted), TRUE)) check_number(unlisted, -1, 1)
  variants <- as_ld_variants(variants)
  if (!is.null(counted)) counted <- check_choice(counted, c("alt", "minor"))
  origin <- ld_origin(file, counted)
  # Each reader gives `R` and, if the file has them, `variants`, `n` and
  # a better `origin`.
  ld <- switch(ld_format(file),
    bcor = read_bcor(file),
    npz = read_ld_npz(file, variants),
    binary = read_ld_binary(file),
    market = read_matrix_market(file),
    pairs = read_ld_pairs(file, variants, unlisted, origin),
    triangle = read_ld_triangle(file),
    square = read_ld_square(file)
  )
  check_correlations(ld$R, file)
  ld$variants <- ld$variants %||% read_vars_file(file, nrow(ld$R))
  origin <- ld$origin %||% origin
  if (!is.null(variants)) ld <- pick_ld_variants(ld, variants, origin, file)
  is_labelled <- all(c("alt", "ref") %in% names(ld$variants))
  if (!is_labelled && is.null(counted)) check_unlabelled_signs(origin, file)
  ids <- ld$variants[["id"]]
  has_alleles <- is_labelled && all(c("chr", "pos") %in% names(ld$variants))
  structure(
    ld$R, dimnames = if (!is.null(ids)) list(ids, ids),
    variants = if (has_alleles) `attr<-`(ld$variants, "path", NULL),
    n = ld[["n"]]
  )
}

as_ld_variants <- function(variants) {
  if (is.null(variants)) {
    return(NULL)
  }
  if (is.character(variants) || is.factor(variants)) {
    is_path <- length(variants) == 1 &&
      grepl("\\.(bim|pvar)$", without_packing(variants))
    variants <- if (is_path) {
      structure(name_plink_variants(read_plink_variants(variants)),
                path = variants)
    } else {
      data.frame(id = variants)
    }
  }
  if (!is.data.frame(variants) || !length(variants[["id"]])) {
    stop_argument(
      "variants", "IDs, a data frame with `id`, or a .bim or .pvar file",
      variants
    )
  }
  variants <- as.data.frame(variants)
  variants$id <- as_text(variants$id)
  variants
}

stop_squared <- function(file) {
  stop_file(
    file, "it holds squared correlations, and fine-mapping needs their signs. ",
    "Run PLINK with --r (1.9) or --r-unphased (2)."
  )
}

ld_format <- function(file) {
  if (packing_of(file) == "zip") {
    return("npz")
  }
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
  lines <- top_lines(file, 20)
  if (grepl("^%%MatrixMarket", lines[1], ignore.case = TRUE)) {
    return("market")
  }
  names_id <- function(end) {
    grepl(paste0("\\b(SNP|ID)[_ ]", end, "\\b"), toupper(lines))
  }
  if (any(names_id("A") & names_id("B"))) {
    return("pairs")
  }
  widths <- lengths(strsplit(trimws(utils::head(lines, 3)), "[ \t,;]+"))
  if (all(widths == seq_along(widths))) "triangle" else "square"
}

check_correlations <- function(R, file) {
  if (!holds_correlations(R)) {
    stop_file(
      file, "it is not a correlation matrix, which has ones on its diagonal ",
      "and nothing beyond -1 and 1. Convert covariances with cov2cor()."
    )
  }
}

# PLINK 2 lists a matrix's variants in a file of their own.
read_vars_file <- function(file, size) {
  path <- paste0(without_packing(file), ".vars")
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

pick_ld_variants <- function(ld, variants, origin, file) {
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
  turned <- which(is_turned(ld$R, own[["alt"]], variants, origin, file))
  ld$R[turned, ] <- -ld$R[turned, ]
  ld$R[, turned] <- -ld$R[, turned]
  ld$variants <- variants
  ld
}
