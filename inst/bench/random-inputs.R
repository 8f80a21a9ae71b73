# Random inputs of any size, for timing readers and annotation functions.

# Writes a PLINK file set and a fastGWA file with the same `size` variants.
write_genome <- function(prefix, size, people = 500, kinds = 1000) {
  set.seed(1)
  frequency <- stats::runif(kinds, 0.02, 0.98)
  calls <- stats::rbinom(people * kinds, 2, rep(frequency, each = people))
  packed <- 4^(0:3) %*% matrix(c(3, 2, 0)[calls + 1], 4)
  bed <- file(paste0(prefix, ".bed"), "wb")
  on.exit(close(bed))
  writeBin(as.raw(c(0x6c, 0x1b, 1)), bed)
  writeLines(paste(1:people, 1:people, "0 0 0 -9"), paste0(prefix, ".fam"))
  bases <- c("A", "C", "G", "T")
  count <- size / 20
  for (chr in 1:20) {
    writeBin(rep(as.raw(packed), count / kinds), bed)
    ref <- sample(4, count, TRUE)
    alt <- (ref + sample(0:2, count, TRUE, c(1, 4, 1))) %% 4 + 1
    id <- paste0("rs", sample.int(4e7, count) * 20L + chr)
    pos <- cumsum(sample(500L, count, TRUE))
    data.table::fwrite(
      list(rep(chr, count), id, integer(count), pos, bases[alt], bases[ref]),
      paste0(prefix, ".bim"), sep = "\t", append = TRUE
    )
    swap <- stats::runif(count) < 0.5
    se <- 1 / sqrt(8e5 * frequency * (1 - frequency))
    z <- stats::rnorm(count)
    data.table::fwrite(data.frame(
      CHR = chr, SNP = id, POS = pos, A1 = bases[ifelse(swap, ref, alt)],
      A2 = bases[ifelse(swap, alt, ref)], N = 400000L,
      AF1 = signif(abs(swap - frequency), 6), BETA = signif(z * se, 6),
      SE = signif(se, 6), P = signif(2 * stats::pnorm(-abs(z)), 6)
    ), paste0(prefix, ".fastGWA"), sep = "\t", append = TRUE)
  }
  invisible(prefix)
}

# The genome has the length of a human one, times `scale`.
random_places <- function(count, scale = 1) {
  chr <- sort(sample(22, count, TRUE, prob = 30:9))
  pos <- as.integer(stats::runif(count, 1, 7e6 * scale * (31 - chr)))
  data.frame(chr = as.character(chr), pos = pos[order(chr, pos)])
}

# One variant in five is a tag, and the sets have 30 variants each.
random_run <- function(count, proxies = TRUE, sets = 160, scale = 1) {
  row <- seq_len(count)
  run <- data.frame(
    variant = paste0("rs", row), random_places(count, scale),
    region = ceiling(3717 * scale * row / count), cl = stats::runif(count),
    mean = 0, sd = exp(stats::rnorm(count, -8)),
    maf = stats::runif(count, 0.01, 0.5), ld_score = 1 + stats::rexp(count),
    cs = NA_integer_
  )
  if (proxies) run$tag <- run$variant[row - (row - 1) %% 5]
  run$cs[outer(1:30, sample(count - 30, sets), "+")] <- rep(1:sets, each = 30)
  run
}

write_bed <- function(chr, start, end, file = tempfile(fileext = ".bed")) {
  rows <- data.frame(chr = paste0("chr", chr), start, end)
  data.table::fwrite(rows[order(rows$chr, start, method = "radix"), ], file,
                     sep = "\t", col.names = FALSE)
  file
}

random_peaks <- function(count, scale = 1) {
  peaks <- random_places(count, scale)
  write_bed(peaks$chr, peaks$pos, peaks$pos + sample(200:1500, count, TRUE))
}

# A GTF file laid out as GENCODE's, with 4 transcripts of 6 exons to a gene.
random_gtf <- function(count, scale = 1) {
  genes <- random_places(count, scale)
  gene <- rep(seq_len(count), each = 48)
  start <- genes$pos[gene] + 5000L * 0:5 + rep(10L * 0:3, each = 12)
  file <- tempfile(fileext = ".gtf")
  data.table::fwrite(
    data.frame(
      paste0("chr", genes$chr[gene]), "HAVANA", rep(c("exon", "CDS"), each = 6),
      start, start + 200L, ".", c("+", "-")[gene %% 2 + 1], ".",
      sprintf(paste(
        'gene_id "ENSG%011d.1"; transcript_id "ENST%011d.1";',
        'gene_type "protein_coding"; gene_name "G%d"; level 2; tag "basic";'
      ), gene, (seq_along(gene) - 1L) %/% 12L, gene)
    ),
    file, sep = "\t", quote = FALSE, col.names = FALSE
  )
  file
}

random_gmt <- function(count, genes = 20000) {
  file <- tempfile(fileext = ".gmt")
  writeLines(vapply(seq_len(count), function(i) {
    members <- paste0("G", sample(genes, 5 + stats::rexp(1, 1 / 80)))
    paste(c(paste0("P", i), "none", members), collapse = "\t")
  }, ""), file)
  file
}

# A run of one chromosome, repeated along 22. Later copies get new names.
tiled_run <- function(run, copies) {
  chr <- ceiling(22 * seq_len(copies) / max(copies, 22))
  shift <- 60000000L * (data.table::rowid(chr) - 1L)
  offset <- nrow(run$study$variants) * (seq_len(copies) - 1L)
  labels <- c("variant", "id", "tag", "lead", "explained_by", "region", "cs")
  tile <- function(table) {
    copy <- rep(seq_len(copies), each = nrow(table))
    table <- list2DF(lapply(table, rep, copies))
    present <- function(...) intersect(c(...), names(table))
    for (name in present(labels)) {
      named <- which(copy > 1 & !is.na(table[[name]]))
      table[[name]][named] <- paste0(table[[name]][named], "_", copy[named])
    }
    for (name in present("pos", "start", "end")) {
      table[[name]] <- table[[name]] + shift[copy]
    }
    for (name in present("first", "last")) {
      table[[name]] <- table[[name]] + offset[copy]
    }
    for (name in present("chr")) table[[name]] <- as.character(chr)[copy]
    table
  }
  tables <- vapply(run, is.data.frame, NA)
  run[tables] <- lapply(run[tables], tile)
  run$evidence <- rep(run$evidence, copies)
  tables <- c("variants", "regions")
  run$study[tables] <- lapply(run$study[tables], tile)
  run$study$guests <- do.call(c, lapply(offset, function(rows) {
    lapply(run$study$guests, `+`, rows)
  }))
  run
}
