# Times the annotation functions on a random genome of the paper's size.
#   Rscript inst/bench/biology-speed.R annotate   # needs bedtools
#   Rscript inst/bench/biology-speed.R regress    # needs Linux for peak memory
source("inst/bench/common.R")
source("inst/bench/random-inputs.R")
print_platform()
data.table::setDTthreads(1)
set.seed(1)

report <- function(task, expression) {
  times <- system.time(expression)
  cat(sprintf("%-52s %6.1f s of CPU\n", task, sum(times[-3])))
}

time_annotation <- function() {
  run <- random_run(6e6)
  beds <- replicate(50, random_peaks(5e4))
  points <- write_bed(run$chr, run$pos - 1L, run$pos)
  hits <- tempfile()
  # Sorted input and one pass over all files is bedtools' fastest way.
  report("bedtools intersect -sorted, 6 million x 50 files", system2(
    "bedtools", c("intersect -sorted -wa -wb -a", points, "-b", beds), hits
  ))
  report("annotate_variants()", annotations <- annotate_variants(run, beds))
  theirs <- unique(data.table::fread(hits, select = 1:4))
  places <- function(rows) length(unique(paste(run$chr[rows], run$pos[rows])))
  stopifnot(tabulate(theirs$V4) == vapply(annotations[-(1:3)], places, 0))
  report("enrich_annotations()", enrich_annotations(run, annotations))
  report("regress_heritability()", regress_heritability(run, annotations))
  report("learn_prior_weights()", learn_prior_weights(run, annotations))
}

time_regression <- function() {
  run <- random_run(1342199, proxies = FALSE)
  annotations <- run["variant"]
  for (name in paste0("a", 1:75)) {
    annotations[[name]] <- stats::runif(nrow(run)) < 0.03
  }
  report("regress_heritability(), 1.3 million x 75",
         regress_heritability(run, annotations))
  cat("Peak memory, inputs included:", resident_mb("VmHWM"), "MB\n")
}

switch(match.arg(commandArgs(TRUE), c("annotate", "regress")),
       annotate = time_annotation(), regress = time_regression())
