# Along an eigenvector of a window's LD, two studies' scaled scores covary by
# their overlap plus a polygenic term that grows with the eigenvalue. So the
# overlap is an intercept, as in LD score regression, which here has independent
# points and a slope for each window.

overlap_window <- 250
most_overlap_windows <- 200

# Weaker directions hold mostly the error of the LD and of imputation.
least_overlap_eigenvalue <- 0.2

# `shared`, with the `overlap` of a joint GWAS and its standard errors.
with_overlap <- function(shared, variants, folder) {
  shared[c("overlap", "overlap_se")] <-
    stored_step(folder, "overlap", estimate_overlap(variants, shared, folder))
  warn_rough_overlap(shared)
  shared
}

estimate_overlap <- function(variants, shared, folder) {
  studies <- names(shared$studies)
  windows <- overlap_windows(
    variants, region_spans(common_stretches(variants, shared), variants)
  )
  sums <- map_tasks(nrow(windows), function(i) {
    list(variants = take_rows(variants, windows$from[i]:windows$to[i]),
         core = windows$first[i]:windows$last[i] - windows$from[i] + 1)
  }, window_sums, shared, folder, "overlap")
  failed <- vapply(sums, is_failure, NA)
  if (length(sums) && all(failed)) stop(sums[[1]])
  # The prior is four points without overlap, which keeps a rough estimate sane.
  count <- length(studies)
  prior <- array(rep(c(0, 4, 4, 4, 4, 4), each = count^2), c(count, count, 6))
  sums <- Reduce(`+`, sums[!failed], prior)
  intercept <- function(i) sums[, , i] / sums[, , i + 3]
  overlap <- intercept(1) /
    sqrt(pmax(intercept(2), 0.25) * pmax(intercept(3), 0.25))
  se <- 1 / sqrt(sums[, , 4])
  # Studies with their own references are other people unless the data say not.
  twins <- same_reference(shared)
  overlap[outer(twins, twins, "!=") & abs(overlap) < 3 * se] <- 0
  symmetric <- function(x, diagonal) {
    x <- matrix(x, count, dimnames = list(studies, studies))
    x <- x * upper.tri(x)
    x + t(x) + diag(diagonal, count)
  }
  list(possible_overlap(symmetric(pmin(pmax(overlap, -1), 1), 1)),
       symmetric(se, 0))
}

warn_rough_overlap <- function(shared) {
  twins <- same_reference(shared)
  se <- shared$overlap_se
  rough <- which(upper.tri(se) & outer(twins, twins, "==") & se > 0.1,
                 arr.ind = TRUE)
  if (nrow(rough)) {
    warn_h2d2(
      "overlap_estimated", "The run has too few variants to estimate the ",
      "overlap of ", enumerate(study_pairs(se, rough), 3), " to within 0.1. ",
      "Give `overlap` from the whole genome if you can, or `overlap = 0` for ",
      "separate people."
    )
  }
}

# Rows `first` to `last` of each window, and `from` and `to` of the flanks whose
# effects reach it. Windows without a signal are taken first.
overlap_windows <- function(variants, spans) {
  paired <- rowSums(!is.na(study_scores(variants))) > 1
  spans <- Map(seq, spans$first, spans$last)
  windows <- stack_tables(lapply(spans, function(span) {
    rows <- span[paired[span]]
    number <- ceiling(seq_along(rows) / length(rows) *
                        ceiling(length(rows) / overlap_window))
    first <- rows[!duplicated(number)]
    last <- rows[!duplicated(number, fromLast = TRUE)]
    list(first = first, last = last,
         from = pmax(first - 2 * overlap_window, span[1]),
         to = pmin(last + 2 * overlap_window, max(span)))
  }))
  signals <- c(0, cumsum(abs(variants$z) > significant_z & !is.na(variants$z)))
  has_signal <- signals[windows$to + 1] > signals[windows$from]
  spaced <- function(rows, most) rows[spaced_rows(length(rows), most)]
  quiet <- spaced(which(!has_signal), most_overlap_windows)
  take_rows(windows, c(quiet, spaced(which(has_signal),
                                     most_overlap_windows - length(quiet))))
}

# For each pair of studies, the numerators and then the denominators of three
# intercepts: of the product of their scores, and of each one's square.
window_sums <- function(task, shared) {
  count <- length(shared$studies)
  twins <- same_reference(shared)
  parts <- lapply(seq_len(count), function(k) {
    null_window(study_view(task$variants, k), task, shared$studies[[k]])
  })
  sums <- array(0, c(count, count, 6))
  pairs <- which(upper.tri(diag(count)), arr.ind = TRUE)
  for (i in seq_len(nrow(pairs))) {
    pair <- pairs[i, ]
    sums[pair[1], pair[2], ] <-
      pair_sums(parts[pair], twins[pair[1]] == twins[pair[2]])
  }
  sums
}

# A study's scores `z` at the window's `rows`, and their `ld` with all the
# task's variants, both given its significant signals. `noise` is the variance
# of a null score, to which those signals add through the error of the LD.
null_window <- function(view, task, own) {
  core <- which(view$row %in% task$core & is_measured(view))
  if (length(core) < 2) {
    return(NULL)
  }
  handle <- ld_source(turned_reference(own, view))$ld(view, 1)$handle
  on.exit(cpp_release_matrix(handle))
  ld <- vapply(core, ld_column, numeric(nrow(view)), handle = handle)
  people <- panel_size(own$panel)
  z <- view$z
  noise <- 1
  taken <- matrix(0, nrow(view), 0)
  while (max(abs(z), na.rm = TRUE) > significant_z && ncol(taken) < 10) {
    lead <- which.max(abs(z))
    column <- ld_column(handle, lead) - drop(taken %*% taken[lead, ])
    spread <- sqrt(max(column[lead], 0.05))
    taken <- cbind(taken, column / spread)
    noise <- noise + (z[lead] / spread)^2 / people
    z <- z - column * z[lead] / spread^2
  }
  whole <- matrix(0, nrow(task$variants), length(core))
  whole[view$row, ] <- ld - tcrossprod(taken, taken[core, , drop = FALSE])
  list(rows = view$row[core], z = z[core], ld = whole, noise = noise,
       chance = nrow(view) / people)
}

pair_sums <- function(parts, one_reference) {
  rows <- intersect(parts[[1]]$rows, parts[[2]]$rows)
  if (length(rows) < 2) {
    return(0)
  }
  parts <- lapply(parts, function(part) {
    at <- match(rows, part$rows)
    part[c("z", "ld")] <- list(part$z[at], part$ld[, at])
    part
  })
  pooled <- eigen((parts[[1]]$ld[rows, ] + parts[[2]]$ld[rows, ]) / 2,
                  symmetric = TRUE)
  kept <- which(pooled$values > least_overlap_eigenvalue)
  if (length(kept) < 2) {
    return(0)
  }
  basis <- pooled$vectors[, kept] /
    rep(sqrt(pooled$values[kept]), each = length(rows))
  scores <- lapply(parts, function(part) drop(part$z %*% basis))
  tagged <- lapply(parts, function(part) part$ld %*% basis)
  # The LD score of each direction, less what a panel's sampling adds to it.
  ld_score <- function(k, l) {
    chance <- if (k == l || one_reference) parts[[k]]$chance else 0
    total <- colSums(tagged[[k]] * tagged[[l]])
    pmax(total - chance, total / 10)
  }
  variance <- function(k) {
    slope <- max(sum(scores[[k]]^2 - parts[[k]]$noise), 0) / sum(ld_score(k, k))
    parts[[k]]$noise + slope * ld_score(k, k)
  }
  weight <- 1 / (variance(1) * variance(2))
  c(t(mapply(function(k, l) {
    x <- ld_score(k, l)
    contrast <- weight * (1 - x * sum(weight * x) / sum(weight * x^2))
    c(sum(contrast * scores[[k]] * scores[[l]]), sum(contrast))
  }, c(1, 1, 2), c(2, 1, 2))))
}
