#' How effects are shared between studies
#'
#' Each effect of a [joint fit][h2d2_joint] has a pattern: the studies in which
#' it acts, and whether its sizes there correlate by 0, 0.6 or 0.98.
#' `learn_sharing()` estimates how common the patterns are from the signals of
#' many loci. Runs do this themselves.
#'
#' The prior weight of a pattern is a product of three factors: one for its
#' number of studies, one for each of those studies, and one for its
#' correlation. Before any learning, the studies are alike and:
#'
#' | `sharing` | Acts in every study | Correlation 0 / 0.6 / 0.98 |
#' |---|---|---|
#' | `"ancestries"` | 60% | 20% / 35% / 45% |
#' | `"traits"` | 20% | 70% / 15% / 15% |
#'
#' The rest is split evenly over the smaller numbers of studies. Learning gives
#' the starting prior the weight of five signals.
#'
#' @param fits List of fits from [h2d2_joint()], all of the same studies and
#'   with the same `sharing`.
#' @return An object of class `h2d2_sharing`, to pass to [h2d2_joint()] as
#'   `sharing`. It prints the probability of each number of studies, each study
#'   and each correlation.
#' @examples
#' z <- cbind(a = fam118a$z, b = fam118a$z / 2)
#' fit <- h2d2_joint(z, cor(fam118a$X), 358, overlap = 0)
#' learn_sharing(list(fit))
#' @export
learn_sharing <- function(fits) {
  if (inherits(fits, "h2d2_joint")) fits <- list(fits)
  if (!is_study_list(fits) || length(fits) == 0 ||
        !all(vapply(fits, inherits, NA, "h2d2_joint"))) {
    stop_argument("fits", "a list of fits from h2d2_joint()", fits)
  }
  start <- fits[[1]]$prior$sharing
  if (!all(vapply(fits, function(x) identical(x$prior$sharing, start), NA))) {
    stop_h2d2("bad_argument", "The `fits` differ in their studies or their ",
              "`sharing`. Fit every locus with the same.")
  }
  patterns <- lapply(fits, function(fit) fit$evidence$patterns)
  fit_sharing(start, unlist(unname(patterns), recursive = FALSE))
}

pattern_correlations <- c(0, 0.6, 0.98)

new_sharing <- function(size, study, correlation) {
  structure(list(size = size, study = study, correlation = correlation),
            class = "h2d2_sharing")
}

as_sharing <- function(sharing, studies) {
  if (inherits(sharing, "h2d2_sharing")) {
    if (!setequal(names(sharing$study), studies)) {
      stop_h2d2("bad_argument", "`sharing` was learned for ",
                enumerate(names(sharing$study)), ", not for ",
                enumerate(studies), ". Learn it from fits of the same studies.")
    }
    sharing$study <- sharing$study[studies]
    return(sharing)
  }
  is_alike <- check_choice(sharing, c("ancestries", "traits")) == "ancestries"
  count <- length(studies)
  everywhere <- if (is_alike) 0.6 else 0.2
  new_sharing(
    c(rep((1 - everywhere) / (count - 1), count - 1), everywhere) /
      choose(count, seq_len(count)),
    stats::setNames(rep(1, count), studies),
    if (is_alike) c(0.2, 0.35, 0.45) else c(0.7, 0.15, 0.15)
  )
}

# Combines the `values` of the members of every set of studies, in the order
# that src/model/patterns.h gives them.
over_sets <- function(values, combine, empty) {
  Reduce(function(sets, x) c(sets, combine(sets, x)), unname(values), empty)
}

set_sizes <- function(count) over_sets(rep(1, count), `+`, 0)

# A row for each set of studies, and a column for each correlation.
pattern_weights <- function(sharing) {
  sets <- c(0, sharing$size)[set_sizes(length(sharing$study)) + 1] *
    over_sets(sharing$study, `*`, 1)
  prop.table(outer(sets, sharing$correlation))
}

# The share of `weights` that each factor of a sharing prior applies to.
pattern_margins <- function(weights) {
  sets <- rowSums(weights)
  count <- log2(length(sets))
  list(
    size = c(rowsum(sets, set_sizes(count)))[-1],
    study = vapply(seq_len(count), function(k) {
      sum(sets[rep(c(FALSE, TRUE), each = 2^(k - 1))])
    }, 0),
    correlation = colSums(weights)
  )
}

# Expectation-maximisation. Each of `signals` has the posterior `probability` of
# each `pattern` under `start`, which sum to the probability that it is real.
fit_sharing <- function(start, signals, prior_signals = 5, steps = 30) {
  first <- pattern_weights(start)
  pattern <- unlist(lapply(signals, `[[`, "pattern"))
  if (length(pattern) == 0) {
    return(start)
  }
  probability <- lapply(signals, `[[`, "probability")
  signal <- rep(seq_along(signals), lengths(probability))
  real <- vapply(probability, sum, 0)[signal]
  likelihood <- unlist(probability) / first[pattern]
  seen <- sort(unique(pattern))
  sharing <- start
  for (step in seq_len(steps)) {
    share <- likelihood * pattern_weights(sharing)[pattern]
    share <- real * share / stats::ave(share, signal, FUN = sum)
    counts <- prior_signals * first
    counts[seen] <- counts[seen] + rowsum(share, pattern)
    wanted <- pattern_margins(prop.table(counts))
    for (part in names(wanted)) {
      held <- pattern_margins(pattern_weights(sharing))[[part]]
      sharing[[part]] <- sharing[[part]] * if (part == "study") {
        # Half a step, since all the studies take theirs at once.
        sqrt(odds(wanted$study) / odds(held))
      } else {
        wanted[[part]] / held
      }
    }
  }
  sharing
}

odds <- function(p) pmin(p, 1 - 1e-9) / (1 - pmin(p, 1 - 1e-9))

#' @export
print.h2d2_sharing <- function(x, ...) {
  writeLines(strwrap(describe_sharing(x), exdent = 2))
  invisible(x)
}

describe_sharing <- function(sharing) {
  margins <- pattern_margins(pattern_weights(sharing))
  line <- function(title, labels, shares) {
    paste0(title, ": ", toString(sprintf("%s (%.0f%%)", labels, 100 * shares)),
           ".")
  }
  c(line("Effects act in", names(sharing$study), margins$study),
    line("Number of studies", seq_along(margins$size), margins$size),
    line("Correlation", pattern_correlations, margins$correlation))
}
