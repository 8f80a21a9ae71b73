# Arguments of susieR's fitting functions that tune SuSiE and nothing else.
susie_only <- c(
  "L", "L_greedy", "greedy_lbf_cutoff", "refine", "max_iter", "tol", "verbose",
  "track_fit", "prior_variance", "scaled_prior_variance", "prior_variance_grid",
  "mixture_weights", "slot_prior", "estimate_prior_variance",
  "estimate_prior_method", "check_prior", "check_null_threshold", "prior_tol",
  "null_weight", "s_init", "model_init", "n_purity", "r_tol", "check_input",
  "compute_univariate_zscore", "estimate_residual_method", "alpha0", "beta0",
  "convergence_method", "na.rm", "R_mismatch_method", "eig_delta_rel",
  "eig_delta_abs", "artifact_threshold", "R_sensitivity_threshold"
)

# Those that choose a model or a result: the values that h2-D2 has too, besides
# NULL, and what it does instead of the others.
susie_choices <- list(
  intercept = list(TRUE, "always fits an intercept"),
  standardize = list(TRUE, paste(
    "puts its prior on standardised effects; `prior_weights` can favour",
    "common variants"
  )),
  residual_variance = list(NULL, paste(
    "holds the residual variance at the trait's variance, or learns it with",
    "`estimate_residual_variance = TRUE`"
  )),
  residual_variance_lowerbound =
    list(0, "does not bound the residual variance"),
  residual_variance_upperbound =
    list(Inf, "does not bound the residual variance"),
  unmappable_effects =
    list(c("none", "inf"), "has a normal background, set by `polygenic`"),
  z_ld_weight = list(0, "allows for error in the LD through `R_finite`"),
  median_abs_corr = list(NULL, "judges a set's purity by `min_abs_corr`"),
  cs_extension_corr = list(NULL, "adds only perfect proxies to a set"),
  init_only = list(FALSE, "has no starting fit to return")
)

# `own` holds the caller's own arguments, as a list or an environment.
check_susie_arguments <- function(dots, caller, own) {
  shared <- lapply(susie_choices, `[[`, 1)
  if (isTRUE(own[["estimate_residual_variance"]])) {
    # SuSiE then only starts from it.
    shared$residual_variance <- dots[["residual_variance"]]
  } else if (caller %in% c("h2d2_rss", "h2d2_gwas")) {
    shared$residual_variance <- own[["var_y"]] %||% 1
  }
  for (name in intersect(names(dots), names(susie_choices))) {
    if (!all(dots[[name]] %in% shared[[name]])) {
      stop_h2d2(
        "bad_argument", caller, "() cannot fit the model that this `", name,
        "` asks for: h2-D2 ", susie_choices[[name]][[2]], ". Leave it out."
      )
    }
  }
  check_dots(dots, caller, c(susie_only, names(susie_choices)))
}
