#!/usr/bin/env Rscript
# Runs h2d2_gwas() or h2d2_qtl() from a shell or a pipeline.

usage <- "Usage: h2d2.R gwas --sumstats FILE --reference PATH --out DIR
       h2d2.R qtl --genotypes PATH --phenotypes FILE --out DIR
       h2d2.R --version

Add --help after the command for its options. The same command resumes a run.
DIR receives variants.tsv, sets.tsv, signals.tsv, regions.tsv, qc.tsv and
run.rds.
To fit several studies together, which adds effects.tsv, name them, as in
--sumstats EUR=FILE,EAS=FILE. Options marked * take one value, or such a list.
Exit status: 0 done, 1 error, 2 bad usage, 3 done but some regions failed."

exit <- function(status, ...) {
  message(...)
  quit(status = status)
}

# Numbers are read as text, since optparse only warns about a bad one.
option <- function(name, metavar, help, default = NULL) {
  optparse::make_option(
    paste0("--", name), dest = chartr("-", "_", name), metavar = metavar,
    action = if (is.null(metavar)) "store_true" else "store",
    type = if (is.null(metavar)) "logical" else "character", default = default,
    help = paste0(help, if (!is.null(default)) " [%default]")
  )
}

command_options <- function(command) {
  panel_help <- "* PLINK, VCF or BCF files; separate several with commas"
  own <- switch(
    command,
    gwas = list(
      option("sumstats", "FILE", "* summary statistics"),
      option("reference", "PATH",
             paste0(panel_help, ". Or a folder or table of LD matrices")),
      option("columns", "LIST", "columns to use, as effect_allele=A1,beta=B"),
      option("n", "SIZE", "* sample size, in place of any in the file"),
      option("z-method", "KIND",
             "* wald, or score for a logistic or mixed model"),
      option("case-fraction", "NUMBER", "binary trait: share of cases in n"),
      option("match-by", "KEY", "match variants by position or id"),
      option("palindromic", "RULE", "A/T and C/G: frequency, drop or keep"),
      option("regions", "FILE", "regions to fit, in place of LD blocks"),
      option("exclude", "FILE", "regions to skip, MHC or none", "MHC"),
      option("prune", "NUMBER", "merge variants at this |r| or more"),
      option("dentist", NULL, "apply the paper's DENTIST-S filter"),
      option("mismatch", "MODEL", "LD mismatch model: auto or none"),
      option("panel-size", "SIZE", "* people that stored LD came from"),
      option("in-sample", NULL, "the panel is the GWAS's own sample")
    ),
    qtl = list(
      option("genotypes", "PATH", panel_help),
      option("phenotypes", "FILE", "* phenotypes in BED layout"),
      option("covariates", "FILE", "* covariates"),
      option("window", "NUMBER", "base pairs on each side", "1e6")
    )
  )
  c(own, list(
    option("keep", "PEOPLE", "* people to use: a file of IDs, or a population"),
    option("populations", "FILE", "table of IDs and populations, for --keep"),
    option("overlap", "VALUE", paste(
      "correlation of the studies' null z-scores: a number, or a file with a",
      "named column for each study"
    )),
    option("sharing", "KIND", "start learning from ancestries or traits"),
    option("out", "DIR", "folder for the results"),
    option("report", "FILE", "also write an HTML report"),
    option("prior-weights", "FILE", "prior weights, such as PolyFun's"),
    option("prevalence", "NUMBER",
           "binary trait: share of cases in the population"),
    option("min-maf", "NUMBER", "least minor allele frequency"),
    option("coverage", "NUMBER", "credible level of a set"),
    option("prior-a", "NUMBER", "the prior's a"),
    option("prior-b", "VALUE", "the prior's b: a number, or hess"),
    option("seed", "NUMBER", "random seed", "1"),
    option("workers", "NUMBER", "processes that fit regions", "1"),
    option("threads", "NUMBER", "threads in each process", "1")
  ))
}

parse_options <- function(command, arguments) {
  specs <- command_options(command)
  parser <- optparse::OptionParser(paste("%prog", command, "[options]"), specs)
  given <- tryCatch(optparse::parse_args(parser, arguments),
                    error = function(e) exit(2, conditionMessage(e)))
  needed <- switch(command, gwas = c("sumstats", "reference", "out"),
                   qtl = c("genotypes", "phenotypes", "out"))
  absent <- setdiff(needed, names(given))
  if (length(absent)) exit(2, "Missing ", toString(paste0("--", absent)), ".")
  for (spec in specs) {
    if (identical(spec@metavar, "NUMBER") && spec@dest %in% names(given)) {
      given[[spec@dest]] <- as_number(given[[spec@dest]], spec@long_flag)
    }
  }
  # Unlike a list, an environment never matches part of a name.
  list2env(given)
}

as_number <- function(text, flag) {
  number <- suppressWarnings(as.numeric(text))
  if (!isTRUE(abs(number) <= .Machine$integer.max)) {
    exit(2, flag, " needs a number, of at most 2e9.")
  }
  number
}

split_list <- function(text) strsplit(text, ",", fixed = TRUE)[[1]]

without_nulls <- function(...) Filter(Negate(is.null), list(...))

# The names in EUR=FILE,EAS=FILE, or NULL for one file.
study_names <- function(text) {
  entries <- split_list(text)
  if (file.exists(text) || length(entries) == 1) {
    return(NULL)
  }
  if (!all(grepl("^[^=]+=.", entries))) {
    exit(2, "Cannot find '", text, "'. Give one file, or name each of several ",
         "studies, as in EUR=FILE,EAS=FILE.")
  }
  trimws(sub("=.*", "", entries))
}

# An option's one value, or a list of them if it names studies. A study's value
# runs up to the next name, so it too may list files.
by_study <- function(given, name, convert = identity) {
  text <- given[[name]]
  if (is.null(text)) {
    return(NULL)
  }
  entries <- split_list(text)
  is_named <- grepl("=", entries) &
    trimws(sub("=.*", "", entries)) %in% given$studies
  if (!is_named[1]) {
    return(convert(text))
  }
  values <- vapply(split(entries, cumsum(is_named)), paste, "", collapse = ",")
  stats::setNames(lapply(sub("^[^=]*=", "", values), convert),
                  trimws(sub("=.*", "", values)))
}

sizes <- function(given, name) {
  by_study(given, name, function(text) {
    as_number(text, paste0("--", chartr("_", "-", name)))
  })
}

# The paths in an option, or with --keep a call that opens them. The run
# evaluates it, and so records what was asked for.
panels <- function(given, name) {
  paths <- by_study(given, name, split_list)
  keep <- by_study(given, "keep")
  open <- function(path, keep) {
    if (is.null(keep)) {
      return(path)
    }
    bquote(h2d2r::read_plink(.(path), .(keep), .(given$populations)))
  }
  if (is.null(given$studies) || is.null(keep)) {
    return(open(paths, keep))
  }
  own <- function(x, study) if (is.list(x)) x[[study]] else x
  as.call(c(quote(list), sapply(given$studies, function(study) {
    open(own(paths, study), own(keep, study))
  }, simplify = FALSE)))
}

read_overlap <- function(text) {
  if (is.null(text) || !file.exists(text)) {
    return(if (!is.null(text)) as_number(text, "--overlap"))
  }
  table <- data.table::fread(file = text, header = TRUE, data.table = FALSE)
  Filter(is.numeric, table)
}

gwas_arguments <- function(given) {
  columns <- if (!is.null(given$columns)) {
    pairs <- split_list(given$columns)
    stats::setNames(sub("^[^=]*=", "", pairs), sub("=.*", "", pairs))
  }
  # The run reads the files itself, and so records their warnings.
  sumstats <- by_study(given, "sumstats", function(file) {
    bquote(h2d2r::read_sumstats(.(file), .(columns)))
  })
  if (is.list(sumstats)) sumstats <- as.call(c(quote(list), sumstats))
  c(
    without_nulls(
      sumstats = sumstats, reference = panels(given, "reference"),
      regions = given$regions, n = sizes(given, "n"), prune = given$prune,
      dentist = given$dentist, z_method = by_study(given, "z_method"),
      case_fraction = given$case_fraction, R_mismatch = given$mismatch,
      R_finite = if (!isTRUE(given$in_sample)) sizes(given, "panel_size"),
      qc = without_nulls(min_maf = given$min_maf, match_by = given$match_by,
                         palindromic = given$palindromic)
    ),
    list(exclude = if (given$exclude != "none") given$exclude),
    if (isTRUE(given$in_sample)) list(R_finite = NULL)
  )
}

qtl_arguments <- function(given) {
  without_nulls(
    genotypes = panels(given, "genotypes"),
    phenotypes = by_study(given, "phenotypes"),
    covariates = by_study(given, "covariates"), window = given$window,
    min_maf = given$min_maf
  )
}

run_command <- function(command, given) {
  given$studies <- study_names(
    switch(command, gwas = given$sumstats, qtl = given$phenotypes)
  )
  if (!is.null(given$prior_b) && given$prior_b != "hess") {
    given$prior_b <- as_number(given$prior_b, "--prior-b")
  }
  if (!is.null(given$report)) {
    dir.create(dirname(given$report), showWarnings = FALSE, recursive = TRUE)
  }
  if (given$workers > 1) {
    future::plan(future::multisession, workers = given$workers)
  }
  common <- without_nulls(
    out_dir = given$out, prior_weights = given$prior_weights,
    coverage = given$coverage, a = given$prior_a, b = given$prior_b,
    prevalence = given$prevalence, seed = given$seed,
    overlap = read_overlap(given$overlap), sharing = given$sharing,
    control = h2d2r::h2d2_control(threads = given$threads)
  )
  run <- switch(
    command,
    gwas = do.call(h2d2r::h2d2_gwas, c(gwas_arguments(given), common)),
    qtl = do.call(h2d2r::h2d2_qtl, c(qtl_arguments(given), common))
  )
  print(summary(run))
  if (!is.null(given$report)) h2d2r::write_report(run, given$report)
  run
}

arguments <- commandArgs(trailingOnly = TRUE)
command <- arguments[1]
if ("--version" %in% arguments) {
  writeLines(paste("h2d2r", utils::packageVersion("h2d2r")))
  quit(status = 0)
}
if (!command %in% c("gwas", "qtl")) {
  exit(if (command %in% c("-h", "--help")) 0 else 2, usage)
}
if (!requireNamespace("optparse", quietly = TRUE)) {
  exit(1, "This script needs the optparse package.")
}
options(warn = 1)
given <- parse_options(command, arguments[-1])
run <- tryCatch(run_command(command, given),
                error = function(e) exit(1, "Error: ", conditionMessage(e)))
quit(status = if (any(run$regions$status == "failed")) 3 else 0)
