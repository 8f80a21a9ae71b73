# Our version of the paper's Figure 1, from the table of paper-study.R.

method_labels <- c(
  h2d2 = "h2-D2", susie = "SuSiE, defaults",
  susie_paper = "SuSiE, paper's settings",
  susie_mismatch = "SuSiE, mismatch options", limit = "Limit"
)

ld_labels <- c(
  exact = "Exact LD", "3000" = "3,000 people", "500" = "500 people",
  separate = "Separate panel"
)

measure_labels <- c(
  auprc = "AUPRC", sse = "SSE / h2", sets = "Sets a locus",
  coverage = "Coverage", power = "Power", size = "Set size",
  purity = "Purity"
)

# One row of panels for each measure and one column for each kind of LD.
plot_study <- function(table) {
  table <- table[table$scenario %in% 1:4 & table$against == "" &
                   table$measure %in% names(measure_labels) &
                   table$ld %in% names(ld_labels), ]
  labelled <- function(x, labels) droplevels(factor(x, names(labels), labels))
  table$method <- labelled(table$method, method_labels)
  table$ld <- labelled(table$ld, ld_labels)
  rows <- lapply(names(measure_labels), function(measure) {
    study_row(table[table$measure == measure, ], measure)
  })
  patchwork::wrap_plots(rows, ncol = 1, guides = "collect") &
    ggplot2::theme(legend.position = "bottom")
}

study_row <- function(rows, measure) {
  place <- match(measure, names(measure_labels))
  is_last <- place == length(measure_labels)
  # Halving at most keeps a logarithmic axis above zero.
  rows$lower <- pmax(rows$estimate - rows$se, rows$estimate / 2)
  methods <- levels(rows$method)
  ggplot2::ggplot(rows, ggplot2::aes(factor(.data$scenario), .data$estimate)) +
    (if (measure == "coverage") {
      ggplot2::geom_hline(yintercept = 0.95, linetype = 2, linewidth = 0.3)
    }) +
    ggplot2::geom_pointrange(
      ggplot2::aes(ymin = .data$lower, ymax = .data$estimate + .data$se,
                   colour = .data$method, shape = .data$method),
      position = ggplot2::position_dodge(0.7), size = 0.25, na.rm = TRUE,
      show.legend = place == 1
    ) +
    ggplot2::facet_grid(cols = ggplot2::vars(.data$ld), drop = FALSE) +
    ggplot2::scale_colour_manual(
      NULL, values = h2d2r:::set_colours(length(methods)), drop = FALSE
    ) +
    ggplot2::scale_shape_manual(NULL, values = c(19, 17, 15, 18, 4),
                                drop = FALSE) +
    ggplot2::scale_x_discrete(if (is_last) "Scenario",
                              labels = if (is_last) identity) +
    (if (measure == "sse") ggplot2::scale_y_log10()) +
    ggplot2::ylab(measure_labels[[measure]]) + ggplot2::theme_bw(10) +
    ggplot2::theme(panel.grid.minor = ggplot2::element_blank(),
                   strip.background = ggplot2::element_blank()) +
    if (place > 1) ggplot2::theme(strip.text = ggplot2::element_blank())
}
