# "variant 7" for unnamed input, "variants rs1 and rs2" for named.
name_variants <- function(variants, which, most = 5) {
  chosen <- variants[which]
  paste0("variant", if (length(chosen) > 1) "s", " ", enumerate(chosen, most))
}

stop_variants <- function(name, fault, variants, which, remedy) {
  stop_h2d2(
    "bad_argument", "`", name, "` ", fault, " for ",
    name_variants(variants, which), ". ", remedy
  )
}

# A numeric vector, keeping the names of a one-column table or matrix.
as_numeric_vector <- function(x, name) {
  is_table <- is.data.frame(x) || (isS4(x) && inherits(x, "Matrix"))
  if (is_table && min(dim(x)) == 1) x <- as.matrix(x)
  if (is.array(x) && sum(dim(x) > 1) <= 1) {
    x <- stats::setNames(c(x), dimnames(x)[[which.max(dim(x))]])
  }
  if (!is.numeric(x) || !is.null(dim(x))) {
    stop_argument(name, "a numeric vector", x)
  }
  stats::setNames(as.double(x), names(x))
}

# One value for each variant, in their order. `recycle` allows one for all.
as_per_variant <- function(x, name, variants, recycle = FALSE) {
  x <- as_numeric_vector(x, name)
  if (recycle && length(x) == 1) {
    return(rep(unname(x), length(variants)))
  }
  if (length(x) != length(variants) && !names_all(names(x), variants)) {
    stop_h2d2(
      "bad_argument", "`", name, "` has ", count_of(length(x), "value"),
      " for ", count_of(length(variants), "variant"), ". Give ",
      if (recycle) "one value, or ", "one for each variant."
    )
  }
  unname(x[match_variants(variants, names(x), length(x), name)])
}

# Whether the variants can be picked from a longer input by name.
names_all <- function(labels, variants) {
  !isTRUE(attr(variants, "numbered")) && !is.null(labels) &&
    !anyNA(locate_names(variants, labels))
}

check_positive <- function(x, name, variants, remedy) {
  bad <- !is.finite(x) | x <= 0
  if (any(bad)) {
    stop_variants(name, "is not a positive number", variants, bad, remedy)
  }
}

# Variant names, with positions standing in for absent ones.
variant_names <- function(given, count) {
  numbers <- as.character(seq_len(count))
  if (is.null(given)) {
    return(structure(numbers, numbered = TRUE))
  }
  ifelse(is.na(given) | given == "", numbers, given)
}

# Where each variant is among `count` entries named `labels`. Only the lack of
# names, or names that merely number the entries, leave the order as it is.
match_variants <- function(variants, labels, count, name) {
  in_order <- seq_len(count)
  unnamed <- is.null(labels) || isTRUE(attr(variants, "numbered"))
  if (unnamed || is_same_naming(c(variants), labels)) {
    return(in_order)
  }
  at <- locate_names(variants, labels)
  is_numbered <- is_numbering(labels) | is_numbering(variants)
  if (all(is_numbered, is.na(at), count == length(variants))) {
    return(in_order)
  }
  unmatched <- is.na(at) | duplicated(at) |
    labels[at] %in% labels[duplicated(labels)]
  if (any(unmatched)) {
    stop_variants(
      name, paste0("has other names (such as ", labels[1], "), and no single ",
                   "match"), variants, unmatched,
      paste0("Give every input the same unique variant names or, if their ",
             "order is surely the same, drop the names with unname().")
    )
  }
  at
}

# read.table() and data.frame() mangle names such as 1:234, and repeated ones.
is_same_naming <- function(variants, labels) {
  if (length(variants) != length(labels)) {
    return(FALSE)
  }
  given <- !labels %in% c(NA, "", ".") & variants != seq_along(variants)
  all((variants == labels)[given]) || identical(
    make.names(variants, unique = TRUE), make.names(labels, unique = TRUE)
  )
}

# V1, V2, ..., or the row names that a subset of a table keeps.
is_numbering <- function(labels) {
  all(grepl("^[VX]?[0-9]+$", labels)) &&
    !is.unsorted(as.numeric(sub("^[VX]", "", labels)), strictly = TRUE)
}

# match() for IDs that may differ in case, punctuation and "chr", and in that
# one of them ends in alleles. rs1_A_G is not rs1_G_A, whose sign may differ.
locate_names <- function(variants, labels) {
  at <- match(variants, labels)
  if (!anyNA(at)) {
    return(at)
  }
  stem <- function(x) sub("(_([ACGT]+|I|D)){1,2}$", "", x)
  once <- function(x, table) {
    match(x, table, incomparables = table[duplicated(table)])
  }
  ours <- spell_names(variants)
  theirs <- spell_names(labels)
  data.table::fcoalesce(at, once(ours, theirs), once(ours, stem(theirs)),
                        once(stem(ours), theirs))
}

spell_names <- function(x) {
  x <- gsub("[^A-Z0-9]+", "_", toupper(as_utf8(x)))
  sub("_B3[78]$", "", sub("^(CHR|X(?=[0-9]))", "", x, perl = TRUE))
}
