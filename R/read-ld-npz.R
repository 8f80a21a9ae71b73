# A window of PolyFun's LD store: a sparse matrix saved by SciPy, with its
# variants in a table beside it. Only the `wanted` variants are held.
read_ld_npz <- function(file, wanted) {
  size <- with_npz(file, function(open_array, members) npz_size(open_array))
  variants <- read_npz_variants(file)
  kept <- seq_len(nrow(variants) %||% size)
  listed <- length(kept)
  if (!is.null(wanted) && !is.null(variants)) {
    kept <- which(variants$id %in% wanted$id)
    variants <- take_rows(variants, kept)
  }
  list(R = read_npz_rows(file, kept, listed), variants = variants)
}

# The LD among `rows`, of the `listed` variants that the window should have.
read_npz_rows <- function(file, rows, listed) {
  size <- with_npz(file, function(open_array, members) npz_size(open_array))
  check_ld_size(size, listed, file, "the table beside it")
  check_dense_size(length(rows), "Ask for fewer variants at a time.")
  with_npz(file, function(open_array, members) {
    cpp_scatter_entries(sparse_entries(open_array, "indptr.npy" %in% members),
                        match(seq_len(size), rows), length(rows))
  })
}

# Calls `read` with a function that opens an array, and the archive's members.
with_npz <- function(file, read) {
  connections <- list()
  on.exit(lapply(connections, close))
  members <- blaming_file(file, utils::unzip(file, list = TRUE)$Name)
  open_array <- function(name) {
    member <- paste0(name, ".npy")
    if (!member %in% members) {
      stop("it is not a sparse matrix from SciPy's save_npz(). Unpack it or ",
           "save it as text.")
    }
    connections[[name]] <<- unz(normalizePath(file), member, "rb")
    npy_reader(connections[[name]])
  }
  blaming_file(file, read(open_array, members))
}

npz_size <- function(open_array) {
  shape <- open_array("shape")(2)
  if (shape[1] != shape[2]) stop("its matrix is not square.")
  shape[1]
}

# A function that gives the next run of rows, columns and values.
sparse_entries <- function(open_array, is_compressed) {
  run <- 2^18
  values <- open_array("data")
  columns <- open_array(if (is_compressed) "indices" else "col")
  rows <- open_array(if (is_compressed) "indptr" else "row")
  if (is_compressed) {
    starts <- rows(Inf)
    done <- 0
    rows <- function(count) {
      done <<- done + count
      findInterval(done - count + seq_len(count) - 1, starts) - 1L
    }
  }
  function() {
    x <- values(run)
    entries <- list(rows(length(x)), columns(length(x)), x)
    if (any(lengths(entries) != length(x))) stop("its arrays differ in length.")
    entries
  }
}

# A function that gives up to `count` further numbers of a NumPy array.
npy_reader <- function(connection) {
  version <- as.integer(readBin(connection, "raw", 8)[7])
  length <- unsigned_value(readBin(connection, "raw", 2 + 2 * (version > 1)))
  header <- rawToChar(readBin(connection, "raw", length))
  pattern <- "'descr': '<([if])([48])'.*'shape': \\(([0-9]+),\\)"
  layout <- regmatches(header, regexec(pattern, header))[[1]]
  if (!length(layout)) stop("its numbers must have 32 or 64 bits.")
  type <- if (layout[2] == "i") "integer" else "double"
  width <- as.integer(layout[3])
  left <- as.numeric(layout[4])
  function(count) {
    count <- min(count, left)
    left <<- left - count
    # From a connection, readBin() would convert one number at a time.
    bytes <- readBin(connection, "raw", count * width)
    if (length(bytes) < count * width) stop("its data end too early.")
    readBin(bytes, type, count, width, endian = "little")
  }
}

# UK Biobank's first allele is the reference. NULL if there is no table.
read_npz_variants <- function(file) {
  paths <- paste0(tools::file_path_sans_ext(file), c(".parquet", ".gz"))
  path <- paths[file.exists(paths)][1]
  if (is.na(path)) {
    return(NULL)
  }
  table <- source_table(path, "variants")
  columns <- c(pick_columns(table, c("id", "chr", "pos")),
               list(alt = pick_column(table, c("allele2", "a2")),
                    ref = pick_column(table, c("allele1", "a1"))))
  if (!all(lengths(columns))) {
    stop_file(path, "it needs the columns rsid, chromosome, position, allele1 ",
              "and allele2.")
  }
  pos <- as_positions(columns$pos, "position")
  data.frame(
    id = as_text(columns$id), chr = normalize_chr(columns$chr, pos), pos,
    lapply(columns[c("alt", "ref")], normalize_allele)
  )
}
