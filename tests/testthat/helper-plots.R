# Draws a plot on no device, and returns it.
expect_draws <- function(code) {
  withr::local_pdf(NULL)
  figure <- testthat::expect_invisible(code)
  testthat::expect_gt(length(grid::grid.ls(print = FALSE)$name), 0)
  figure
}

# What the layers of one kind, such as "GeomPoint", draw in a panel.
drawn <- function(panel, geom, which = 1) {
  is_wanted <- vapply(panel$layers, function(x) inherits(x$geom, geom), NA)
  ggplot2::layer_data(panel, which(is_wanted)[which])
}

# The points of a panel, from left to right.
points_of <- function(panel) {
  points <- drawn(panel, "GeomPoint")
  points[order(points$x), ]
}

names_in <- function(panel) setdiff(drawn(panel, "GeomTextRepel")$label, "")

# All the text of a drawn figure's axes, legends and titles.
text_of <- function(figure) {
  withr::local_pdf(NULL)
  collect <- function(grob) {
    c(if (inherits(grob, "text")) as.character(grob$label),
      unlist(lapply(c(grob$grobs, grob$children), collect), use.names = FALSE))
  }
  is_stack <- inherits(figure, "patchwork")
  as_grob <- if (is_stack) patchwork::patchworkGrob else ggplot2::ggplotGrob
  collect(as_grob(figure))
}
