#' Plot a genome-wide run
#'
#' Draws association above and credible levels below. Members of credible sets
#' are coloured by set, and up to eight of the strongest leads are named.
#' A run of several studies has a row of associations for each. [plot_locus()]
#' draws one region, and explains the marks.
#'
#' @inheritSection plot_locus Changing a plot
#' @inheritParams plot_locus
#' @param x An [h2d2_run].
#' @return A patchwork of two ggplots, invisibly if it was drawn. Points that
#'   others would hide are left out.
#' @examples
#' example <- function(name) system.file("extdata", name, package = "h2d2r")
#' run <- h2d2_gwas(example("gwas.fastGWA.gz"), example("eur.bed"))
#' plot(run)
#' @export
plot.h2d2_run <- function(x, main = NULL, ..., probability = NULL,
                          threshold = 5e-8, draw = TRUE) {
  check_plot_arguments(main, draw, ...)
  x <- check_run(x)
  probability <- choose_probability(probability, list(x))
  if (probability == "pip") check_current_run(x, "PIPs")
  variants <- run_variants(x)
  layout <- genome_layout(variants$chr, variants$pos)
  variants$pos <- layout$pos
  variants$faded <- variants$faded | layout$even & is.na(variants$set)
  leads <- which(!is.na(variants$label))
  leads <- leads[order(-variants$height[leads])]
  named <- leads[stands_out(variants$height[leads])]
  named <- utils::head(named[!duplicated(variants$label[named])], 8)
  variants$label[setdiff(leads, named)] <- NA
  # In order of position, so that neighbours differ in colour.
  variants$set <- as_factor(variants$cs, x$sets$cs)
  colours <- colours_of(variants$set)
  sets <- if (length(colours) <= 6) set_entries(variants$set)
  panels <- if (length(studies_of(x))) {
    view <- list(variants = variants, scores = stacked_scores(x, variants))
    joint_panels(view, colours, sets, threshold, probability)
  } else {
    list(association_panel(variants, colours, threshold),
         probability_panel(variants, colours, probability, sets))
  }
  stack_panels(panels, c(association_height(studies_of(x)), 2),
               padded_range(variants$pos), layout$axis) |>
    finish_plot(main, draw)
}

# Lays the chromosomes end to end: each variant's `pos`, whether it is on an
# `even` one, and the `axis`.
genome_layout <- function(chr, pos) {
  names <- sort_by_position(data.frame(chr = distinct_values(chr), pos = 0))$chr
  if (length(names) == 1) {
    return(list(pos = pos, even = FALSE, axis = position_axis(names)))
  }
  number <- match(chr, names)
  ranges <- unname(vapply(split(pos, number), range, numeric(2)))
  spans <- ranges[2, ] - ranges[1, ]
  widths <- spans + max(sum(spans), 1e6) / 200
  starts <- cumsum(widths) - widths
  list(
    pos = pos + (starts - ranges[1, ])[number], even = number %% 2 == 0,
    axis = list(name = "Chromosome", breaks = starts + spans / 2,
                labels = names,
                guide = ggplot2::guide_axis(check.overlap = TRUE))
  )
}
