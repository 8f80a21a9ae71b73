# The paper's simulation study on real LD, against susieR and the limit.
# From the repository root, with the package installed:
#   Rscript inst/bench/paper-study.R [--help]
source("inst/bench/study-run.R")
source("inst/bench/study-tables.R")
source("inst/bench/study-figure.R")

paper_settings <- function(ld) {
  list(
    new_setting(1, ld),
    new_setting(2, ld, seed = 2, h2 = 0.0005),
    new_setting(3, ld, seed = 3, n_causal = 10),
    new_setting(4, ld, seed = 4, n = 1000, h2 = 0.1)
  )
}

settings <- c(
  do.call(c, lapply(list("exact", 3000, 500, "separate"), paper_settings)),
  list(
    new_setting("unpruned", blocks = 5000, seed = 5, loci = 50),
    new_setting("african", blocks = "afr", seed = 6),
    # The size of the paper's prostate cancer study.
    new_setting(
      "binary", seed = 7, n = 140254, prevalence = 0.1, case_fraction = 0.56
    ),
    new_setting("polygenic", seed = 8, h2_polygenic = 0.0002)
  )
)

choices <- study_choices("susie;susie_paper;limit;h2d2")
print_platform()
results <- lapply(with_pooled(run_study(settings, choices)), evaluate_result)
measures <- stack_rows(lapply(results, measure_rows))
contrasts <- stack_rows(method_contrasts(results))
pooled <- Filter(function(result) result$scenario == "1-4", results)
calibration <- binned_table(pooled, "calibration")

print_measures(measures, "Measures", c(
  "auprc", "sse", "sets", "coverage", "power", "size", "purity", "seconds",
  "unconverged"
))
print_contrasts(contrasts)
if (length(pooled)) {
  cat("Variants with a level or PIP of 0.9 or more\n")
  top <- calibration[calibration$bin == "[0.9, 1]", ]
  print(top, digits = 3, row.names = FALSE)
  grDevices::png("paper-study.png", 8, 11, units = "in", res = 130)
  print(plot_study(measures))
  invisible(grDevices::dev.off())
  cat("\nFigure: paper-study.png\n")
}

if (choices$store) {
  store_table(rbind(measures, contrasts), "measures")
  store_table(calibration, "calibration")
  store_table(binned_table(pooled, "coverage_by_size"), "coverage-by-size")
  store_table(platform(), "platform")
}
