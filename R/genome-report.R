#' Write an HTML report of a run
#'
#' Makes one self-contained page with the genome-wide plot, the credible sets,
#' the signals without a set, a plot and the set members of each region with the
#' strongest sets, the regions that need attention, QC counts and settings.
#' Needs the knitr package.
#'
#' @param run An [h2d2_run].
#' @param file String: the path of the page. An existing file is replaced.
#' @param title String: the page's title.
#' @param max_regions Whole number: the most regions shown in detail.
#' @return `file`, invisibly.
#' @examplesIf requireNamespace("knitr", quietly = TRUE)
#' example <- function(name) system.file("extdata", name, package = "h2d2r")
#' run <- h2d2_gwas(example("gwas.fastGWA.gz"), example("eur.bed"))
#' write_report(run, tempfile(fileext = ".html"))
#' @export
write_report <- function(run, file, title = "Fine-mapping report",
                         max_regions = 50) {
  run <- check_run(run)
  check_string(file)
  check_string(title)
  check_number(max_regions, 0, whole = TRUE)
  require_package("knitr", "to embed plots in a report")
  overview <- summary(run)
  ranked <- unique(run$sets$region[order(-abs(run$sets$lead_z))])
  detailed <- intersect(run$regions$region, utils::head(ranked, max_regions))
  loci <- take_rows(run$variants, run$variants$region %in% detailed)
  troubled <- run$regions$status == "not converged" | !is.na(run$regions$note)

  page <- c(
    "<!DOCTYPE html>", "<html lang=\"en\"><head><meta charset=\"utf-8\">",
    "<meta name=\"viewport\" content=\"width=device-width\">",
    html_text("title", title), report_style, "</head><body>",
    html_text("h1", title), html_text("p", overview$headline),
    html_plot(function() plot(run)),
    html_section("Credible sets", run$sets),
    html_signals(run$signals),
    html_section(
      "Regions that need attention",
      run$regions[troubled, c("region", "n_variants", "status", "note")]
    ),
    html_section("Variants dropped", count_table(overview$dropped)),
    html_section("Variants set aside by a fit",
                 count_table(overview$set_aside)),
    html_section("Settings", settings_table(run$study$shared)),
    html_text("h2", paste("Regions in detail:", length(detailed), "of",
                          length(ranked), "with sets")),
    unlist(lapply(split(loci, factor(loci$region, detailed)), html_region)),
    "</body></html>"
  )
  write_atomically(file, function(draft) {
    writeLines(enc2utf8(page), draft, useBytes = TRUE)
  })
  invisible(file)
}

report_style <- c(
  "<style>",
  "body { font: 15px/1.4 sans-serif; max-width: 70em; margin: 2em auto; }",
  "img { max-width: 100%; } .table { max-height: 30em; overflow: auto; }",
  "table { border-collapse: collapse; font-variant-numeric: tabular-nums; }",
  "th, td { padding: 0.2em 0.7em; text-align: left; }",
  "th { position: sticky; top: 0; background: #e4e4e4; }",
  "tr:nth-child(odd) { background: #f5f5f5; }",
  "</style>"
)

html_signals <- function(signals) {
  heading <- "Signals without a set"
  if (is.null(signals)) {
    return(c(html_text("h2", heading),
             html_text("p", "Not kept by h2d2r 0.1.0. Run it again for them.")))
  }
  hidden <- names(signals) %in% c("cs", "variants")
  html_section(heading, signals[is.na(signals$cs), !hidden])
}

html_region <- function(locus) {
  columns <- c("cs", "variant", "pos", "effect_allele", "other_allele", "maf",
               "z", "p", "cl", "pip", "mean", "sd", "effect", "effect_sd")
  members <- locus[!is.na(locus$cs), intersect(columns, names(locus))]
  c(
    html_text("h3", locus$region[1]), html_plot(function() plot_locus(locus)),
    html_table(members[order(members$cs, -members$cl), ])
  )
}

count_table <- function(counts) {
  data.frame(reason = as.character(names(counts)), variants = unname(counts))
}

settings_table <- function(shared) {
  values <- unlist(c(
    list(h2d2r = unname(getNamespaceVersion("h2d2r")),
         genotypes = basename(shared$panel$files$path)),
    shared[intersect(c("prune", "dentist"), names(shared))], shared$settings
  ))
  data.frame(setting = names(values), value = unname(values))
}

html_text <- function(tag, text) {
  escapes <- c("&" = "&amp;", "<" = "&lt;", ">" = "&gt;")
  for (mark in names(escapes)) {
    text <- gsub(mark, escapes[[mark]], text, fixed = TRUE)
  }
  paste0("<", tag, ">", text, "</", tag, ">")
}

html_section <- function(heading, table) {
  c(html_text("h2", heading),
    if (nrow(table)) html_table(table) else html_text("p", "None."))
}

html_table <- function(table) {
  cells <- lapply(table, function(x) {
    text <- if (!is.numeric(x)) {
      x
    } else if (all(x == round(x), na.rm = TRUE)) {
      format_count(x)
    } else {
      sprintf("%.3g", x)
    }
    html_text("td", replace(text, is.na(x), ""))
  })
  c("<div class=\"table\"><table><tr>", html_text("th", names(table)), "</tr>",
    do.call(paste0, c("<tr>", unname(cells), "</tr>")), "</table></div>")
}

html_plot <- function(draw) {
  path <- tempfile(fileext = ".png")
  on.exit(unlink(path))
  previous <- grDevices::dev.cur()
  grDevices::png(path, width = 1100, height = 520, res = 100)
  tryCatch(draw(), finally = {
    grDevices::dev.off()
    if (previous > 1) grDevices::dev.set(previous)
  })
  paste0("<img alt=\"Association and credible levels by position\" src=\"",
         knitr::image_uri(path), "\">")
}
