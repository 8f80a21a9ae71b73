# Coverage and power when the LD is not the study's own, in the paper's first
# scenario and at loci with no causal variant. From the repository root:
#   Rscript inst/bench/mismatch-study.R [--help]
source("inst/bench/study-run.R")
source("inst/bench/study-tables.R")

mismatch_settings <- function(scenario, ...) {
  setting <- function(ld, blocks) {
    new_setting(scenario, ld, blocks, loci = 200, ...)
  }
  c(
    lapply(list("exact", 3000, 500, "flipped", "rounded", "sparse"), setting,
           "european"),
    lapply(list("half", "separate"), setting, "eur")
  )
}

settings <- c(
  mismatch_settings("signal"),
  list(new_setting("strong", 500, loci = 200, h2 = 0.01)),
  mismatch_settings("null", seed = 9, n_causal = 0)
)

# The default call with each kind of LD, against the same loci with better LD
# or, for "strong", with weaker effects.
ld_contrasts <- function(results) {
  baselines <- c(
    "signal/3000" = "signal/exact", "signal/500" = "signal/exact",
    "signal/flipped" = "signal/exact", "strong/500" = "signal/500",
    "signal/separate" = "signal/half"
  )
  ours <- Filter(function(result) result$method == "h2d2", results)
  names(ours) <- vapply(ours, function(x) paste0(x$scenario, "/", x$ld), "")
  present <- names(baselines) %in% names(ours) & baselines %in% names(ours)
  baselines <- baselines[present]
  Map(contrast_rows, ours[names(baselines)], ours[baselines], baselines)
}

choices <- study_choices("susie;susie_mismatch;h2d2_plain;h2d2")
print_platform()
results <- lapply(run_study(settings, choices), evaluate_result)
measures <- stack_rows(lapply(results, measure_rows))
signal <- Filter(function(result) result$scenario != "null", results)
contrasts <- stack_rows(c(method_contrasts(signal), ld_contrasts(signal)))

is_null <- measures$scenario == "null"
print_measures(measures[!is_null, ], "Loci with causal variants", c(
  "auprc", "coverage", "power", "size", "seconds", "set_aside", "unconverged"
))
print_contrasts(contrasts)
print_measures(
  measures[is_null, ], "Null loci", c("any_set", "set_aside", "seconds")
)

if (choices$store) store_table(rbind(measures, contrasts), "mismatch")
