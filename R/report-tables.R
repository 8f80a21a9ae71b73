column_meanings <- c(
  cs = "The credible set.",
  region = "The region, or the trait that was fitted.",
  chr = "Chromosome.",
  pos = "Position in bases, on the build of the genotypes or LD.",
  start = "Position of the set's first variant.",
  end = "Position of the set's last variant.",
  size = "Number of variants in the set, or else in the best group.",
  cl = paste(
    "Credible level: how sure the posterior is of an effect's sign, from 0 to",
    "1. A set's level is that of its variants together."
  ),
  pip = "Probability of an effect larger than two standard errors.",
  min_abs_corr = "The least absolute correlation between two of its variants.",
  lead = "The likeliest variant.",
  lead_cl = "The lead's credible level.",
  lead_z = "The lead's z-score.",
  lead_observed = "Whether the lead's own z-score was used.",
  observed = paste(
    "Whether the variant's own z-score was used. If not, it was judged by its",
    "LD with the others."
  ),
  probability = paste(
    "Probability that the signal is real or, beside a study, that it acts",
    "there if it is real."
  ),
  z = paste(
    "The study's z-score, for the effect allele. Where no study is named, the",
    "strongest one's."
  ),
  conditional_z = "The lead's z-score given the other signals' leads.",
  why_no_set = "Why the signal has no credible set.",
  variant = "The variant, as the genotypes or LD name it.",
  alleles = "The effect allele, then the other allele.",
  maf = "Minor allele frequency.",
  log10p = "-log10 of the p-value. Above 7.3 is genome-wide significant.",
  effect = "Posterior mean of the effect per effect allele.",
  effect_sd = "Posterior standard deviation of that effect.",
  n_variants = "Number of variants in the region.",
  status = paste(
    "Whether a region's fit converged or failed, or whether a signal acts in",
    "the study."
  ),
  effect_allele = "The allele whose effect is given.",
  study = "The study.",
  lower = "The lower end of the effect's 95% interval.",
  upper = "The upper end of the effect's 95% interval.",
  scores = "Number of the study's z-scores that were used.",
  regions_left_out = "Number of regions that were fitted without the study.",
  with_effect = "Number of signals that act in the study.",
  no_effect = "Number of signals that do not act in the study.",
  unclear = "Number of signals whose effect in the study is small or none.",
  no_power = "Number of signals for which the study is too weak to tell.",
  not_measured = "Number of signals whose variants the study lacks.",
  note = "The region's error or warnings."
)

# A table that report.js sorts and filters, with its columns explained. Each
# row's first cell links to the page numbered in `pages`, unless that is NA.
html_table <- function(table, pages) {
  if (!nrow(table)) {
    return(htmltools::tags$p("None."))
  }
  table_frame(table, htmltools::HTML(table_rows(table, pages)))
}

# All of a table but its `rows`.
table_frame <- function(table, rows = NULL) {
  tags <- htmltools::tags
  meanings <- column_meanings[names(table)]
  headers <- Map(function(name, meaning, column) {
    tags$th(class = if (is.numeric(column)) "n", title = meaning,
            tags$button(name, .noWS = "outside"))
  }, names(table), meanings, table)
  tags$div(
    class = "table",
    tags$input(type = "search", placeholder = "Filter rows",
               `aria-label` = "Filter rows"),
    tags$output(),
    tags$div(class = "scroll", tags$table(
      tags$thead(tags$tr(unname(headers))), tags$tbody(rows)
    )),
    tags$details(tags$summary("What the columns mean"), html_facts(meanings))
  )
}

# Each row's HTML. A tag object for each cell would take minutes.
table_rows <- function(table, pages = NA) {
  cells <- lapply(table, function(x) htmltools::htmlEscape(cell_text(x)))
  linked <- which(!is.na(pages))
  cells[[1]][linked] <- sprintf("<a href=\"#region-%d\">%s</a>", pages[linked],
                                cells[[1]][linked])
  cells <- Map(function(text, column) {
    sprintf(if (is.numeric(column)) "<td class=n>%s" else "<td>%s", text)
  }, cells, table)
  do.call(paste0, c("<tr>", unname(cells), recycle0 = TRUE))
}

cell_text <- function(x) {
  text <- if (is.logical(x)) {
    c("no", "yes")[x + 1]
  } else if (!is.numeric(x)) {
    as.character(x)
  } else if (all(x == round(x), na.rm = TRUE)) {
    format_count(x)
  } else {
    ifelse(abs(x) > 99.9, sprintf("%.0f", x), sprintf("%#.3g", x))
  }
  replace(as.character(text), is.na(x), "")
}

# A named vector as a list of terms.
html_facts <- function(facts) {
  tags <- htmltools::tags
  facts <- facts[nzchar(facts)]
  if (!length(facts)) {
    return(tags$p("None."))
  }
  tags$dl(unname(Map(function(name, value) list(tags$dt(name), tags$dd(value)),
                     names(facts), facts)))
}
