# A window of PolyFun's LD store: a sparse matrix saved by SciPy, with its
# variants in a table beside it. Only the `wanted` variants are held.
read_ld_npz <- function(file, wanted) {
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
  size <- blaming_file(file, open_array("shape")(2))
  if (size[1] != size[2]) stop_file(file, "its matrix is not square.")
  variants <- read_npz_variants(file, size[1])
  kept <- seq_len(size[1])
  if (!is.null(wanted) && !is.null(variants)) {
    kept <- which(variants$id %in% wanted$id)
    variants <- take_rows(variants, kept)
  }
  check_region_size(length(kept), "Pass the ones that you need as `variants`.")
  R <- blaming_file(file, cpp_scatter_entries(
    sparse_entries(open_array, "indptr.npy" %in% members),
    match(seq_len(size[1]), kept), length(kept)
  ))
  list(R = R, variants = variants)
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
read_npz_variants <- function(file, size) {
  paths <- paste0(tools::file_path_sans_ext(file), c(".parquet", ".gz"))
  path <- paths[file.exists(paths)][1]
  if (is.na(path)) {
    return(NULL)
  }
  table <- source_table(path, "variants")
  check_ld_size(size, nrow(table), file, paste0("'", path, "'"))
  columns <- c(pick_columns(table, c("id", "chr", "pos")),
               list(alt = pick_column(table, c("allele2", "a2")),
                    ref = pick_column(table, c("allele1", "a1"))))
  if (!all(lengths(columns))) {
    stop_file(path, "it needs the columns rsid, chromosome, position, allele1 ",
              "and allele2.")
  }
  pos <- as_positions(columns$pos, "position")
  data.frame(
    id = as.character(columns$id), chr = normalize_chr(columns$chr, pos), pos,
    lapply(columns[c("alt", "ref")], normalize_allele)
  )
}
