#' @rdname h2d2_run
#' @export
print.h2d2_run <- function(x, ...) {
  cat(summary(x)$headline, "\n", "Tables: ",
      toString(paste0("$", intersect(run_tables, names(x)))), "\n", sep = "")
  invisible(x)
}

#' @rdname h2d2_run
#' @export
summary.h2d2_run <- function(object, ...) {
  object <- check_run(object)
  counts <- function(x) sort(c(table(x)), decreasing = TRUE)
  regions <- object$regions
  unit <- if (is_molecular(object$study)) "phenotype" else "region"
  failed <- sum(regions$status == "failed")
  reasons <- set_aside_reasons(object)
  known <- object$study$variants
  measured <- unique(known$index) %in% known$index[is_measured(known)]
  setless <- sum(is.na(object$signals$cs))
  structure(
    c(list(
      headline = paste0(
        count_of(nrow(object$sets), "credible set"), " in ",
        format_count(sum(regions$n_sets > 0)), " of ",
        count_of(sum(regions$n_variants > 0), unit), ", from ",
        count_of(sum(measured), "variant"),
        if (!all(measured)) {
          paste(" and", format_count(sum(!measured)), "unmeasured")
        },
        if (is_joint(object$study)) {
          paste(" in", enumerate(names(object$study$shared$studies)))
        },
        if (setless) {
          paste0("; ", count_of(setless, "signal"), " without a set")
        },
        if (failed) paste0("; ", count_of(failed, unit), " failed")
      ),
      sets = object$sets, signals = object$signals,
      regions = counts(regions$status),
      dropped = counts(object$qc$reason),
      set_aside = counts(sub(", inconsistent with .*", "", reasons))
    ), if (is_joint(object$study)) joint_summary(object)),
    class = "summary.h2d2_run"
  )
}

set_aside_reasons <- function(run) {
  columns <- run$variants[startsWith(names(run$variants), "set_aside")]
  labels <- sub("(.)$", "\\1: ", sub("^set_aside_?", "", names(columns)))
  unlist(Map(function(reasons, label) {
    paste0(label, stats::na.omit(reasons), recycle0 = TRUE)
  }, columns, labels), use.names = FALSE)
}

#' @export
print.summary.h2d2_run <- function(x, ...) {
  most <- 20
  cat(x$headline, "\n", sep = "")
  if (nrow(x$sets)) {
    cat(if (nrow(x$sets) > most) paste("\nThe strongest", most, "sets:"), "\n",
        sep = "")
    shown <- c("cs", "size", "cl", "min_abs_corr", "lead", "lead_cl", "lead_z")
    print(x$sets[strongest_sets(x$sets, most), shown], digits = 3,
          row.names = FALSE)
    unobserved <- describe_unobserved_leads(x$sets$cs, x$sets$lead_observed)
    if (length(unobserved)) writeLines(strwrap(unobserved))
  }
  if (is.null(x$signals)) {
    cat("\nThis run was made by h2d2r 0.1.0. Run it again for PIPs, effects",
        "per allele\nand the signals without a set.\n")
  }
  print_signals_without_sets(x$signals, most)
  if (!is.null(x$studies)) print_joint_summary(x)
  titles <- c(regions = "Regions", dropped = "Variants dropped",
              set_aside = "Variants fitted without a score")
  for (name in names(titles)[lengths(x[names(titles)]) > 0]) {
    counts <- format(format_count(x[[name]]), justify = "right")
    cat("\n", titles[[name]], ":\n",
        paste0("  ", counts, " ", names(x[[name]]), "\n"), sep = "")
  }
  invisible(x)
}

# Rows of the `most` sets with the largest |z|, in their own order.
strongest_sets <- function(sets, most) {
  sort(utils::head(order(-sets$max_abs_z), most))
}
