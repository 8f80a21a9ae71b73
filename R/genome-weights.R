# Gives state$variants a `weight`, and drops those whose weight is 0.
add_prior_weights <- function(state, prior_weights) {
  state$variants$weight <- if (is.null(prior_weights)) {
    1
  } else {
    match_weights(prior_weights, state$variants)
  }
  drop_variants(state, state$variants$weight == 0, "prior weight of 0")
}

weight_column <- function(table) {
  weight <- pick_column(table, column_synonyms$weight)
  if (is.null(weight)) {
    stop_h2d2("bad_column", "`prior_weights` needs a column weight (or ",
              "SNPVAR). It has ", enumerate(names(table), 8), ".")
  }
  weight <- as_numbers(weight, "weight")
  wrong <- which(weight < 0 | is.infinite(weight))
  if (length(wrong)) {
    stop_h2d2("bad_column", "Prior weights must be finite and not negative. ",
              "Check row ", enumerate(wrong), ".")
  }
  weight
}

# Each variant's row is sought by its alleles, and then by each link in turn.
match_weights <- function(prior_weights, variants) {
  table <- source_table(prior_weights, "prior_weights")
  weight <- weight_column(table)
  places <- table_places(table, variants)
  known <- column_synonyms
  alleles <- lapply(list(c(known$effect_allele, known$a1, known$alt),
                         c(known$other_allele, known$a2, known$ref)),
                    function(names) toupper(pick_column(table, names)))
  ours <- variants[c("chr", "pos", "effect_allele", "other_allele")]
  row <- if (!is.null(places) && all(lengths(alleles))) {
    seek <- function(pair) match_rows(ours, c(places[c("chr", "pos")], pair))
    fill_gaps(seek(alleles), seek(rev(alleles)))
  }
  if (is.null(row) || anyNA(row)) {
    links <- variant_links(table, variants, "prior_weights", places,
                           c("variant", "id"))
    for (link in links) row <- fill_gaps(row, link$variant)
  }
  fill_weights(weight[row], is_measured(variants))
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
