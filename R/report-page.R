#' Write an HTML report of a run
#'
#' Makes one page that works offline. It opens with what needs attention,
#' including the warnings of the run and of reading its summary statistics, and
#' goes on to the genome-wide plot, the credible sets, the signals without a
#' set, QC counts, and the run's inputs as they were given, sample size, seed,
#' version and settings.
#'
#' Its tables sort and filter. A row links to its region's figure and set
#' members, which are stored compressed and need a browser from 2023 or later.
#' For a paper's figure, use [plot_locus()].
#'
#' @param run An [h2d2_run].
#' @param file String: the path of the page. An existing file is replaced.
#' @param title String: the page's title.
#' @param max_regions Number: the most regions that get a figure, the strongest
#'   first. Each adds about 5 kB.
#' @return `file`, invisibly.
#' @examples
#' example <- function(name) system.file("extdata", name, package = "h2d2r")
#' run <- h2d2_gwas(example("gwas.fastGWA.gz"), example("eur.bed"))
#' write_report(run, tempfile(fileext = ".html"))
#' @export
write_report <- function(run, file, title = "Fine-mapping report",
                         max_regions = Inf) {
  check_given(c("run", "file"))
  run <- check_run(run)
  check_string(file)
  check_string(title)
  check_ceiling(max_regions, 0)
  page <- c("<!DOCTYPE html>",
            htmltools::doRenderTags(report_page(run, title, max_regions)))
  write_atomically(file, function(draft) {
    writeLines(enc2utf8(page), draft, useBytes = TRUE)
  })
  invisible(file)
}

report_page <- function(run, title, max_regions) {
  tags <- htmltools::tags
  overview <- summary(run)
  regions <- run$regions
  troubled <- regions$status == "not converged" | !is.na(regions$note)
  drawn <- which(regions$status != "failed" & (
    troubled | regions$region %in% c(run$sets$region, run$signals$region)
  ))
  drawn <- drawn[order(regions$n_sets[drawn] == 0, -regions$max_abs_z[drawn])]
  drawn <- regions$region[drawn[seq_along(drawn) <= max_regions]]
  linked <- function(table, columns) {
    html_table(table[intersect(columns, names(table))],
               match(table$region, drawn))
  }
  sections <- list(
    `Needs attention` = attention_section(
      run, if (any(troubled)) {
        linked(regions[troubled, ], c("region", "n_variants", "status", "note"))
      }
    ),
    Overview = overview_image(run),
    `Credible sets` = linked(run$sets, c(
      "cs", "chr", "start", "end", "size", "cl", "min_abs_corr", "lead",
      "lead_cl", "lead_z", "lead_observed"
    )),
    `Signals without a set` = if (is.null(run$signals)) {
      tags$p("Not kept by h2d2r 0.1.0. Run it again for them.")
    } else {
      linked(run$signals[is.na(run$signals$cs), ], c(
        "region", "lead", "chr", "pos", "probability", "z", "conditional_z",
        "size", "why_no_set"
      ))
    },
    `Where each signal acts` = if (is_joint(run$study)) {
      linked(run$effects, names(run$effects))
    },
    `The studies` = if (is_joint(run$study)) studies_section(overview),
    `Variants dropped` = html_facts(format_count(overview$dropped)),
    `Variants fitted without a score` =
      html_facts(format_count(overview$set_aside)),
    `The run` = html_facts(run_facts(run))
  )
  html_page(title, paste0(overview$headline, "."), Filter(length, sections),
            region_pages(run, drawn))
}

html_page <- function(title, headline, sections, extras) {
  tags <- htmltools::tags
  ids <- paste0("section-", seq_along(sections))
  asset <- function(name) {
    htmltools::includeHTML(system.file("report", name, package = "h2d2r"))
  }
  tags$html(
    lang = "en",
    tags$head(
      tags$meta(charset = "utf-8"),
      tags$meta(name = "viewport", content = "width=device-width"),
      tags$title(title), tags$style(asset("report.css"))
    ),
    tags$body(
      tags$h1(title), tags$p(headline),
      tags$nav(unname(Map(tags$a, href = paste0("#", ids), names(sections)))),
      unname(Map(function(id, heading, content) {
        tags$section(id = id, tags$h2(heading), content)
      }, ids, names(sections), sections)),
      extras, tags$script(asset("report.js"))
    )
  )
}

# `regions` is the table of those that failed or warned, or NULL.
attention_section <- function(run, regions) {
  tags <- htmltools::tags
  setless <- run$signals[is.na(run$signals$cs), ]
  missed <- setless$lead[which(abs(as.numeric(setless$z)) > significant_z)]
  points <- c(
    run$record$warnings,
    if (is.null(run$record)) {
      "This run was saved without its warnings, inputs and seed."
    },
    describe_unobserved_leads(run$sets$cs, run$sets$lead_observed),
    if (length(missed)) {
      paste0("Significant, but without a set: ",
             count_of(length(missed), "signal"), ", led by ",
             enumerate(missed), ".")
    }
  )
  if (!length(points) && is.null(regions)) {
    return(tags$p("Nothing. The run gave no warning, and every region's fit",
                  "converged."))
  }
  tags$div(
    class = "attention", if (length(points)) tags$ul(lapply(points, tags$li)),
    if (!is.null(regions)) {
      list(tags$p("These regions failed, did not converge or gave a warning:"),
           regions)
    }
  )
}

studies_section <- function(overview) {
  tags <- htmltools::tags
  list(
    html_table(overview$studies, NA),
    lapply(overview$learned, function(lines) {
      list(tags$p(lines[1]), tags$ul(lapply(lines[-1], tags$li)))
    })
  )
}

overview_image <- function(run) {
  path <- tempfile(fileext = ".png")
  on.exit(unlink(path))
  figure <- plot(run, draw = FALSE)
  with_seed(1, ggplot2::ggsave(path, figure, width = 10, dpi = 160,
                               height = 4 + 0.4 * length(studies_of(run))))
  htmltools::tags$img(src = base64enc::dataURI(file = path, mime = "image/png"),
                      alt = "Association and credible levels along the genome")
}

run_facts <- function(run) {
  shared <- run$study$shared
  n <- range(sample_sizes(run, run$variants), na.rm = TRUE)
  settings <- c(
    utils::modifyList(formals(h2d2_rss)[c("coverage", "min_abs_corr")],
                      shared$settings),
    shared[intersect(c("prune", "dentist"), names(shared))], run$record$filters
  )
  settings$control <- settings$control[c("chains", "cl_mcse", "max_sweeps")]
  c(
    run$record$inputs,
    `files of genotypes or LD` = enumerate(unique(basename(
      unlist(lapply(shared$studies %||% list(shared), function(own) {
        own$panel$files$path
      }))
    ))),
    n = paste(unique(format_count(n)), collapse = " to "),
    seed = run$record$seed, `version of h2d2r` = run$record$version,
    rapply(settings, enumerate),
    rapply(lapply(shared$studies, function(own) {
      own$settings[intersect(c("z_method", "R_finite"), names(own$settings))]
    }), enumerate)
  )
}
