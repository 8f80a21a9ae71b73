template:
  bootstrap: 5

reference:
- title: Fine-map one locus
  desc: From z-scores, sufficient statistics or genotypes.
  contents: [h2d2_rss, h2d2_ss, h2d2, h2d2_control, fam118a]

- title: Read a fit
  contents: [h2d2-fit, h2d2_get_cs, coef.h2d2, plot.h2d2, as_draws.h2d2,
             as_susie]

- title: Fine-map several ancestries or traits together
  contents: [h2d2_joint, h2d2_joint-methods, plot.h2d2_joint, learn_sharing]

- title: Read and align your files
  contents: [read_sumstats, read_plink, read_ld, ld_matrix, harmonize, check_ld]

- title: Fine-map a whole GWAS or QTL study
  contents: [h2d2_gwas, h2d2_qtl, h2d2_run, region_fit, plot.h2d2_run,
             write_report, results_table, write_results, ld_blocks, prune_ld]

- title: Go from sets to annotations, genes and pathways
  contents: [colocalize, annotate_variants, enrich_annotations,
             regress_heritability,
             learn_prior_weights, read_genes, target_genes, enrich_pathways,
             plot_locus, plot.h2d2_enrichment]

- title: Simulate and compare
  contents: [simulate_locus, evaluate_fit, compare_susie]

articles:
- title: Fine-map one locus
  navbar: ~
  contents: [h2d2r, susie, reference-ld]

- title: Fine-map a study
  navbar: Studies
  contents: [genome-wide, qtl, joint, biology]

- title: How it works, and how well
  navbar: Method
  contents: [method, accuracy, performance]
