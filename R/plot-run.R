#' Plot a genome-wide run
#'
#' Draws association above and credible levels below. Members of credible sets
#' are coloured by set. [plot_locus()] draws one region.
#'
#' @param x An [h2d2_run].
#' @param main `NULL`, or a string: the title.
#' @param ... Graphical parameters for the panels, passed to [plot.default()].
#' @return `x`, invisibly.
#' @examples
#' example <- function(name) system.file("extdata", name, package = "h2d2r")
#' run <- h2d2_gwas(example("gwas.fastGWA.gz"), example("eur.bed"))
#' plot(run)
#' @export
plot.h2d2_run <- function(x, main = NULL, ...) {
  variants <- as.data.frame(x)
  axis <- genome_axis(variants$chr, variants$pos)
  sets <- intersect(x$sets$cs, variants$cs)
  # Sets come in order of position, so cycling six colours parts neighbours.
  colours <- rep_len(set_colours(6), length(sets))
  set <- match(variants$cs, sets)
  members <- which(!is.na(set))

  old <- graphics::par(mfrow = c(2, 1), mar = c(0.5, 4.5, 0.5, 1), las = 1,
                       oma = c(3.5, 0, if (is.null(main)) 0.5 else 2, 0))
  on.exit(graphics::par(old))
  draw_panel <- function(y, top, label) {
    draw_styled(graphics::plot, list(
      x = range(axis$x), y = c(0, top), type = "n", xaxt = "n", bty = "l",
      xlab = "", ylab = label
    ), ...)
    shown <- visible_points(axis$x, y / top)
    graphics::points(axis$x[shown], y[shown], pch = 16, cex = 0.5,
                     col = c(background_colour, "grey78")[axis$shade[shown]])
    graphics::points(axis$x[members], y[members], pch = 16, cex = 0.9,
                     col = colours[set[members]])
  }
  significance <- minus_log10_p(variants)
  draw_panel(significance, max(significance, 8, na.rm = TRUE),
             expression(-log[10](italic(p))))
  graphics::abline(h = -log10(5e-8), lty = 3)
  graphics::title(main, outer = TRUE)
  if (length(sets) %in% 1:6) {
    graphics::legend("topright", sets, col = colours, pch = 16, cex = 0.75,
                     bty = "n")
  }
  draw_panel(variants$cl, 1, "Credible level")
  graphics::axis(1, at = axis$at, labels = axis$labels)
  graphics::mtext(axis$title, 1, line = 2.5)
  invisible(x)
}

# Lays the chromosomes end to end, in Mb.
genome_axis <- function(chr, pos) {
  names <- sort_by_position(data.frame(chr = unique(chr), pos = 0))$chr
  number <- match(chr, names)
  axis <- list(x = pos / 1e6, shade = 2 - number %% 2)
  if (length(names) == 1) {
    return(c(axis, list(labels = TRUE,
                        title = paste("Chromosome", names, "(Mb)"))))
  }
  ranges <- unname(vapply(split(axis$x, number), range, numeric(2)))
  spans <- ranges[2, ] - ranges[1, ]
  widths <- spans + max(sum(spans), 1) / 200
  starts <- cumsum(widths) - widths
  axis$x <- axis$x + (starts - ranges[1, ])[number]
  c(axis, list(at = starts + spans / 2, labels = names, title = "Chromosome"))
}

# One point from each cell of a fine grid looks like millions, and draws at
# once. `height` runs from 0 to 1.
visible_points <- function(x, height) {
  column <- round(1500 * (x - min(x)) / max(diff(range(x)), 1e-6))
  which(!duplicated(1000 * column + round(300 * height)))
}
