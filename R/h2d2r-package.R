#' @section Where to start:
#' | You have | Call | Vignette |
#' |---|---|---|
#' | One locus | [h2d2_rss()], [h2d2_ss()], [h2d2()] | `h2d2r`, `susie` |
#' | A GWAS file and a panel | [h2d2_gwas()] | `genome-wide` |
#' | Genotypes and molecular traits | [h2d2_qtl()] | `qtl` |
#' | Several ancestries or traits | [h2d2_joint()] | `joint` |
#' | Results to interpret | [colocalize()], [target_genes()] | `biology` |
#'
#' `vignette("method", "h2d2r")` states the model. Equation numbers in the help
#' pages refer to the paper above.
#' @keywords internal
#' @useDynLib h2d2r, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom RcppParallel RcppParallelLibs
"_PACKAGE"
