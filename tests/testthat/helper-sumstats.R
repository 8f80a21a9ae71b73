align <- function(...) suppressMessages(harmonize(...))

read_lines <- function(..., columns = NULL, n = NULL) {
  file <- withr::local_tempfile()
  writeLines(c(...), file, useBytes = TRUE)
  suppressMessages(read_sumstats(file, columns, n))
}

# A study with a few strong signals, and its panel. `ea` is ALT.
true_study <- function(size = 400, n = 2e5) {
  alleles <- replicate(size, sample(c("A", "C", "G", "T"), 2))
  study <- data.frame(
    id = paste0("rs", seq_len(size)), chr = 7, pos = 1000L * seq_len(size),
    ref = alleles[1, ], alt = alleles[2, ], ea = alleles[2, ],
    oa = alleles[1, ], f = stats::runif(size, 0.05, 0.95), n = n,
    z = stats::rnorm(size, sd = sample(c(1, 10), size, TRUE, c(3, 1)))
  )
  study$se <- 1 / sqrt(2 * n * study$f * (1 - study$f))
  study$b <- study$z * study$se
  study$p <- 2 * stats::pnorm(-abs(study$z))
  study$alt_freq <- study$f
  study
}

# The same study with the effects of `rows` turned to the other allele.
turn_effects <- function(study, rows) {
  study[rows, c("ea", "oa")] <- study[rows, c("oa", "ea")]
  study[rows, c("z", "b")] <- -study[rows, c("z", "b")]
  study$f[rows] <- 1 - study$f[rows]
  study
}
