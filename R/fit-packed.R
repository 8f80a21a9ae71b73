# Genotypes that h2d2() reads as a matrix of `people` (rows of panel$samples) by
# variants, at two bits a call or sixteen a dosage.
packed_genotypes <- function(panel, index, people, names) {
  size <- panel_size(panel)
  pack <- function(batch) {
    X <- panel_genotypes(panel, batch)
    if (all(X == round(X), na.rm = TRUE)) {
      return(cpp_pack_calls(X))
    }
    # R would let the batches' garbage grow as large as the dosages.
    gc(full = FALSE)
    cpp_pack_dosages(X)
  }
  stored <- if (all(is_bed(panel$files))) {
    list(panel_packed(panel, index))
  } else {
    lapply(batches(index, 8 * size), pack)
  }
  structure(
    list(batches = stored, stored_people = size, people = people,
         names = names),
    class = "h2d2_packed"
  )
}

#' @export
dim.h2d2_packed <- function(x) c(length(x$people), length(x$names))

#' @export
dimnames.h2d2_packed <- function(x) list(NULL, x$names)

keep_people <- function(X, kept) {
  if (!inherits(X, "h2d2_packed")) {
    return(X[kept, , drop = FALSE])
  }
  X$people <- X$people[kept]
  X
}
