# What a fit to individual data says of each variant alone, as lm() would, and
# the `units` that turn its standardised effect into one per allele.
marginal_statistics <- function(fit) {
  units <- unname(fit$scale$allele)
  z <- unname(fit$z)
  se <- units / sqrt(fit$df + z^2)
  list(beta = z * se, se = se, p = p_value(z, fit$df),
       eaf = unname(fit$scale$x_mean) / 2, n = rep(fit$n, length(z)),
       units = units)
}

# The same `units` for the variants of a GWAS, which lie in regions `owner`.
# With no standard errors, they give standard deviations of the trait, by the
# genotypes' `variance` or, where that is unknown, as under random mating.
gwas_units <- function(variants, owner, settings, variance) {
  if (is_absent(variants$se)) {
    outbred <- 2 * variants$maf * (1 - variants$maf)
    return(1 / sqrt(fill_gaps(variance %||% outbred, outbred)))
  }
  is_wald <- run_options(settings)$z_method == "wald"
  z_unit <- sqrt(variants$n + is_wald * variants$z^2)
  unlist(lapply(split(seq_along(owner), owner), function(rows) {
    allele_scale(variants$se[rows],
                 list(z_unit = z_unit[rows], maf = variants$maf[rows]))
  }), use.names = FALSE)
}

# Those of one region. Stored LD has no frequency for a variant without a score.
region_units <- function(variants, ld, settings) {
  gwas_units(variants, rep(1, nrow(variants)), settings, ld$variance) |>
    with_proxy_units(ld$handle, ld$scan$neighbours)
}

effect_scale <- function(run) {
  if (is_joint(run$study)) {
    return("per allele, in each study's own units")
  }
  paste0("per allele", if (is_absent(run$variants$se)) {
    ", in standard deviations of the trait"
  })
}

#' @rdname h2d2_run
#' @export
coef.h2d2_run <- function(object, region = NULL, ...) {
  check_dots(list(...), "h2d2_run")
  object <- check_current_run(object, "Effects per allele")
  variants <- additive_variants(object, region)
  effects <- if (is_joint(object$study)) {
    studies <- names(object$study$shared$studies)
    matrix(unlist(variants[paste0("effect_", studies)], use.names = FALSE),
           ncol = length(studies), dimnames = list(variants$variant, studies))
  } else {
    stats::setNames(variants$effect, variants$variant)
  }
  structure(effects, scale = effect_scale(object))
}

# The fitted variants of the given regions, whose effects must add up to one
# trait's genetic value.
additive_variants <- function(run, region) {
  variants <- run$variants
  wanted <- is_among_regions(variants, region, run) & !is.na(variants$pip)
  if (!all(wanted)) variants <- take_rows(variants, wanted)
  if (is_molecular(run$study) && length(unique(variants$region)) > 1) {
    stop_h2d2("bad_argument", "Each region of this run is another trait. Name ",
              "one, such as `region = \"", variants$region[1], "\"`.")
  }
  if (anyDuplicated(variants$variant)) {
    stop_h2d2("bad_argument", "The run's regions overlap, so some variants ",
              "have two effects. Name regions that do not in `region`.")
  }
  variants
}

# Whether each row of `table` is in one of the user's `region`, or NULL for all.
is_among_regions <- function(table, region, run) {
  if (!is.null(region) && (!length(region) ||
                             !all(region %in% run$regions$region))) {
    stop_argument("region", "labels from `run$regions$region`", region)
  }
  is.null(region) | table$region %in% region
}

# Whether each region is a trait of its own.
is_molecular <- function(study) {
  study$shared$kind == "qtl" || isTRUE(study$shared$by_trait)
}
