# Calls read(connection, size in bytes) on the file's uncompressed bytes.
with_bytes <- function(file, read) {
  with_unpacked(file, function(path) {
    connection <- file(path, "rb")
    on.exit(close(connection))
    read(connection, file.size(path))
  })
}

# PLINK's binary matrices have no header. The layout is the one that fits the
# file's size and puts ones on the diagonal.
read_ld_binary <- function(file) {
  with_bytes(file, function(connection, bytes) {
    layouts <- expand.grid(width = c(8, 4), square = c(TRUE, FALSE))
    count <- bytes / layouts$width
    sizes <- ifelse(layouts$square, sqrt(count), triangle_size(count))
    for (i in which(sizes == round(sizes))) {
      size <- sizes[i]
      check_dense_size(size)
      seek(connection, 0)
      values <- readBin(connection, "double", count[i], layouts$width[i],
                        endian = "little")
      rows <- as.double(seq_len(size))
      square <- layouts$square[i]
      diagonal <- values[if (square) (rows - 1) * size + rows else cumsum(rows)]
      if (is_unit_diagonal(diagonal) && !all(is.na(diagonal))) {
        if (!square) {
          return(list(R = unpack_triangle(values, size)))
        }
        dim(values) <- c(size, size)
        return(list(R = symmetric(values, file)))
      }
    }
    stop_file(
      file, "its ", count_of(bytes, "byte"), " do not form a square or ",
      "triangular matrix of correlations. ", truncation_advice
    )
  })
}

# LDstore's format 1.1: a header, a record for each variant, and the strict
# lower triangle by column. All numbers are unsigned and little-endian.
read_bcor <- function(file) {
  with_bytes(file, function(connection, bytes) {
    header <- read_bcor_header(connection, bytes, file)
    size <- header$variants
    records <- readBin(connection, "raw", header$offset - bcor_header_bytes)
    variants <- parse_bcor_variants(records, size, file)
    R <- diag(size)
    for (j in seq_len(size - 1)) {
      rest <- (j + 1):size
      R[rest, j] <- R[j, rest] <-
        read_bcor_values(connection, size - j, header$width)
    }
    list(R = R, variants = variants, n = header$samples)
  })
}

bcor_header_bytes <- 32

stop_damaged_bcor <- function(file) {
  stop_file(file, "its content does not fit its header. ", truncation_advice)
}

read_bcor_header <- function(connection, bytes, file) {
  if (bytes < bcor_header_bytes) stop_damaged_bcor(file)
  raw <- readBin(connection, "raw", bcor_header_bytes)
  if (!identical(raw[1:7], charToRaw("bcor1.1"))) {
    stop_file(file, "only version 1.1 of the .bcor format is supported. ",
              "Convert it to text with the program that wrote it.")
  }
  header <- list(
    samples = unsigned_value(raw[16:19]), variants = unsigned_value(raw[20:23]),
    width = c(2, 4, 8, 1)[unsigned_value(raw[24]) + 1],
    offset = unsigned_value(raw[25:32])
  )
  expected <- header$offset + choose(header$variants, 2) * header$width
  if (!isTRUE(bytes == expected) || header$variants == 0 ||
        header$offset < bcor_header_bytes) {
    stop_damaged_bcor(file)
  }
  check_dense_size(header$variants)
  header
}

parse_bcor_variants <- function(records, size, file) {
  used <- 0
  take <- function(count) {
    force(count)
    if (used + count > length(records)) stop_damaged_bcor(file)
    used <<- used + count
    records[used - count + seq_len(count)]
  }
  number <- function(width) unsigned_value(take(width))
  text <- function(width) {
    bytes <- take(number(width))
    if (any(bytes == 0) || !validUTF8(rawToChar(bytes))) stop_damaged_bcor(file)
    rawToChar(bytes)
  }
  id <- chr <- ref <- alt <- character(size)
  pos <- numeric(size)
  for (i in seq_len(size)) {
    take(8) # The record's length and number
    id[i] <- text(2)
    pos[i] <- number(4)
    chr[i] <- text(2)
    ref[i] <- text(4)
    alt[i] <- text(4)
  }
  if (used != length(records)) stop_damaged_bcor(file)
  data.frame(
    id = id, chr = normalize_chr(chr), pos = as_positions(pos, "position"),
    alt = normalize_allele(alt), ref = normalize_allele(ref)
  )
}

# An integer of b bits stands for r + 1 in units of 2^(2 - b), and 3.25 for NA.
read_bcor_values <- function(connection, count, width) {
  part <- min(width, 2) # R reads no wider unsigned integers
  parts <- readBin(connection, "integer", count * width / part, part,
                   signed = FALSE, endian = "little")
  weights <- 256^seq(0, width - 1, by = part) * 2^(2 - 8 * width)
  shifted <- drop(weights %*% matrix(parts, ncol = count))
  replace(shifted - 1, shifted == 3.25, NA)
}
