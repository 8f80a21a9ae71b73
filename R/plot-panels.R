# The pieces of every figure of variants along an axis. Each panel is a ggplot
# of a table from plot_variants(), and stack_panels() puts them on one axis.

# `colours` are named by the levels of `variants$set`. If `variants` has a
# column `r2`, that colours the points instead. `...` goes to the y scale.
association_panel <- function(variants, colours, threshold = 5e-8,
                              y_label = quote(-log[10] ~ italic(p)),
                              expand = ggplot2::expansion(c(0.03, 0.16)), ...) {
  variants$y <- variants$height
  variants$label[!is.na(variants$label) & !stands_out(variants$y)] <- ""
  panel <- if (is.null(variants[["r2"]])) {
    variant_panel(variants, "set") + set_scale(colours, guide = "none")
  } else {
    variants$ld <- cut(variants$r2, c(-Inf, 1:4 / 5, Inf), names(ld_colours))
    variant_panel(variants, "ld") +
      ld_scale(any(is.na(variants$ld) & !is.na(variants$y)))
  }
  panel + threshold_line(threshold) + status_scale(guide = "none") +
    ggplot2::expand_limits(y = 0) +
    ggplot2::scale_y_continuous(y_label, expand = expand, ...)
}

probability_labels <- c(cl = "Credible level", pip = "PIP")

choose_probability <- function(probability, results) {
  is_joint <- length(unlist(lapply(results, studies_of))) > 0
  check_choice(probability %||% if (is_joint) "pip" else "cl",
               names(probability_labels), "probability")
}

# This panel holds every variant, and so carries the legends of sets and shapes.
# `sets` are the legend's entries, named by level. It names the leads that
# association_panel() does not.
probability_panel <- function(variants, colours, probability = "cl",
                              sets = NULL, legend = "Credible set",
                              statuses = variants$status) {
  variants$y <- replace(pmin(variants[[probability]], 1), variants$pruned, NA)
  variants$label[!is.na(variants$label) & stands_out(variants$height)] <- ""
  shapes <- intersect(names(status_shapes), distinct_values(statuses))
  # Once colours repeat, only the labels tell sets apart.
  has_key <- length(sets) && !anyDuplicated(colours)
  variant_panel(variants, "set", y_limit = 1) +
    set_scale(colours, name = legend, breaks = names(sets),
              labels = unname(sets), guide = key_guide(1, has_key)) +
    status_scale(limits = shapes,
                 guide = key_guide(3, any(shapes != "Measured"))) +
    ggplot2::expand_limits(y = 0:1) +
    ggplot2::scale_y_continuous(
      probability_labels[[probability]], breaks = c(0, 0.5, 1),
      expand = ggplot2::expansion(c(0.05, 0.08))
    )
}

# Lower down, a name would be lost among the other points.
stands_out <- function(height) {
  !is.na(height) & height > 0.3 * max(height, 0, na.rm = TRUE)
}

# Points at `pos` and `y`, coloured by the factor in column `colour_by`. Those
# with a `label`, even an empty one, are ringed, and named above unless they
# are near `y_limit`.
variant_panel <- function(variants, colour_by, y_limit = Inf) {
  variants$in_set <- !is.na(variants$set)
  # What matters most is drawn last, on top.
  rank <- if (colour_by == "ld") variants$r2 else variants$in_set
  named <- !is.na(variants$label)
  rows <- order(named, rank, !variants$faded, na.last = FALSE)
  rows <- rows[!is.na(variants$y[rows] + variants$pos[rows])]
  # Studies have a row each, and were thinned one by one.
  if (is.null(variants[["study"]])) rows <- unhidden(variants, variants$y, rows)
  variants <- take_rows(variants, rows)
  leads <- which(!is.na(variants$label))
  near <- take_rows(variants, union(leads, utils::head(order(-variants$y), 99)))
  variants$marked <- variants$in_set | variants$status == "Set aside"
  ggplot2::ggplot(variants, ggplot2::aes(.data$pos, .data$y)) +
    ggplot2::geom_point(
      ggplot2::aes(
        colour = .data[[colour_by]], shape = .data$status,
        size = I(0.9 + 0.7 * .data$marked), alpha = I(1 - 0.6 * .data$faded)
      ), stroke = 0.35,
      show.legend = c(colour = TRUE, shape = TRUE, linetype = FALSE)
    ) +
    plot_theme() +
    if (length(leads)) {
      list(
        ggplot2::geom_point(data = take_rows(variants, leads), shape = 1,
                            size = 2.8, stroke = 0.4),
        point_labels(near, nudge_y = if (is.finite(y_limit)) {
          y_limit * ifelse(near$y > 0.8 * y_limit, -0.15, 0.18)
        } else {
          0.09 * max(near$y)
        })
      )
    }
}

# Of many `rows` at heights `y`, those that later ones do not hide.
unhidden <- function(variants, y, rows) {
  if (length(rows) <= 1e4) {
    return(rows)
  }
  rows[!is.na(variants$set[rows]) | !is.na(variants$label[rows]) |
         is_visible(on_grid(variants$pos[rows], 1200), on_grid(y[rows], 300))]
}

# The last point in each unit square. On a fine grid these look like millions,
# and draw at once.
is_visible <- function(x, y) {
  !duplicated(as.integer(1e4 * round(x) + round(y)), fromLast = TRUE)
}

# Whole numbers from 0 to `steps` that span `ends`.
on_grid <- function(x, steps, ends = range(x, na.rm = TRUE)) {
  round(steps * (x - ends[1]) / max(diff(ends), 1e-9))
}

# ggplot2 refuses a scale with no values, as a locus without sets would give.
set_scale <- function(colours, ...) {
  ggplot2::scale_colour_manual(
    values = c(colours, background_colour), limits = names(colours),
    na.value = background_colour, ...
  )
}

# They darken as LD rises, and so suit colour-blind readers.
ld_colours <- c("0 to 0.2" = "#C2CAD6", "0.2 to 0.4" = "#D9C400",
                "0.4 to 0.6" = "#55B85C", "0.6 to 0.8" = "#2A788E",
                "0.8 to 1" = "#440154")

ld_scale <- function(any_unknown) {
  bins <- c(rev(names(ld_colours)), if (any_unknown) NA)
  ggplot2::scale_colour_manual(
    quote("LD" ~ (italic(r)^2)), values = ld_colours,
    limits = bins, labels = replace(bins, is.na(bins), "Unknown"),
    na.value = "#EADFD6", guide = key_guide(1)
  )
}

status_shapes <- c(Measured = 19, Unmeasured = 2, `Set aside` = 4)

status_scale <- function(...) {
  ggplot2::scale_shape_manual(NULL, values = status_shapes, ...)
}

key_guide <- function(order, shown = TRUE) {
  if (!shown) {
    return("none")
  }
  ggplot2::guide_legend(order = order, override.aes = list(size = 2))
}

threshold_line <- function(threshold) {
  if (is.null(threshold)) {
    return(NULL)
  }
  check_number(threshold, 0, 1, open = TRUE)
  power <- floor(log10(threshold))
  value <- if (power >= -3) {
    threshold
  } else {
    bquote(.(signif(threshold / 10^power, 3)) %*% 10^.(power))
  }
  list(
    ggplot2::geom_hline(
      ggplot2::aes(yintercept = .data$y, linetype = "threshold"),
      data.frame(y = -log10(threshold)), colour = "grey30", linewidth = 0.3
    ),
    ggplot2::scale_linetype_manual(
      NULL, values = "dashed", guide = ggplot2::guide_legend(order = 2),
      labels = as.expression(bquote(italic(p) == .(value)))
    )
  )
}

# Puts `panels` one above another over `xlim`, with their legends at the side.
# `axis` holds the arguments of the lowest panel's x scale. A panel may carry
# another as its attribute `beside`, which is drawn to its right.
stack_panels <- function(panels, heights, xlim, axis) {
  beside <- lapply(unname(panels), attr, "beside")
  unlabelled <- replace(axis, c("name", "labels"), list(NULL))
  panels <- Map(function(panel, is_last) {
    scale <- c(if (is_last) axis else unlabelled, list(expand = c(0, 0)))
    panel + do.call(ggplot2::scale_x_continuous, scale) +
      ggplot2::coord_cartesian(xlim = xlim)
  }, unname(panels), seq_along(panels) == length(panels))
  rows <- which(lengths(beside) > 0)
  areas <- c(lapply(seq_along(panels), patchwork::area, l = 1),
             lapply(rows, patchwork::area, l = 2))
  patchwork::wrap_plots(
    c(panels, beside[rows]), design = do.call(c, areas), heights = heights,
    widths = if (length(rows)) side_widths(beside[rows]), guides = "collect"
  )
}

# Positions stay in bases, so that users' own layers line up.
position_axis <- function(chr = NA, name = NULL) {
  where <- if (!is.na(chr)) paste(" on chromosome", chr)
  list(name = name %||% paste0("Position", where, " (Mb)"),
       labels = in_megabases)
}

in_megabases <- function(pos) {
  format(pos / 1e6, digits = 12, scientific = FALSE, trim = TRUE)
}

# For variants that have only their order.
index_axis <- function(name = NULL) {
  list(name = name %||% "Variant", labels = format_count,
       breaks = function(ends) unique(round(pretty(ends))))
}

# The range of `pos`, with room for the points at its ends.
padded_range <- function(pos) {
  ends <- range(pos, na.rm = TRUE)
  ends + c(-1, 1) * (0.015 * diff(ends) + 0.5)
}
