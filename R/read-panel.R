#' LD of a region
#'
#' Computes the correlations between allele counts from a panel's packed
#' genotypes. Signs refer to the panel's `alt` alleles, as with
#' `plink --r --keep-allele-order`. A variant that does not vary has correlation
#' 0 with the others. Haploid calls count as homozygous.
#'
#' @param reference An `h2d2_panel` from [read_plink()], or the path of its
#'   files.
#' @param variants Character IDs, or integer or logical rows of
#'   `reference$variants`, such as the `index` column from [harmonize()]. At
#'   most 50,000; `NULL` takes them all.
#' @param missing String. `"pairwise"` uses the people called at both variants,
#'   as PLINK does. `"mean"` gives a missing call the variant's mean, which
#'   keeps the matrix positive semi-definite; [h2d2_gwas()] uses it.
#' @param threads Whole number of threads.
#' @return A numeric matrix, in the order of `variants` and named by their IDs.
#' @examples
#' panel <- read_plink(system.file("extdata", "eur.bed", package = "h2d2r"))
#' R <- ld_matrix(panel, panel$variants$pos < 45.5e6)
#' R[1:3, 1:3]
#' @export
ld_matrix <- function(reference, variants = NULL,
                      missing = c("pairwise", "mean"),
                      threads = getOption("h2d2r.threads", 2)) {
  panel <- as_panel(reference)
  missing <- check_choice(missing, c("pairwise", "mean"))
  check_number(threads, 1, whole = TRUE)
  index <- variant_rows(panel, variants)
  R <- panel_ld(panel, index, missing, threads)
  dimnames(R) <- rep(list(panel$variants$id[index]), 2)
  R
}

as_panel <- function(x, name = deparse(substitute(x))) {
  if (is.character(x)) {
    return(read_plink(x))
  }
  if (!inherits(x, "h2d2_panel")) {
    stop_argument(name, "a panel from read_plink(), or the path of one", x)
  }
  x
}

variant_rows <- function(panel, variants) {
  ids <- panel$variants$id
  rows <- seq_along(ids)
  if (is.null(variants)) {
    return(rows)
  }
  if (is.logical(variants) && length(variants) == length(ids)) {
    return(which(variants))
  }
  if (is.numeric(variants)) {
    index <- match(variants, rows)
  } else if (is.character(variants)) {
    found <- ids[ids %in% variants]
    index <- match(variants, ids, incomparables = found[duplicated(found)])
  } else {
    stop_argument("variants", "IDs or rows of the panel's variants", variants)
  }
  if (anyNA(index)) {
    stop_h2d2(
      "bad_argument", "`variants` must each name one variant of the panel; ",
      "these do not: ", enumerate(variants[is.na(index)]), "."
    )
  }
  index
}

# The functions below take rows of panel$variants. They need only
# panel$files, so that a worker need not be sent the variant table. At the rows
# in panel$turned, if there are any, they count the ref allele.

# People x variants dosages of the alt allele, with NA for missing calls.
panel_genotypes <- function(panel, index) {
  kept <- panel$files$kept[[1]]
  X <- if (is.null(kept)) {
    stored_genotypes(panel, index)
  } else {
    everyone <- panel$files$people[1]
    do.call(cbind, lapply(batches(index, 8 * everyone), function(i) {
      stored_genotypes(panel, i)[kept, , drop = FALSE]
    }))
  }
  turned <- which(index %in% panel$turned)
  if (length(turned)) X[, turned] <- 2 - X[, turned]
  X
}

stored_genotypes <- function(panel, index) {
  read_by_file(panel, index, function(file, rows) {
    if (is_bed(file)) {
      cpp_unpack_calls(read_bed(file, rows), file$people)
    } else if (is_vcf_path(file$path)) {
      read_vcf(file, rows)
    } else {
      with_pgen(file, function(pgen) read_pgen(file, pgen, rows))
    }
  })
}

# Calls in PLINK's packed form: a raw matrix with a column for each variant.
panel_packed <- function(panel, index) {
  repacked <- function(index) {
    do.call(cbind, lapply(batches(index, 8 * panel_size(panel)), function(i) {
      cpp_pack_calls(panel_genotypes(panel, i))
    }))
  }
  if (!is.null(panel$files$kept)) {
    return(repacked(index))
  }
  packed <- stored_calls(panel, index)
  turned <- which(index %in% panel$turned)
  if (length(turned)) packed[, turned] <- repacked(index[turned])
  packed
}

stored_calls <- function(panel, index) {
  read_by_file(panel, index, function(file, rows) {
    if (is_bed(file)) {
      return(read_bed(file, rows))
    }
    in_batches <- function(pack) {
      do.call(cbind, lapply(batches(rows, 8 * file$people), pack))
    }
    if (is_vcf_path(file$path)) {
      return(in_batches(function(batch) read_vcf(file, batch, as_calls = TRUE)))
    }
    with_pgen(file, function(pgen) {
      in_batches(function(batch) cpp_pack_calls(read_pgen(file, pgen, batch)))
    })
  })
}

panel_ld <- function(panel, index, missing = "mean",
                     threads = getOption("h2d2r.threads", 2)) {
  check_dense_size(length(index))
  cpp_correlate_calls(panel_packed(panel, index), panel_size(panel),
                      missing == "pairwise", threads)
}

# Each variant's alt_freq, missing_rate and number of heterozygotes.
panel_stats <- function(panel, index) {
  people <- panel_size(panel)
  stack_tables(lapply(batches(index, people / 4), function(batch) {
    cpp_call_stats(panel_packed(panel, batch), people)
  }))
}

panel_size <- function(panel) {
  kept <- panel$files$kept[[1]]
  if (is.null(kept)) panel$files$people[1] else length(kept)
}

# Cuts `x` into at least one run of about 8 MB.
batches <- function(x, bytes_each) {
  size <- ceiling(2^23 / bytes_each)
  lapply(seq(0, max(length(x) - 1, 0), by = size), function(before) {
    x[before + seq_len(min(size, length(x) - before))]
  })
}

is_bed <- function(file) endsWith(file$path, ".bed")

read_bed <- function(file, rows) cpp_read_bed(file$path, file$people, rows - 1L)

# Joins the columns that read(file, rows) gives for each file, in index order.
read_by_file <- function(panel, index, read) {
  before <- cumsum(c(0L, panel$files$variants))
  owner <- findInterval(index, before, left.open = TRUE)
  parts <- lapply(if (length(index)) sort(unique(owner)) else 1, function(i) {
    file <- panel$files[i, ]
    check_unchanged(file)
    read(file, as.integer(index[owner == i] - before[i]))
  })
  if (length(parts) == 1) {
    return(parts[[1]])
  }
  do.call(cbind, parts)[, order(order(owner)), drop = FALSE]
}
