# Each method takes a locus of joint-loci.R, and returns each variant's `pip`,
# the `sets` and its CPU `seconds`. Peers have L = 10 and sets of purity 0.5.
source("inst/bench/joint-loci.R")

quietly <- function(code) {
  utils::capture.output(result <- suppressMessages(suppressWarnings(code)))
  result
}

timed <- function(code, read) {
  seconds <- cpu_seconds(fit <- quietly(code))
  c(read(fit), seconds = seconds)
}

one_thread <- h2d2_control(threads = 1, progress = FALSE)

read_ours <- function(locus) {
  function(fit) {
    at <- match(names(fit$pip), locus$variants)
    list(pip = replace(numeric(length(locus$variants)), at, fit$pip),
         sets = lapply(fit$sets$cs, function(set) at[set]),
         effects = if (inherits(fit, "h2d2_joint")) fit$effects,
         groups = lapply(fit$evidence$groups, function(set) at[set]),
         converged = fit$diagnostics$converged)
  }
}

run_joint <- function(locus, ..., R = locus$R) {
  timed(h2d2_joint(locus$z, R, locus$n, maf = locus$maf,
                   overlap = locus$overlap, ..., control = one_thread),
        read_ours(locus))
}

run_first_alone <- function(locus) {
  timed(h2d2_rss(locus$z[[1]], locus$R[[1]], locus$n[[1]],
                 control = one_thread), read_ours(locus))
}

# A variant's PIP is that of an effect on any trait, were they independent.
run_each_alone <- function(locus) {
  timed(lapply(locus$z, h2d2_rss, locus$R, locus$n, control = one_thread),
        function(fits) {
          none <- Reduce(`*`, lapply(fits, function(fit) 1 - fit$pip))
          list(pip = 1 - none,
               sets = do.call(c, lapply(fits, function(fit) fit$sets$cs)))
        })
}

# The peers need one list of variants, so an absent one has z = 0 and no LD.
padded <- function(locus) {
  ids <- locus$variants
  fill <- function(x) replace(unname(x[ids]), !ids %in% names(x), 0)
  list(z = lapply(locus$z, fill), maf = lapply(locus$maf, fill),
       R = lapply(locus$R, function(R) {
         whole <- `dimnames<-`(diag(length(ids)), list(ids, ids))
         whole[rownames(R), rownames(R)] <- R
         whole
       }))
}


run_mesusie <- function(locus) {
  input <- padded(locus)
  statistics <- Map(function(z, n) {
    data.frame(SNP = locus$variants, Beta = z / sqrt(n), Se = 1 / sqrt(n),
               Z = z, N = n)
  }, input$z, locus$n)
  timed(MESuSiE::meSuSie_core(input$R, statistics, L = 10),
        function(fit) list(pip = fit$pip, sets = fit$cs$cs))
}

run_xmap <- function(locus) {
  input <- padded(locus)
  R <- simplify2array(input$R)
  timed(XMAP::XMAP(R, simplify2array(input$z), n = unname(locus$n), K = 10),
        function(fit) {
          sets <- lapply(input$R, function(r) XMAP::get_CS(fit, Xcorr = r)$cs)
          list(pip = XMAP::get_pip(fit$gamma),
               sets = unique(do.call(c, unname(sets))))
        })
}

run_multisusie <- function(locus) {
  input <- padded(locus)
  module <- reticulate::import("MultiSuSiE")
  arrays <- function(x) lapply(unname(x), reticulate::np_array, order = "C")
  R <- lapply(unname(input$R), reticulate::np_array, "float32", "C")
  timed(
    module$multisusie_rss(
      R_list = R, population_sizes = as.list(as.integer(locus$n)),
      z_list = arrays(input$z), rho = diag(0.25, 3) + 0.75, L = 10L,
      min_abs_corr = 0.5, single_population_mac_thresh = 0,
      low_memory_mode = TRUE
    ),
    function(fit) {
      sets <- fit$sets[[1]][as.logical(unlist(fit$sets[[4]]))]
      list(pip = c(fit$pip), sets = lapply(sets, function(x) unlist(x) + 1))
    }
  )
}

run_mvsusie <- function(locus) {
  z <- simplify2array(locus$z)
  timed(
    mvsusieR::mvsusie_rss(
      z, locus$R, locus$n, residual_variance = locus$overlap, L = 10,
      prior_variance = mvsusieR::create_mixture_prior(R = ncol(z)),
      precompute_covariances = TRUE
    ),
    function(fit) list(pip = fit$pip, sets = fit$sets$cs)
  )
}

has_package <- function(name) requireNamespace(name, quietly = TRUE)

ancestry_peers <- function() {
  has_python <- has_package("reticulate") &&
    reticulate::py_module_available("MultiSuSiE")
  c(MESuSiE = if (has_package("MESuSiE")) run_mesusie,
    XMAP = if (has_package("XMAP")) run_xmap,
    MultiSuSiE = if (has_python) run_multisusie)
}

trait_peers <- function() c(mvsusieR = if (has_package("mvsusieR")) run_mvsusie)

# `method` on the locus that `make` gives for each seed. With a `name`, results
# are kept in the folder H2D2R_CACHE.
run_on_seeds <- function(method, make, seeds, name = NULL) {
  lapply(seeds, function(seed) {
    kept <- file.path(Sys.getenv("H2D2R_CACHE", tempdir()),
                      paste0("joint-", name, "-", seed, ".rds"))
    if (!is.null(name) && file.exists(kept)) {
      return(readRDS(kept))
    }
    set.seed(seed)
    locus <- make()
    found <- c(method(locus), list(
      causal = locus$causal, theta = locus$theta[locus$causal, , drop = FALSE]
    ))
    if (!is.null(name)) saveRDS(found, kept)
    found
  })
}
