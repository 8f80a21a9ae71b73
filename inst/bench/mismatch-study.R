# Coverage and power when the LD or the scores are damaged, in the paper's first
# scenario and at loci with no causal variant. From the repository root:
#   Rscript inst/bench/mismatch-study.R [--help]
source("inst/bench/study-run.R")
source("inst/bench/study-tables.R")

mismatch_settings <- function(scenario, ...) {
  lapply(c("exact", "flipped", "rounded", "sparse"), function(ld) {
    new_setting(scenario, ld, loci = 200, ...)
  })
}

settings <- c(
  mismatch_settings("signal"),
  mismatch_settings("null", seed = 9, n_causal = 0)
)

choices <- study_choices("susie;h2d2_plain;h2d2")
print_platform()
results <- lapply(run_study(settings, choices), evaluate_result)
measures <- stack_rows(lapply(results, measure_rows))
signal <- Filter(function(result) result$scenario != "null", results)
contrasts <- stack_rows(method_contrasts(signal))

is_null <- measures$scenario == "null"
print_measures(measures[!is_null, ], "Loci with causal variants", c(
  "auprc", "coverage", "power", "size", "seconds", "set_aside", "unconverged"
))
print_contrasts(contrasts)
print_measures(
  measures[is_null, ], "Null loci", c("any_set", "set_aside", "seconds")
)
