# What a run keeps of how it was made.
start_record <- function(seed) {
  if (!is.null(seed)) check_number(seed, 0, .Machine$integer.max, whole = TRUE)
  list2env(list(
    version = unname(getNamespaceVersion("h2d2r")),
    seed = as.integer(seed %||% draw_seeds(1)), warnings = character()
  ))
}

# Evaluates `code`. The record gains the calling function's arguments that are
# named in `inputs`, and the warnings of both.
recording <- function(record, inputs, code, frame = parent.frame()) {
  withCallingHandlers({
    record$inputs <-
      unlist(sapply(inputs, describe_input, frame, simplify = FALSE))
    code
  }, warning = function(w) {
    record$warnings <- union(record$warnings, conditionMessage(w))
  })
}

# The paths that an argument holds, or else what was typed for it.
describe_input <- function(name, frame) {
  value <- eval(as.name(name), frame)
  typed <- do.call(substitute, list(as.name(name), frame))
  if (is.null(value)) {
    NULL
  } else if (is.vector(value) && is.atomic(value)) {
    enumerate(value)
  } else if (is_study_list(value) && all(vapply(value, is.character, NA))) {
    enumerate(paste(names(value), vapply(value, enumerate, "")), max_studies)
  } else if (is.language(typed)) {
    deparse(typed, 500, nlines = 1)
  } else {
    describe_value(value)
  }
}
