# Accuracy of joint fits beside those of their peers that are installed.
#   Rscript inst/bench/joint-study.R [loci] [first seed] [scenarios...]
# The defaults were chosen on seeds below 1,000.
source("inst/bench/joint-methods.R")

mesusie_loci <- as.numeric(Sys.getenv("H2D2R_MESUSIE_LOCI", 300))

with_null_study <- function(locus) {
  X <- locus$X$eas
  locus$z$null <- scores_on(X, numeric(ncol(X)), stats::rnorm(nrow(X)))[, 1]
  locus$R$null <- locus$R$eas
  locus$maf$null <- locus$maf$eas
  locus$n <- c(locus$n, null = 50000)
  locus$overlap <- diag(4)
  locus
}

# A fourth study, like the third but for its noise and 5% of flipped alleles.
with_flipped_study <- function(locus) {
  locus <- with_null_study(locus)
  z <- locus$z$null + (locus$R$eas %*% locus$theta[names(locus$z$eas), 3])[, 1]
  locus$z$null <- z * ifelse(stats::runif(length(z)) < 0.05, -1, 1)
  locus
}

scenarios <- function() {
  ancestries <- c(joint = run_joint, `EUR alone` = run_first_alone,
                  ancestry_peers())
  list(
    shared = list(make = ancestry_locus, methods = c(ancestries, list(
      `plus a null study` = function(x) run_joint(with_null_study(x)),
      `plus a flipped study` = function(x) run_joint(with_flipped_study(x))
    ))),
    mixed = list(make = function() ancestry_locus(mixed = TRUE),
                 methods = ancestries),
    panels = list(
      make = function() ancestry_locus(halves = TRUE),
      methods = list(joint = function(x) run_joint(x, X = x$X, R = NULL))
    ),
    traits = list(make = trait_locus, methods = c(
      joint = run_joint, `each alone` = run_each_alone, trait_peers(),
      `overlap from the locus` = function(x) {
        run_joint(x[names(x) != "overlap"])
      }
    )),
    sixteen = list(
      make = function() trait_locus(traits = 16),
      methods = c(joint = run_joint, `each alone` = run_each_alone)
    )
  )
}

auprc <- function(found) {
  vapply(found, function(x) {
    h2d2r:::average_precision(x$pip, seq_along(x$pip) %in% x$causal)
  }, 0)
}

power <- function(found) {
  vapply(found, function(x) mean(x$causal %in% unlist(x$sets)), 0)
}

# Differences are from `joint`, with their standard errors.
score <- function(found, joint) {
  covers <- unlist(lapply(found, function(x) {
    vapply(x$sets, function(set) any(set %in% x$causal), NA)
  }))
  gap <- function(measure) {
    gaps <- measure(found) - measure(joint[seq_along(found)])
    sprintf("%+.3f (%.3f)", mean(gaps), stats::sd(gaps) / sqrt(length(gaps)))
  }
  data.frame(
    loci = length(found), auprc = mean(auprc(found)), auprc_gap = gap(auprc),
    power = mean(power(found)), power_gap = gap(power), coverage = mean(covers),
    size = mean(unlist(lapply(found, function(x) lengths(x$sets)))),
    seconds = stats::median(vapply(found, `[[`, 0, "seconds"))
  )
}

# For the signals with sets: what was said of each study, and the largest true
# effect there among the members, in standard errors.
claims <- function(found) {
  do.call(rbind, lapply(found, function(x) {
    rows <- x$effects[x$effects$signal <= length(x$sets), ]
    size <- mapply(function(signal, study) {
      max(abs(x$theta[x$causal %in% x$sets[[signal]], study]), 0)
    }, rows$signal, rows$study)
    data.frame(status = rows$status, truth = cut(
      as.double(size), c(-1, 0, 2, Inf), c("none", "under 2", "over 2")
    ))
  }))
}

report <- function(name, scenario, seeds) {
  peers <- c(names(ancestry_peers()), names(trait_peers()))
  found <- Map(function(method, label) {
    # MESuSiE takes a quarter of a minute for each.
    if (label == "MESuSiE") seeds <- utils::head(seeds, mesusie_loci)
    run_on_seeds(method, scenario$make, seeds,
                 if (label %in% peers) paste(name, label, sep = "-"))
  }, scenario$methods, names(scenario$methods))
  cat("\n", name, ": ", length(seeds), " loci, ",
      sum(!vapply(found$joint, `[[`, NA, "converged")), " not converged\n",
      sep = "")
  print(do.call(rbind, lapply(found, score, found$joint)), digits = 3)
  print(table(claims(found$joint)))
}

if (sys.nframe() == 0) {
  given <- commandArgs(TRUE)
  numbers <- c(300, 1001)
  numbers[seq_along(utils::head(given, 2))] <- as.numeric(utils::head(given, 2))
  all <- scenarios()
  print_platform()
  for (name in if (length(given) > 2) given[-(1:2)] else names(all)) {
    report(name, all[[name]], numbers[2] + seq_len(numbers[1]) - 1)
  }
}
