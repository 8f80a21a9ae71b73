# A figure and the set members of each region, which report.js shows in a
# dialog. ggplot2 would take half an hour over a large run, so the figures are
# plain SVG. Each page is stored compressed, and costs the browser nothing until
# it is opened.
region_pages <- function(run, regions) {
  tags <- htmltools::tags
  if (!length(regions)) {
    return(NULL)
  }
  # A set can have members beyond its own region.
  owner <- run$sets$region[match(run$variants$cs, run$sets$cs)]
  needed <- run$variants$region %in% regions | owner %in% regions
  variants <- run_variants(run, which(needed))
  by_region <- function(x, region) split(x, as_factor(region, regions))
  setless <- run$signals[is.na(run$signals$cs), ]
  drawn <- c("variant", "chr", "pos", "height", "cl", "set", "label", "status",
             "pruned")
  figures <- Map(
    function(rows, leads) region_svg(take_rows(variants[drawn], rows), leads),
    by_region(seq_len(nrow(variants)), variants$region),
    by_region(as.character(setless$lead), setless$region)
  )
  rows <- which(!is.na(variants$set))
  rows <- rows[order(variants$set[rows], -variants$cl[rows])]
  members <- member_columns(take_rows(run$variants, which(needed)[rows]),
                            variants$height[rows])
  pages <- Map(function(region, figure, rows) {
    pack_text(c(region, figure, paste(rows, collapse = "")))
  }, regions, figures, by_region(table_rows(members), owner[needed][rows]))
  list(
    tags$dialog(
      tags$form(method = "dialog", tags$button("Close")), tags$h2(),
      tags$figure(), tags$p(class = "caption", paste(
        "Each credible set has a colour, and its lead is named. Triangles",
        "had no usable z-score. The dashed line is p = 5e-8."
      )), table_frame(members)
    ),
    htmltools::HTML(sprintf(
      "<script type=\"text/plain\" id=\"region-%d\">%s</script>",
      seq_along(pages), unlist(pages)
    ))
  )
}

member_columns <- function(members, log10p) {
  members$alleles <- paste(members$effect_allele, members$other_allele,
                           sep = "/", recycle0 = TRUE)
  members$log10p <- log10p
  members[intersect(c("cs", "variant", "pos", "alleles", "maf", "z", "log10p",
                      "cl", "pip", "effect", "effect_sd", "observed"),
                    names(members))]
}

# Joins `parts` with form feeds, deflates them, and gives that in base 64.
pack_text <- function(parts) {
  text <- paste(chartr("\f", " ", enc2utf8(parts)), collapse = "\f")
  base64enc::base64encode(memCompress(charToRaw(text), "gzip"))
}

# In the figure's own units, of which it is 900 by 400.
svg_x <- c(60, 890)

# `setless` names the leads of signals without a set.
region_svg <- function(variants, setless) {
  xlim <- padded_range(variants$pos)
  to_x <- function(pos) svg_x[1] + on_grid(pos, diff(svg_x), xlim)
  variants$pos <- to_x(variants$pos)
  variants$set <- droplevels(variants$set)
  variants$colour <- unname(colours_of(variants$set))[variants$set]
  variants <- name_sets_in_labels(variants)
  leads <- which(variants$variant %in% setless & is.na(variants$label))
  variants$label[leads] <- paste(shorten(variants$variant[leads], 24),
                                 "(no set)")
  ticks <- pretty(xlim)
  ticks <- ticks[ticks >= xlim[1] & ticks <= xlim[2]]
  top <- 1.08 * max(variants$height, 8, na.rm = TRUE)
  levels <- replace(pmin(variants$cl, 1), variants$pruned, NA)
  paste(c(
    "<svg viewBox=\"0 0 900 400\" role=\"img\">",
    "<title>Association and credible levels by position</title>",
    svg_panel(replace(variants, "label", NA), variants$height, top, 200, 190,
              "-log10 p", threshold = -log10(5e-8)),
    svg_panel(variants, levels, 1.15, 355, 135, "Credible level"),
    svg_path("axis", to_x(ticks), 360, "v5"),
    svg_text(to_x(ticks), 378, in_megabases(ticks)),
    svg_text(mean(svg_x), 396, position_axis(variants$chr[1])$name), "</svg>"
  ), collapse = "")
}

# Draws values from 0 at `base` up to `top`, which is `size` above it.
svg_panel <- function(variants, values, top, base, size, name,
                      threshold = NULL) {
  to_y <- function(value) base - on_grid(value, size, c(0, top))
  variants$y <- to_y(values)
  points <- function(wanted, columns = TRUE) {
    take_rows(variants[columns], which(wanted & !is.na(values)))
  }
  others <- points(is.na(variants$colour), c("pos", "y"))
  others <- take_rows(others, is_visible(others$pos / 4, others$y / 4))
  members <- points(!is.na(variants$colour))
  ticks <- pretty(c(0, top), 3)
  ticks <- ticks[ticks <= top]
  # SVG paths: a dot, given round line ends, and a triangle.
  marks <- c(member = "h0", unmeasured = "m0-4l4 7h-8z")
  members$kind <- names(marks)[1 + (members$status != "Measured")]
  alike <- split(seq_len(nrow(members)), paste(members$kind, members$colour))
  c(
    svg_path("axis", svg_x[1], base - size,
             paste0("V", base + 5, "H", svg_x[2])),
    svg_path("axis", svg_x[1], to_y(ticks), "h-5"),
    svg_text(svg_x[1] - 8, to_y(ticks) + 4, ticks, "class=end"),
    svg_text(size / 2 - base, 16, name, "transform=\"rotate(-90)\""),
    svg_path("other", others$pos, others$y, "h0"),
    svg_path("threshold", svg_x[1], to_y(threshold), paste0("H", svg_x[2])),
    vapply(alike, function(k) {
      kind <- members$kind[k[1]]
      svg_path(paste0(kind, " stroke=", members$colour[k[1]]), members$pos[k],
               members$y[k], marks[[kind]])
    }, ""),
    svg_lead_names(points(!is.na(variants$label)))
  )
}

# Each name stands above its lead, and higher still if that place is taken.
svg_lead_names <- function(leads) {
  half <- 3.6 * nchar(leads$label)
  x <- pmin(pmax(leads$pos, svg_x[1] + half), svg_x[2] - half)
  y <- leads$y - 9
  placed <- integer()
  for (i in order(-y)) {
    beside <- placed[abs(x[placed] - x[i]) < half[placed] + half[i]]
    y[i] <- min(y[i], y[beside] - 14)
    placed <- c(placed, i)
  }
  c(svg_path("axis", leads$pos, leads$y - 4, paste0("V", y + 2)),
    svg_text(x, y, leads$label))
}

# One path, which goes to each place and does `move` from there.
svg_path <- function(class, x, y, move) {
  steps <- sprintf("M%.0f %.0f%s", x, y, move)
  sprintf("<path class=%s d=\"%s\"/>", class, paste(steps, collapse = ""))
}

svg_text <- function(x, y, text, attributes = "") {
  sprintf("<text x=%.0f y=%.0f %s>%s</text>", x, y, attributes,
          htmltools::htmlEscape(text))
}
