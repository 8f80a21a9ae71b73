# Turns the results of run_study() into tables.

id_columns <- c("scenario", "ld", "method")

# Adds, for each kind of LD and method, the paper's scenarios as one: "1-4".
with_pooled <- function(results) {
  paper <- Filter(function(result) result$scenario %in% 1:4, results)
  keys <- vapply(paper, function(result) paste(result$ld, result$method), "")
  groups <- split(paper, factor(keys, unique(keys)))
  pooled <- lapply(unname(groups[lengths(groups) == 4]), function(group) {
    runs <- unlist(lapply(group, `[[`, "runs"), recursive = FALSE)
    c(scenario = "1-4", group[[1]][c("ld", "method")], list(runs = runs))
  })
  c(results, pooled)
}

evaluate_result <- function(result) {
  part <- function(name) lapply(result$runs, `[[`, name)
  c(
    result[id_columns], list(notes = do.call(rbind, part("notes"))),
    h2d2r:::evaluate_findings(part("found"), part("truth"))
  )
}

measure_rows <- function(result) {
  notes <- result$notes
  rows <- rbind(
    result$summary,
    data.frame(
      measure = colnames(notes), estimate = colMeans(notes),
      se = apply(notes, 2, stats::sd) / sqrt(nrow(notes))
    ),
    data.frame(measure = c("k", "beta0"), estimate = result$shrinkage, se = NA)
  )
  data.frame(result[id_columns], against = "", loci = nrow(notes), rows)
}

# Each locus's first-order part in the error of a pooled measure.
locus_errors <- function(result, measure) {
  loci <- result$loci
  weight <- if (measure %in% c("coverage", "size")) loci$sets else 1
  estimate <- result$summary$estimate[result$summary$measure == measure]
  error <- (loci[[measure]] - estimate) * weight / mean(weight)
  list(estimate = estimate, error = replace(error, is.na(error), 0))
}

# Ratios of SSE and size, and differences of the rest. Both results are of the
# same loci, which the standard errors allow for.
contrast_rows <- function(result, other, against) {
  measures <- c("auprc", "sse", "coverage", "power", "size")
  values <- vapply(measures, function(measure) {
    x <- locus_errors(result, measure)
    y <- locus_errors(other, measure)
    if (measure %in% c("sse", "size")) {
      estimate <- x$estimate / y$estimate
      error <- (x$error - estimate * y$error) / y$estimate
    } else {
      estimate <- x$estimate - y$estimate
      error <- x$error - y$error
    }
    c(estimate = estimate, se = stats::sd(error) / sqrt(length(error)))
  }, c(estimate = 0, se = 0))
  data.frame(
    result[id_columns], against = against, loci = nrow(result$loci),
    measure = measures, t(values)
  )
}

# Each h2d2 method against every method before it on the same setting.
method_contrasts <- function(results) {
  setting <- vapply(results, function(x) paste(x$scenario, x$ld), "")
  ours <- startsWith(vapply(results, `[[`, "", "method"), "h2d2")
  rows <- lapply(which(ours), function(i) {
    before <- results[setting == setting[i] & seq_along(results) < i]
    lapply(before, function(x) contrast_rows(results[[i]], x, x$method))
  })
  unlist(rows, recursive = FALSE)
}

stack_rows <- function(rows) {
  table <- do.call(rbind, as.list(rows))
  rownames(table) <- NULL
  table
}

# `name` is "calibration" or "coverage_by_size".
binned_table <- function(results, name) {
  stack_rows(lapply(results, function(x) data.frame(x[id_columns], x[[name]])))
}

print_measures <- function(table, title, measures) {
  table <- table[table$measure %in% measures & !is.na(table$estimate), ]
  if (NROW(table) == 0) {
    return(invisible())
  }
  table$value <- sprintf("%.3f (%.3f)", table$estimate, table$se)
  keys <- c(id_columns, if (any(table$against != "")) "against", "loci")
  wide <- stats::reshape(
    table[c(keys, "measure", "value")], direction = "wide", idvar = keys,
    timevar = "measure", varying = list(unique(table$measure))
  )
  setting <- paste(wide$scenario, wide$ld)
  old <- options(width = 250)
  on.exit(options(old))
  cat(title, "(standard errors in brackets)\n")
  print(wide[order(match(setting, setting)), ], row.names = FALSE)
  cat("\n")
}

print_contrasts <- function(table) {
  title <- "Differences, or ratios for sse and size"
  print_measures(table, title, unique(table$measure))
}

# Stored rows of methods that were not run are kept.
store_table <- function(table, name) {
  file <- file.path("inst", "extdata", "study", paste0(name, ".csv"))
  dir.create(dirname(file), showWarnings = FALSE, recursive = TRUE)
  numbers <- vapply(table, is.double, TRUE)
  table[numbers] <- lapply(table[numbers], signif, 4)
  if (file.exists(file) && !is.null(table$method)) {
    stored <- data.table::fread(file, colClasses = "character")
    table <- rbind(stored[!stored$method %in% table$method, ], table)
  }
  data.table::fwrite(table, file)
}
