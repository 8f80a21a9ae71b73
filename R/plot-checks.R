#' @rdname check_ld
#' @inheritParams plot_locus
#' @export
plot.h2d2_ld_check <- function(x, ..., main = NULL, draw = TRUE) {
  check_plot_arguments(main, draw, ...)
  points <- x[order(!is.na(x$flag), abs(x$deviation)), ]
  points <- points[!is.na(points$z + points$expected_z), ]
  flagged <- which(!is.na(points$flag))
  points$status <- ifelse(is.na(points$flag), "Measured", "Set aside")
  points$label <- rep(NA_character_, nrow(points))
  named <- utils::tail(flagged, 8)
  points$label[named] <- shorten(points$variant[named], 24)
  limits <- range(points$z, points$expected_z, 0)
  key <- list(name = NULL, breaks = "Set aside", labels = "Flagged",
              guide = if (length(flagged)) "legend" else "none")
  figure <- ggplot2::ggplot(points, ggplot2::aes(.data$expected_z, .data$z)) +
    ggplot2::geom_abline(linetype = "dashed", linewidth = 0.3) +
    ggplot2::geom_point(
      ggplot2::aes(colour = .data$status, shape = .data$status), stroke = 0.8
    ) +
    point_labels(points[named, ]) +
    do.call(ggplot2::scale_shape_manual, c(key, list(values = status_shapes))) +
    do.call(ggplot2::scale_colour_manual, c(key, list(values = c(
      Measured = background_colour, `Set aside` = set_colours(1)
    )))) +
    ggplot2::coord_fixed(xlim = limits, ylim = limits) +
    ggplot2::labs(x = "Expected z", y = "Observed z") + plot_theme()
  finish_plot(figure, main, draw)
}

#' @rdname compare_susie
#' @inheritParams plot_locus
#' @param x An object of class `h2d2_comparison`.
#' @export
plot.h2d2_comparison <- function(x, ..., main = NULL, draw = TRUE) {
  check_plot_arguments(main, draw, ...)
  variants <- fit_variants(x$h2d2)
  variants$pip <- x$variants$pip
  panel <- function(method, title, probability) {
    names <- x$sets[[paste0(method, "_set")]]
    colours <- stats::setNames(set_colours(length(names)), names)[!is.na(names)]
    sets <- x[[method]]$sets$cs
    variants$cs <- NA
    variants$cs[unlist(sets)] <- rep(names(sets), lengths(sets))
    variants$cl <- variants[[probability]]
    variants <- name_sets_in_labels(plot_variants(variants, Inf))
    # No panel of associations names the leads.
    variants$height <- NA
    probability_panel(variants, colours, probability, set_entries(variants$set),
                      paste("Sets of", title)) +
      ggplot2::labs(subtitle = title)
  }
  stack_panels(
    list(panel("h2d2", "h2-D2", "cl"), panel("susie", "SuSiE", "pip")), c(1, 1),
    padded_range(variants$pos), fit_axis(x$h2d2$position)
  ) |>
    finish_plot(main, draw)
}
