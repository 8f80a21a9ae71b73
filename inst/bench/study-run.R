# Runs methods on the settings of study-loci.R, caching each fit's findings.
source("inst/bench/study-loci.R", local = TRUE)
source("inst/bench/study-limit.R", local = TRUE)

study_choices <- function(methods) {
  option <- optparse::make_option
  choices <- optparse::parse_args(optparse::OptionParser(option_list = list(
    option("--split", default = "reporting", help = "reporting or tuning"),
    option(
      "--methods", default = methods,
      help = "separated by semicolons [%default]; see study_method()"
    ),
    option(
      "--only", default = "",
      help = "run the settings whose 'scenario/ld' matches this pattern"
    ),
    option("--loci", default = Inf, help = "at most this many loci a setting"),
    option(
      "--slow", action = "store_true", default = FALSE,
      help = "also run susie_paper with panel LD (30 CPU-minutes more)"
    ),
    option(
      "--store", action = "store_true", default = FALSE,
      help = "write these methods' rows of the table that the vignettes read"
    )
  )))
  partial <- choices$split != "reporting" || choices$only != "" ||
    is.finite(choices$loci)
  if (choices$store && partial) stop("--store needs the whole study.")
  choices$methods <- trimws(strsplit(choices$methods, ";")[[1]])
  choices
}

susie_method <- function(arguments) {
  function(locus) {
    do.call(susieR::susie_rss, c(locus[c("z", "R", "n")], arguments(locus)))
  }
}

# A method's `fit` function, whether it `suits` a setting, and the `version`
# that its cached results belong to.
study_method <- function(name) {
  susie <- format(utils::packageVersion("susieR"))
  in_paper <- function(setting) setting$scenario %in% 1:4
  switch(name,
    susie = list(
      fit = susie_method(function(locus) list()), version = susie,
      suits = function(setting) setting$trait$n_causal > 0
    ),
    susie_paper = list(
      fit = susie_method(function(locus) {
        list(
          L = length(locus$causal), refine = TRUE, var_y = 1,
          estimate_residual_variance = is.null(locus$panel_size)
        )
      }),
      version = susie, suits = in_paper
    ),
    limit = list(
      fit = fit_limit, version = "1",
      suits = function(setting) in_paper(setting) && setting$ld == "exact"
    ),
    h2d2_plain = h2d2_method(
      "h2d2(R_mismatch = 'none')", function(setting) setting$ld == "exact"
    ),
    h2d2_method(name)
  )
}

# "h2d2" is the default call. Further arguments go in brackets and may use M
# and panel_size, as in "h2d2(a = min(0.005, 3 / M))".
h2d2_method <- function(name, suits = function(setting) TRUE) {
  if (!grepl("^h2d2($|\\()", name)) stop("Unknown method: ", name)
  arguments <- as.list(str2lang(name))[-1]
  call <- as.call(c(as.list(quote(h2d2_rss(z, R, n))), arguments))
  code <- list.files(
    system.file(c("R", "libs"), package = "h2d2r"), "^h2d2r\\.(rdb|so|dll)$",
    full.names = TRUE, recursive = TRUE
  )
  list(
    fit = function(locus) {
      known <- list(M = length(locus$z), panel_size = locus$panel_size)
      eval(call, c(locus[c("z", "R", "n")], known), globalenv())
    },
    version = paste(substr(tools::md5sum(code), 1, 6), collapse = ""),
    suits = suits
  )
}

# A method that stops with an error has found nothing.
run_method <- function(method, locus) {
  force(locus)
  seconds <- cpu_seconds(fit <- tryCatch(
    suppressMessages(suppressWarnings(method$fit(locus))),
    error = identity
  ))
  failed <- inherits(fit, "error")
  found <- if (failed) {
    nothing <- numeric(length(locus$z))
    list(level = nothing, effect = nothing, error = conditionMessage(fit))
  } else if (is.object(fit)) {
    h2d2r:::findings_of(fit)
  } else {
    fit
  }
  list(
    found = found, truth = locus[c("causal", "beta", "h2")],
    notes = c(
      seconds = seconds, failed = failed, set_aside = NROW(fit$set_aside) > 0,
      unconverged = isFALSE(c(fit$converged, fit$diagnostics$converged)),
      any_set = length(found$sets) > 0
    )
  )
}

run_setting <- function(setting, name, split) {
  method <- study_method(name)
  label <- paste(gsub(" ", "", name), method$version, sep = "-")
  key <- unlist(setting[c("blocks", "ld", "seed", "trait")])
  runs <- lapply(seq_len(setting$loci), function(i) {
    file <- cache_file(
      split, utils::URLencode(label, reserved = TRUE),
      paste(key, collapse = "_"), i
    )
    cached(file, run_method(method, study_locus(setting, i, split)))
  })
  errors <- unlist(lapply(runs, function(run) run$found$error))
  if (length(errors)) {
    message(name, " failed at ", length(errors), " loci, first: ", errors[1])
  }
  list(
    scenario = as.character(setting$scenario), ld = as.character(setting$ld),
    method = name, runs = runs
  )
}

# One result for each setting and each method that suits it.
run_study <- function(settings, choices) {
  # One thread, so that CPU times compare.
  old <- options(h2d2r.threads = 1)
  on.exit(options(old))
  loadNamespace("susieR")
  results <- list()
  for (name in choices$methods) {
    for (setting in settings) {
      chosen <- grepl(choices$only, paste0(setting$scenario, "/", setting$ld))
      slow <- name == "susie_paper" && setting$ld != "exact"
      if (!chosen || (slow && !isTRUE(choices$slow))) next
      if (!study_method(name)$suits(setting)) next
      setting$loci <- min(setting$loci, choices$loci)
      results <- c(results, list(run_setting(setting, name, choices$split)))
    }
  }
  results
}
