#' Colocalise the signals of two traits
#'
#' Asks of each pair of signals, with or without a credible set, whether they
#' share a causal variant. The model is that of the coloc package, with the
#' Bayes factors of [as_susie()].
#'
#' Two runs' variants are matched by position and alleles, in either order, so
#' their panels must be on one genome build and strand. Two signals are paired
#' if most of each lies within the other's region. A fit has no alleles: its
#' variants are matched by name, and must count the same allele in both.
#'
#' coloc's prior places two distinct causal variants independently, and so can
#' take neighbours for one shared variant. Here a pair in partial LD is up to
#' `linkage` times as likely as any other pair.
#'
#' A variant that one study did not measure is judged by that study's scores for
#' its neighbours, through the study's own LD or else the other's; see
#' `vignette("method")`. So it does not count against sharing. Two variants that
#' only differ where a study has no data are hard to tell apart, so a high
#' `PP.H4` is somewhat more often wrong where `overlap` is low.
#'
#' @param x,y Each an [h2d2 fit][h2d2-fit] or an [h2d2_run].
#' @param p1,p2,p12 Numbers: coloc's prior probabilities that a variant affects
#'   only the first trait, only the second, and both.
#' @param linkage A number of at least 1: how many times likelier than by chance
#'   it is that two distinct causal variants have an r2 of 0.5. Use 1 for
#'   coloc's own prior, which also holds for results saved without their LD.
#' @return A data frame with a row for each pair, the likeliest to be shared
#'   first:
#' * `region_x`, `lead_x`, `cs_x`, and the same for `y`: the two signals.
#' * `PP.H0` to `PP.H4`: the probabilities of no effect, one on `x` only, one on
#'   `y` only, two variants, and one shared variant.
#' * `variant`: the likeliest shared variant, by its name in `x` if it has one,
#'   and `variant_pp`, its probability if there is one.
#' * `direction`: `"same"` if its allele that raises `x` raises `y`, or else
#'   `"opposite"`.
#' * `n_variants` that both know, and `overlap`: the share of a signal's Bayes
#'   factors that those hold, for whichever of the two has less.
#' @references Wallace (2021), \doi{10.1371/journal.pgen.1009440}.
#' @examples
#' example <- function(name) system.file("extdata", name, package = "h2d2r")
#' gwas <- h2d2_gwas(example("gwas.fastGWA.gz"), example("eur.bed"))
#' eqtl <- h2d2_qtl(example("eur.bed"), example("expression.bed.gz"),
#'                  example("covariates.txt.gz"), window = 5e4)
#' colocalize(gwas, eqtl)
#' @export
colocalize <- function(x, y, p1 = 1e-4, p2 = 1e-4, p12 = 5e-6, linkage = 10) {
  priors <- list(p1 = p1, p2 = p2, p12 = p12)
  for (name in names(priors)) {
    check_number(priors[[name]], 0, 1, open = TRUE, name = name)
  }
  check_number(linkage, lower = 1)
  priors$linkage <- linkage
  x <- signal_catalogue(x, "x")
  y <- signal_catalogue(y, "y")
  if (all(is.na(match_alleles(x$variants, y$variants)))) {
    stop_h2d2(
      "no_variants", "`x` and `y` have no variant in common. Runs must use ",
      "panels of one genome build, and fits the same names for their variants."
    )
  }
  pairs <- overlapping_loci(x, y)
  found <- Map(function(i, j) colocalize_loci(x$locus(i), y$locus(j), priors),
               pairs$x, pairs$y)
  found <- stack_tables(c(list(no_pairs), unlist(found, recursive = FALSE)))
  take_rows(found, order(-found$PP.H4))
}

no_pairs <- data.frame(
  region_x = "", lead_x = "", cs_x = "", region_y = "", lead_y = "", cs_y = "",
  PP.H0 = 0, PP.H1 = 0, PP.H2 = 0, PP.H3 = 0, PP.H4 = 0, variant = "",
  variant_pp = 0, direction = "", n_variants = 0L, overlap = 0
)[0, ]

# All the `variants` of a fit or run, the `count` of its loci with signals, a
# run's `regions` of those, and a function that gives the i-th `locus`.
signal_catalogue <- function(x, name) {
  if (inherits(x, "h2d2_run")) {
    check_single_run(x, "Colocalisation", paste(
      "Its `effects` say which of them share each signal. To compare one with",
      "another trait, run it alone"
    ))
    return(run_catalogue(check_current_run(x, "Bayes factors", name)))
  }
  if (!inherits(x, "h2d2")) stop_argument(name, "a fit or a run", x)
  fit <- check_fit(x)
  variants <- data.frame(variant = names(fit$cl))
  leads <- fit$evidence$leads
  list(variants = variants, count = min(length(leads), 1), locus = function(i) {
    evidence <- signal_bayes_factors(fit)
    for (k in seq_along(fit$evidence$neighbours)) {
      evidence[[k]]$neighbours <- fit$evidence$neighbours[[k]]
    }
    list(variants = variants, measured = fit$observed, evidence = evidence,
         signals = data.frame(
           region = NA_character_, lead = variants$variant[leads],
           cs = as.character(names(fit$evidence$sets$cs))[seq_along(leads)]
         ))
  })
}

run_catalogue <- function(run) {
  columns <- c("variant", "chr", "pos", "effect_allele", "other_allele")
  variants <- run$study$variants[columns]
  measured <- is_measured(run$study$variants)
  signals <- split(seq_len(nrow(run$signals)),
                   match(run$signals$region, run$regions$region))
  at <- as.integer(names(signals))
  regions <- take_rows(run$regions, at)
  list(variants = variants, count = length(at), regions = regions,
       locus = function(i) {
         rows <- fitted_rows(run$study, at[i])
         list(variants = take_rows(variants, rows), measured = measured[rows],
              span = c(regions$start[i], regions$end[i]),
              evidence = run$evidence[signals[[i]]],
              signals = take_rows(run$signals, signals[[i]]))
       })
}

overlapping_loci <- function(x, y) {
  if (is.null(x$regions) || is.null(y$regions) || x$count * y$count == 0) {
    return(expand.grid(x = seq_len(x$count), y = seq_len(y$count)))
  }
  overlapping_intervals(x$regions, y$regions)
}

# The row of `y` for each of `x`, negative if it counts the other allele.
match_alleles <- function(x, y) {
  if (is.null(x$pos) || is.null(y$pos)) {
    is_numbered <- function(v) all(v$variant == seq_len(nrow(v)))
    unlike <- nrow(x) != nrow(y) && is_numbered(x) && is_numbered(y)
    return(if (unlike) NA else match(x$variant, y$variant))
  }
  place <- pair_variants(with_plain_alleles(x), with_plain_alleles(y))
  place$row * (1 - 2 * place$turned)
}

# A list of rows, one for each pair of the two loci's signals.
colocalize_loci <- function(x, y, priors) {
  partner <- match_alleles(x$variants, y$variants)
  in_x <- seq_along(partner)
  in_y <- match(seq_len(nrow(y$variants)), abs(partner))
  sign <- fill_gaps(sign(partner[in_y]), rep(1, length(in_y)))
  ids <- c(x$variants$variant, y$variants$variant[is.na(in_y)])
  in_y[is.na(in_y)] <- seq_along(ids)[-in_x]
  pairs <- expand.grid(x = signals_within(x, y), y = signals_within(y, x))
  naming <- c("region", "lead", "cs")
  of_x <- lapply(seq_along(x$evidence), lay_out_signal, locus = x, at = in_x,
                 sign = rep(1, length(in_x)), size = length(ids))
  of_y <- lapply(seq_along(y$evidence), lay_out_signal, locus = y, at = in_y,
                 sign = sign, size = length(ids))
  Map(function(i, j) {
    found <- colocalize_signals(of_x[[i]], of_y[[j]], of_x[-i], of_y[-j], ids,
                                priors)
    if (length(found)) {
      stats::setNames(c(x$signals[i, naming], y$signals[j, naming], found),
                      names(no_pairs))
    }
  }, pairs$x, pairs$y)
}

# The i-th signal as impute_signal() takes it. The locus's variants are `at`
# these of `size` places, and `sign` turns their alleles.
lay_out_signal <- function(locus, i, at, sign, size) {
  signal <- locus$evidence[[i]]
  place <- function(x) replace(rep(NA, size), at, x)
  # Earlier runs kept only the scores' signs, and no LD.
  z <- signal$z %||% (signal$positive - 0.5)
  near <- signal$neighbours$index
  c(list(lbf = place(signal$lbf), z = place(z * sign),
         measured = place(locus$measured)),
    if (length(near)) {
      list(near = at[near],
           ld = neighbour_ld(signal$neighbours) * tcrossprod(sign[near]))
    })
}

# The columns of a pair from `PP.H0` on, or NULL if they share no variant.
colocalize_signals <- function(x, y, x_siblings, y_siblings, ids, priors) {
  common <- which(!is.na(x$lbf + y$lbf))
  if (length(common) == 0) {
    return(NULL)
  }
  first <- allow_for_split(impute_signal(x, y), x, x_siblings, y, priors$p1)
  second <- allow_for_split(impute_signal(y, x), y, y_siblings, x, priors$p2)
  known <- which(!is.na(first$lbf))
  both <- (first$lbf + second$lbf)[known]
  odds <- hypothesis_odds(log_sum_exp(first$lbf[known]),
                          log_sum_exp(second$lbf[known]), log_sum_exp(both),
                          priors)
  odds[4] <- odds[4] * (1 + (priors$linkage - 1) * mean_linkage(first, second))
  shares <- variant_shares(list(lbf = both))
  best <- known[which.max(shares)]
  c(as.list(odds / sum(odds)), ids[best], max(shares),
    if (first$z[best] * second$z[best] < 0) "opposite" else "same",
    length(common), min(share_of(x, common), share_of(y, common)))
}

# The odds of H0 to H4, from the log of the summed Bayes factors of `x`, of `y`
# and of `both` at one variant.
hypothesis_odds <- function(x, y, both, priors) {
  distinct <- x + y + log(-expm1(min(both - x - y, 0)))
  log_odds <- c(0, x, y, distinct, both) +
    log(c(1, priors$p1, priors$p2, priors$p1 * priors$p2, priors$p12))
  exp(log_odds - max(log_odds))
}

# The mean of 4 r^2 (1 - r^2) between the two signals' causal variants, if those
# differ. A pair counts as 0 if neither study kept its LD.
mean_linkage <- function(x, y) {
  x_shares <- variant_shares(x)
  y_shares <- variant_shares(y)
  among <- function(near, r2) {
    4 * sum(x_shares[near] * (r2 * (1 - r2)) %*% y_shares[near])
  }
  alone <- function(signal) {
    if (length(signal$near)) among(signal$near, signal$ld^2) else 0
  }
  linked <- alone(x) + alone(y)
  both <- intersect(x$near, y$near)
  if (length(both)) {
    # Pairs that both studies kept count once, with their mean r^2.
    r2 <- lapply(list(x, y), function(signal) {
      at <- match(both, signal$near)
      signal$ld[at, at, drop = FALSE]^2
    })
    linked <- linked - among(both, r2[[1]]) - among(both, r2[[2]]) +
      among(both, (r2[[1]] + r2[[2]]) / 2)
  }
  linked <- max(linked, 0)
  linked / max(1 - sum(x_shares * y_shares), linked, .Machine$double.eps)
}

# The signals of `locus` that lie mostly within the `other`'s region or guests.
signals_within <- function(locus, other) {
  if (is.null(locus$span) || is.null(other$span)) {
    return(seq_along(locus$evidence))
  }
  span <- range(other$span, other$variants$pos)
  inside <- data.table::between(locus$variants$pos, span[1], span[2])
  which(vapply(locus$evidence, share_of, 0, inside) > 0.5)
}

# The share of a signal's Bayes factors that these variants hold.
share_of <- function(signal, variants) {
  sum(variant_shares(signal)[variants], na.rm = TRUE)
}

variant_shares <- function(signal) {
  odds <- exp(signal$lbf - max(signal$lbf, na.rm = TRUE))
  replace(odds, is.na(odds), 0) / sum(odds, na.rm = TRUE)
}
