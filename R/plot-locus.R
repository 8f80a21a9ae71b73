#' Plot a locus with its genes and loops
#'
#' Draws, on one axis, the association of each variant (pruned variants are
#' faded), the credible levels of the tags, and optionally genes and loops. Each
#' credible set has a colour, which also marks the loops that have one of its
#' variants in an anchor.
#'
#' @inheritParams annotate_variants
#' @param region Character or number. The name of a region, or of a credible
#'   set in it. `NULL` takes the region with the strongest association.
#' @param gene_types Character. The types of gene to draw, or `NULL` for all.
#' @param xlim Two numbers, or `NULL` for the whole region. The first and last
#'   position to draw, in bases.
#' @param main Character or `NULL`. A title.
#' @return The data frame of the variants drawn, invisibly, with `pruned` and
#'   the level of each one's tag, `tag_cl`.
#' @examples
#' toy <- function(name) system.file("extdata", name, package = "h2d2r")
#' set.seed(1)
#' pos <- seq(45.66e6, 45.84e6, by = 500)
#' variants <- data.frame(
#'   variant = paste0("22_", pos), cl = 0, cs = NA,
#'   z = rnorm(length(pos)) + 8 * exp(-abs(pos - 45.731e6) / 8000)
#' )
#' variants[143:144, c("cl", "cs")] <- list(c(0.7, 0.28), "L1")
#' plot_locus(variants, genes = toy("toy_genes.gtf"),
#'            loops = toy("toy_loops.bedpe"))
#' @export
plot_locus <- function(x, region = NULL, genes = NULL, loops = NULL,
                       gene_types = "protein_coding", xlim = NULL, main = NULL,
                       chr = NULL) {
  needs <- c("z", "cl", "cs", "pos", if (length(genes) || length(loops)) "chr")
  variants <- variant_table(x, needs, chr)
  variants <- variants[region_rows(variants, region), ]
  tag_row <- tag_rows(variants)
  variants$pruned <- tag_row != seq_along(tag_row)
  variants$tag_cl <- tag_totals(variants$cl, tag_row)
  xlim <- locus_window(xlim, variants$pos)
  variants <- variants[variants$pos >= xlim[1] & variants$pos <= xlim[2], ]
  sets <- levels(factor(variants$cs, exclude = c(NA, "")))
  sets <- sets[order(nchar(sets))]
  colours <- stats::setNames(set_colours(length(sets)), sets)
  variants$colour <- unname(colours[as.character(variants$cs)])
  if (!is.null(genes)) {
    genes <- genes_in_window(genes_for(genes, variants), gene_types,
                             variants$chr[1], xlim)
  }
  loops <- map_sources(loops, "Loops", function(source, name) {
    loops_in_window(read_loops(source, name), variants, xlim)
  })

  old <- graphics::par("mfrow", "cex", "las", "mar", "oma")
  on.exit(graphics::par(old))
  heights <- c(3, 2, if (!is.null(genes)) 1.7, rep(1.3, length(loops)))
  graphics::layout(matrix(seq_along(heights)), heights = heights)
  graphics::par(cex = 0.85, las = 1, mar = c(0.3, 4.5, 0.3, 1),
                oma = c(3.5, 0, if (is.null(main)) 0.3 else 2, 0))
  draw_association(variants, colours, xlim,
                   if (inherits(x, "h2d2")) check_fit(x)$df)
  open_track(xlim, c(-0.04, 1.04), "Credible level")
  graphics::axis(2, at = c(0, 0.5, 1))
  tags <- variants[!variants$pruned, ]
  draw_variants(tags, pmin(tags$tag_cl, 1))
  if (!is.null(genes)) draw_genes(genes, xlim)
  for (name in names(loops)) draw_loops(loops[[name]], xlim, name)
  draw_position_axis(variants$chr[1])
  graphics::title(main, outer = TRUE)
  invisible(variants[names(variants) != "colour"])
}

region_rows <- function(variants, region) {
  if (is.null(region)) {
    rows <- which.max(abs(variants$z))
  } else {
    if (!is.atomic(region) || length(region) != 1) {
      stop_argument("region", "the name of one region or set", region)
    }
    rows <- which(variants[["region"]] %in% region | variants$cs %in% region)
  }
  code <- region_codes(variants)
  if (length(unique(code[rows])) != 1) {
    stop_h2d2(
      "bad_argument", "`region` must name one region of `x`, or a set in just ",
      "one, but ", describe_value(region), " fits ",
      length(unique(code[rows])), ". See the columns `region` and `cs`."
    )
  }
  which(code == code[rows[1]])
}

locus_window <- function(xlim, pos) {
  if (is.null(xlim)) {
    return(range(pos) + c(-1, 1) * (0.01 * diff(range(pos)) + 1))
  }
  if (!is.numeric(xlim) || length(xlim) != 2 || !all(is.finite(xlim)) ||
        !any(pos >= xlim[1] & pos <= xlim[2])) {
    stop_h2d2(
      "bad_argument", "`xlim` must be two rising positions with variants ",
      "between them. The region runs from ", format_count(min(pos)), " to ",
      format_count(max(pos)), "."
    )
  }
  xlim
}

genes_in_window <- function(models, gene_types, chr, xlim) {
  genes <- models$genes
  is_wanted <- gene_type_filter(gene_types, genes$gene_type)
  shown <- which(is_wanted(genes$gene_type) & genes$chr == chr &
                   genes$end >= xlim[1] & genes$start <= xlim[2])
  shown <- shown[order(genes$start[shown])]
  parts <- models$parts
  exons <- parts[parts$part == "exon" & parts$gene %in% shown, ]
  exons$gene <- match(exons$gene, shown)
  list(genes = genes[shown, ], exons = exons)
}

loops_in_window <- function(loops, variants, xlim) {
  in_sets <- variants[!is.na(variants$colour), ]
  hits <- variants_in(position_index(in_sets), rbind(loops$left, loops$right))
  count <- nrow(loops$left)
  arcs <- data.frame(
    from = (loops$left$start + loops$left$end) / 2,
    to = (loops$right$start + loops$right$end) / 2,
    colour = in_sets$colour[
      hits$variant[match(seq_len(count), (hits$interval - 1) %% count + 1)]
    ]
  )
  visible <- function(anchor) anchor$end >= xlim[1] & anchor$start <= xlim[2]
  chr <- variants$chr[1]
  arcs[loops$left$chr == chr & loops$right$chr == chr &
         (visible(loops$left) | visible(loops$right)), ]
}

open_track <- function(xlim, ylim, label) {
  graphics::plot.new()
  graphics::plot.window(xlim, ylim, xaxs = "i", yaxs = "i")
  graphics::box(col = "grey75")
  graphics::title(ylab = label)
}

# Sets are drawn over the other variants, and tags over their proxies.
draw_variants <- function(variants, y) {
  colour <- replace(variants$colour, is.na(variants$colour), background_colour)
  colour <- ifelse(variants$pruned, grDevices::adjustcolor(colour, 0.3), colour)
  layers <- order(!is.na(variants$colour), !variants$pruned)
  graphics::points(variants$pos[layers], y[layers], pch = 16,
                   col = colour[layers],
                   cex = ifelse(is.na(variants$colour), 0.8, 1.3)[layers])
}

draw_association <- function(variants, colours, xlim, df) {
  height <- minus_log10_p(variants, df)
  columns <- min(length(colours), 4)
  legend_rows <- ceiling(length(colours) / 4)
  top <- max(height, 1, na.rm = TRUE) * (1.05 + 0.13 * legend_rows)
  open_track(xlim, c(-0.03, 1) * top, quote(-log[10] ~ italic(p)))
  graphics::axis(2)
  draw_variants(variants, height)
  if (columns) {
    graphics::legend("top", names(colours), text.col = colours, text.font = 2,
                     ncol = columns, bty = "n")
  }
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

draw_genes <- function(models, xlim) {
  genes <- models$genes
  open_track(xlim, c(0, 1), "Genes")
  if (!nrow(genes)) {
    return()
  }
  labels <- paste0(ifelse(genes$strand == "-", "< ", ""), genes$gene,
                   ifelse(genes$strand == "+", " >", ""))
  start <- pmax(genes$start, xlim[1])
  end <- pmin(genes$end, xlim[2])
  # Text shrinks until the lanes that it needs fit.
  for (cex in 0.9 * 0.9^(0:12)) {
    half <- 0.55 * graphics::strwidth(labels, cex = cex, font = 3)
    centre <- pmin(pmax((start + end) / 2, xlim[1] + half), xlim[2] - half)
    lane <- pack_lanes(pmin(start, centre - half),
                       pmax(end, centre + half) + diff(xlim) / 200)
    pitch <- 2.8 * graphics::strheight("M", cex = cex)
    if (max(lane) * pitch <= 1) break
  }
  pitch <- min(1.2 * pitch, 1 / max(lane))
  y <- (1 + max(lane) * pitch) / 2 - (lane - 0.25) * pitch
  graphics::segments(start, y, end, y, col = "grey25", lwd = 1.5, lend = 1)
  exon_y <- y[models$exons$gene]
  graphics::rect(models$exons$start, exon_y - 0.13 * pitch, models$exons$end,
                 exon_y + 0.13 * pitch, col = "grey25", border = "grey25")
  graphics::text(centre, y + 0.42 * pitch, labels, cex = cex, font = 3)
}

draw_loops <- function(arcs, xlim, name) {
  open_track(xlim, c(0, 1.08), shorten(name, 14))
  radius <- abs(arcs$to - arcs$from) / 2
  height <- sqrt(pmin(radius / min(max(radius, 1), diff(xlim) / 2), 1))
  angle <- seq(0, pi, length.out = 100)
  for (i in order(!is.na(arcs$colour))) {
    marked <- !is.na(arcs$colour[i])
    graphics::lines(
      (arcs$from[i] + arcs$to[i]) / 2 + radius[i] * cos(angle),
      height[i] * sin(angle), lwd = 1 + marked,
      col = if (marked) arcs$colour[i] else background_colour
    )
  }
}

draw_position_axis <- function(chr) {
  at <- graphics::axTicks(1)
  graphics::axis(1, at, format(at / 1e6, digits = 10))
  where <- if (!is.na(chr)) paste(" on chromosome", chr)
  graphics::mtext(paste0("Position", where, " (Mb)"), 1, line = 2.4,
                  cex = graphics::par("cex"))
}
