test_that("a killed run resumes to the same tables", {
  whole <- withr::local_tempdir()
  killed <- withr::local_tempdir()
  arguments <- withr::local_tempfile()
  saveRDS(list(example_gwas(), example_path("eur.bed"), example_regions,
               out_dir = killed), arguments)
  script <- local_text_file(deparse(bquote({
    library(h2d2r)
    trace("fit_gwas_region", where = h2d2_gwas, quote(
      if (task$variants$pos[1] > 45.6e6) {
        tools::pskill(Sys.getpid(), tools::SIGKILL)
      }
    ))
    set.seed(1)
    do.call(h2d2_gwas, readRDS(.(arguments)))
  })), ".R")
  expect_true(run_rscript(script) != 0)
  parts <- list.files(file.path(killed, "parts"), full.names = TRUE)
  expect_length(parts, 2)
  expect_false(file.exists(file.path(killed, "sets.tsv")))

  Sys.setFileTime(parts[1], "2020-01-01")
  writeBin(readBin(parts[2], "raw", 100), parts[2])
  resumed <- example_run(out_dir = killed, seed = 99)
  expect_identical(tables_of(resumed), tables_of(example_run(out_dir = whole)))
  expect_equal(format(file.mtime(parts[1]), "%Y"), "2020")
  for (name in paste0(setdiff(run_tables, "effects"), ".tsv")) {
    expect_identical(readLines(file.path(killed, name)),
                     readLines(file.path(whole, name)))
  }
})

test_that("a resume with other inputs or settings is refused", {
  out_dir <- withr::local_tempdir()
  run <- example_run(out_dir = out_dir)
  expect_equal(utils::read.delim(file.path(out_dir, "sets.tsv"))[-3],
               run$sets[-3])
  expect_identical(readRDS(file.path(out_dir, "run.rds")), run)
  refused <- function(what, ...) {
    expect_error(example_run(out_dir = out_dir, ...), what,
                 class = "h2d2r_bad_folder")
  }
  refused("in its settings", coverage = 0.9)
  refused("in its settings", prune = 0.95)
  refused("summary statistics", n = 6e4)
  refused("regions", regions = example_regions[-1, ])
  refused("in its prior weights",
          prior_weights = data.frame(id = example_gwas()$id, weight = 2))

  copy <- withr::local_tempdir()
  file.copy(example_path(paste0("eur.", c("bed", "bim", "fam"))), copy,
            copy.mode = FALSE)
  bed <- file.path(copy, "eur.bed")
  moved <- example_run(out_dir = out_dir, reference = bed,
                       control = h2d2_control(threads = 1))
  expect_identical(tables_of(moved), tables_of(run))
  # Swapping people changes no frequency.
  bytes <- readBin(bed, "raw", file.size(bed))
  writeBin(c(bytes[1:3], matrix(bytes[-(1:3)], 90)[c(2, 1, 3:90), ]), bed)
  refused("in its genotypes", reference = bed)
})

test_that("other people's files and newer formats are left alone", {
  out_dir <- withr::local_tempdir()
  writeLines("mine", file.path(out_dir, "sets.tsv"))
  expect_error(open_run_folder(out_dir, 1, list()), "overwrite its sets.tsv")
  saveRDS(list(package = "h2d2r", format = 99),
          file.path(out_dir, "manifest.rds"))
  expect_error(open_run_folder(out_dir, 1, list()), "newer version")
  expect_error(summary(structure(list(format = 99), class = "h2d2_run")),
               "newer version")
})

test_that("a failed write leaves the old file and no other", {
  folder <- withr::local_tempdir()
  path <- file.path(folder, "table")
  writeLines("old", path)
  expect_error(write_atomically(path, function(draft) {
    writeLines("half", draft)
    stop("disk full")
  }), "Cannot write .*disk full")
  expect_equal(list.files(folder, all.files = TRUE, no.. = TRUE), "table")
  expect_equal(readLines(path), "old")
})

test_that("text in tables cannot become a formula or leave its cell", {
  expect_equal(as_inert(c("=1+1", "-", "rs1", "a\tb\nc", NA)),
               c("'=1+1", "-", "rs1", "a b c", NA))
})

test_that("a folder is refused while another process runs in it", {
  skip_on_os("windows")
  out_dir <- withr::local_tempdir()
  ready <- withr::local_tempfile()
  other <- parallel::mcparallel({
    unlock <- lock_run_folder(out_dir)
    file.create(ready)
    Sys.sleep(60)
  })
  wait_until(file.exists(ready))
  expect_error(example_run(out_dir = out_dir), "Another run is using")
  tools::pskill(other$pid, tools::SIGKILL)
  suppressWarnings(parallel::mccollect(other))
  expect_s3_class(example_run(out_dir = out_dir), "h2d2_run")
  after <- parallel::mcparallel(is.function(lock_run_folder(out_dir)))
  expect_true(parallel::mccollect(after)[[1]])
})

test_that("one of two runs that start together gets the folder, unlocked too", {
  skip_on_os("windows")
  for (trial in 1:10) {
    out_dir <- withr::local_tempdir()
    start <- Sys.time() + 0.03
    jobs <- lapply(1:2, function(trait) {
      parallel::mcparallel({
        while (Sys.time() < start) NULL
        tryCatch(open_run_folder(out_dir, 1, list(trait = trait)),
                 h2d2r_bad_folder = function(e) 0)
      })
    })
    expect_equal(sum(unlist(parallel::mccollect(jobs))), 1)
  }
})

test_that("a disk that fills in the last write leaves every table whole", {
  skip_on_os("windows")
  local_child_libraries()
  out_dir <- withr::local_tempdir()
  example_run(out_dir = out_dir)
  files <- list.files(out_dir, "tsv$|^run", full.names = TRUE)
  before <- tools::md5sum(files)
  script <- local_text_file(deparse(bquote({
    run <- readRDS(file.path(.(out_dir), "run.rds"))
    run$sets <- run$sets[0, ]
    h2d2r:::write_run(run, .(out_dir))
  })), ".R")
  for (name in c("variants.tsv", "run.rds")) {
    kilobytes <- file.size(file.path(out_dir, name)) %/% 1024 - 1
    said <- suppressWarnings(system2("bash", c("-c", shQuote(paste(
      "trap '' XFSZ; ulimit -f", kilobytes, ";",
      shQuote(file.path(R.home("bin"), "Rscript")), shQuote(script)
    ))), stdout = TRUE, stderr = TRUE))
    expect_match(said[1], paste0("Cannot write '.*", name))
    expect_equal(tools::md5sum(files), before)
  }
})
