reasons_of <- function(aligned) {
  dropped <- attr(aligned, "dropped")
  stats::setNames(dropped$reason, dropped$id)
}

rows_of <- function(header, ...) {
  utils::read.table(text = c(header, ...), header = TRUE)
}

# A reference of SNPs on two chromosomes, and a study that agrees with it.
random_pair <- function(size = 300) {
  alleles <- replicate(size, sample(c("A", "C", "G", "T"), 2))
  panel <- data.frame(
    id = paste0("rs", 1:size), chr = rep(c("1", "X"), each = size / 2),
    pos = 1000L * 1:(size / 2), alt = alleles[1, ], ref = alleles[2, ],
    alt_freq = stats::runif(size, 0.05, 0.95)
  )
  se <- 1 / sqrt(2e4 * panel$alt_freq * (1 - panel$alt_freq))
  study <- data.frame(
    panel[1:3], effect_allele = panel$alt, other_allele = panel$ref,
    beta = stats::rnorm(size) * se, se = se, n = 1e4, eaf = panel$alt_freq
  )
  list(panel = panel, study = study)
}

swap_alleles <- function(study, rows) {
  alleles <- c("effect_allele", "other_allele")
  study[rows, alleles] <- study[rows, rev(alleles)]
  study$beta[rows] <- -study$beta[rows]
  study$eaf[rows] <- 1 - study$eaf[rows]
  study
}

test_that("allele order, strand, case and row order change nothing", {
  for (seed in 1:5) {
    withr::local_seed(seed)
    pair <- random_pair()
    plain <- align(pair$study, pair$panel, palindromic = "frequency")
    expect_equal(plain$beta, pair$study$beta[plain$index])
    expect_gt(nrow(plain), 250)

    study <- swap_alleles(pair$study, sample(300, 150))
    rows <- sample(300, 150)
    for (allele in c("effect_allele", "other_allele")) {
      study[rows, allele] <- chartr("ACGT", "tgca", study[rows, allele])
    }
    study$chr <- factor(ifelse(study$chr == "X", "23", "chr1"))
    study$pos[sample(300, 50)] <- NA
    study <- study[sample(300), ]
    for (match_by in c("position", "id")) {
      expect_equal(align(study, pair$panel, match_by = match_by), plain,
                   ignore_attr = "dropped")
    }
  }
})

test_that("PLINK's effects end up with the signs of lm() on the panel", {
  withr::local_seed(1)
  calls <- random_calls(300, 40)
  prefix <- local_plink(calls)
  y <- calls[, 1] + stats::rnorm(300)
  people <- sprintf("%03d", 1:300)
  trait <- local_text_file(paste(people, people, y))
  options <- c("--bfile", prefix, "--pheno", trait)
  files <- c(
    paste0(run_plink("plink2", options, "--glm allow-no-covars"),
           ".PHENO1.glm.linear"),
    paste0(run_plink("plink1.9", options, "--linear --allow-no-sex"),
           ".assoc.linear")
  )
  for (file in files) {
    aligned <- align(file, prefix)
    expect_gt(nrow(aligned), 35)
    t <- apply(calls[, aligned$index], 2, function(x) {
      stats::coef(summary(stats::lm(y ~ x)))[2, 3]
    })
    expect_equal(aligned$z, t, tolerance = 1e-3)
  }
})

test_that("indels, multi-allelic sites and duplicates are resolved", {
  panel <- rows_of(
    "id chr pos alt ref", "m1 1 1 C A", "m2 1 1 G A", "ins 1 2 AT A",
    "del 1 2 A AT", "i3 1 3 A AT", "i4 1 4 CAG C", "s5 1 5 G A", "s6 1 6 G A",
    "s7 1 7 G A", "i8 1 8 T TG"
  )
  study <- rows_of(
    "id chr pos EA OA z", "multi 1 1 A G 1", "third 1 1 T A 1",
    "lone 1 1 A NA 1", "both 1 2 AT A 1", "coded 1 3 I D 2",
    "padded 1 4 CAGAG CAG 3", "twin1 1 5 G A 4", "twin2 1 5 A G -4",
    "clash1 1 6 G A 1", "clash2 1 6 A G 1", "single 1 7 A NA 5",
    "unstranded 1 8 A AC 1", "far 2 1 C A 1"
  )
  expect_warning(aligned <- align(study, panel), "chromosome 2, with 0")
  expect_equal(stats::setNames(aligned$z, aligned$variant),
               c(m2 = -1, i3 = -2, i4 = 3, s5 = 4, s7 = -5))
  expect_equal(reasons_of(aligned), c(
    third = "alleles differ from the panel's",
    lone = "fits several panel variants", both = "fits several panel variants",
    twin2 = "duplicate", clash1 = "conflicting duplicate",
    clash2 = "conflicting duplicate",
    unstranded = "alleles differ from the panel's", far = "not in the panel"
  ))
})

test_that("in REF/ALT order, an insertion is not taken for a deletion", {
  withr::local_seed(2)
  pair <- random_pair()
  pair$panel[1:3, c("pos", "alt", "ref")] <-
    list(c(1L, 1L, 2L), c("AT", "A", "A"), c("A", "AT", "AT"))
  pair$study[1:3, c("pos", "effect_allele", "other_allele")] <-
    list(c(1L, 1L, 2L), c("AT", "A", "AT"), c("A", "AT", "A"))
  for (study in list(pair$study, swap_alleles(pair$study, 1:300))) {
    aligned <- align(study, pair$panel)
    expect_equal(aligned$beta[1:2], pair$study$beta[1:2])
    expect_equal(reasons_of(aligned)[["rs3"]], "indel reversed in the panel")
  }
})

test_that("A/T and C/G variants need a telling frequency", {
  panel <- data.frame(id = letters[1:4], chr = 1, pos = 1:4, alt = "A",
                      ref = "T", alt_freq = c(0.2, 0.2, 0.45, 0.2))
  study <- data.frame(id = letters[1:4], EA = "A", OA = "T", z = 1,
                      eaf = c(0.2, 0.8, 0.45, NA))
  expect_equal(align(study, panel)[c("z", "eaf")],
               data.frame(z = c(1, -1), eaf = 0.2))
  kept <- align(study, panel, palindromic = "keep")
  expect_equal(kept$id, c("a", "c", "d"))
  expect_error(align(study, panel, palindromic = "drop"), "4 A/T or C/G")
})

test_that("each filter drops its variant, and can be switched off", {
  withr::local_seed(3)
  calls <- matrix(stats::rbinom(500 * 40, 2, 0.3), 500)
  calls[, 1] <- c(1, rep(0, 499))
  calls[, 2] <- rep(c(0, 2), c(350, 150))
  calls[1:100, 3] <- NA
  panel <- read_plink(local_plink(calls))
  study <- data.frame(
    panel$variants[1:3], A1 = "A", A2 = "G", beta = c(-0.01, 0.01), se = 0.01,
    N = 1e4, freq = 0.3, info = 1
  )
  study$freq[c(1, 4)] <- c(0.3, 0.5)
  study$info[5] <- 0.2
  study$se[6:9] <- c(0.05, 0.002, 0.05, NA)
  study$N[c(8, 10)] <- c(400, NA)
  expect_equal(unname(reasons_of(align(study, panel))), c(
    "rare in the panel", "out of Hardy-Weinberg equilibrium",
    "often missing in the panel", "frequency differs from the panel's",
    "low imputation quality", rep("unexpected standard error", 2),
    "no z-score", "no sample size"
  ))
  all <- align(study, panel, n = 1e4, min_info = 0, min_maf = 0,
                 min_hwe_p = 0, max_missing = 1, max_logit_diff = Inf,
                 max_se_ratio = Inf)
  expect_equal(all$index, setdiff(1:40, 9))
})

test_that("strong or standardised effects pass the standard-error filter", {
  withr::local_seed(4)
  calls <- vapply(stats::runif(60, 0.03, 0.5), stats::rbinom, numeric(400),
                  n = 400, size = 2)
  panel <- read_plink(local_plink(calls))
  y <- 4 * scale(calls[, 1]) + stats::rnorm(400)
  case <- stats::rbinom(400, 1, stats::plogis(4 * calls[, 1] - 1))
  models <- list(
    function(x) stats::lm(y ~ x), function(x) stats::lm(y / 50 ~ scale(x)),
    function(x) stats::glm(case ~ x, family = "binomial")
  )
  for (model in models) {
    fits <- apply(calls, 2, function(x) stats::coef(summary(model(x)))[2, 1:2])
    study <- data.frame(id = panel$variants$id, A1 = "A", beta = fits[1, ],
                        se = fits[2, ], n = 400)
    expect_equal(nrow(align(study, panel)), 60)
  }
})

test_that("inputs that would give wrong answers stop", {
  withr::local_seed(5)
  pair <- random_pair()
  stops <- function(study, kind) {
    expect_error(align(study, pair$panel), class = paste0("h2d2r_", kind))
  }
  moved <- transform(pair$study, pos = pos + 17L)
  stops(moved, "genome_build")
  stops(moved[-1], "genome_build")
  expect_equal(align(moved, pair$panel, match_by = "id")$pos,
               align(pair$study, pair$panel)$pos)
  stops(transform(pair$study, eaf = 1 - eaf), "mirrored_frequency")
  stops(transform(pair$study, eaf = pmin(eaf, 1 - eaf)), "mirrored_frequency")
  stops(transform(pair$study, effect_allele = 1), "alleles_differ")
  stops(transform(pair$study, effect_allele = NA), "no_alleles")
  stops(transform(pair$study, chr = 2), "no_variants")
  stops(transform(pair$study, trait = c("a", "b")), "several_traits")
  stops(rbind(pair$study, transform(pair$study, beta = -beta)),
        "several_traits")
})

test_that("a lost lead variant is named, and a lost proxy is not", {
  panel <- data.frame(id = 1:3, chr = 1, pos = c(1, 2, 90) * 1e5, alt = "A",
                      ref = "G")
  study <- data.frame(id = c("a", "b", "c", "lost"), chr = 1, EA = "A",
                      pos = c(1, 2, 90, 3) * 1e5, z = c(1, -8, 12, 9))
  expect_warning(align(study, panel), "1 signal: lost",
                 class = "h2d2r_lead_lost")
  study$z[4] <- 7
  expect_no_warning(align(study, panel))
})

test_that("a lead whose standard error and p-value underflowed is named", {
  panel <- data.frame(id = 1:3, chr = 1, pos = 1:3, alt = "A", ref = "G")
  study <- data.frame(id = c("a", "lead", "c"), chr = 1, pos = 1:3, EA = "A",
                      OA = c("G", "G", "C"), beta = 1, se = c(0.1, 0, 1),
                      p = c(1.5e-23, 0, 0.32))
  expect_warning(aligned <- align(study, panel), "1 signal: lead",
                 class = "h2d2r_lead_lost")
  expect_equal(attr(aligned, "dropped")$index, c(2, NA))
})

test_that("A/T and C/G variants follow a file that has one strand", {
  withr::local_seed(6)
  pair <- random_pair(900)
  study <- pair$study[names(pair$study) != "eaf"]
  other_strand <- function(study, rows) {
    for (allele in c("effect_allele", "other_allele")) {
      study[rows, allele] <- chartr("ACGT", "TGCA", study[rows, allele])
    }
    study
  }
  unclear <- which(study$effect_allele ==
                     chartr("ACGT", "TGCA", study$other_allele))
  lost <- function(study, ...) {
    aligned <- align(study, pair$panel, ...)
    expect_equal(aligned$beta, pair$study$beta[aligned$index])
    setdiff(1:900, aligned$index)
  }
  expect_length(lost(study), 0)
  expect_length(lost(other_strand(study, 1:900)), 0)
  expect_equal(lost(study, palindromic = "frequency"), unclear)
  expect_equal(lost(other_strand(study, sample(900, 90))), unclear)
  expect_true(all(unclear %in% lost(other_strand(study, 1:90)[-5])))
  # One inverted stretch costs only its own.
  inverted <- unclear[100] + -3:3
  expect_true(unclear[100] %in% lost(other_strand(study, inverted)))
  expect_lt(length(lost(other_strand(study, inverted))), 10)
  # Frequencies show that only these variants were never aligned.
  mixed <- other_strand(pair$study, sample(unclear, 100))
  expect_equal(lost(mixed), unclear[minor(pair$study$eaf[unclear]) >= 0.4])
})

test_that("a panel of another ancestry is refused, and a near one is not", {
  withr::local_seed(7)
  pair <- random_pair(600)
  drifted <- function(fst) {
    f <- pair$study$eaf
    size <- 1 / (2 * fst) - 1
    transform(pair$study, eaf = stats::rbeta(600, f * size, (1 - f) * size))
  }
  far <- drifted(0.1)
  expect_error(align(far, pair$panel), "does not fit.*max_fst = Inf",
               class = "h2d2r_panel_misfit")
  expect_gt(nrow(align(far, pair$panel, max_fst = Inf)), 100)
  near <- drifted(0.012)
  expect_equal(estimate_fst(near$eaf, pair$study$eaf), 0.012, tolerance = 0.25)
  near$eaf[1:30] <- stats::runif(30)
  expect_gt(nrow(align(near, pair$panel)), 400)
})

test_that("a signal is named wherever it is lost, and so is a chromosome", {
  panel <- data.frame(id = "a", chr = 1, pos = 1, alt = "A", ref = "G")
  study <- data.frame(
    id = c("a", "far", "proxy", "other", "nowhere"), chr = c(1, 1, 1, 21, NA),
    pos = c(1, 5e7, 5.01e7, 1, NA), EA = "A", z = c(12, 9, 8, -7, 6)
  )
  expect_warning(
    expect_warning(aligned <- align(study, panel), "chromosome 21, with 1 ",
                   class = "h2d2r_chromosome_lost"),
    "3 signals: far, other and nowhere", class = "h2d2r_lead_lost"
  )
  expect_equal(attr(aligned, "dropped")$lead, c(TRUE, FALSE, TRUE, TRUE))
})

test_that("frequency tells an insertion from a deletion", {
  panel <- rows_of("id chr pos alt ref alt_freq", "del 1 5 T TG 0.7",
                   "ins 1 5 TG T 0.02", "snp 1 6 A G 0.3")
  found <- function(eaf) {
    study <- data.frame(chr = 1, pos = 5:6, EA = c("T", "A"), OA = c("TG", "G"),
                        z = 2, eaf = c(eaf, 0.3))
    with(align(study, panel), stats::setNames(z, variant))
  }
  expect_equal(found(0.69), c(del = 2, snp = 2))
  expect_equal(found(0.98), c(ins = -2, snp = 2))
  expect_equal(found(NA), c(snp = 2))
})
