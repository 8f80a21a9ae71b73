# Panels of genes and loops, for stack_panels().

# Each gene is a line with an arrow at its 3' end, its exons are boxes, and
# their coding parts taller ones.
gene_track <- function(models, gene_types, chr, xlim, most_lanes = 12) {
  genes <- models$genes
  genes$row <- seq_len(nrow(genes))
  is_wanted <- gene_type_filter(gene_types, genes$gene_type)
  genes <- take_rows(genes, which(
    is_wanted(genes$gene_type) & genes$chr == chr & genes$end >= xlim[1] &
      genes$start <= xlim[2]
  ))
  genes <- lay_out_genes(genes, xlim)
  hidden <- sum(genes$lane > most_lanes)
  genes <- take_rows(genes, genes$lane <= most_lanes)
  exons <- take_rows(models$parts, which(models$parts$gene %in% genes$row))
  exons <- take_rows(exons, exons$part %in% c("exon", "coding"))
  exons <- distinct_rows(exons)
  exons$y <- -genes$lane[match(exons$gene, genes$row)]
  exons$half <- ifelse(exons$part == "coding", 0.2, 0.11)
  line <- ggplot2::aes(.data$from, -.data$lane, xend = .data$to,
                       yend = -.data$lane)
  ink <- "#27395C"
  ggplot2::ggplot(genes) +
    ggplot2::geom_segment(line, colour = ink, linewidth = 0.35) +
    ggplot2::geom_segment(
      line, take_rows(genes, genes$strand != "*"), colour = ink,
      linewidth = 0.35, arrow = grid::arrow(35, grid::unit(1.1, "mm"))
    ) +
    ggplot2::geom_rect(
      ggplot2::aes(xmin = .data$start, xmax = .data$end,
                   ymin = .data$y - .data$half, ymax = .data$y + .data$half),
      exons, fill = ink, colour = ink, linewidth = 0.15
    ) +
    ggplot2::geom_text(
      ggplot2::aes(.data$centre, 0.27 - .data$lane, label = .data$gene),
      size = genes$size, fontface = "italic", vjust = 0
    ) +
    track_scale(
      if (hidden) paste0("Genes (", hidden, " not shown)") else "Genes",
      c(-max(genes$lane, 1) - 0.35, -0.1)
    )
}

# Its share of a stack in which a panel of associations has 3.
gene_track_height <- function(track) 0.3 * max(track$data$lane, 1) + 0.4

# Adds each gene's `lane`, the `centre` of its name, and its line `from` one end
# `to` the other. Names shrink in `size` until six lanes are enough.
lay_out_genes <- function(genes, xlim, panel_mm = 125) {
  mm <- diff(xlim) / panel_mm
  minus <- genes$strand == "-"
  plus <- genes$strand == "+"
  left <- pmax(genes$start - 1.5 * mm * minus, xlim[1])
  right <- pmin(genes$end + 1.5 * mm * plus, xlim[2])
  genes$from <- replace(left, minus, right[minus])
  genes$to <- replace(right, minus, left[minus])
  for (size in label_size * c(0.95, 0.85, 0.75, 0.65)) {
    half <- 0.34 * size * mm * nchar(genes$gene)
    genes$centre <- pmin(pmax((left + right) / 2, xlim[1] + half),
                         xlim[2] - half)
    genes$lane <- pack_lanes(pmin(left, genes$centre - half),
                             pmax(right, genes$centre + half) + mm)
    if (all(genes$lane <= 6)) break
  }
  genes$size <- rep(size, nrow(genes))
  genes
}

# Gives each interval the first lane in which it meets no earlier one.
pack_lanes <- function(start, end) {
  lane <- integer(length(start))
  taken_to <- numeric()
  for (i in order(start)) {
    lane[i] <- which.max(c(taken_to < start[i], TRUE))
    taken_to[lane[i]] <- end[i]
  }
  lane
}

# An arc for each loop in view. One that has any of `members` in an anchor takes
# that member's `colour`.
loop_track <- function(loops, name, members, chr, xlim) {
  count <- nrow(loops$left)
  hits <- variants_in(position_index(members), rbind(loops$left, loops$right))
  colour <- members$colour[
    hits$variant[match(seq_len(count), (hits$interval - 1) %% count + 1)]
  ]
  in_view <- function(anchor) anchor$end >= xlim[1] & anchor$start <= xlim[2]
  shown <- which(loops$left$chr == chr & loops$right$chr == chr &
                   (in_view(loops$left) | in_view(loops$right)))
  shown <- shown[order(!is.na(colour[shown]))]
  angle <- seq(0, pi, length.out = 60)
  loop <- rep(shown, each = length(angle))
  angle <- rep(angle, length(shown))
  from <- (loops$left$start + loops$left$end)[loop] / 2
  to <- (loops$right$start + loops$right$end)[loop] / 2
  span <- abs(to - from)
  arcs <- data.frame(
    loop = match(loop, shown), pos = (from + to + span * cos(angle)) / 2,
    y = sqrt(pmin(span / min(max(span, 1), diff(xlim)), 1)) * sin(angle),
    colour = replace(colour, is.na(colour), background_colour)[loop],
    width = 0.3 + 0.3 * !is.na(colour[loop])
  )
  ggplot2::ggplot(arcs, ggplot2::aes(.data$pos, .data$y, group = .data$loop)) +
    ggplot2::geom_path(colour = arcs$colour, linewidth = arcs$width) +
    track_scale(shorten(name, 14), c(0, 1.08))
}

track_scale <- function(name, limits) {
  list(
    ggplot2::scale_y_continuous(name, breaks = NULL, limits = limits,
                                expand = c(0, 0)),
    plot_theme(), ggplot2::theme(axis.line.y = ggplot2::element_blank())
  )
}
