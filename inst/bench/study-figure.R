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
  table <- table[table$scenario %in% 1:4 & table$against == "", ]
  methods <- intersect(names(method_labels), table$method)
  colours <- h2d2r:::set_colours(length(methods))
  symbols <- c(19, 17, 15, 18, 4)[seq_along(methods)]
  old <- graphics::par(
    mfrow = c(length(measure_labels), length(ld_labels)), las = 1,
    mar = c(0.4, 0.4, 0.4, 0.4), oma = c(6, 5, 2, 0.5)
  )
  on.exit(graphics::par(old))
  for (measure in names(measure_labels)) {
    rows <- table[table$measure == measure, ]
    # Halving at most keeps a logarithmic axis above zero.
    lowest <- pmax(rows$estimate - rows$se, rows$estimate / 2)
    highest <- rows$estimate + rows$se
    limits <- range(lowest, rows$estimate, highest, na.rm = TRUE)
    for (ld in names(ld_labels)) {
      shown <- rows[rows$ld == ld, ]
      method <- match(shown$method, methods)
      offset <- 0.18 * (method - mean(seq_along(methods)))
      at <- as.numeric(shown$scenario) + offset
      study_panel(measure, ld, limits)
      graphics::segments(
        at, shown$estimate - shown$se, at, shown$estimate + shown$se,
        col = colours[method]
      )
      graphics::points(
        at, shown$estimate, col = colours[method], pch = symbols[method]
      )
    }
  }
  graphics::legend(
    graphics::grconvertX(0.5, "ndc"), graphics::grconvertY(0, "ndc"),
    method_labels[methods], col = colours, pch = symbols, xjust = 0.5,
    yjust = 0, horiz = TRUE, text.width = NA, bty = "n", xpd = NA, cex = 1.2
  )
  invisible(table)
}

study_panel <- function(measure, ld, limits) {
  plot(
    NA, xlim = c(0.5, 4.5), ylim = limits, axes = FALSE, ann = FALSE,
    xaxs = "i", log = if (measure %in% c("sse", "seconds")) "y" else ""
  )
  graphics::abline(v = 1:3 + 0.5, h = graphics::axTicks(2), col = "grey92")
  if (measure == "coverage") graphics::abline(h = 0.95, lty = 2)
  graphics::box(col = "grey60")
  if (ld == names(ld_labels)[1]) {
    graphics::axis(2)
    graphics::mtext(measure_labels[[measure]], 2, 3.6, las = 0, cex = 0.8)
  }
  if (measure == names(measure_labels)[1]) {
    graphics::mtext(ld_labels[[ld]], 3, 0.5, cex = 0.8)
  }
  if (measure == names(measure_labels)[length(measure_labels)]) {
    graphics::axis(1, 1:4)
    graphics::mtext("Scenario", 1, 2.2, cex = 0.8)
  }
}
