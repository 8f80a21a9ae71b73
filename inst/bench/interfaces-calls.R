# The calls that interfaces.R times. Each group has two `sizes`, of which the
# second gives ten times the input, and makes its `inputs` for a `size`. A
# method is called by its full name or, if it needs dispatch, names its call.

shown <- function(code) utils::capture.output(invisible(code))
refused <- function(code) tryCatch(code, h2d2r_error = identity)

rscript <- function(...) {
  stopifnot(system2("Rscript", shQuote(c(...)), FALSE, FALSE) == 0)
}

script <- function(...) {
  rscript(system.file("scripts/h2d2.R", package = "h2d2r"), ...)
}

written <- function(table, ending = ".tsv") {
  file <- tempfile(fileext = ending)
  data.table::fwrite(table, file, sep = "\t")
  file
}

null_scores <- function(X) {
  drop(crossprod(scale(X), stats::rnorm(nrow(X)))) / sqrt(nrow(X))
}

first_variants <- function(panel, count) {
  panel$variants <- panel$variants[seq_len(count), ]
  panel
}

# PLINK's LD of the panel's variants that the file `ids` lists.
plink_ld <- function(panel, ids, layout) {
  out <- tempfile()
  system2("plink1.9", c(
    "--bfile", tools::file_path_sans_ext(panel$files$path), "--extract", ids,
    "--out", out, "--keep-allele-order --silent --threads 1 --r", layout
  ))
  paste0(out, ".ld", if (grepl("bin", layout)) ".bin")
}

locus_inputs <- alist(
  panel = open_panel("afr"),
  rows = block_variants(panel, size, stats::runif(1)),
  ids = paste0("rs", rows), position = panel$variants$pos[rows], n = 275768,
  X = `colnames<-`(panel_genotypes(panel, rows), ids),
  R = `dimnames<-`(panel_ld(panel, rows), list(ids, ids)),
  locus = simulate_locus(X, n, h2 = 0.001), z = stats::setNames(locus$z, ids),
  Z = cbind(a = z, b = 0.8 * z + 0.6 * null_scores(X))
)

height_inputs <- alist(
  reference = shared_file("height/1000G_eur_chr22"),
  height = read_sumstats(shared_file("height/ukb_height_chr22.fastGWA.gz")),
  one = h2d2_gwas(height, reference),
  aligned = harmonize(height, reference),
  # A second trait, with half of height's effects and an overlap of 0.5.
  second = transform(
    aligned[c("id", "chr", "pos", "effect_allele", "other_allele", "n")],
    z = 0.5 * aligned$z +
      sqrt(0.75) * null_scores(panel_genotypes(read_plink(reference),
                                               aligned$index))
  )
)

groups <- list()

groups$matrix <- list(
  sizes = c(1260, 4000), unit = "variants",
  inputs = c(locus_inputs, alist(
    XtX = n * R,
    gapped = replace(R, cbind(c(rep(7, size), 1:size), c(1:size, rep(7, size))),
                     NaN),
    blocks = Matrix::bdiag(lapply(split(1:size, gl(4, size / 4)),
                                  function(k) R[k, k])),
    comparison = compare_susie(z, R, n)
  )),
  calls = alist(
    h2d2_rss(z, R, n), h2d2_rss(rev(z), R, n), h2d2_rss(z, gapped, n),
    h2d2_rss(unname(z), blocks, n), h2d2_rss(z, R, n, R_finite = 661),
    h2d2_rss(z, R, n, b = "hess"), h2d2_ss(XtX, sqrt(n) * z, n, n),
    h2d2_joint(Z, R, n, overlap = 0), check_ld(z, R, n), prune_ld(R, z),
    simulate_locus(X, n), simulate_locus(X, n, R), ld_matrix(panel, rows),
    compare_susie(z, R, n), shown(print.h2d2_comparison(comparison)),
    plot.h2d2_comparison(comparison)
  )
)

groups$genotypes <- list(
  sizes = c(1000, 10000), unit = "variants",
  inputs = c(locus_inputs, alist(
    y = drop(scale(X[, locus$causal[1:2]]) %*% c(0.3, 0.3)) + stats::rnorm(661),
    fit = h2d2_rss(z, X = X, n = n, position = position),
    other = h2d2_rss(Z[, "b"], X = X, n = n, position = position),
    overview = summary(fit), checked = check_ld(z, X = X, n = n),
    evaluation = evaluate_fit(fit, locus),
    joint = h2d2_joint(Z, X = X, n = n, overlap = 0, position = position),
    joint_overview = summary(joint), sharing = learn_sharing(joint),
    packed = structure(list(people = 1:661, names = ids), class = "h2d2_packed")
  )),
  calls = alist(
    h2d2(X, y), h2d2_rss(z, X = X, n = n), check_ld(z, X = X, n = n),
    h2d2_joint(Z, X = X, n = n, overlap = 0),
    h2d2_control(), shown(print.h2d2_simulation(locus)),
    shown(print.h2d2(fit)), summary.h2d2(fit),
    shown(print.summary.h2d2(overview)), as.data.frame.h2d2(fit),
    coef.h2d2(fit), confint.h2d2(fit), predict.h2d2(fit, X),
    h2d2_get_cs(fit, 0.9), credible_level(fit, which.max(fit$cl)),
    as_susie(fit), colocalize(fit, other), evaluate_fit(fit, locus),
    shown(print.h2d2_evaluation(evaluation)), saveRDS(fit, tempfile()),
    as_draws.h2d2(fit), as_draws_array.h2d2(fit), as_draws_df.h2d2(fit),
    as_draws_list.h2d2(fit), as_draws_matrix.h2d2(fit),
    as_draws_rvars.h2d2(fit), plot.h2d2(fit), plot.h2d2(fit, "effects"),
    plot.h2d2(fit, "trace"),
    plot_locus(fit, chr = 20, signal = fit$signals$lead[1]),
    shown(print.h2d2_ld_check(checked)), plot.h2d2_ld_check(checked),
    `[.h2d2_ld_check`(checked, 1:10, ),
    shown(print.h2d2_joint(joint)), summary.h2d2_joint(joint),
    shown(print.summary.h2d2_joint(joint_overview)),
    as.data.frame.h2d2_joint(joint), coef.h2d2_joint(joint),
    plot.h2d2_joint(joint), plot.h2d2_joint(joint, "effects"),
    learn_sharing(joint), shown(print.h2d2_sharing(sharing)),
    c(`$.h2d2`(fit, "n"), `[[.h2d2`(fit, "n"), `$.h2d2_joint`(joint, "n"),
      dim.h2d2_packed(packed), dimnames.h2d2_packed(packed)),
    `[.h2d2` = fit["n"],
    c(refused(Math.h2d2(fit)), refused(Ops.h2d2(fit)),
      refused(as.double.h2d2(fit)), refused(Ops.h2d2_joint(joint)),
      refused(as.double.h2d2_joint(joint)), refused(confint.h2d2_joint(joint)),
      refused(predict.h2d2_joint(joint)), refused(as_draws.h2d2_joint(joint)))
  )
)

groups$ld_files <- list(
  sizes = c(790, 2500), unit = "variants",
  inputs = c(locus_inputs, alist(
    listed = written(panel$variants[rows, "id", drop = FALSE]),
    square = plink_ld(panel, listed, "square"),
    triangle = plink_ld(panel, listed, "triangle"),
    binary = plink_ld(panel, listed, "square bin"),
    half = plink_ld(panel, listed, "triangle bin4"),
    pairs = plink_ld(panel, listed,
                     paste("--ld-window-r2 0 --ld-window", size %/% 10))
  )),
  calls = alist(read_ld(square), read_ld(triangle), read_ld(binary),
                read_ld(half), read_ld(pairs, unlisted = 0))
)

groups$genome <- list(
  sizes = c(1e5, 1e6), unit = "variants",
  inputs = alist(
    prefix = write_genome(tempfile(), size), file = paste0(prefix, ".fastGWA"),
    zipped = written(data.table::fread(file), ".tsv.gz"),
    gwas = read_sumstats(file), panel = read_plink(prefix)
  ),
  calls = alist(
    read_sumstats(file), read_sumstats(zipped), read_plink(prefix),
    shown(print.h2d2_panel(panel)), harmonize(gwas, panel),
    harmonize(gwas, panel, match_by = "id")
  )
)

groups$pipelines <- list(
  sizes = c(1, 10), unit = "tenths of chromosome 22, or six genes to a tenth",
  inputs = c(height_inputs, alist(
    gwas = height[seq_len(nrow(height) * size / 10), ], file = written(gwas),
    traits = list(a = gwas, b = second[second$pos <= max(gwas$pos), ]),
    genotypes = shared_file("geuvadis/eur358_chr22"),
    panel = first_variants(open_panel("chr22"), 8500 * size),
    expression = read_table_file(
      shared_file("geuvadis/genes.50percent.chr22.bed.gz")
    ),
    genes = written(expression[sort(sample(608, 6 * size)), ], ".bed")
  )),
  calls = alist(
    ld_blocks(panel), h2d2_gwas(gwas, reference),
    h2d2_gwas(traits, reference, overlap = 0.5),
    h2d2_qtl(genotypes, genes, window = 1e5),
    script("gwas", "--sumstats", file, "--reference", reference, "--out",
           tempfile(), "--report", tempfile()),
    script("qtl", "--phenotypes", genes, "--genotypes", genotypes, "--window",
           1e5, "--out", tempfile())
  )
)

groups$run <- list(
  sizes = c(3, 30), unit = "copies of chromosome 22 for height",
  inputs = c(height_inputs, alist(
    run = tiled_run(one, size), overview = summary(run),
    genes = read_genes(random_gtf(100 * size)),
    region = run$sets$region[1], lead = run$sets$lead[1],
    fifths = list(a = height[1:3200, ], b = second[1:3200, ]),
    joint = tiled_run(h2d2_gwas(fifths, reference, overlap = 0.5), 5 * size)
  )),
  calls = alist(
    shown(print.h2d2_run(run)), summary.h2d2_run(run),
    shown(print.summary.h2d2_run(overview)), as.data.frame.h2d2_run(run),
    coef.h2d2_run(run), region_fit(run, region), results_table(run),
    results_table(run, "signals", genes), colocalize(run, run),
    write_results(run, tempfile(), "finngen"),
    write_results(run, tempfile(), "finngen_sets"),
    write_results(run, tempfile(), "eqtl_catalogue"),
    write_results(run, tempfile(), "plink2"), plot.h2d2_run(run),
    plot_locus(run, lead, genes), plot_locus(run, lead, colour = "ld"),
    plot_locus(list(a = run, b = run), region), write_report(run, tempfile()),
    summary.h2d2_run(joint), results_table(joint), plot.h2d2_run(joint),
    plot_locus(joint, lead), write_report(joint, tempfile())
  )
)

groups$biology <- list(
  sizes = c(1e5, 1e6), unit = "variants",
  inputs = alist(
    scale = size / 1e6, run = random_run(size, TRUE, size / 1000, scale),
    beds = replicate(10, random_peaks(size / 20, scale)),
    gtf = random_gtf(size / 100, scale), genes = read_genes(gtf),
    gmt = random_gmt(size / 200, size / 100),
    annotations = annotate_variants(run, beds),
    loops = with(random_places(size / 20, scale),
                 data.frame(chr, pos, pos + 5e3, chr, pos + 1e5, pos + 2e5)),
    eqtls = data.frame(variant = sample(run$variant, size / 20),
                       gene = sample(genes$genes$gene, size / 20, TRUE)),
    by_site = data.frame(variant = paste(run$chr, run$pos, "A_G", sep = "_"),
                         score = run$cl),
    targets = target_genes(run, genes, eqtls, loops),
    enrichment = enrich_annotations(run, annotations),
    regression = regress_heritability(run, annotations),
    pathways = enrich_pathways(targets, gmt)
  ),
  calls = alist(
    read_genes(gtf), shown(print.h2d2_genes(genes)),
    annotate_variants(run, beds), annotate_variants(run, genes = genes),
    annotate_variants(run, tables = by_site),
    target_genes(run, genes, eqtls, loops), summary.h2d2_targets(targets),
    `[.h2d2_targets` = subset(targets, eqtl),
    enrich_annotations(run, annotations),
    regress_heritability(run, annotations),
    regress_heritability(run, annotations, method = "paper"),
    learn_prior_weights(run, annotations), enrich_pathways(targets, gmt),
    plot.h2d2_targets(targets), plot.h2d2_enrichment(enrichment),
    plot.h2d2_regression(regression), plot.h2d2_pathways(pathways)
  )
)

groups$session <- list(
  sizes = 1, unit = "new R process",
  calls = alist(
    rscript("-e", "0"), rscript("-e", "library(h2d2r)"),
    rscript("-e", "h2d2r::h2d2_rss(c(6, 5), diag(2), 1000)"),
    script("--version"), script("gwas", "--help")
  )
)
