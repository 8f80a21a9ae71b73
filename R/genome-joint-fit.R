# The fit of one region of a joint run; see fit_region(). `marginal` holds each
# study's `p`, `n` and the `units` that turn its effects into ones per allele.
fit_joint_region <- function(task, shared) {
  variants <- task$variants
  options <- lapply(shared$studies, function(own) {
    options <- run_options(own$settings)
    options[c("prior_weights", "position")] <- variants[c("weight", "pos")]
    options$guests <- length(task$guests)
    options
  })
  loci <- list()
  on.exit(for (locus in loci) cpp_release_matrix(locus$ld))
  build <- switch(shared$kind, gwas = joint_gwas_locus, qtl = joint_qtl_locus)
  for (k in seq_along(options)) {
    study <- names(options)[k]
    loci[[study]] <- tryCatch(
      in_study(study, build(study_view(variants, k), task, shared$studies[[k]],
                            options[[k]], loci)),
      h2d2r_error = function(error) {
        # These are faults of the machine, so the region is to be tried again.
        if (inherits(error, c("h2d2r_bad_file", "h2d2r_too_large"))) stop(error)
        absent_locus(variants$variant[1], error)
      }
    )
    # Their scores were never turned to the run's alleles, and so are not given.
    lost <- variants$variant[variants[[own_column("lost", k)]]]
    loci[[study]]$lost <- stats::setNames(rep(NA_real_, length(lost)), lost)
  }
  attr(loci, "variants") <- variants$variant
  overlap <- shared$overlap %||% trait_overlap(loci)
  fit <- fit_joint_loci(loci, options, overlap, shared$sharing)
  placed <- structure(lapply(loci, function(locus) {
    c(locus$marginal, list(places = match(locus$variants, variants$variant)))
  }), variants = variants$variant)
  fields <- c("z", "p", "n", "units", "reason")
  marginal <- Map(study_matrix, list(placed), fields,
                  list(NA_real_, NA_real_, NA_real_, NA_real_, "no LD"))
  names(marginal) <- fields
  fit$z <- marginal$z
  fit$n[vapply(loci, is_left_out, NA)] <- 0
  a <- fit$prior$a * is_host(fit$pip, length(task$guests))
  list(fit = fit, marginal = marginal, log_bf = joint_log_bf(fit, loci, a))
}

# For an effect in any study: the mean of the studies' own Bayes factors, which
# under the null has the mean 1 however they overlap.
joint_log_bf <- function(fit, loci, a) {
  each <- vapply(names(which(colSums(fit$observed) > 0)), function(study) {
    locus <- loci[[study]]
    locus$usable <- fit$observed[locus$variants, study]
    locus$df <- fit$df[[study]]
    region_log_bf(locus, a[locus$variants])
  }, 0)
  log_sum_exp(each) - log(length(each))
}

stop_no_data <- function() stop_h2d2("no_data", "It has no data here.")

# Keeps the place of a study that cannot be fitted in a region.
absent_locus <- function(variant, fault) {
  ld <- new_ld(cpp_view_matrix(diag(1)), absent = TRUE)
  new_locus(variant, NA_real_, 0, 1, ld, "no LD", fault = fault,
            unmeasured = 1L)
}

# `earlier` are the loci of the studies before this one, whose LD it may share.
joint_gwas_locus <- function(view, task, own, options, earlier) {
  hosts <- is_host(task$variants$pos, length(task$guests))[view$row]
  if (!any(hosts & is_measured(view))) stop_no_data()
  source <- ld_source(turned_reference(own, view))
  ends <- source$reach(take_rows(view, hosts))
  if (length(ends)) {
    view <- take_rows(view, view$pos >= ends[1] & view$pos <= ends[2])
  }
  origin <- list(own$panel, view$index)
  twin <- Find(function(locus) identical(locus$origin, origin), earlier)
  ld <- twin$whole_ld %||% source$ld(view, options$control$threads)
  locus <- region_locus(view, ld, options)
  locus[c("origin", "whole_ld")] <- list(origin, ld)
  locus$marginal <- c(view[c("z", "p", "n")], list(
    units = region_units(view, ld, own$settings),
    reason = view$unmeasured
  ))
  locus
}

joint_qtl_locus <- function(view, task, own, options, earlier) {
  y <- task$trait[own$rows]
  if (!nrow(view) || all(is.na(y))) stop_no_data()
  threads <- options$control$threads
  X <- qtl_genotypes(turned_reference(own, view), view, own$samples)
  data <- individual_locus(X, y, own$covariates, threads)
  locus <- data$locus
  origin <- list(own$panel, view$index, data$X$people,
                 data$regression[c("scale", "basis")])
  twin <- Find(function(locus) identical(locus$origin, origin), earlier)
  if (!is.null(twin)) {
    cpp_release_matrix(locus$ld)
    locus$ld <- twin$ld
  }
  locus[c("origin", "maf", "threads")] <- list(origin, view$maf, threads)
  locus$neighbours <- usable_neighbours(new_ld(locus$ld), locus$usable, threads)
  locus$residual <- stats::setNames(data$residual, own$ids[data$complete])
  z <- (data$plain %||% locus)$z
  locus$marginal <- list(
    z = z, p = p_value(z, locus$n - 1), n = rep(nrow(data$X), length(z)),
    units = locus$allele_scale * restoration(locus, data$regression),
    reason = locus$reason
  )
  locus
}

# Null scores correlate as the traits do once covariates are taken out, with
# zero for a person whom a study lacks.
trait_overlap <- function(loci) {
  residuals <- lapply(loci, `[[`, "residual")
  people <- unique(unlist(lapply(residuals, names)))
  columns <- vapply(residuals, function(x) {
    x <- x / sqrt(sum(x^2))
    replace(numeric(length(people)), match(names(x), people), x)
  }, numeric(length(people)))
  overlap <- crossprod(matrix(columns, ncol = length(loci),
                              dimnames = list(NULL, names(loci))))
  diag(overlap) <- 1
  possible_overlap(overlap)
}

# As single_result(). A variant's `z`, `p` and `n` are its strongest study's.
joint_result <- function(region, task, shared) {
  fit <- region$fit
  marginal <- region$marginal
  studies <- names(fit$n)
  merged <- searchable(fit)
  top <- strongest_scores(fit$z)
  r2 <- set_r2(merged)
  reason <- marginal$reason
  aside <- cbind(fit$set_aside$index, match(fit$set_aside$study, studies))
  reason[aside] <- fit$set_aside$reason
  is_out <- vapply(fit$mismatch, `[[`, "", "verdict") %in%
    c("left out", "no data")
  reason[, is_out] <- "study left out"
  lead_units <- borrow_units(marginal$units, fit$maf)
  lead_units[, is_out] <- NA
  units <- replace(lead_units, is.na(marginal$units) & fit$sd == 0, NA)
  by_study <- list(
    z = fit$z, maf = fit$maf, cl = fit$cl, effect = fit$mean * units,
    effect_sd = fit$sd * units, set_aside = reason
  )
  variants <- c(
    list(z = fit$z[top], cl = fit$level, cs = set_membership(merged),
         pip = fit$pip, lead_r2 = r2$lead, observed = merged$observed,
         top_study = replace(studies[top[, 2]], is.na(fit$z[top]), NA),
         p = marginal$p[top], n = marginal$n[top], maf = fit$maf[top]),
    unlist(unname(Map(study_columns, by_study, names(by_study))), FALSE)
  )
  variants$maf <- Reduce(fill_gaps, table_columns(fit$maf), variants$maf)
  c(
    part_from_guests(lapply(variants, unname), set_columns(fit, r2), task),
    joint_signals(fit, variants$z, lead_units, task),
    list(notes = lost_lead_notes(fit), region = c(
      list(n_tags = length(fit$pip), status = NA, note = NA,
           mean_signals = sum(fit$pip[is_host(fit$pip, length(task$guests))]),
           p_signal = fit$p_signal,
           log_bf = region$log_bf,
           left_out = if (any(is_out)) toString(studies[is_out]) else NA),
      study_columns(rbind(replace(fit$h2[, "estimate"], is_out, NA)), "h2")
    ))
  )
}

# A signal can act in a study whose reference lacks its lead. As in the prior,
# the variant is then taken to be as common there as in any study.
borrow_units <- function(units, maf) {
  spread <- sqrt(maf * (1 - maf))
  widest <- spread[strongest_scores(spread)]
  trait_sd <- apply(units * spread, 2, stats::median, na.rm = TRUE)
  fill_gaps(units, outer(1 / widest, trait_sd))
}

lost_lead_notes <- function(fit) {
  unlist(lapply(names(fit$n), function(study) {
    sprintf("Study %s: %s", study, lost_lead_note(study_set_aside(fit, study)))
  }))
}

study_columns <- function(x, field) {
  columns <- lapply(seq_len(ncol(x)), function(k) unname(x[, k]))
  stats::setNames(columns, paste0(field, "_", colnames(x)))
}

# As region_signals(), with the `effects` of each on every study.
joint_signals <- function(fit, z, units, task) {
  leads <- fit$evidence$leads
  kept <- own_signals(fit$evidence$groups, z, task)
  signals <- fit$signals
  signals$lead <- leads
  signals <- list2DF(append(signals, list(z = z[leads]), 3))
  signals <- take_rows(signals, kept)
  signals$cs <- replace(seq_along(kept), is.na(signals$cs), NA)
  effects <- fit$effects
  sized <- c("effect", "lower", "upper")
  effects[sized] <- lapply(effects[sized], `*`, c(t(units[leads, ])))
  list(signals = signals,
       effects = take_rows(effects[!names(effects) %in% c("signal", "lead")],
                           effects$signal %in% kept))
}
