# An LD store is a set of matrices, its parts, each for a stretch of one
# chromosome. As a reference it has `variants`, and as `files` a row for each
# part:
#   path, variants, counted   the arguments of read_ld(); or else
#   fetch                     a function of chr, start and end
#   chr, start, end           the stretch that it covers
#   from, to                  its core: the stretch that it serves best
#   people, digest            the sample size, or Inf, and a sign of its content

matrix_ending <- paste0(
  "\\.(npz|bcor|mtx|txt|csv|tsv|bin|(ld|((un)?phased\\.)?vcor1?)(\\.bin)?)$"
)

# The `path`, `variants` and `counted` of each matrix that `x` lists, or NULL if
# it is neither a folder nor a table.
list_ld_files <- function(x) {
  if (is.data.frame(x)) {
    return(ld_files_in_table(x, "."))
  }
  if (!is.character(x) || length(x) != 1 ||
        any(file.exists(paste0(x, c(".bed", ".pgen"))))) {
    return(NULL)
  }
  if (dir.exists(x)) {
    ld_files_in_folder(x)
  } else if (grepl("\\.(txt|csv|tsv)$", without_packing(tolower(x)))) {
    ld_files_in_table(source_table(x, "reference"), dirname(x))
  }
}

ld_files_in_folder <- function(folder) {
  names <- sort(dir(folder), method = "radix")
  names <- names[grepl(matrix_ending, without_packing(tolower(names))) &
                   !startsWith(tolower(names), "readme")]
  if (!length(names)) {
    stop_file(
      folder, "it holds no LD matrix, such as a .npz, .bcor, .ld or .vcor1 ",
      "file. List matrices with other names in a table, and give genotypes ",
      "by the path of their files."
    )
  }
  ld_files_in_table(data.frame(file = names), folder)
}

# Relative paths start from `folder`.
ld_files_in_table <- function(table, folder) {
  column <- function(names) {
    text <- as.character(pick_column(table, names) %||% rep(NA, nrow(table)))
    replace(text, !nzchar(text), NA)
  }
  located <- function(paths) {
    relative <- !is.na(paths) & !grepl("^([/\\\\~]|[A-Za-z]:)", paths)
    paths[relative] <- file.path(folder, paths[relative])
    vapply(paths, function(path) {
      if (is.na(path)) {
        return(NA_character_)
      }
      # A link's own folder is the one that holds its companion files.
      file.path(normalizePath(dirname(check_file(path)), "/"), basename(path))
    }, "", USE.NAMES = FALSE)
  }
  path <- located(column(c("file", "path")))
  if (!length(path) || anyNA(path)) {
    stop_h2d2("bad_column", "A table given as `reference` needs a column ",
              "`file`, with the path of an LD matrix in every row.")
  }
  data.frame(
    path, counted = column("counted"),
    variants = fill_gaps(located(column("variants")), variant_files(path))
  )
}

# The .bim or .pvar file that is named like each matrix, or NA.
variant_files <- function(paths) {
  stems <- sub(matrix_ending, "", without_packing(paths), ignore.case = TRUE)
  vapply(stems, function(stem) {
    beside <- paste0(stem, outer(c(".bim", ".pvar"), c("", ".gz", ".zst"),
                                 paste0))
    beside[file.exists(beside)][1]
  }, "", USE.NAMES = FALSE)
}

store_of_files <- function(parts) {
  parts$digest <- vapply(parts$path, ending_digest, "", USE.NAMES = FALSE)
  opened <- lapply(seq_len(nrow(parts)), function(i) {
    open_part(take_rows(parts, i))[c("variants", "people")]
  })
  tables <- lapply(opened, `[[`, "variants")
  parts$people <- min(vapply(opened, `[[`, 0, "people"))
  warn_guessed_parts(parts)
  parts[c("chr", "start", "end")] <- stack_tables(Map(function(table, path) {
    if (length(unique(table$chr)) != 1) {
      stop_file(path, "its variants must all be on one chromosome.")
    }
    list(table$chr[1], min(table$pos), max(table$pos))
  }, tables, parts$path))
  new_store(parts, tables)
}

# Once for the store, and not each time that a matrix is read.
warn_guessed_parts <- function(parts) {
  guessed <- Filter(function(i) {
    origin <- ld_origin(parts$path[i], NULL)
    (origin$guessed || origin$plink == 2 && is.null(origin$log)) &&
      is.null(genotypes_path(parts$variants[i]))
  }, which(is.na(parts$counted) & !is.na(parts$variants)))
  if (length(guessed)) {
    warn_h2d2(
      "ld_signs", "No log or genotypes show which alleles are counted in ",
      enumerate(basename(parts$path[guessed]), 3), ". PLINK counts them by ",
      "frequency unless told otherwise. Give `reference` as a table with the ",
      "columns `file` and `counted`; see read_ld()."
    )
  }
}

store_of_function <- function(fetch, regions) {
  if (is.null(regions)) {
    stop_h2d2("bad_argument", "A function given as `reference` needs ",
              "`regions`, for each of which it is called.")
  }
  parts <- as_regions(regions)[c("chr", "start", "end")]
  parts$path <- "function"
  parts$fetch <- list(fetch)
  opened <- lapply(seq_len(nrow(parts)), function(i) {
    part <- open_part(take_rows(parts, i))
    some <- spaced_rows(NROW(part$variants), 50)
    list(variants = part$variants, people = part$people,
         digest = digest::digest(if (length(some)) signif(part$read(some), 4)))
  })
  parts$people <- min(vapply(opened, `[[`, 0, "people"))
  parts$digest <- vapply(opened, `[[`, "", "digest")
  tables <- lapply(opened, `[[`, "variants")
  filled <- lengths(tables) > 0
  if (!any(filled)) {
    stop_h2d2("no_variants", "`reference` returned NULL for every region.")
  }
  new_store(take_rows(parts, filled), tables[filled])
}

# Overlapping parts meet in the middle of their overlap, so a core has LD with
# as much as it can on both sides. Each variant is listed by its core's part.
new_store <- function(parts, tables) {
  parts$table <- tables
  parts <- sort_by_position(take_rows(parts, order(-parts$end)), "start")
  parts <- take_rows(parts, unlist(lapply(
    rows_by_chromosome(parts$chr),
    function(rows) rows[!duplicated(cummax(parts$end[rows]))]
  ), use.names = FALSE))
  following <- data.table::shift(parts$start, -1)
  parts$to <- ifelse(duplicated(parts$chr, fromLast = TRUE),
                     pmin(floor(parts$end / 2 + following / 2), parts$end),
                     parts$end)
  parts$from <- ifelse(duplicated(parts$chr),
                       pmax(data.table::shift(parts$to) + 1, parts$start),
                       parts$start)
  variants <- data.table::rbindlist(fill = TRUE, Map(function(table, from, to) {
    take_rows(table, table$pos >= from & table$pos <= to)
  }, parts$table, parts$from, parts$to))
  parts$table <- NULL
  list(files = as_result(parts, "h2d2_ld_parts"),
       variants = data.table::setDF(variants))
}

# Hashing a store would take hours. A zip or gzip file ends with its checksums.
ending_digest <- function(path) {
  digest::digest(list(file.size(path), last_bytes(path, 2^16)), "xxhash64",
                 serializeVersion = 2)
}

# A part's `variants` and `people`, and a function to `read` the LD among some
# rows. The matrix is left unread where the variants are listed apart from it.
open_part <- function(part) {
  if (!is.null(part$fetch)) {
    return(fetched_part(part))
  }
  path <- part$path
  if (ending_digest(check_file(path)) != part$digest) {
    stop_file(path, "it has changed since the run began. Put it back.")
  }
  listed <- if (!is.na(part$variants)) as_ld_variants(part$variants)
  whole <- function() {
    tryCatch(
      suppressWarnings(
        read_ld(path, listed, counted = if (!is.na(part$counted)) part$counted),
        classes = "h2d2r_guessed_signs"
      ),
      h2d2r_unknown_signs = function(problem) {
        stop_h2d2(
          "bad_file", conditionMessage(problem), " Here, `counted` and ",
          "`variants` are columns of a table given as `reference`, beside ",
          "`file`."
        )
      }
    )
  }
  format <- ld_format(path)
  if (format == "npz" && !is.null(own <- read_npz_variants(path))) {
    return(new_part(own, function(rows) read_npz_rows(path, rows, nrow(own))))
  }
  if (format == "bcor") {
    return(part_of_matrix(whole()))
  }
  if (is.null(listed)) {
    stop_file(
      path, "its variants and their alleles are not known. Put a .bim or ",
      ".pvar file of the same name beside it (for .npz, PolyFun's .gz), or ",
      "give `reference` as a table with the columns `file` and `variants`."
    )
  }
  new_part(listed, function(rows) whole()[rows, rows, drop = FALSE])
}

fetched_part <- function(part) {
  R <- part$fetch[[1]](part$chr, part$start, part$end)
  if (is.null(R)) {
    return(list(people = Inf))
  }
  variants <- attr(R, "variants")
  if (!is.data.frame(variants) || !identical(dim(R), rep(nrow(variants), 2))) {
    stop_h2d2(
      "bad_argument", "`reference` must return a square matrix whose ",
      "attribute \"variants\" is a data frame of each row's id, chr, pos, alt ",
      "and ref, as read_ld() does. For ", part$chr, ":",
      format_count(part$start), "-", format_count(part$end), " it did not."
    )
  }
  if (nrow(variants)) part_of_matrix(R) else list(people = Inf)
}

part_of_matrix <- function(R) {
  new_part(attr(R, "variants"),
           function(rows) as.matrix(R[rows, rows, drop = FALSE]),
           attr(R, "n", exact = TRUE))
}

new_part <- function(variants, read, people = NULL) {
  variants <- as_reference_table(variants)
  alleles <- c("alt", "ref")
  variants[alleles] <- lapply(variants[alleles], normalize_allele)
  list(variants = variants, read = read, people = as.numeric(people %||% Inf))
}

# The part with most room on both sides of `variants`; NULL if none spans them.
covering_part <- function(parts, variants) {
  room <- pmin(min(variants$pos) - parts$start, parts$end - max(variants$pos))
  best <- which.max(replace(room, parts$chr != variants$chr[1] | room < 0, NA))
  if (length(best)) take_rows(parts, best)
}

# The LD of the effect alleles of `variants`, with NA for any that `part` lacks.
part_ld <- function(part, variants) {
  part <- open_part(part)
  find <- function(alleles) {
    match_rows(variants[c("pos", alleles)],
               part$variants[c("pos", "alt", "ref")])
  }
  same <- find(c("effect_allele", "other_allele"))
  rows <- fill_gaps(same, find(c("other_allele", "effect_allele")))
  held <- unique(rows[!is.na(rows)])
  R <- part$read(held)
  if (!identical(held, rows)) {
    R <- R[match(rows, held), match(rows, held), drop = FALSE]
  }
  turned <- which(is.na(same))
  R[turned, ] <- -R[turned, ]
  R[, turned] <- -R[, turned]
  if (is.integer(R)) R + 0 else R
}
