# A VCF cannot be read a variant at a time without an index, and is slow with
# one. Each process packs it once into its temporary folder instead.

is_vcf_path <- function(path) {
  grepl("\\.[vb]cf(\\.(b?gz|zst|bz2|xz))?$", tolower(path))
}

read_vcf_set <- function(path) {
  file <- genotype_file(check_file(path))
  set <- pack_vcf(file)
  file <- cbind(file, variants = nrow(set$variants), people = length(set$iid))
  list(file = file, variants = set$variants,
       samples = data.frame(fid = set$iid, iid = set$iid))
}

# Dosages of the file's `rows`, or with `as_calls` its packed calls.
read_vcf <- function(file, rows, as_calls = FALSE) {
  path <- packed_vcf_path(file)
  if (!file.exists(path)) pack_vcf(file)
  if (file.size(path) - 3 < 2 * file$people * file$variants) {
    calls <- cpp_read_bed(path, file$people, rows - 1L)
    return(if (as_calls) calls else cpp_unpack_calls(calls, file$people))
  }
  # A dosage takes the room of eight calls.
  dosages <- cpp_unpack_dosages(cpp_read_bed(path, 8 * file$people, rows - 1L))
  if (as_calls) cpp_pack_calls(dosages) else dosages
}

packed_vcf_path <- function(file) {
  key <- digest::digest(paste(file$path, file$modified, file$digest))
  file.path(tempdir(check = TRUE), paste0("h2d2r-", key, ".bed"))
}

# Writes the packed copy, and returns the `variants` and the samples' `iid`.
pack_vcf <- function(file) {
  draft <- tempfile()
  output <- file(draft, "wb")
  on.exit({
    if (!is.null(output)) close(output)
    unlink(draft)
  })
  writeBin(raw(3), output)
  set <- with_vcf_lines(file$path, function(next_lines) {
    header <- read_vcf_header(next_lines, file$path)
    people <- length(header$iid)
    fields <- list()
    while (length(lines <- next_lines(ceiling(2^20 / people)))) {
      records <- blaming_file(file$path, cpp_pack_vcf(
        lines[!is_idle(lines)], people, header$has_dosages
      ))
      writeBin(records$packed, output)
      fields[[length(fields) + 1]] <- records$fields
    }
    c(header, list(variants = vcf_variants(unlist(fields), file$path)))
  })
  close(output)
  output <- NULL
  people <- length(set$iid)
  bytes <- if (set$has_dosages) 2 * people else ceiling(people / 4)
  if (file.size(draft) != 3 + bytes * nrow(set$variants)) {
    stop_no_room(file$path)
  }
  file.rename(draft, packed_vcf_path(file))
  set
}

# Calls read(next_lines), where next_lines(count) gives lines of VCF text.
with_vcf_lines <- function(path, read) {
  is_bcf <- grepl("\\.bcf(\\.\\w+)?$", tolower(path))
  connection <- if (is_bcf) open_bcf(path) else open_file(path)
  on.exit(close(connection))
  # A cut gzip file shows only by its unfinished last line.
  is_packed <- packing_of(path) != "none"
  value <- read(function(count) {
    blaming_file(path, readLines(connection, count, warn = is_packed))
  })
  on.exit()
  if (isTRUE(close(connection) != 0)) {
    stop_file(path, "it could not be read to its end. ", truncation_advice)
  }
  value
}

open_bcf <- function(path) {
  if (!nzchar(Sys.which("bcftools"))) {
    stop_file(path, "BCF files are read with bcftools. Install it, or convert ",
              "the file with: ", plink2_import("--bcf", path, "dosage=DS"))
  }
  check_end_mark(path, packing_of(path))
  pipe(paste("bcftools view", shQuote(path)), "rt")
}

plink2_import <- function(flag, path, ...) {
  paste("plink2", flag, shQuote(path), ..., "--make-pgen --out",
        shQuote(tools::file_path_sans_ext(path)))
}

read_vcf_header <- function(next_lines, path) {
  has_dosages <- FALSE
  while (length(line <- next_lines(1)) && !startsWith(line, "#CHROM")) {
    has_dosages <- has_dosages || startsWith(line, "##FORMAT=<ID=DS,")
  }
  iid <- trimws(unlist(strsplit(as_utf8(line), "\t", fixed = TRUE))[-(1:9)])
  if (!length(iid)) {
    stop_file(path, "it needs a line that starts with #CHROM and names the ",
              "samples, separated by tabs.")
  }
  list(iid = iid, has_dosages = has_dosages)
}

vcf_variants <- function(fields, path) {
  if (!length(fields)) stop_file(path, "it has no variant. ", truncation_advice)
  column <- function(k) fields[seq(k, length(fields), by = 5)]
  data.frame(id = column(1), chr = column(2),
             pos = as_positions(column(3), "POS"), alt = column(4),
             ref = column(5))
}
