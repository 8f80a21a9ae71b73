#' Plot a joint fit
#'
#' Draws each study's associations above the joint PIPs, coloured by credible
#' set. Beside the studies, a column for each signal shows where it acts.
#' [plot_locus()] explains the other marks, and adds genes and loops.
#'
#' A triangle is an effect, and points up if the lead's allele raises the trait.
#' A ring is no effect, a diamond an unclear one, a question mark no power
#' to tell, and a dash a signal that the study has not measured; [h2d2_joint()]
#' defines them. A signal without a set is grey and named S and its number. Its
#' marks hold if it is real, which `fit$signals` gives the probability of. The
#' likeliest such signals are drawn, up to six columns in all.
#'
#' @inheritSection plot_locus Changing a plot
#' @inheritParams plot.h2d2
#' @param x A fit from [h2d2_joint()].
#' @param type String: `"locus"`, or `"effects"` for each signal's effect in
#'   each study with its 95% interval.
#' @param studies Character vector of the studies to draw, from the top down.
#' @return A patchwork, or for `"effects"` a ggplot; invisibly if it was drawn.
#'   The patchwork holds the associations, the PIPs and then the signals.
#' @examples
#' z <- cbind(a = fam118a$z, b = -fam118a$z / 2)
#' fit <- h2d2_joint(z, cor(fam118a$X), 358, overlap = 0,
#'                   position = fam118a$variants$pos)
#' plot(fit)
#' plot(fit, "effects")
#' @export
plot.h2d2_joint <- function(x, type = c("locus", "effects"), ...,
                            studies = names(x$n), position = x$position,
                            main = NULL, xlab = NULL, threshold = 5e-8,
                            draw = TRUE) {
  x <- check_fit(x, "x", joint = TRUE)
  check_plot_arguments(main, draw, ...)
  type <- check_choice(type, c("locus", "effects"))
  if (!is.character(studies) || !length(studies) ||
        !all(studies %in% names(x$n))) {
    stop_argument("studies", paste(
      "names among", enumerate(names(x$n), max_studies)
    ), studies)
  }
  studies <- unique(studies)
  variants <- variant_table(x)
  variants$pos <- if (is.null(position)) {
    seq_len(nrow(variants))
  } else {
    as_per_variant(position, "position", variants$variant)
  }
  variants <- plot_variants(variants, Inf)
  colours <- colours_of(variants$set)
  figure <- if (type == "effects") {
    view <- joint_view(x, variants, studies, most = nrow(x$signals))
    joint_effects_figure(view$effects, colours, xlab)
  } else {
    view <- joint_view(x, variants, studies)
    stack_panels(
      joint_panels(view, colours, set_entries(variants$set), threshold),
      c(association_height(studies), 1.7),
      padded_range(variants$pos), fit_axis(position, xlab)
    )
  }
  finish_plot(figure, main, draw)
}

# The share of a stack that the associations of so many studies take.
association_height <- function(studies) {
  if (length(studies)) 2 * length(studies)^0.6 else 3
}

# plot_locus()'s panels for one of its entries that is joint.
joint_study_panels <- function(study, colours, by_ld, probability, threshold) {
  if (by_ld || length(study$signal)) {
    stop_h2d2("bad_argument", "Joint results have no single LD or Bayes ",
              "factor to draw. Leave out `colour`, `ld` and `signal`.")
  }
  panels <- joint_panels(
    joint_view(study$x, study$shown), colours,
    set_entries(study$shown$set, study$variants$cs), threshold, probability
  )
  panels[[1]] <- panels[[1]] +
    ggplot2::labs(subtitle = study_heading(study, NULL))
  panels
}

# The studies' associations and the joint probabilities, from a joint_view().
joint_panels <- function(view, colours, sets, threshold, probability = "pip") {
  count <- nlevels(view$scores$study)
  associations <- association_panel(
    view$scores, colours, threshold,
    expand = ggplot2::expansion(c(0.02, 0.08) + 0.01 * count),
    breaks = if (count > 4) two_breaks else ggplot2::waiver()
  ) + study_rows_layout(count) +
    ggplot2::geom_hline(yintercept = -Inf, linewidth = 0.3, colour = "grey60")
  if (NROW(view$effects)) {
    attr(associations, "beside") <- signal_panel(view$effects, colours,
                                                 view$hidden)
  }
  # Without heights, the leads are named among the PIPs.
  view$variants$height <- NA_real_
  list(associations, probability_panel(
    view$variants, colours, probability, sets,
    statuses = c(view$variants$status, view$scores$status)
  ))
}

# A low row has room for zero and one round height.
two_breaks <- function(ends) {
  breaks <- pretty(c(0, ends[2]), 4)
  unique(c(0, max(breaks[breaks <= 0.8 * ends[2]])))
}

# A row for each study, named at its right. Names run upwards while the rows are
# tall enough, which leaves the width to the data.
study_rows_layout <- function(count) {
  is_tall <- count <= 4
  label <- function(name) {
    name <- shorten(name, 18)
    if (!is_tall) {
      return(name)
    }
    vapply(strwrap(name, 13, simplify = FALSE), paste, "", collapse = "\n")
  }
  list(
    ggplot2::facet_grid(
      study ~ ., scales = "free_y", drop = FALSE,
      labeller = ggplot2::as_labeller(label)
    ),
    ggplot2::theme(
      strip.text.y = ggplot2::element_text(angle = 90 * is_tall,
                                           hjust = is_tall / 2),
      panel.spacing.y = grid::unit(if (count > 8) 1 else 2, "mm"),
      axis.text.y = ggplot2::element_text(
        size = ggplot2::rel(if (count > 8) 0.8 else 1)
      )
    )
  )
}

# Shapes differ, so that colour is left to tell the sets.
signal_marks <- data.frame(
  status = c("effect +", "effect -", "no effect", "unclear", "no power",
             "not measured"),
  label = c("Effect, positive", "Effect, negative", "No effect",
            "Small or no effect", "No power", "Not measured"),
  shape = c(24, 25, 1, 5, utf8ToInt("?-")), size = c(2.8, 2.8, 2.8, 2.4, 3, 5)
)

# A mark for each signal and study, level with the study's associations.
signal_panel <- function(effects, colours, hidden) {
  effects$mark <- signed_statuses(effects)
  effects$size <- signal_marks$size[match(effects$mark, signal_marks$status)]
  angle <- if (nlevels(effects$name) > 6) 90 else 0
  ggplot2::ggplot(effects, ggplot2::aes(.data$name, 0)) +
    ggplot2::geom_point(
      ggplot2::aes(shape = .data$mark, fill = .data$set, size = I(.data$size)),
      stroke = 0.4, colour = "grey15",
      # From 3.5, ggplot2 otherwise draws no key for a mark that is absent.
      show.legend = c(shape = TRUE)
    ) +
    ggplot2::scale_shape_manual(
      "Signal in the study", limits = signal_marks$status,
      values = signal_marks$shape, labels = signal_marks$label,
      guide = ggplot2::guide_legend(order = 4, override.aes = list(
        fill = "grey15", size = signal_marks$size
      ))
    ) +
    ggplot2::scale_fill_manual(values = c(colours, background_colour),
                               na.value = background_colour, guide = "none") +
    ggplot2::scale_x_discrete(
      if (hidden) paste0("Signals (", hidden, " not shown)"), position = "top",
      guide = ggplot2::guide_axis(angle = angle)
    ) +
    ggplot2::scale_y_continuous(NULL, breaks = NULL) +
    plot_theme() + study_rows_layout(nlevels(effects$study)) +
    ggplot2::theme(
      strip.text.y = ggplot2::element_blank(),
      axis.line = ggplot2::element_blank(),
      axis.ticks = ggplot2::element_blank(),
      panel.background = ggplot2::element_rect(fill = "grey95", colour = NA),
      legend.key = ggplot2::element_blank(), plot.margin = ggplot2::margin()
    )
}

# The widths of a stack and of the signal_panel()s beside it.
side_widths <- function(panels) {
  count <- max(vapply(panels, function(panel) nlevels(panel$data$name), 0L))
  grid::unit(c(1, min(7 * count + 2, 50)), c("null", "mm"))
}

joint_effects_figure <- function(effects, colours, xlab) {
  if (nrow(effects) == 0) {
    stop_h2d2("bad_argument", "This fit has no signal, and so no effects to ",
              "draw. plot(fit) draws its locus.")
  }
  studies <- levels(effects$study)
  titles <- sprintf("%s (%s)", shorten(effects$lead, 30), effects$name)
  effects$title <- factor(titles, unique(titles))
  effects$estimate <- effects$effect
  effects$row <- as.integer(effects$study)
  estimate_panel(effects, studies, "set", reference = 0) +
    ggplot2::geom_text(
      ggplot2::aes(0, label = .data$status),
      take_rows(effects, is.na(effects$estimate)), size = label_size,
      colour = "grey30", hjust = -0.05
    ) +
    ggplot2::facet_wrap("title") + set_scale(colours, guide = "none") +
    ggplot2::theme(panel.spacing.x = grid::unit(6, "mm")) +
    ggplot2::xlab(xlab %||% "Effect (standardised) with 95% interval")
}
