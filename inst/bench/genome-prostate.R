# The paper's chr22 from files, with the 358-person GEUVADIS panel and the
# paper's blocks, against the sets that the paper found with UK Biobank LD.
# Usage, from the repository root: Rscript inst/bench/genome-prostate.R [seed]
source("inst/bench/genome-common.R")
seed <- as.integer(c(commandArgs(trailingOnly = TRUE), 1)[1])

file <- shared_file("prostate", "variant_info_in_chr22.txt.gz")
paper <- cbind(read_sumstats(file)["pos"], h2d2r:::read_table_file(file))
fine_map <- function(...) {
  set.seed(seed)
  suppressMessages(h2d2_gwas(
    file, open_panel("chr22"), shared_file("prostate", "reblock.txt"),
    n = 140254, ...
  ))
}

compare <- function(run) {
  members <- merge(run$variants[!is.na(run$variants$cs), ], paper, by = "pos")
  members <- members[order(-members$cl), ]
  do.call(rbind, lapply(split(members, members$cs), function(set) {
    data.frame(
      size = nrow(set), lead = set$rsid[1], lead_cl = set$cl[1],
      block_min_p = min(paper$Pvalue[paper$block == set$block[1]]),
      paper_set = toString(unique(stats::na.omit(set$CS95))),
      shared_tags = sum(!is.na(set$CS95))
    )
  }))
}

run <- fine_map()
cat("The paper's sets:\n")
in_sets <- paper[!is.na(paper$CS95), ]
print(merge(in_sets[c("pos", "CS95", "rsid", "Pvalue", "CL")],
            run$variants[c("pos", "cl", "cs")], all.x = TRUE), digits = 3)
cat("\nDefaults:\n")
print(run)
print(compare(run), digits = 3)
cat("\nBlock 55:\n")
print(summary(region_fit(run, "22-55"))$reason)
cat("\nThe paper's settings:\n")
print(compare(fine_map(a = 0.005, b = 2e5, R_mismatch = "none", prune = 0.95,
                       dentist = TRUE, observed_only = TRUE)), digits = 3)
