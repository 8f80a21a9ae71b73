#' Print, summarise and tabulate a joint fit
#'
#' @param x,object A fit from [h2d2_joint()].
#' @param row.names,optional Ignored.
#' @param ... Ignored.
#' @return `as.data.frame()` gives a row for each variant, with its `pip`, its
#'   set `cs`, and for each study the columns `z_<study>`, `cl_<study>`,
#'   `mean_<study>` and `sd_<study>`.
#'
#'   `coef()` gives the matrix of posterior mean standardised effects, with a
#'   column for each study.
#'
#'   `summary()` gives a list of the sets `cs`, the fit's `signals` and
#'   `effects`, and the variants `vars` from the highest PIP down.
#' @name h2d2_joint-methods
#' @examples
#' z <- cbind(a = fam118a$z, b = fam118a$z / 2)
#' fit <- h2d2_joint(z, cor(fam118a$X), 358, overlap = 0)
#' summary(fit)
#' head(as.data.frame(fit))
NULL

#' @rdname h2d2_joint-methods
#' @export
as.data.frame.h2d2_joint <- function(
    x, row.names = NULL, optional = FALSE, ... # nolint: object_name_linter.
) {
  columns <- list(
    variant = names(x$pip), position = x$position, pip = x$pip,
    pip_mcse = x$diagnostics$pip_mcse, cs = set_membership(searchable(x))
  )
  columns <- Filter(Negate(is.null), columns)
  for (field in c("z", "cl", "mean", "sd")) {
    columns[paste0(field, "_", names(x$n))] <- table_columns(x[[field]])
  }
  integer_positions(list2DF(lapply(columns, unname)))
}

#' @rdname h2d2_joint-methods
#' @export
coef.h2d2_joint <- function(object, ...) {
  structure(object$mean, scale = "standardised")
}

stop_not_joint <- function(...) {
  stop_h2d2("not_susie", "A joint fit ", ..., ". Use `fit$pip`, `fit$sets`, ",
            "coef(fit) and `fit$effects`, which has intervals.")
}

#' @export
confint.h2d2_joint <- function(object, ...) {
  stop_not_joint("has no interval for each variant")
}

#' @export
predict.h2d2_joint <- function(object, ...) {
  stop_not_joint("makes no predictions")
}

#' @exportS3Method posterior::as_draws
as_draws.h2d2_joint <- function(x, ...) { # nolint: object_name_linter.
  stop_not_joint("keeps no draws for each study")
}

# A script ported from susieR must not run on with NULL.
#' @export
`$.h2d2_joint` <- function(x, name) {
  if (name %in% susie_components) stop_not_joint("has no `", name, "`")
  if (name == "converged") x$diagnostics$converged else .subset2(x, name)
}

# susieR takes what is not its own fit for numbers.
#' @export
Ops.h2d2_joint <- function(e1, e2) stop_not_joint("is not a number")

#' @export
as.double.h2d2_joint <- function(x, ...) stop_not_joint("is not a number")

#' @rdname h2d2_joint-methods
#' @export
print.h2d2_joint <- function(x, ...) {
  writeLines(describe_joint_fit(x))
  if (length(x$sets$cs)) print_table(joint_set_summary(x))
  print_signal_statuses(x$signals, x$effects)
  invisible(x)
}

#' @rdname h2d2_joint-methods
#' @export
summary.h2d2_joint <- function(object, ...) {
  variants <- as.data.frame(object)
  structure(list(
    description = describe_joint_fit(object), cs = joint_set_summary(object),
    signals = object$signals, effects = object$effects,
    vars = variants[order(-variants$pip), ]
  ), class = "summary.h2d2_joint")
}

#' @export
print.summary.h2d2_joint <- function(x, ...) {
  writeLines(x$description)
  if (nrow(x$cs)) print_table(x$cs)
  print_signal_statuses(x$signals, x$effects)
  if (nrow(x$effects)) {
    cat("\nStandardised effects, with 95% intervals:\n")
    print_table(x$effects)
  }
  cat("\nVariants with the highest PIPs:\n")
  shown <- !grepl("^(pip_mcse$|cl_|mean_|sd_)", names(x$vars))
  print_table(utils::head(x$vars[shown], 10))
  invisible(x)
}

joint_set_summary <- function(fit) {
  merged <- searchable(fit)
  table <- set_summary(merged, fit$sets)
  table$lead_pip <- unname(fit$pip[set_leads(fit$sets$cs, fit$level)])
  table[!names(table) %in% c("lead_cl", "lead_z")]
}

signed_statuses <- function(effects) {
  # A run has no effects per allele without standard errors or frequencies.
  sign <- ifelse(fill_gaps(effects$effect, effects$z) > 0, "+", "-")
  ifelse(effects$status == "effect", paste("effect", sign), effects$status)
}

print_signal_statuses <- function(signals, effects) {
  if (nrow(signals) == 0) {
    return(invisible())
  }
  cat("\nWhere each signal acts:\n")
  studies <- unique(effects$study)
  statuses <- split(signed_statuses(effects), factor(effects$study, studies))
  print_table(list2DF(c(signals[c("lead", "cs", "probability")], statuses)))
  if (any(signals$opposite_signs)) {
    writeLines(strwrap(paste0(
      "Opposite signs between studies: ",
      enumerate(signals$lead[signals$opposite_signs]), ". For one trait, ",
      "check that the studies count the same allele."
    )))
  }
}

describe_joint_fit <- function(fit) {
  studies <- names(fit$n)
  pairs <- fit$overlap[upper.tri(fit$overlap)]
  c(
    paste0("Joint h2-D2 fit of ", count_of(length(fit$pip), "variant"), " in ",
           length(studies), if (length(studies) > 1) " studies" else " study"),
    unlist(lapply(studies, function(study) {
      notes <- c(describe_mismatch(fit$mismatch[[study]]),
                 describe_set_aside(study_set_aside(fit, study)))
      strwrap(exdent = 4, indent = 2, paste0(
        study, ": n = ", format_count(fit$n[[study]]), ", ",
        count_of(sum(fit$observed[, study]), "score"), ". ",
        paste(notes, collapse = " ")
      ))
    })),
    if (any(pairs != 0)) {
      paste0("Null z-scores correlate by ",
             paste(unique(round(range(pairs), 2)), collapse = " to "), ".")
    } else if (length(pairs)) {
      "The studies are taken to share no people."
    },
    describe_outcome(searchable(fit))
  )
}
