shown <- function(..., panel = 1) plot_locus(..., draw = FALSE)[[panel]]$data

test_that("the locus is chosen by region, set, variant, gene or span", {
  variants <- two_regions()
  genes <- data.frame(gene = "Abc", chr = 22, start = 45.70e6, end = 45.71e6)
  rows <- function(...) sort(match(shown(variants, ...)$pos, variants$pos))
  expect_equal(rows(), 21:40)
  expect_equal(rows("a"), 1:20)
  expect_equal(rows(1), 1:20)
  expect_equal(rows("a", xlim = c(0, 45.67e6)), 1:2)
  expect_equal(rows(" v20", flank = 8000), 18:22)
  expect_equal(rows("22:45740000", flank = 8000), 18:22)
  expect_equal(rows("chr22:45,732,000-45,748,000"), 18:22)
  expect_equal(rows("22:45732000\u201345748000"), 18:22)
  expect_equal(rows("22:45740000:A:G", flank = 8000), 18:22)
  expect_equal(quietly(rows("ABC", genes, flank = 4000)), 9:13)
  expect_error(rows("c"), "must name one region")
  expect_error(rows("21:1-30000000"), "no variants from 1 to 30,000,000")
  expect_error(rows(xlim = c(45.7, 45.8)), "runs from 45,744,000")
})

test_that("a tag has the level of its faint proxies", {
  figure <- plot_locus(two_regions(), "a", draw = FALSE)
  expect_equal(points_of(figure[[1]])$alpha < 1, 1:20 == 1)
  expect_equal(points_of(figure[[2]])$y, c(0.2, rep(0.1, 18)))
})

test_that("a run's variant is found by the study's own ID", {
  gwas <- transform(example_gwas(), id = paste0("rs", pos))
  run <- example_run(sumstats = gwas, regions = example_regions[3, ])
  expect_equal(shown(run, "rs45729424", flank = 0)$variant, "22_45729424")
})

test_that("colours follow LD with the lead, from the panel or a matrix", {
  run <- example_run(regions = example_regions[3, ])
  lead <- example_causal[2]
  R <- ld_matrix(example_path("eur.bed"), run$variants$variant, "mean")
  for (figure in list(
    plot_locus(run, lead, colour = "ld", draw = FALSE),
    plot_locus(run$variants, lead, ld = R[rev(rownames(R)), rev(rownames(R))],
               draw = FALSE)
  )) {
    r2 <- unname(R[figure[[1]]$data$variant, lead]^2)
    expect_equal(figure[[1]]$data$r2, r2, tolerance = 1e-5)
    expect_equal(drawn(figure[[1]], "GeomPoint")$colour,
                 unname(ld_colours[pmin(floor(5 * r2), 4) + 1]))
    expect_true(lead %in% names_in(figure[[1]]))
  }
  expect_error(plot_locus(run$variants, colour = "ld"), "as `ld`")
})

test_that("a signal is shown with the others taken out", {
  R <- 0.9^abs(outer(1:60, 1:60, "-"))
  set.seed(1)
  fit <- h2d2_rss(20 * R[, 25] + 8 * R[, 35], R, 1e5, position = 1:60,
                  R_mismatch = "none")
  figure <- expect_draws(plot_locus(fit, signal = c("35", "25")))
  peak <- function(panel) which.max(points_of(panel)$y)
  expect_equal(c(peak(figure[[1]]), peak(figure[[2]]), peak(figure[[3]])),
               c(25, 35, 25))
  # Against the marginal z of 15, the weaker signal's own is 8.
  expect_equal(max(points_of(figure[[2]])$y),
               (8^2 - log(8^2) - 1) / 2 / log(10), tolerance = 0.1)
  expect_error(plot_locus(fit, "25", signal = "L9"), "L1 and L2")
})

test_that("a GWAS stacks over one trait of a QTL run, on one axis", {
  gwas <- example_run()
  qtl <- example_qtl()
  studies <- list(GWAS = gwas, eQTL = qtl)
  figure <- expect_draws(plot_locus(studies, example_causal[2], flank = 3e4))
  at_variant <- qtl$variants[qtl$variants$variant == example_causal[2], ]
  expect_equal(unique(figure[[3]]$data$region),
               at_variant$region[which.max(abs(at_variant$z))])
  ranges <- lapply(1:4, function(i) {
    ggplot2::ggplot_build(figure[[i]])$layout$panel_params[[1]]$x.range
  })
  expect_length(unique(ranges), 1)
  colours <- function(i) points_of(figure[[i]])$colour
  expect_equal(intersect(colours(2), colours(4)), background_colour)
  expect_true(all(c("Sets of GWAS", "Sets of eQTL") %in% text_of(figure)))

  weakest <- at_variant$region[which.min(abs(at_variant$z))]
  expect_equal(
    unique(shown(studies, c(example_causal[2], weakest), panel = 3)$region),
    weakest
  )
  gene <- data.frame(gene = "G", gene_id = sub("\\..*", "", weakest), chr = 22,
                     start = 45729424, end = 45729500)
  expect_equal(unique(quietly(shown(qtl, "G", gene))$region), weakest)
  set <- qtl$sets[which.max(qtl$sets$max_abs_z), ]
  alone <- shown(qtl, signal = set$cs, panel = 2)
  expect_equal(alone$cs[which.max(alone$y)], set$cs)
  expect_equal(shown(qtl, set$region, signal = "CS1", panel = 2), alone)
  expect_error(shown(qtl, signal = "CS1"), "`signal` must be a set's full name")
})

test_that("genes have their strand and exons, and loops their set's colour", {
  variants <- variants_at(c(45.66e6, 45707000, 45.84e6), 22, z = 1:3, cl = 0.1,
                          cs = c(NA, "L1", NA))
  figure <- expect_draws(plot_locus(
    variants, NULL, toy_file("toy_genes.gtf"), toy_file("toy_loops.bedpe"), NULL
  ))
  gtf <- read.delim(toy_file("toy_genes.gtf"), FALSE, comment.char = "#")
  gtf <- gtf[!grepl("TOY[67]", gtf$V9), ]
  genes <- gtf[gtf$V3 == "gene", ]
  arrows <- drawn(figure[[3]], "GeomSegment", 2)
  expect_equal(ifelse(arrows$xend > arrows$x, "+", "-"), genes$V7)
  expect_equal(drawn(figure[[3]], "GeomText")$label,
               sub(".*gene_name ([^;]*);.*", "\\1", genes$V9))
  boxes <- drawn(figure[[3]], "GeomRect")
  expect_true(all(with(gtf[gtf$V3 == "exon", ], paste(V4, V5)) %in%
                    paste(boxes$xmin, boxes$xmax)))
  arcs <- drawn(figure[[4]], "GeomPath")
  loops <- read.delim(toy_file("toy_loops.bedpe"), FALSE, comment.char = "#")
  holds <- function(start, end) start < 45707000 & end >= 45707000
  expect_length(unique(arcs$group[arcs$colour == set_colours(1)]),
                sum(holds(loops$V2, loops$V3) | holds(loops$V5, loops$V6)))
})

test_that("tracks are drawn with nothing in view", {
  variants <- transform(two_regions(), pos = pos + 1e6, cs = NA)
  expect_silent(figure <- expect_draws(plot_locus(
    variants, genes = toy_file("toy_genes.gtf"),
    loops = toy_file("toy_loops.bedpe")
  )))
  expect_equal(nrow(figure[[3]]$data) + nrow(figure[[4]]$data), 0)
})

test_that("genes that share a lane do not overlap", {
  set.seed(1)
  start <- runif(50)
  end <- start + rexp(50, 10)
  lane <- pack_lanes(start, end)
  meet <- outer(start, end, "<=") & outer(end, start, ">=")
  expect_equal(sum(meet & outer(lane, lane, "==")), 50)
})

test_that("LD is drawn from the strongest set, though its lead has no score", {
  variants <- data.frame(
    variant = letters[1:4], chr = 1, pos = 1:4, z = c(NA, 12, 7, 1),
    cl = c(0.8, 0.2, 1, 0), cs = c("L1", "L1", "L2", NA)
  )
  R <- 0.9^abs(outer(1:4, 1:4, "-"))
  figure <- plot_locus(variants, ld = R, draw = FALSE)
  expect_equal(figure[[1]]$labels$subtitle, "LD with a")
})
