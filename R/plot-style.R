# Okabe-Ito first, so that the usual handful of sets suits colour-blind readers.
set_colours <- function(count) {
  first <- c("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
  further <- grDevices::hcl.colors(max(count - length(first), 1), "Dark 3")
  c(first, further)[seq_len(count)]
}

background_colour <- "grey60"

# -log10 of the two-sided p-value: a table's own `p` where it has one that did
# not underflow, and otherwise from t, which is finite for any z.
minus_log10_p <- function(variants, df = NULL) {
  size <- nrow(variants)
  p <- variants[["p"]]
  height <- if (is.numeric(p)) -log10(p) else rep(NA_real_, size)
  df <- rep_len(df %||% (pmax(variants[["n"]] %||% Inf, 3) - 2), size)
  at <- which(!is.finite(height))
  tail <- stats::pt(-abs(variants$z[at]), replace(df, is.na(df), Inf)[at],
                    log.p = TRUE)
  replace(height, at, -(tail + log(2)) / log(10))
}

# Calls `draw` with `style`, less what the user's `...` replaces.
draw_styled <- function(draw, style, ...) {
  do.call(draw, utils::modifyList(style, list(...)))
}
