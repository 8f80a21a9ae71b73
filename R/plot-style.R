# ggplot2 supplies `.data`. Importing it would load ggplot2 with this package.
utils::globalVariables(".data")

# Okabe and Ito's colours and then Tol's, which suit colour-blind readers. Past
# ten they repeat, and labels tell the sets apart.
set_colours <- function(count) {
  rep_len(c("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9",
            "#332288", "#999933", "#882255", "#117733"), count)
}

background_colour <- "grey68"

# In millimetres, as ggplot2 sizes text that is drawn with the data.
label_size <- 2.8

plot_theme <- function() {
  ggplot2::theme_classic(base_size = 10) + ggplot2::theme(
    axis.title = ggplot2::element_text(size = ggplot2::rel(0.9)),
    plot.subtitle = ggplot2::element_text(size = ggplot2::rel(0.9)),
    axis.text = ggplot2::element_text(colour = "grey15"),
    axis.line = ggplot2::element_line(linewidth = 0.3),
    axis.ticks = ggplot2::element_line(linewidth = 0.3),
    legend.title = ggplot2::element_text(size = ggplot2::rel(0.9)),
    legend.key.height = grid::unit(0.9, "lines"),
    legend.margin = ggplot2::margin(),
    strip.background = ggplot2::element_blank()
  )
}

# Names the rows of `points` that have a `label`, clear of each other and of the
# other rows.
point_labels <- function(points, ...) {
  points$label[is.na(points$label)] <- ""
  ggrepel::geom_text_repel(
    ggplot2::aes(label = .data$label), points, colour = "black",
    size = label_size, segment.size = 0.25, segment.colour = "grey30",
    min.segment.length = 0.2, box.padding = 0.35, max.overlaps = Inf,
    bg.colour = "white", bg.r = 0.12, na.rm = TRUE, show.legend = FALSE, ...
  )
}

check_plot_arguments <- function(main, draw, ...) {
  if (...length()) {
    given <- setdiff(...names(), "")
    stop_h2d2(
      "bad_argument", "This plot takes no ",
      if (length(given)) enumerate(paste0("`", given, "`")) else "more values",
      ". It is a ggplot: pass `draw = FALSE`, and add a theme, scale or ",
      "labels to the result."
    )
  }
  if (!is.null(main) && !is.language(main)) check_string(main)
  check_flag(draw)
}

# Gives a ggplot or a patchwork its title, and draws it or returns it visibly.
finish_plot <- function(figure, main, draw) {
  if (!is.null(main)) {
    figure <- figure + if (inherits(figure, "patchwork")) {
      patchwork::plot_annotation(title = main)
    } else {
      ggplot2::ggtitle(main)
    }
  }
  if (!draw) {
    return(figure)
  }
  # ggrepel draws random numbers, which must not change the user's next fit.
  with_seed(1, print(figure))
  invisible(figure)
}

shorten <- function(text, most = 45) {
  ifelse(nchar(text) > most, paste0(strtrim(text, most - 3), "..."), text)
}
