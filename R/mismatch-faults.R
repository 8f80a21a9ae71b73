# A fault of the whole input, which no fit can allow for, or NULL.
input_fault <- function(scores) {
  sample_size_fault(scores) %||% sign_fault(scores) %||% lost_sign_fault(scores)
}

fault <- function(kind, ...) list(kind = kind, text = paste0(...))

stop_fault <- function(fault) {
  if (!is.null(fault)) stop_h2d2(fault$kind, fault$text)
}

# No two variants can explain more than all of the trait. Signs are left out,
# so that a flipped allele is not blamed on n.
sample_size_fault <- function(scores) {
  effect <- abs(scores$mu) / sqrt(scores$n)
  lead <- which.max(effect)
  r <- abs(ld_column(scores$ld, lead))
  excess <- pmax(effect - r * effect[lead], 0)^2 -
    1.2 * (1 - r^2) * (1 - effect[lead]^2)
  impossible <- excess > 0.05 + 5 * scores$own / scores$n
  if (effect[lead] >= 1 || sum(impossible) > 0.02 * sum(scores$usable) + 1) {
    fault(
      "implausible_n", "With n = ", format_count(scores$n), ", z-scores up to ",
      signif(max(abs(scores$z[scores$usable])), 3), " imply a heritability ",
      "above 1, which is implausible. Check that `n` is the study's sample ",
      "size, not the LD panel's, and that `bhat` holds effects, not z-scores."
    )
  }
}

# Two variants in tight LD must have z-scores whose signs agree with r.
sign_fault <- function(scores) {
  j <- which(scores$neighbours[1, ] > 0)
  k <- scores$neighbours[1, j]
  distinct <- j < k | scores$neighbours[1, k] != j
  j <- j[distinct]
  k <- k[distinct]
  r <- cpp_matrix_entries(scores$ld, j, k)
  log_odds <- 2 * r * scores$mu[j] * scores$mu[k] /
    (pmax(1 - r^2, 0) + 0.1 + scores$own[j] + scores$own[k] +
       4e-6 * (scores$mu[j]^2 + scores$mu[k]^2))
  telling <- abs(log_odds) > 5 & abs(r) > 0.5
  wrong <- telling & log_odds < 0
  # One wrong variant can spoil two pairs, and two masked effects three.
  culprits <- min(length(unique(j[wrong])), length(unique(k[wrong])))
  if (culprits < 4 || sum(wrong) < 0.2 * sum(telling)) {
    return(NULL)
  }
  evidence <- paste0(
    "the signs of z contradict `R` in ", sum(wrong), " of ", sum(telling),
    " pairs of variants in tight LD. "
  )
  if (all(scores$mu >= 0) || all(scores$mu <= 0)) {
    fault(
      "unsigned_z", "`z` looks unsigned: its values all have one sign though ",
      "`R` has negative entries, and ", evidence, "Give signed z-scores, ",
      "such as beta / se."
    )
  } else if (!scores$has_negative) {
    fault(
      "squared_ld", "`R` looks like squared correlations: it has no negative ",
      "entry, and ", evidence, "Give signed correlations, such as those of ",
      "PLINK's --r rather than --r2."
    )
  } else {
    fault(
      "unaligned_alleles", "The alleles of `z` and `R` are not aligned: ",
      evidence, "Flip each z whose effect allele is not the one counted in ",
      "`R`, as harmonize() does. PLINK 1.9 needs --keep-allele-order."
    )
  }
}

# With real allele coding nearly all tight pairs have a positive r, so lost
# signs seldom contradict them. They show in the locus as a whole.
lost_sign_fault <- function(scores) {
  if (!scores$has_negative && has_sampling_noise(scores)) {
    fault(
      "squared_ld", "`R` looks like squared or absolute correlations: many ",
      "entries are near zero, yet none is negative. Give signed correlations, ",
      "such as those of PLINK's --r rather than --r2."
    )
  } else if (scores$has_negative && looks_unsigned(scores)) {
    fault(
      "unsigned_z", "`z` looks unsigned: its values all have one sign, even ",
      "at unlinked variants. Give signed z-scores, such as beta / se, rather ",
      "than p-values or odds ratios. If the alleles were chosen to give one ",
      "sign, give `z` and `R` in their first coding."
    )
  }
}

# In LD made from a formula, such as 0.9^distance, r[j, k] is no less than
# r[j, l] r[l, k]. Noise takes measured LD far below that, and then below zero.
has_sampling_noise <- function(scores, most = 60) {
  some <- spaced_rows(length(scores$mu), most)
  R <- ld_block(scores$ld, some)
  implied <- Reduce(pmax, lapply(seq_along(some), function(l) {
    tcrossprod(R[, l])
  }))
  length(unique(R[upper.tri(R) & R > 1e-12 & R < implied / 10])) >= 10
}

# Scores of one sign are accepted if they agree with the LD, as they do when
# every effect allele is the one that raises the trait.
looks_unsigned <- function(scores) {
  z <- scores$z[scores$usable]
  if (!(all(z >= 0) || all(z <= 0)) || !has_unlinked(scores, 12)) {
    return(FALSE)
  }
  if (length(z) >= 50 && all(z <= 1, z >= 0, stats::median(z) > 0)) {
    return(TRUE)
  }
  cpp_diagnose(scores, 0, TRUE)$lambda > 0
}

# Whether `count` usable variants can be found with every |r| below 0.5.
has_unlinked <- function(scores, count) {
  left <- scores$usable
  for (step in seq_len(count - 1)) {
    left <- left & abs(ld_column(scores$ld, which.max(left))) < 0.5
  }
  any(left)
}

# LD that errs too far in one direction for a widened likelihood to be of use.
damage_fault <- function(locus) {
  diagnosis <- locus$diagnosis
  least_size <- min((locus$mismatch$panel_size %||% 150) / 10, 30)
  if (diagnosis$indefiniteness > 0.5) {
    fault(
      "invalid_ld", "No genotypes could have this LD: it has an eigenvalue ",
      "of about ", -signif(diagnosis$indefiniteness, 2), ". The usual cause ",
      "is zeros in place of weak or distant correlations (thresholded or ",
      "banded LD), each of which would pass for a further signal. Give the LD ",
      "of every pair (with PLINK, `--r square`), or the genotypes as `X`."
    )
  } else if (diagnosis$shrinkage > 0.04) {
    fault(
      "panel_misfit", "The LD does not fit the study: the z-scores of ",
      "neighbouring variants are more alike than it allows, as if each ",
      "correlation were ", signif(diagnosis$shrinkage, 2), " too weak. It ",
      "looks shrunk, or from a panel of another ancestry. Give unshrunk LD ",
      "from people like the study's."
    )
  } else if (diagnosis$apparent_size < least_size) {
    fault(
      "panel_misfit", "The LD does not fit the study: it errs as a panel of ",
      format_count(diagnosis$apparent_size), " people would. Give LD from at ",
      "least a few hundred people of the study's ancestry, and check that it ",
      "is in the order of the z-scores."
    )
  } else if (diagnosis$score_error > 0.7) {
    fault(
      "panel_misfit", "The LD does not fit the study: variants that it calls ",
      "near-copies have very different z-scores. Give LD from people of the ",
      "study's ancestry or, if the variants were measured in different ",
      "people, each one's own sample size as `n`."
    )
  }
}
