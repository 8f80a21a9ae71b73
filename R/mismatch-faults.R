# A fault of the whole input, which no fit can allow for, or NULL.
input_fault <- function(scores) {
  sample_size_fault(scores) %||% sign_fault(scores) %||% lost_sign_fault(scores)
}

fault <- function(kind, ...) list(kind = kind, text = paste0(...))

# No two variants can explain more than all of the trait. Signs are left out,
# so that a flipped allele is not blamed on n.
sample_size_fault <- function(scores) {
  effect <- abs(scores$mu) / sqrt(scores$n)
  lead <- which.max(effect)
  r <- abs(scores$R[, lead])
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
  r <- scores$R[cbind(j, k)]
  log_odds <- 2 * r * scores$mu[j] * scores$mu[k] /
    (pmax(1 - r^2, 0) + 0.1 + scores$own[j] + scores$own[k])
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
  if (!scores$has_negative && has_sampling_noise(scores$R)) {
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
has_sampling_noise <- function(R, most = 60) {
  some <- unique(round(seq(1, ncol(R), length.out = most)))
  R <- R[some, some, drop = FALSE]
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
  is_widened(cpp_diagnose(scores, 0, TRUE))
}

# Whether `count` usable variants can be found with every |r| below 0.5.
has_unlinked <- function(scores, count) {
  left <- scores$usable
  for (step in seq_len(count - 1)) {
    left <- left & abs(scores$R[, which.max(left)]) < 0.5
  }
  any(left)
}
