#' Plot enrichments, regression terms, pathways and target genes
#'
#' The first three draw the most significant rows, with their adjusted p-values
#' at the right and in colour where these are below 0.05. The last draws a Venn
#' diagram of the genes that each source of evidence points to.
#'
#' @inheritParams plot_locus
#' @param x A result of [enrich_annotations()], [regress_heritability()],
#'   [enrich_pathways()] or [target_genes()].
#' @param top Integer. The most rows to draw.
#' @return A ggplot, invisibly if it was drawn.
#' @examples
#' pathways <- split(paste0("G", 1:400), rep(paste("pathway", 1:20), each = 20))
#' plot(enrich_pathways(paste0("G", c(1:6, 15, 45, 46, 130)), pathways))
#' @export
plot.h2d2_enrichment <- function(x, top = 20, main = NULL, ..., draw = TRUE) {
  check_plot_arguments(main, draw, ...)
  rows <- most_significant(x, top)
  rows$estimate <- rows$odds_ratio
  tests_figure(rows, rows$annotation, "Odds ratio in credible sets", 1) |>
    finish_plot(main, draw)
}

#' @rdname plot.h2d2_enrichment
#' @export
plot.h2d2_regression <- function(x, top = 20, main = NULL, ..., draw = TRUE) {
  check_plot_arguments(main, draw, ...)
  rows <- most_significant(x, top)
  tests_figure(rows, rows$term, "Effect on log heritability (95% interval)",
               0) |>
    finish_plot(main, draw)
}

#' @rdname plot.h2d2_enrichment
#' @export
plot.h2d2_pathways <- function(x, top = 20, main = NULL, ..., draw = TRUE) {
  check_plot_arguments(main, draw, ...)
  rows <- most_significant(x, top)
  rows$estimate <- rows$fold
  labels <- paste0(shorten(rows$pathway), " (", rows$found, "/", rows$size, ")")
  tests_figure(rows, labels, "Fold enrichment", 1) |> finish_plot(main, draw)
}

#' @rdname plot.h2d2_enrichment
#' @export
plot.h2d2_targets <- function(x, main = NULL, ..., draw = TRUE) {
  check_plot_arguments(main, draw, ...)
  overlap <- summary(x)
  inside <- as.matrix(overlap[evidence_sources])
  # Points of the plane are complex numbers.
  centres <- 0.58 * exp(1i * pi * c(5, 1, 9) / 6)
  circle <- exp(2i * pi * seq(0, 1, length.out = 200))
  circles <- data.frame(at = c(outer(circle, centres, "+")),
                        source = gl(3, length(circle)))
  counts <- data.frame(
    at = drop(inside %*% centres) * c(1.8, 1.2, 0)[rowSums(inside)],
    label = format_count(overlap$genes)
  )
  sources <- data.frame(
    at = c(-0.9 + 1.45i, 0.9 + 1.45i, -1.75i), source = gl(3, 1),
    label = paste0(c("Gene annotation", "eQTL", "Loop"), " (",
                   format_count(colSums(inside * overlap$genes)), ")")
  )
  figure <- ggplot2::ggplot(counts, ggplot2::aes(Re(.data$at), Im(.data$at))) +
    ggplot2::geom_polygon(
      ggplot2::aes(colour = .data$source, fill = .data$source), circles,
      alpha = 0.2
    ) +
    ggplot2::geom_text(ggplot2::aes(label = .data$label)) +
    ggplot2::geom_text(ggplot2::aes(label = .data$label, colour = .data$source),
                       sources, fontface = "bold") +
    ggplot2::scale_colour_manual(values = set_colours(3), guide = "none",
                                 aesthetics = c("colour", "fill")) +
    ggplot2::coord_fixed(clip = "off") + ggplot2::theme_void()
  finish_plot(figure, main, draw)
}

most_significant <- function(x, top) {
  check_number(top, lower = 1, whole = TRUE)
  rows <- take_rows(x, !is.na(x$p_adjusted))
  if (!nrow(rows)) stop_h2d2("bad_argument", "`x` has no test to draw.")
  take_rows(rows, utils::head(order(rows$p), top))
}

# A ratio, whose `reference` is 1, is drawn at the end of a line from there.
tests_figure <- function(rows, labels, x_label, reference) {
  if (reference == 1) {
    rows$lower <- pmin(rows$estimate, 1)
    rows$upper <- pmax(rows$estimate, 1)
  }
  rows$significant <- rows$p_adjusted < 0.05
  # The vast interval of a term that few blocks carry must not set the axis.
  reach <- 4 * max(abs(rows$estimate[is.finite(rows$estimate)]), reference)
  ends <- c(rows$lower, rows$upper)
  ends <- pmin(pmax(ends[is.finite(ends)], -reach), reach)
  infinite <- which(rows$estimate == Inf)
  estimate_panel(
    rows, shorten(labels, 60), "significant", reference,
    sec.axis = ggplot2::dup_axis(name = "Adjusted p",
                                 labels = sprintf("%.2g", rows$p_adjusted))
  ) +
    ggplot2::geom_text(data = data.frame(row = infinite), ggplot2::aes(
      x = Inf, y = .data$row, label = "infinite"
    ), inherit.aes = FALSE, hjust = 1.2, vjust = -0.5, size = label_size) +
    ggplot2::scale_colour_manual(
      values = c(`TRUE` = set_colours(1), `FALSE` = "grey55"), guide = "none"
    ) +
    ggplot2::coord_cartesian(xlim = range(0, 2 * reference, ends)) +
    ggplot2::xlab(x_label) +
    ggplot2::theme(axis.line.y.right = ggplot2::element_blank(),
                   axis.ticks.y.right = ggplot2::element_blank())
}

# A row for each `estimate`, unless `row` places it, on a line from `lower` to
# `upper`. `...` goes to the y scale.
estimate_panel <- function(rows, labels, colour_by, reference, ...) {
  rows$row <- rows[["row"]] %||% seq_len(nrow(rows))
  ggplot2::ggplot(rows, ggplot2::aes(.data$estimate, .data$row,
                                     colour = .data[[colour_by]])) +
    ggplot2::geom_vline(xintercept = reference, linetype = "dashed",
                        linewidth = 0.3) +
    ggplot2::geom_segment(
      ggplot2::aes(.data$lower, xend = .data$upper, yend = .data$row),
      linewidth = 0.6, na.rm = TRUE
    ) +
    ggplot2::geom_point(size = 2, na.rm = TRUE) +
    ggplot2::scale_y_reverse(NULL, breaks = seq_along(labels), labels = labels,
                             expand = ggplot2::expansion(add = 0.6), ...) +
    plot_theme()
}
