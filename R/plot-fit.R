#' Plot a fit
#'
#' @inheritSection plot_locus Changing a plot
#' @inheritParams plot_locus
#' @param x An [h2d2 fit][h2d2-fit].
#' @param type String: what to draw.
#'   * `"locus"`: -log10 p above the credible levels, coloured by set.
#'     [plot_locus()] explains its marks, and adds LD, genes and other studies.
#'   * `"effects"`: posterior means and 95% intervals, on the scale of [coef()].
#'   * `"trace"`: each chain's draws of the standardised effects.
#' @param position Numeric vector of base-pair positions for `"locus"`. The
#'   default is the fit's own, or else the order of the variants.
#' @param variants Character vector of names, or whole numbers giving positions
#'   in the input, for `"effects"` and `"trace"`. The default is the sets'
#'   leads, their other members, and then the rest, each by falling level.
#'   Traces take at most 8.
#' @param xlab `NULL`, or a string: the label of the x axis.
#' @return A ggplot, or for `"locus"` a patchwork; invisibly if it was drawn.
#' @examples
#' fit <- with(fam118a, h2d2(X, y, position = variants$pos))
#' plot(fit)
#' plot(fit, "effects", draw = FALSE) + ggplot2::theme_minimal()
#' plot(fit, "trace")
#' @export
plot.h2d2 <- function(x, type = c("locus", "effects", "trace"), ...,
                      position = x$position, variants = NULL, main = NULL,
                      xlab = NULL, probability = c("cl", "pip"),
                      threshold = 5e-8, draw = TRUE) {
  x <- check_fit(x, "x")
  if ("y" %in% ...names()) {
    stop_h2d2("bad_argument", "plot() of a fit has no `y`. For PIPs, as from ",
              "susie_plot(), pass `probability = \"pip\"`.")
  }
  check_plot_arguments(main, draw, ...)
  type <- check_choice(type, c("locus", "effects", "trace"))
  probability <- check_choice(probability, names(probability_labels))
  index <- if (is.null(variants)) {
    ranked <- order(!seq_along(x$cl) %in% set_leads(x$sets$cs, x$cl),
                    is.na(set_membership(x)), -x$cl)
    utils::head(ranked, if (type == "trace") 4 else 15)
  } else {
    unique(variant_index(x, variants, "variants"))
  }
  figure <- switch(type,
    locus = fit_figure(x, position, probability, threshold, xlab),
    effects = effects_figure(x, index, xlab),
    trace = trace_figure(x, index, xlab)
  )
  finish_plot(figure, main, draw)
}

# plot_variants() of a fit, at `position` or in their order.
fit_variants <- function(fit, position = fit$position) {
  variants <- as.data.frame(fit)
  variants$cs <- as.character(names(fit$sets$cs))[variants$cs]
  variants$pos <- if (is.null(position)) {
    seq_along(fit$cl)
  } else {
    as_per_variant(position, "position", variants$variant)
  }
  plot_variants(variants, fit$df)
}

fit_axis <- function(position, name = NULL) {
  if (is.null(position)) index_axis(name) else position_axis(name = name)
}

fit_figure <- function(fit, position, probability, threshold, xlab) {
  variants <- name_sets_in_labels(fit_variants(fit, position))
  colours <- colours_of(variants$set)
  stack_panels(
    list(association_panel(variants, colours, threshold),
         probability_panel(variants, colours, probability,
                           set_entries(variants$set))),
    c(3, 2), padded_range(variants$pos), fit_axis(position, xlab)
  )
}

effects_figure <- function(fit, index, xlab) {
  variants <- fit_variants(fit)
  bounds <- stats::confint(fit, index)
  effects <- data.frame(
    take_rows(variants[c("variant", "set")], index),
    estimate = unname(stats::coef(fit)[index + 1]),
    lower = unname(bounds[, 1]), upper = unname(bounds[, 2])
  )
  sets <- levels(droplevels(effects$set))
  estimate_panel(effects, effects$variant, "set", reference = 0) +
    set_scale(colours_of(variants$set), name = "Credible set", breaks = sets,
              guide = if (length(sets)) "legend" else "none") +
    ggplot2::xlab(xlab %||% paste0("Effect (", attr(bounds, "scale"),
                                   ") with 95% interval"))
}

trace_figure <- function(fit, index, xlab) {
  if (length(index) > 8) {
    stop_argument("variants", "at most 8 variants for traces", index)
  }
  chains <- fit$diagnostics$chains
  values <- dense_draws(fit, index)
  draws <- expand.grid(
    draw = seq_len(nrow(values) / chains), chain = factor(seq_len(chains)),
    variant = make.unique(names(fit$cl)[index])
  )
  draws$effect <- c(values)
  ggplot2::ggplot(draws, ggplot2::aes(.data$draw, .data$effect)) +
    ggplot2::geom_line(ggplot2::aes(colour = .data$chain), linewidth = 0.25,
                       alpha = 0.7) +
    ggplot2::facet_wrap("variant", ncol = 1, scales = "free_y") +
    ggplot2::scale_colour_manual(
      "Chain", values = set_colours(chains),
      guide = ggplot2::guide_legend(override.aes = list(linewidth = 1))
    ) +
    ggplot2::labs(x = xlab %||% "Draw", y = "Standardised effect") +
    plot_theme()
}
