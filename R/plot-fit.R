#' Plot a fit
#'
#' @param x An [h2d2 fit][h2d2-fit].
#' @param type What to draw:
#'   * `"locus"`: -log10 p above the credible levels, coloured by set. Variants
#'     that were set aside are crosses.
#'   * `"effects"`: posterior means and 95% intervals, on the scale of [coef()].
#'   * `"trace"`: each chain's draws of the standardised effects.
#' @param position Numeric vector of base-pair positions for `"locus"`. The
#'   default is the fit's own, or else the order of the variants.
#' @param variants Character vector of names, or whole numbers giving positions
#'   in the input, for `"effects"` and `"trace"`. The default is those with the
#'   highest levels. Traces take at most 8.
#' @param main,xlab Character strings. A title, and the label of the x axis.
#' @param ... Further arguments to [graphics::plot()].
#' @return `x`, invisibly.
#' @examples
#' fit <- with(fam118a, h2d2(X, y, position = variants$pos))
#' plot(fit)
#' plot(fit, "effects")
#' plot(fit, "trace")
#' @export
plot.h2d2 <- function(x, type = c("locus", "effects", "trace"), ...,
                      position = x$position, variants = NULL, main = NULL,
                      xlab = NULL) {
  x <- check_fit(x, "x")
  if ("y" %in% ...names()) {
    stop_h2d2(
      "bad_argument", "plot() of a fit has no `y`. It shows credible levels; ",
      "for PIPs use susieR::susie_plot(as_susie(fit), y = \"PIP\")."
    )
  }
  type <- check_choice(type, c("locus", "effects", "trace"))
  index <- if (is.null(variants)) {
    utils::head(order(-x$cl), if (type == "trace") 4 else 15)
  } else {
    variant_index(x, variants, "variants")
  }
  old <- graphics::par(c("mfrow", "mar", "oma", "las", "mgp", "bty", "cex"))
  on.exit(graphics::par(old))
  graphics::par(las = 1, bty = "l", mgp = c(2.6, 0.7, 0))
  top <- if (is.null(main)) 0.5 else 2.5
  graphics::par(oma = c(3.5, 0, top, 0), mar = c(0.5, 4, 0.5, 1))
  axis_label <- switch(type,
    locus = draw_locus(x, position, ...),
    effects = draw_intervals(x, index, ...),
    trace = draw_traces(x, index, ...)
  )
  graphics::mtext(xlab %||% axis_label, side = 1, line = 2.4)
  graphics::title(main, outer = TRUE)
  invisible(x)
}

variant_colours <- function(fit) {
  colours <- set_colours(length(fit$sets$cs))[set_membership(fit)]
  replace(colours, is.na(colours), background_colour)
}

# Each of these draws its panels and returns the label of the x axis.

draw_locus <- function(fit, position, ...) {
  table <- as.data.frame(fit)
  at <- if (is.null(position)) {
    seq_along(fit$cl)
  } else {
    as_per_variant(position, "position", table$variant) / 1e6
  }
  last <- order(!is.na(table$cs))
  in_set <- !is.na(table$cs[last])
  aside <- !is.na(table$set_aside[last])
  panel <- function(y, ylab, ylim, xaxt) {
    style <- list(
      x = at[last], y = y[last], xlab = "", ylab = ylab, ylim = ylim,
      xaxt = xaxt, col = variant_colours(fit)[last],
      pch = ifelse(aside, 4, 16), cex = ifelse(in_set, 1.1, 0.7)
    )
    draw_styled(graphics::plot, style, ...)
  }
  graphics::par(mfrow = c(2, 1))
  significance <- minus_log10_p(table, fit$df)
  panel(
    significance, quote(-log[10] ~ italic(p)),
    c(0, max(significance, na.rm = TRUE)), "n"
  )
  panel(table$cl, "Credible level", c(0, 1), "s")
  sizes <- utils::head(lengths(fit$sets$cs), 12)
  if (length(sizes)) {
    # The legend takes the upper corner further from the high levels.
    high <- at[table$cl > 0.5 & !is.na(at)]
    room <- abs(range(at, na.rm = TRUE) - c(min(high, Inf), max(high, -Inf)))
    graphics::legend(
      if (room[1] > room[2]) "topleft" else "topright",
      paste0(names(sizes), ": ", vapply(sizes, count_of, "", "variant")),
      col = set_colours(length(sizes)), pch = 16, bty = "n", cex = 0.8
    )
  }
  if (is.null(position)) "Variant" else "Position (Mb)"
}

draw_intervals <- function(fit, index, ...) {
  means <- stats::coef(fit)[index + 1]
  bounds <- stats::confint(fit, index)
  row <- rev(seq_along(index))
  colours <- variant_colours(fit)[index]
  label_lines <- min(1.5 + 0.5 * max(nchar(names(means))), 14)
  graphics::par(mar = c(0.5, label_lines, 0.5, 1))
  draw_styled(graphics::plot, list(
    x = range(bounds, means, 0), y = range(row), type = "n", yaxt = "n",
    xlab = "", ylab = ""
  ), ...)
  graphics::abline(v = 0, col = "grey80")
  graphics::segments(bounds[, 1], row, bounds[, 2], col = colours, lwd = 2)
  graphics::points(means, row, col = colours, pch = 16)
  graphics::axis(2, row, names(means), cex.axis = 0.8)
  paste0("Effect (", attr(bounds, "scale"), ") with 95% interval")
}

draw_traces <- function(fit, index, ...) {
  chains <- fit$diagnostics$chains
  if (length(index) > 8) {
    stop_argument("variants", "at most 8 variants for traces", index)
  }
  graphics::par(mfrow = c(length(index), 1), mar = c(0.5, 5, 1.5, 1),
                mgp = c(3.6, 0.7, 0))
  for (j in index) {
    draw_styled(graphics::matplot, list(
      x = matrix(dense_draws(fit, j), ncol = chains),
      type = "l", lty = 1, xlab = "", ylab = "Effect",
      xaxt = if (j == index[length(index)]) "s" else "n",
      col = grDevices::adjustcolor(set_colours(chains), 0.6)
    ), ...)
    graphics::mtext(names(fit$cl)[j], adj = 0, cex = 0.8)
  }
  "Draw"
}
