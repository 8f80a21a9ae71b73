# A .pgen record holds all of a site's alleles, where a panel has a row for each
# ALT allele. Returns those `variants`, and `alleles`: the `row` and `number` of
# the ones that share a record.
split_sites <- function(variants) {
  shared <- grep(",", variants$alt, fixed = TRUE)
  alts <- strsplit(variants$alt[shared], ",", fixed = TRUE)
  counts <- replace(rep(1L, nrow(variants)), shared, lengths(alts))
  record <- rep(seq_along(counts), counts)
  row <- which(counts[record] > 1)
  if (length(row)) {
    variants <- take_rows(variants, record)
    variants$alt[row] <- unlist(alts)
  }
  list(variants = variants,
       alleles = list(row = row, number = sequence(lengths(alts))))
}

pgen_records <- function(file, rows) {
  alleles <- file$alleles[[1]]
  rows - findInterval(rows, as.integer(alleles$row[alleles$number > 1]))
}

# Dosages of the alt allele at the panel's `rows` in this file.
read_pgen <- function(file, pgen, rows) {
  records <- pgen_records(file, rows)
  dosages <- pgenlibr::ReadList(pgen, records)
  number <- file$alleles[[1]]$number[match(rows, file$alleles[[1]]$row)]
  buffer <- pgenlibr::Buf(pgen)
  for (j in which(!is.na(number))) {
    pgenlibr::Read(pgen, buffer, records[j], number[j] + 1L)
    dosages[, j] <- buffer
  }
  dosages
}

check_pgen <- function(file) {
  # Reading the last variant shows that the file is whole.
  stored <- with_pgen(file, function(pgen) {
    count <- pgenlibr::GetVariantCt(pgen)
    pgenlibr::ReadList(pgen, count)
    count
  })
  listed <- pgen_records(file, file$variants)
  if (stored != listed) {
    stop_file(
      file$path, "it has ", count_of(stored, "variant"),
      ", but its .pvar file lists ", format_count(listed), "."
    )
  }
}

with_pgen <- function(file, read) {
  require_package("pgenlibr", "to read .pgen files")
  pgen <- NULL
  on.exit(if (!is.null(pgen)) pgenlibr::ClosePgen(pgen))
  tryCatch(
    {
      pvar <- if (file$multiallelic) load_pvar(file)
      pgen <- pgenlibr::NewPgen(file$path, pvar, raw_sample_ct = file$people)
      read(pgen)
    },
    error = function(e) {
      stop_file(
        file$path, "it may be truncated, or belong to another .psam file. ",
        conditionMessage(e)
      )
    }
  )
}

# Only multi-allelic sites need the .pvar. Loading it takes longer than fitting
# a region, so the last one is kept.
last_pvar <- new.env()

load_pvar <- function(file) {
  if (!identical(last_pvar$file, file)) {
    last_pvar$pvar <- pgenlibr::NewPvar(plink_paths(file$path)[2])
    last_pvar$file <- file
  }
  last_pvar$pvar
}
