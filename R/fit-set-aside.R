set_aside_table <- function(variants, reason) {
  index <- which(!is.na(reason))
  list2DF(list(
    index = index, variant = variants[index], reason = reason[index]
  ))
}

# Lines that name the variants whose scores were set aside, the most significant
# first, other than those that are `known` to have none.
describe_set_aside <- function(fit, known = NULL, most = 3) {
  set_aside <- fit$set_aside[!fit$set_aside$index %in% known, ]
  if (nrow(set_aside) == 0) {
    return(NULL)
  }
  size <- abs(fit$z[set_aside$index])
  set_aside <- set_aside[order(-size), ]
  entries <- paste0("variant ", set_aside$variant, " (", set_aside$reason, ")")
  c(
    if (max(size, 0, na.rm = TRUE) == max(abs(fit$z), 1e-9, na.rm = TRUE)) {
      paste0(
        "THE LEAD VARIANT WAS SET ASIDE. Check variant ", set_aside$variant[1],
        " before trusting any set here."
      )
    },
    paste0(
      "Set aside: ", enumerate(entries, most), ".",
      if (any(fit$prior$a[set_aside$index] > 0)) {
        " A variant with LD but no usable score can still be in a set."
      }
    )
  )
}

warn_set_aside <- function(fit, known) {
  lines <- describe_set_aside(fit, known, most = 8)
  if (length(lines)) {
    warn_h2d2(
      "set_aside", paste(lines, collapse = "\n"), " See `fit$set_aside`."
    )
  }
}

# A line for the sets whose likeliest member has no usable score.
describe_unobserved_leads <- function(labels, lead_observed) {
  if (!all(lead_observed)) {
    paste0(
      "The likeliest member of ", if (sum(!lead_observed) > 1) "each of sets "
      else "set ", enumerate(labels[!lead_observed]), " was not measured: its ",
      "evidence comes from its LD with variants that were."
    )
  }
}
