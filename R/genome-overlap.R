# Along an eigenvector of a window's LD, two studies' scaled scores covary by
# their overlap plus a polygenic term that grows with the eigenvalue. So the
# overlap is an intercept, as in LD score regression, which here has independent
# points and a slope for each window.

overlap_window <- 250
most_overlap_windows <- 200

# A panel's error leaks a strong signal into the scores around it, alike in each
# study, so windows with one only make up this number.
least_overlap_windows <- 50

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
  shared$pairs <- pairs_of_one_ancestry(variants, shared)
  spans <- region_spans(common_stretches(variants, shared), variants)
  windows <- overlap_windows(variants, spans, shared$pairs)
  sums <- map_tasks(nrow(windows), function(i) {
    list(variants = take_rows(variants, windows$from[i]:windows$to[i]),
         core = windows$first[i]:windows$last[i] - windows$from[i] + 1)
  }, window_sums, shared, folder, "overlap")
  failed <- vapply(sums, is_failure, NA)
  if (length(sums) && all(failed)) stop(sums[[1]])
  overlap_of_sums(sums[!failed], shared)
}

# The overlap and its standard errors, which are NA where none was estimated.
overlap_of_sums <- function(sums, shared) {
  studies <- names(shared$studies)
  count <- length(studies)
  # The prior is four points without overlap, which keeps a rough estimate sane.
  prior <- array(rep(c(0, 4, 4, 4, 4, 4), each = count^2), c(count, count, 6))
  sums <- Reduce(`+`, sums, prior)
  symmetric <- function(x, elsewhere) {
    whole <- matrix(elsewhere, count, count, dimnames = list(studies, studies))
    replace(whole, rbind(shared$pairs, shared$pairs[, 2:1]),
            matrix(x, count)[shared$pairs])
  }
  intercept <- function(i) sums[, , i] / sums[, , i + 3]
  overlap <- intercept(1) /
    sqrt(pmax(intercept(2), 0.25) * pmax(intercept(3), 0.25))
  overlap <- symmetric(pmin(pmax(overlap, -1), 1), diag(count))
  se <- symmetric(1 / sqrt(sums[, , 4]), NA_real_)
  # Studies with their own references are other people unless the data say not.
  is_twin <- twin_pairs(shared)
  overlap[which(!is_twin & abs(overlap) < 3 * se)] <- 0
  is_pair <- is_twin & upper.tri(se) & !is.na(se)
  list(possible_overlap(drawn_to_mean(overlap, is_pair, se[is_pair])), se)
}

twin_pairs <- function(shared) {
  twins <- same_reference(shared)
  outer(twins, twins, "==")
}

# The pairs of studies that could share people: those whose allele frequencies
# are as close as harmonize() wants a study's and its panel's.
pairs_of_one_ancestry <- function(variants, shared) {
  pairs <- which(upper.tri(diag(length(shared$studies))), arr.ind = TRUE)
  rows <- spaced_rows(nrow(variants), 1e5)
  is_alike <- vapply(seq_len(nrow(pairs)), function(i) {
    columns <- own_column("maf", pairs[i, ])
    if (!all(columns %in% names(variants))) {
      return(FALSE)
    }
    maf <- take_rows(variants[columns], rows)
    people <- vapply(shared$studies[pairs[i, ]], function(own) {
      panel_size(own$panel)
    }, 0)
    !are_other_ancestries(estimate_fst(maf[[1]], maf[[2]]), people,
                          formals(harmonize)$max_fst)
  }, NA)
  pairs[is_alike, , drop = FALSE]
}

warn_rough_overlap <- function(shared) {
  se <- shared$overlap_se
  rough <- which(upper.tri(se) & twin_pairs(shared) & se > 0.1, arr.ind = TRUE)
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
overlap_windows <- function(variants, spans, pairs) {
  scores <- variants[own_column("z", unique(c(pairs)))]
  paired <- rowSums(!is.na(scores)) > 1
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
  wanted <- max(least_overlap_windows - length(quiet), 0)
  take_rows(windows, c(quiet, spaced(which(has_signal), wanted)))
}

# For each pair of studies, the numerators and then the denominators of three
# intercepts: of the product of their scores, and of each one's square.
window_sums <- function(task, shared) {
  count <- length(shared$studies)
  twins <- same_reference(shared)
  parts <- vector("list", count)
  paired <- unique(c(shared$pairs))
  for (group in split(paired, twins[paired])) {
    parts[group] <- null_windows(task, group, shared$studies[group])
  }
  # Traits of one cohort mostly have the same LD here, and so one decomposition.
  kinds <- first_identical(lapply(parts, `[`, c("rows", "ld", "people")))
  known <- list()
  sums <- array(0, c(count, count, 6))
  for (pair in asplit(shared$pairs, 1)) {
    one_reference <- twins[pair[1]] == twins[pair[2]]
    key <- paste(c(kinds[pair], one_reference), collapse = " ")
    known[[key]] <- known[[key]] %||% ld_directions(parts[pair], one_reference)
    if (length(known[[key]])) {
      sums[pair[1], pair[2], ] <- pair_sums(parts[pair], known[[key]])
    }
  }
  sums
}

# null_window() for each of a `group` of `studies` that have one reference.
null_windows <- function(task, group, studies) {
  views <- lapply(group, study_view, variants = task$variants)
  cores <- lapply(views, function(x) which(x$row %in% task$core & !is.na(x$z)))
  if (max(lengths(cores)) < 2) {
    return(list(NULL))
  }
  reference <- turned_reference(studies[[1]], views[[1]])
  handle <- ld_source(reference)$ld(views[[1]], 1)$handle
  on.exit(cpp_release_matrix(handle))
  Map(function(view, core, own) {
    people <- own$settings$R_finite
    if (!is.numeric(people)) people <- panel_size(reference)
    null_window(view, core, handle, people, nrow(task$variants))
  }, views, cores, studies)
}

# A study's scores `z` at the window's `rows`, and their `ld` with each of the
# task's `count` variants, both given its significant signals. `noise` is the
# variance of a null score, to which those add through the error of the LD.
null_window <- function(view, core, handle, people, count) {
  z <- view$z
  noise <- 1
  taken <- matrix(0, nrow(view), 0)
  while (any(abs(z) > significant_z, na.rm = TRUE) && ncol(taken) < 10) {
    lead <- which.max(abs(z))
    column <- ld_column(handle, lead) - drop(taken %*% taken[lead, ])
    spread <- sqrt(max(column[lead], 0.05))
    taken <- cbind(taken, column / spread)
    noise <- noise + (z[lead] / spread)^2 / people
    z <- z - column * z[lead] / spread^2
  }
  ld <- matrix(0, count, length(core))
  ld[view$row, ] <-
    vapply(core, ld_column, numeric(nrow(view)), handle = handle) -
    tcrossprod(taken, taken[core, , drop = FALSE])
  list(rows = view$row[core], z = z[core], ld = ld, noise = noise,
       size = nrow(view), people = people)
}

# The `basis` that whitens two studies' scores at the `rows` that both have, and
# its LD `scores`: between the studies, and within each. Empty if too small.
ld_directions <- function(parts, one_reference) {
  rows <- intersect(parts[[1]]$rows, parts[[2]]$rows)
  if (length(rows) < 2) {
    return(list())
  }
  ld <- lapply(parts, function(part) part$ld[, match(rows, part$rows)])
  pooled <- eigen((ld[[1]][rows, ] + ld[[2]][rows, ]) / 2, symmetric = TRUE)
  kept <- which(pooled$values > least_overlap_eigenvalue)
  if (length(kept) < 2) {
    return(list())
  }
  basis <- pooled$vectors[, kept] /
    rep(sqrt(pooled$values[kept]), each = length(rows))
  tagged <- lapply(ld, `%*%`, basis)
  list(rows = rows, basis = basis, scores = Map(function(k, l) {
    direction_scores(tagged[[k]] * tagged[[l]], parts, one_reference,
                     is_square = k == l || one_reference)
  }, c(1, 1, 2), c(2, 1, 2)))
}

# The LD score of each direction, from the `products` of its correlations with
# each variant. Sampling adds 1 / people to the square of each. It also hides
# twice that for each variant that the directions explain, since they were
# chosen to be uncorrelated in the panel.
direction_scores <- function(products, parts, one_reference, is_square) {
  people <- vapply(parts, `[[`, 0, "people")
  size <- mean(vapply(parts, `[[`, 0, "size"))
  total <- colSums(products) - is_square * size * mean(1 / people)
  pooled <- if (one_reference) people[1] else sum(people)
  explained <- max(sum(total), 0) / max(1 - length(total) / pooled, 0.5)
  pmax(total + 2 * min(explained, size) / pooled, 0.01)
}

pair_sums <- function(parts, directions) {
  z <- lapply(parts, function(part) {
    drop(part$z[match(directions$rows, part$rows)] %*% directions$basis)
  })
  variance <- function(k) {
    x <- directions$scores[[k + 1]]
    parts[[k]]$noise + x * max(sum(z[[k]]^2 - parts[[k]]$noise), 0) / sum(x)
  }
  weight <- 1 / (variance(1) * variance(2))
  c(t(mapply(function(x, k, l) {
    contrast <- weight * (1 - x * sum(weight * x) / sum(weight * x^2))
    c(sum(contrast * z[[k]] * z[[l]]), sum(contrast))
  }, directions$scores, c(1, 1, 2), c(2, 1, 2))))
}
