fit <- five_verdicts()
studies <- c("up", "down", "null", "tiny", "absent")

test_that("each study's own p-values are stacked over the joint PIPs", {
  figure <- expect_draws(plot(fit, main = "Locus"))
  points <- points_of(figure[[1]])
  for (k in 1:5) {
    z <- fit$z[!is.na(fit$z[, k]), k]
    own <- points[points$PANEL == k, ]
    expect_equal(own$x, 1000 * unname(which(!is.na(fit$z[, k]))))
    expect_equal(own$y, -log10(2 * pnorm(-abs(z))), ignore_attr = TRUE)
  }
  pips <- points_of(figure[[2]])
  expect_equal(pips$y, unname(fit$pip))
  expect_equal(which(pips$colour != background_colour), fit$sets$cs$L1)
  expect_equal(names_in(figure[[2]]), paste(fit$signals$lead, "(L1)"))
  expect_true(all(c(studies, "Locus", "Position (Mb)") %in% text_of(figure)))
})

test_that("a mark beside each study says whether the signal acts there", {
  figure <- plot(fit, draw = FALSE)
  marks <- drawn(figure[[3]], "GeomPoint")
  expect_equal(marks$shape[order(marks$PANEL)], c(24, 25, 1, utf8ToInt("?-")))
  expect_equal(unique(marks$fill), set_colours(1))
  expect_true(all(c("Effect, negative", "No power", "Not measured") %in%
                    text_of(figure)))
})

test_that("studies can be chosen and ordered, and positions left out", {
  figure <- plot(fit, studies = c("null", "down"), position = NULL,
                 draw = FALSE)
  marks <- drawn(figure[[3]], "GeomPoint")
  expect_equal(marks$shape[order(marks$PANEL)], c(1, 25))
  expect_equal(points_of(figure[[2]])$x, 1:120)
  expect_equal(intersect(text_of(figure), studies), c("null", "down"))
  expect_error(plot(fit, studies = "eur"), "names among up, down")
})

test_that("effects are drawn with their intervals", {
  figure <- expect_draws(plot(fit, "effects"))
  lines <- drawn(figure, "GeomSegment")
  expect_equal(lines$x, fit$effects$lower)
  expect_equal(lines$xend, fit$effects$upper)
  expect_equal(-lines$y, 1:5)
  expect_equal(drawn(figure, "GeomText")$label, "not measured")
})

test_that("a crowded locus shows its sets and its likeliest other signals", {
  z <- cbind(a = c(12, seq(3.9, 4.25, 0.05)), b = 1)
  crowded <- seeded_joint(z, diag(9), R_mismatch = "none", coverage = 0.999)
  signals <- crowded$signals
  expect_equal(signals$cs, c(1, rep(NA, 8)))
  figure <- plot(crowded, draw = FALSE)
  expect_setequal(sub(" .*", "", names_in(figure[[2]])),
                  signals$lead[order(-signals$probability)[1:6]])
  expect_true("Signals (3 not shown)" %in% text_of(figure))
})

test_that("a null locus has no marks, and unused scores are explained", {
  two <- two_studies()
  z <- withr::with_seed(1, lapply(two$X, joint_scores, 1, 0))
  expect_warning(null <- seeded_joint(z, list(two$R$a, two$R$b[-5, -5])),
                 class = "h2d2r_set_aside")
  figure <- expect_draws(plot(null))
  points <- points_of(figure[[1]])
  expect_equal(points$x[points$shape == 4], 5)
  expect_true("Set aside" %in% text_of(figure))
  expect_false("No power" %in% text_of(figure))
  expect_error(plot(null, "effects"), "no signal")
})

test_that("plot_locus() cuts a joint fit to a window, above its genes", {
  genes <- data.frame(gene = "ONE", chr = "22", start = 65000, end = 75000,
                      gene_type = "protein_coding")
  figure <- expect_draws(plot_locus(fit, "22:60000-80000", genes))
  expect_equal(points_of(figure[[2]])$y, unname(fit$pip[60:80]))
  expect_equal(drawn(figure[[3]], "GeomText")$label, "ONE")
  expect_equal(nrow(drawn(figure[[4]], "GeomPoint")), 5)
  expect_error(plot_locus(fit, colour = "ld"), "no single LD")
})

test_that("in a large locus, one study's points do not hide another's", {
  variants <- plot_variants(variant_table(fit)[rep(1, 6000), ], Inf)
  variants$pos <- 1:6000
  view <- joint_view(fit, variants, c("up", "down"))
  panel <- joint_panels(view, character(), NULL, NULL)[[1]]
  expect_equal(tabulate(points_of(panel)$PANEL), c(6000, 6000))
})

test_that("a joint run has a row for each study, and its loci their signals", {
  data <- local_ancestries()
  run <- ancestry_run(data)
  figure <- expect_draws(plot(run))
  points <- points_of(figure[[1]])
  for (k in 1:2) {
    expect_equal(points$y[points$PANEL == k],
                 -log10(2 * pt(-abs(run$variants[[paste0("z_", LETTERS[k])]]),
                               data$sumstats[[k]]$n - 2)))
  }
  expect_equal(points_of(figure[[2]])$y, run$variants$pip)
  expect_setequal(names_in(figure[[2]]), run$sets$lead)

  # Variant 10 acts in both studies, and 30 in the first alone.
  region <- run$regions$region[1]
  for (locus in list(plot_locus(run, region, draw = FALSE),
                     plot(region_fit(run, region), draw = FALSE))) {
    expect_equal(points_of(locus[[2]])$y, run$variants$pip[1:40])
    marks <- drawn(locus[[3]], "GeomPoint")
    colours <- points_of(locus[[2]])$colour[c(10, 30)]
    raised <- marks[marks$shape == 24, ]
    expect_equal(nrow(marks), 4)
    expect_setequal(raised$fill[raised$PANEL == 1], colours)
    expect_equal(raised$fill[raised$PANEL == 2], colours[1])
  }
})

test_that("a tissue that lacks a gene has an empty row", {
  withr::local_seed(1)
  calls <- joint_calls()
  panel <- read_plink(local_plink(calls, pos = joint_positions()))
  y <- calls[, c(10, 50)] + matrix(rnorm(1000), 500)
  run <- quietly(h2d2_qtl(
    panel, list(liver = gene_table(y), lung = gene_table(y[, 1] + rnorm(500))),
    seed = 1
  ))
  figure <- expect_draws(plot_locus(run, "gene2"))
  points <- points_of(figure[[1]])
  expect_equal(tabulate(points$PANEL, 2), c(80, 0))
  expect_equal(points$y[50], -log10(cor.test(calls[, 50], y[, 2])$p.value),
               tolerance = 1e-4)
  expect_equal(drawn(figure[[3]], "GeomPoint")$shape, c(24, utf8ToInt("-")))
  expect_true("lung" %in% text_of(figure))
})
