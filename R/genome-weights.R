# Gives state$variants a `weight`, and drops those whose weight is 0.
add_prior_weights <- function(state, prior_weights) {
  state$variants$weight <- if (is.null(prior_weights)) {
    1
  } else {
    match_weights(as_weight_table(prior_weights), state$variants)
  }
  drop_variants(state, state$variants$weight == 0, "prior weight of 0")
}

as_weight_table <- function(prior_weights) {
  table <- source_table(prior_weights, "prior_weights")
  known <- column_synonyms
  weights <- lapply(
    list(weight = known$weight, id = c("variant(id)?", known$id),
         chr = known$chr, pos = known$pos,
         allele = c(known$effect_allele, known$a1, known$alt),
         other = c(known$other_allele, known$a2, known$ref)),
    pick_column, table = table
  )
  has <- !vapply(weights, is.null, NA)
  if (!has[["weight"]] || !(has[["id"]] || all(has[c("chr", "pos")]))) {
    stop_h2d2(
      "bad_column", "`prior_weights` needs a column weight (or SNPVAR), and ",
      "either id or both chr and pos. It has ", enumerate(names(table), 8), "."
    )
  }
  weights$weight <- as_numbers(weights$weight, "weight")
  wrong <- which(weights$weight < 0 | is.infinite(weights$weight))
  if (length(wrong)) {
    stop_h2d2("bad_column", "Prior weights must be finite and not negative. ",
              "Check row ", enumerate(wrong), ".")
  }
  weights
}

# Each variant's row is sought by the most telling key first.
match_weights <- function(weights, variants) {
  row <- rep(NA_integer_, nrow(variants))
  seek <- function(ours, theirs) {
    if (all(lengths(theirs)) && anyNA(row)) {
      row <<- data.table::fcoalesce(row, match_rows(ours, theirs))
    }
  }
  site <- if (!is.null(weights$chr) && !is.null(weights$pos)) {
    list(normalize_chr_like(weights$chr, variants$chr),
         as_numbers(weights$pos, "pos"))
  } else {
    list(NULL)
  }
  alleles <- lapply(weights[c("allele", "other")], toupper)
  ours <- variants[c("chr", "pos", "effect_allele", "other_allele")]
  seek(ours, c(site, alleles))
  seek(ours, c(site, rev(alleles)))
  seek(variants["variant"], list(as.character(weights$id)))
  seek(variants["id"], list(as.character(weights$id)))
  seek(ours[1:2], site)
  fill_weights(weights$weight[row], is_measured(variants))
}

# Weights are seldom listed for variants that the study did not measure.
fill_weights <- function(weight, measured) {
  absent <- is.na(weight[measured])
  if (mean(absent) > 0.5) {
    stop_h2d2(
      "bad_column", "`prior_weights` covers only ", format_count(sum(!absent)),
      " of ", count_of(length(absent), "variant"), ". List at least half, ",
      "with the panel's IDs or genome build."
    )
  }
  if (any(absent)) {
    inform_h2d2("absent_weights", "Giving the median weight to the ",
                count_of(sum(absent), "variant"), " not in `prior_weights`.")
  }
  replace(weight, is.na(weight), stats::median(weight, na.rm = TRUE))
}
