#' Open PLINK or VCF genotypes
#'
#' Reads the variant and sample tables of a PLINK 1 (`.bed`, `.bim`, `.fam`) or
#' PLINK 2 (`.pgen`, `.pvar` or `.pvar.zst`, `.psam`) file set, or of a VCF or
#' BCF file. Genotypes stay on disk and are read a region at a time, so the
#' files must stay where and as they are.
#'
#' Dosages are used as they are by [h2d2_qtl()], and rounded to the nearest call
#' for LD and frequencies. A multi-allelic site gives a variant for each
#' alternative allele. Haploid calls count as homozygous.
#'
#' PLINK 2 files need the pgenlibr package, and BCF files the program bcftools.
#' A VCF gives dosages (`DS`) where it has them, and otherwise calls (`GT`); it
#' needs no index. Each R process that uses one first packs it into its
#' temporary folder, so for many workers convert it with `plink2 --make-pgen`.
#' A BGEN file gives an error with the command that converts it.
#'
#' @param prefix Character: the path of a VCF or BCF file, or of PLINK files
#'   with or without an extension. Give several for a panel split by chromosome;
#'   they must hold the same people in the same order.
#' @param keep `NULL` for everyone, or the people to use: a character vector of
#'   their individual IDs, the path of a file that lists them as for PLINK's
#'   `--keep`, or populations such as `"EUR"` that a column of the `.psam` or
#'   `.fam` file names. Everyone's genotypes are still read, so for a small part
#'   of a biobank it is quicker to write new files.
#' @param populations `NULL`, or a data frame or file of IDs and populations, in
#'   which `keep` is then looked up.
#' @return An `h2d2_panel`, a list that includes
#'   * `variants`: a data frame of `id`, `chr`, `pos`, `alt` (the counted
#'     allele, column 5 of a `.bim` file) and `ref`. A variant without an ID is
#'     named `chr:pos:ref:alt`.
#'   * `samples`: a data frame of `fid` and `iid`.
#' @seealso [ld_matrix()], [ld_blocks()], [h2d2_gwas()]
#' @examples
#' panel <- read_plink(system.file("extdata", "eur.bed", package = "h2d2r"))
#' panel
#' head(panel$variants)
#' @export
read_plink <- function(prefix, keep = NULL, populations = NULL) {
  if (!is.character(prefix) || !length(prefix) || anyNA(prefix)) {
    stop_argument("prefix", "the path of a PLINK file set or a VCF", prefix)
  }
  sets <- lapply(prefix, read_plink_set)
  samples <- sets[[1]]$samples
  differs <- !vapply(sets, function(set) identical(set$samples, samples), NA)
  if (any(differs)) {
    stop_h2d2(
      "bad_file", prefix[differs][1], " and ", prefix[1], " hold different ",
      "people. Give every file set the same people, in the same order."
    )
  }
  tables <- lapply(sets, `[[`, "variants")
  variants <- if (length(sets) > 1) stack_tables(tables) else tables[[1]]
  files <- do.call(rbind, lapply(sets, `[[`, "file"))
  if (!is.null(keep %||% populations)) {
    kept <- kept_people(samples, keep, populations, files$path[1])
    files$kept <- list(kept)
    samples <- take_rows(samples, kept)
  }
  structure(
    list(
      files = files,
      variants = name_plink_variants(variants),
      samples = samples
    ),
    class = "h2d2_panel"
  )
}

#' @export
print.h2d2_panel <- function(x, ...) {
  cat(
    "Genotypes of ", count_of(nrow(x$samples), "sample"), " at ",
    count_of(nrow(x$variants), "variant"), "\n",
    "Chromosomes: ", enumerate(unique(x$variants$chr), 25), "\n",
    "Files: ", enumerate(basename(x$files$path)), "\n",
    sep = ""
  )
  invisible(x)
}

read_plink_set <- function(prefix) {
  if (is_vcf_path(prefix)) {
    return(read_vcf_set(prefix))
  }
  paths <- plink_paths(prefix)
  file <- genotype_file(paths[1])
  variants <- read_plink_variants(paths[2])
  if (!is_bed(file)) {
    sites <- split_sites(variants)
    variants <- sites$variants
    file$alleles <- list(sites$alleles)
    file$multiallelic <- length(sites$alleles$row) > 0
  }
  samples <- read_plink_samples(paths[3])
  file <- cbind(file, variants = nrow(variants), people = nrow(samples))
  if (is_bed(file)) check_bed(file) else check_pgen(file)
  list(file = file, variants = variants, samples = samples)
}

# A row of a panel's `files`, but for its counts of `variants` and `people`.
genotype_file <- function(path) {
  list2DF(list(
    path = file.path(normalizePath(dirname(path), "/"), basename(path)),
    bytes = file.size(path), modified = as.numeric(file.mtime(path)),
    digest = spread_digest(path), multiallelic = FALSE, alleles = list(NULL)
  ))
}

# The genotype, variant and sample files.
plink_paths <- function(prefix) {
  formats <- list(c(".bed", ".bim", ".fam"), c(".pgen", ".pvar", ".psam"))
  stem <- without_packing(prefix)
  named <- vapply(formats, function(ends) any(endsWith(stem, ends)), NA)
  if (any(named)) {
    formats <- formats[named]
    prefix <- tools::file_path_sans_ext(stem)
  }
  sets <- lapply(formats, function(ends) {
    paths <- paste0(prefix, ends)
    tables <- paste0(paths[2], c("", ".zst", ".gz"))
    replace(paths, 2, tables[which.max(file.exists(tables))])
  })
  found <- vapply(sets, function(paths) sum(file.exists(paths)), 0)
  paths <- sets[[which.max(found)]]
  absent <- paths[!file.exists(paths)]
  if (length(absent)) {
    refuse_bgen(prefix)
    compressed <- any(file.exists(outer(absent, c(".zst", ".gz"), paste0)))
    stop_h2d2(
      "bad_file", "Cannot find ", enumerate(absent), ". ",
      if (compressed) "Decompress the PLINK files first." else
        "A PLINK file set is .bed, .bim and .fam, or .pgen, .pvar and .psam."
    )
  }
  paths
}

refuse_bgen <- function(prefix) {
  stem <- sub("\\.bgen$", "", prefix)
  path <- paste0(stem, ".bgen")
  samples <- paste0(stem, ".sample")
  if (stem != prefix || file.exists(path)) {
    options <- c("ref-first",
                 if (file.exists(samples)) c("--sample", shQuote(samples)))
    stop_file(
      path, "BGEN files need converting, with ref-last in place of ref-first ",
      "if the second allele is the reference:\n",
      plink2_import("--bgen", path, paste(options, collapse = " "))
    )
  }
}

read_plink_variants <- function(path) {
  table <- read_plink_table(
    path, c("CHROM", "ID", "CM", "POS", "ALT", "REF"),
    wanted = c(id = "ID", chr = "CHROM", pos = "POS", alt = "ALT", ref = "REF")
  )
  if (!is.numeric(table$pos) || anyNA(table$pos) ||
        anyNA(plain_chr(as_utf8(distinct_values(table$chr))))) {
    stop_file(path, "every row needs a chromosome and a numeric position.")
  }
  table
}

# Once the files are joined, since one chromosome may not show the species.
name_plink_variants <- function(table) {
  table$chr <- normalize_chr(table$chr, table$pos)
  unnamed <- which(is.na(table$id) | table$id == ".")
  table$id[unnamed] <- position_ids(take_rows(table, unnamed))
  table
}

read_plink_samples <- function(path) {
  read_plink_table(
    path, c("FID", "IID", "PAT", "MAT", "SEX", "PHENO"),
    wanted = c(fid = "FID", iid = "IID")
  )
}

# PLINK 2 names its columns in a line that starts with "#". Without one, they
# are PLINK 1's `default`.
read_plink_table <- function(path, default, wanted) {
  header <- any(grepl("(^|[\t\"])#(CHROM|FID|IID)", toupper(top_lines(path))))
  layout <- table_layout(path, header)
  columns <- toupper(layout$names)
  if (!header) columns <- if (length(columns) >= 5) default[seq_along(columns)]
  # A .psam file may have no family IDs.
  wanted[wanted == "FID" & !"FID" %in% columns] <- "IID"
  at <- match(wanted, columns)
  if (anyNA(at) || !layout$has_rows) {
    stop_file(path, "it needs rows with the columns ",
              enumerate(if (header) unique(wanted) else default, 6), ".")
  }
  select <- sort(unique(at))
  table <- read_table_file(path, select = select, text = at[wanted != "POS"],
                           layout = layout)
  stats::setNames(table[match(at, select)], names(wanted))
}

check_bed <- function(file) {
  if (!identical(readBin(file$path, "raw", 3), as.raw(c(0x6c, 0x1b, 1)))) {
    stop_file(file$path, "it is not a variant-major PLINK .bed file. ",
              "Write it again with plink --make-bed.")
  }
  expected <- 3 + ceiling(file$people / 4) * file$variants
  if (file$bytes != expected) {
    stop_file(
      file$path, "it has ", count_of(file$bytes, "byte"), ", but ",
      count_of(file$variants, "variant"), " and ",
      count_of(file$people, "sample"), " need ", format_count(expected),
      ". One of the three files is truncated or belongs to another set."
    )
  }
  check_padding(file)
}

# Up to three people too few or too many fit a .bed file's size. Then the unused
# bits of each variant's last byte vary as a person's calls do, or the last
# person is the zeros that PLINK pads with: two minor alleles everywhere.
check_padding <- function(file) {
  packed <- read_bed(file, spaced_rows(file$variants, 500))
  last <- as.integer(packed[nrow(packed), ])
  used <- (file$people - 1) %% 4 + 1
  too_few <- length(unique(last %/% 4^used)) > 1
  too_many <- used > 1 && all(last < 4^(used - 1)) &&
    sum(cpp_call_stats(packed, file$people)$alt_freq < 0.4, na.rm = TRUE) > 50
  if (too_few || too_many) {
    stop_file(
      file$path, "it holds ", if (too_few) "more" else "fewer", " people than ",
      "the ", format_count(file$people), " of its .fam file. Use the .fam ",
      "file that was written with it, and drop people with plink --remove. ",
      "If this is that file, write all three again with plink --make-bed."
    )
  }
}

# A hash of a whole file of up to 16 MB, or of as much from all over a larger.
spread_digest <- function(path) {
  piece <- 2^18
  connection <- file(normalizePath(path), "rb", raw = TRUE)
  on.exit(close(connection))
  pieces <- spaced_rows(max(ceiling(file.size(path) / piece), 1), 64)
  digest::digest(lapply(pieces, function(i) {
    seek(connection, (i - 1) * piece)
    digest::digest(readBin(connection, "raw", piece), "xxhash64",
                   serialize = FALSE)
  }), "xxhash64", serializeVersion = 2)
}

# A file that was only touched or copied is still the same. Runs saved in the
# first format recorded only its size.
check_unchanged <- function(file) {
  same <- identical(file.size(file$path), file$bytes) && (
    is.null(file$digest) ||
      as.numeric(file.mtime(file$path)) == file$modified ||
      spread_digest(file$path) == file$digest
  )
  if (!same) {
    stop_h2d2(
      "bad_file", file$path, " has changed or moved since read_plink(), or ",
      "this machine cannot see it. Put it back, or open it and run again."
    )
  }
}
