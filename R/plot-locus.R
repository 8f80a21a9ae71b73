#' Plot a locus with its genes and loops
#'
#' Draws each variant's association above its credible level, for one study or
#' several, with genes and loops on the same axis.
#'
#' Each credible set has a colour, which also marks the loops that have one of
#' its variants in an anchor, and its lead is ringed and named. Variants without
#' a score are triangles, and those whose score was set aside are crosses.
#' Pruned variants are faint, and their tag has their level. Genes point along
#' their strand, and the taller parts of exons are coding.
#'
#' P-values are the study's own. Where it has none, or they underflow, they come
#' from t.
#'
#' @section Changing a plot:
#' A plot is a ggplot, or a patchwork of them. With `draw = FALSE`, add to every
#' panel with `&` or to one with `figure[[1]] <- figure[[1]] + ...`, and save it
#' with [ggplot2::ggsave()]. Positions on the x axis are in bases.
#'
#' @inheritParams annotate_variants
#' @param x A fit, a run, or a data frame with the columns of
#'   `as.data.frame(run)`; or a named list of these on one genome build, which
#'   are stacked. Joint results are drawn as by [plot.h2d2_joint()].
#' @param region `NULL` for the region with the strongest association, or a
#'   string: the name of a region or of a credible set in it, a variant's ID, a
#'   gene of `genes`, `"chr:position"` or `"chr:start-end"`. Where several
#'   traits have variants there, it draws the gene's own or else the strongest.
#'   For a list, the first study gives the place, and further strings name the
#'   other studies' traits.
#' @param gene_types Character. The types of gene to draw, or `NULL` for all.
#' @param xlim `NULL`, or two numbers: the first and last position, in bases.
#' @param main `NULL`, or a string: the title.
#' @param ... Must be empty.
#' @param colour String: colour the associations by `"set"`, or by `"ld"` with
#'   the lead. That is the variant in `region`, or the lead of the set in it, or
#'   else that of the first study's strongest set. A `signal` has its own.
#' @param ld `NULL`, or a numeric matrix of the variants' correlations, or a
#'   list with either for each study. A run reads its own from its reference.
#' @param signal `NULL`, or a character vector of sets or of signals' leads; for
#'   several studies, a list of these. Each signal gets a panel of the variants'
#'   Bayes factors with the other signals taken out.
#' @param probability String: draw credible levels (`"cl"`) or `"pip"`. The
#'   default is levels, unless there are joint results.
#' @param threshold `NULL`, or a number: the p-value at which to draw a line.
#' @param flank Number of bases drawn on each side of a variant or gene.
#' @param draw `TRUE` to draw the plot, or `FALSE` only to return it.
#' @return A patchwork of ggplots, invisibly if it was drawn. Each panel's
#'   `data` holds its variants.
#' @examples
#' example <- function(name) system.file("extdata", name, package = "h2d2r")
#' gwas <- h2d2_gwas(example("gwas.fastGWA.gz"), example("eur.bed"))
#' plot_locus(gwas, "22_45729424", example("toy_genes.gtf"), colour = "ld",
#'            flank = 1e5)
#'
#' fit <- with(fam118a, h2d2(X, y, position = variants$pos))
#' figure <- plot_locus(list(GWAS = gwas, eQTL = fit), "22:45650000-45850000",
#'                      draw = FALSE)
#' figure & ggplot2::theme(legend.position = "none")
#' @export
plot_locus <- function(x, region = NULL, genes = NULL, loops = NULL,
                       gene_types = "protein_coding", xlim = NULL, main = NULL,
                       chr = NULL, ...,
                       colour = if (is.null(ld)) "set" else "ld", ld = NULL,
                       signal = NULL, probability = NULL,
                       threshold = 5e-8, flank = 250000, draw = TRUE) {
  check_plot_arguments(main, draw, ...)
  by_ld <- check_choice(colour, c("set", "ld")) == "ld"
  probability <- choose_probability(probability, as_list(x))
  check_number(flank, 0)
  studies <- as_studies(x, region, signal, ld, chr, needs = c(
    "z", "cl", "cs", "pos", probability,
    if (length(genes) || length(loops)) "chr"
  ))
  first <- studies[[1]]
  if (!is.null(genes)) genes <- genes_for(genes, first$variants)
  place <- find_place(first, genes, flank)
  place$xlim <- as_xlim(xlim) %||% place$xlim
  studies <- Map(view_study, studies, seq_along(studies), list(place))

  lead <- if (by_ld) choose_lead(studies[[1]], place)
  taken <- cumsum(c(0, vapply(studies, function(s) nlevels(s$shown$set), 0L)))
  panels <- members <- list()
  for (i in seq_along(studies)) {
    shown <- studies[[i]]$shown
    colours <- colours_of(shown$set, taken[i])
    own <- if (length(studies_of(studies[[i]]$x))) {
      joint_study_panels(studies[[i]], colours, by_ld, probability, threshold)
    } else {
      study_panels(studies[[i]], colours, lead, probability, threshold)
    }
    panels <- c(panels, own)
    members[[i]] <- data.frame(
      shown[c("chr", "pos")], colour = unname(colours[shown$set])
    )[!is.na(shown$set), ]
  }
  heights <- unlist(lapply(studies, function(study) {
    c(association_height(studies_of(study$x)), rep(2, length(study$signal)),
      1.7)
  }))
  if (!is.null(genes)) {
    track <- gene_track(genes, gene_types, place$chr, place$xlim)
    panels <- c(panels, list(track))
    heights <- c(heights, gene_track_height(track))
  }
  tracks <- map_sources(loops, "Loops", function(source, name) {
    loop_track(read_loops(source, name), name, stack_tables(members), place$chr,
               place$xlim)
  })
  stack_panels(c(panels, tracks), c(heights, rep(0.9, length(tracks))),
               place$xlim, position_axis(place$chr)) |>
    finish_plot(main, draw)
}

as_list <- function(x) if (is.list(x) && !is.object(x)) x else list(x)

# For each study, its `name`, `x`, `variants`, `region`, `signal` and `ld`.
as_studies <- function(x, region, signal, ld, chr, needs) {
  x <- as_list(x)
  if (!length(x)) stop_argument("x", "a fit, a run or a list of them", x)
  for_each_study <- function(values, name) {
    if (length(values) > length(x)) {
      stop_h2d2("bad_argument", "`", name, "` has ", length(values),
                " entries, but can have only one for each study in `x`.")
    }
    values[seq_along(x)]
  }
  if (!is.null(region) && (!is.atomic(region) || anyNA(region))) {
    stop_argument("region", "a name or a span", region)
  }
  labels <- names(x) %||% character(length(x))
  if (length(x) > 1) labels[labels == ""] <- paste("Study", which(labels == ""))
  Map(list, name = labels, x = x,
      region = for_each_study(as.list(region), "region"),
      signal = for_each_study(as_list(signal), "signal"),
      ld = for_each_study(as_list(ld), "ld"),
      variants = lapply(x, variant_table, needs, chr))
}

as_xlim <- function(xlim) {
  if (!is.null(xlim) && (!is.numeric(xlim) || length(xlim) != 2 ||
                           !all(is.finite(xlim)) || xlim[1] >= xlim[2])) {
    stop_argument("xlim", "two rising positions", xlim)
  }
  xlim
}

# Adds the variants that are `shown` of the i-th study.
view_study <- function(study, i, place) {
  variants <- study$variants
  if (i > 1) {
    if (is.na(place$chr) && length(unique(variants$chr)) > 1) {
      stop_h2d2("no_position", "The first study has no chromosome. Pass `chr`.")
    }
    place$rows <- if (length(c(study$region, study$signal))) {
      find_place(study)$rows
    }
  }
  name <- if (nzchar(study$name)) study$name else "`x`"
  rows <- rows_at(study$x, variants, place, name)
  # Leads and tags are those of whole regions, which the window may cut.
  code <- region_codes(variants)
  whole <- which(code %in% code[rows])
  shown <- take_rows(variants, whole)
  shown <- plot_variants(shown, degrees_of_freedom(study$x, shown))
  shown <- take_rows(shown, whole %in% rows)
  shown$set <- droplevels(shown$set)
  study$shown <- shown
  study
}

# The name and position of the variant that LD is measured from.
choose_lead <- function(study, place) {
  shown <- study$shown
  # A lead without a score is as strong as its set.
  ranked <- order(-shown$height)
  strength <- shown$height[ranked][match(shown$set, shown$set[ranked])]
  best <- order(!shown$variant %in% place$variant, is.na(shown$label),
                !shown$cs %in% study$region, -strength, -shown$height)[1]
  shown[best, c("variant", "pos")]
}

# A study's associations, each of its signals alone, and its probabilities.
# `lead` is NULL unless points are coloured by LD.
study_panels <- function(study, colours, lead, probability, threshold) {
  shown <- name_sets_in_labels(study$shown)
  around <- function(shown, row) {
    shown$label[row] <- fill_gaps(shown$label[row],
                                  shorten(shown$variant[row], 24))
    if (!is.null(lead)) shown$r2 <- r2_with_lead(study$x, shown, row, study$ld)
    shown
  }
  signals <- lapply(study$signal, function(signal) {
    found <- find_signal(study$x, signal, shown[["region"]])
    shown$height <- unname(found$log10_bf[shown$variant])
    row <- order(shown$variant != found$lead, -shown$height)[1]
    shown$label[-row] <- NA
    heading <- paste0("Signal at ", found$lead, ", with the others taken out")
    association_panel(around(shown, row), colours, NULL,
                      quote(log[10] ~ "Bayes factor")) +
      ggplot2::labs(subtitle = heading)
  })
  if (!is.null(lead)) {
    # Another study may name the lead otherwise, or lack it.
    row <- order(shown$variant != lead$variant, shown$pos != lead$pos,
                 is.na(shown$label), -shown$height)[1]
    shown <- around(shown, row)
    lead <- shown$variant[row]
  }
  c(
    list(association_panel(shown, colours, threshold) +
           ggplot2::labs(subtitle = study_heading(study, lead))),
    signals,
    list(probability_panel(
      shown, colours, probability, set_entries(shown$set, study$variants$cs),
      if (nzchar(study$name)) paste("Sets of", study$name) else "Credible set"
    ))
  )
}

study_heading <- function(study, lead) {
  regions <- unique(study$shown[["region"]])
  is_trait <- inherits(study$x, "h2d2_run") && is_molecular(study$x$study)
  parts <- c(
    if (nzchar(study$name)) study$name,
    if (length(regions) == 1) paste0(if (!is_trait) "Region ", regions),
    if (!is.null(lead)) paste("LD with", lead)
  )
  if (length(parts)) paste(parts, collapse = "; ")
}
