# Stands for PLINK 2, which Debian ships without --r-unphased. It follows that
# program's help: signs are those of major alleles, or of REF with `ref-based`.
plink2_ld <- function(calls, options, columns = NULL, env = parent.frame()) {
  out <- file.path(withr::local_tempdir(.local_envir = env), "out")
  writeLines(c("PLINK v2.0.0-a.7.4", "Options in effect:",
               paste0("  --", options),
               paste(nrow(calls), "samples (...;", nrow(calls), "founders)")),
             paste0(out, ".log"))
  major <- ifelse(colMeans(calls) > 1, "A", "G")
  sign <- ifelse(major == "A" & !grepl("ref-based", options[1]), -1, 1)
  R <- cor(calls) * outer(sign, sign)
  ids <- paste0("v1_", seq_along(major))
  if (is.null(columns)) {
    file <- paste0(out, ".unphased.vcor1")
    write(R, file, ncol(R))
    writeLines(ids, paste0(file, ".vars"))
    return(file)
  }
  known <- data.frame(CHROM = 1, POS = seq_along(ids), ID = ids, REF = "G",
                      ALT = "A", MAJ = major)
  place <- if (!grepl("cols=id", options[1])) c("CHROM", "POS")
  known <- known[c(place, "ID", columns)]
  at <- which(lower.tri(R), arr.ind = TRUE)
  pairs <- cbind(known[at[, 2], , drop = FALSE], known[at[, 1], , drop = FALSE],
                 R[at])
  names(pairs) <- c(outer(names(known), c("_A", "_B"), paste0), "UNPHASED_R")
  data.table::fwrite(pairs, paste0(out, ".vcor"), sep = "\t")
  paste0(out, ".vcor")
}

set.seed(1)
calls <- grouped_calls(101, c(4, 4))
calls[, c(2, 5, 6)] <- 2 - calls[, c(2, 5, 6)]
bim <- paste0(local_plink(calls), ".bim")
listed <- read_plink(bim)$variants
log_of <- function(file) file.path(dirname(file), "out.log")
expect_alt_signs <- function(R) {
  testthat::expect_equal(c(R), c(cor(calls)), tolerance = 1e-5)
}

test_that("PLINK 2's output has the signs of ALT, or is refused", {
  runs <- list(
    list("r-unphased square"), list("r-unphased square ref-based"),
    list(c("r-unphased square", "keep-allele-order")),
    list("r-unphased cols=+ref,+alt", c("REF", "ALT", "MAJ")),
    list("r-unphased ref-based cols=+maj", c("REF", "MAJ")),
    list("r-unphased allow-ambiguous-allele cols=id,ref,alt", c("REF", "ALT")),
    list("r-unphased allow-ambiguous-allele cols=id,ref", "REF"),
    list("r-unphased ref-based allow-ambiguous-allele cols=id,maj", "MAJ")
  )
  for (run in runs) {
    file <- do.call(plink2_ld, c(list(calls), run, env = environment()))
    expect_alt_signs(read_ld(file, bim))
    for (later in c("freq", "r-unphased bin ref-based", "r2-phased square")) {
      writeLines(paste0("  --", c("keep-allele-order", later)), log_of(file))
      expect_error(read_ld(file, listed), "nor a log of its run")
    }
    unlink(log_of(file))
    expect_error(read_ld(file, listed), "nor a log of its run")
    expect_alt_signs(read_ld(file, bim))
  }
})

test_that("a default pair list needs `variants`, but no log", {
  file <- plink2_ld(calls, "r-unphased", "MAJ")
  unlink(log_of(file))
  expect_error(read_ld(file), "pass the .bim or .pvar file as `variants`")
  expect_alt_signs(read_ld(file, bim))
  expect_warning(R <- read_ld(file, listed), "to count major alleles")
  expect_alt_signs(R)
  expect_alt_signs(read_ld(plink2_ld(calls, "r-unphased ref-based", "REF")))
})

test_that("a pair list that mimics the default is not misread in silence", {
  mimics <- list(
    list("r-unphased ref-based allow-ambiguous-allele cols=-ref,+maj", "MAJ"),
    list("r-unphased allow-ambiguous-allele cols=-maj,+ref", "REF")
  )
  for (run in mimics) {
    file <- do.call(plink2_ld, c(list(calls), run, env = environment()))
    unlink(log_of(file))
    expect_alt_signs(expect_silent(read_ld(file, bim)))
    expect_warning(read_ld(file, listed), "nor a log of its run")
  }
  file <- plink2_ld(calls, mimics[[1]][[1]], "MAJ")
  unlink(log_of(file))
  expect_alt_signs(expect_silent(read_ld(file, listed, counted = "alt")))
})

test_that("PLINK 1.9's signs are found without its log", {
  frequent <- cbind(listed, alt_freq = colMeans(calls) / 2)
  for (options in c("--r square", "--r square --keep-allele-order",
                    "--r --ld-window-r2 0")) {
    out <- run_plink("plink1.9", "--bfile", sub(".bim$", "", bim), options)
    unlink(paste0(out, ".log"))
    file <- paste0(out, ".ld")
    expect_alt_signs(expect_silent(read_ld(file, bim)))
    expect_warning(read_ld(file, listed), "to count ALT alleles")
    expect_error(read_ld(file, frequent), class = "h2d2r_unknown_signs")
  }
  file <- withr::local_tempfile(fileext = ".ld")
  write(cor(cbind(-calls[, 1], calls[, -1])), file, 8)
  expect_error(read_ld(file, bim), "neither ALT nor the minor alleles")
})

test_that("frequencies must be those of PLINK's people, or be given", {
  file <- plink2_ld(calls, "r-unphased square")
  expect_error(read_ld(file), "follow allele frequencies")
  write("50 samples (50 founders) remaining", log_of(file), append = TRUE)
  expect_error(read_ld(file, listed), "`alt_freq`")
  expect_alt_signs(read_ld(file, bim))
  unlink(log_of(file))
  variants <- cbind(read_plink(bim)$variants, alt_freq = colMeans(calls) / 2)
  expect_alt_signs(read_ld(file, variants, counted = "minor"))
  file <- plink2_ld(calls, "r-unphased square ref-based")
  unlink(log_of(file))
  expect_warning(read_ld(file), class = "h2d2r_ld_signs")
  expect_alt_signs(read_ld(file, bim, counted = "alt"))
})

test_that("PLINK 1.9's minor alleles are turned to the .bim file's", {
  out <- run_plink("plink1.9", "--bfile", sub(".bim$", "", bim), "--r square")
  expect_alt_signs(read_ld(paste0(out, ".ld"), bim))
})

test_that("stored LD of unknown signs says where `counted` goes", {
  file <- plink2_ld(calls, "r-unphased square ref-based")
  unlink(log_of(file))
  alone <- local_text_file(readLines(bim), ".bim")
  stored_ld <- function(...) {
    parts <- list_ld_files(data.frame(file, variants = alone, ...))
    open_part(store_of_files(parts)$files)$read(1:8)
  }
  expect_warning(
    expect_error(stored_ld(), "columns of a table given as `reference`"),
    "No log or genotypes"
  )
  expect_alt_signs(stored_ld(counted = "alt"))
})
