# A model of where causal variants lie. Each set holds one, drawn from all the
# variants with a weight that is exp() of a weighted sum of its annotations.

# Some rows of the design matrix, which is never held whole.
design_rows <- function(columns, rows) {
  design <- vapply(columns, function(column) as.numeric(column[rows]),
                   numeric(length(rows)), USE.NAMES = FALSE)
  dim(design) <- c(length(rows), length(columns))
  design
}

# crossprod(design), in the form in which the reference BLAS skips zeros.
sparse_crossprod <- function(design) tcrossprod(t(design))

# A sample of the rows `among`, each standing for `count` of them. The rows
# `inside` sets come first and stand for themselves. A rare annotation is
# sampled more densely, so that its size is known as well as a common one's.
background_sample <- function(features, inside, among, size) {
  others <- among[!replace(logical(max(among)), inside, TRUE)[among]]
  rate <- rep(min(size / length(others), 1), length(others))
  for (feature in Filter(is.logical, features)) {
    carriers <- which(feature[others])
    rate[carriers] <- pmax(rate[carriers], min(size / 50 / length(carriers), 1))
  }
  taken <- diff(floor(cumsum(c(0.5, rate)))) > 0
  list(rows = c(inside, others[taken]),
       count = c(rep(1, length(inside)), 1 / rate[taken]))
}

# The log likelihood of the coefficients, as a function that also gives its
# gradient, the sets' parts of that as `scores`, and the information. Each row
# of `design` stands for `count` variants, and a member's row is its `pattern`.
# A set counts `votes` times.
set_likelihood <- function(design, count, members, votes = 1) {
  # Members of a set that are annotated alike need only one row.
  alike <- first_seen(members[c("cs", "pattern")])
  share <- drop(rowsum(members$share, alike))
  members <- take_rows(members, !duplicated(alike))
  member_design <- design[members$pattern, , drop = FALSE]
  set <- match(members$cs, unique(members$cs))
  votes <- rep_len(votes, max(set))
  function(coefficients) {
    log_weight <- drop(design %*% coefficients)
    weight <- exp(log_weight - max(log_weight))
    total <- sum(count * weight)
    prior <- count * weight / total
    posterior <- share * weight[members$pattern]
    evidence <- drop(rowsum(posterior, set))
    posterior <- posterior / evidence[set]
    prior_mean <- drop(crossprod(design, prior))
    set_means <- rowsum(member_design * posterior, set)
    scores <- votes * sweep(set_means, 2, prior_mean)
    list(
      value = sum(votes * log(evidence / total)), gradient = colSums(scores),
      scores = scores,
      information = function() {
        background <- sparse_crossprod(design * sqrt(prior))
        within <- sparse_crossprod(member_design * sqrt(votes[set] * posterior))
        sum(votes) * (background - tcrossprod(prior_mean)) -
          (within - crossprod(set_means * sqrt(votes)))
      }
    )
  }
}

posterior_mode <- function(likelihood, start, variance) {
  last <- NULL
  # nlminb() asks for the value and its derivatives in separate calls.
  evaluate <- function(at) {
    if (!identical(at, last$at)) last <<- c(likelihood(at), list(at = at + 0))
    last
  }
  stats::nlminb(
    start,
    function(at) sum(at^2) / (2 * variance) - evaluate(at)$value,
    function(at) at / variance - evaluate(at)$gradient,
    function(at) diag(1 / variance, length(at)) + evaluate(at)$information(),
    control = list(rel.tol = 1e-7)
  )$par
}
