describe_value <- function(x) {
  if (is.null(x)) {
    "NULL"
  } else if (inherits(x, "h2d2_joint")) {
    "a joint fit"
  } else if (is.atomic(x) && length(x) == 1 && !is.object(x)) {
    if (is.double(x)) paste(as_text(x)) else deparse(unname(x))
  } else {
    kind <- paste0(class(x)[1], if (is.vector(x) && is.atomic(x)) " vector")
    size <- if (length(dim(x)) > 1) {
      paste(dim(x), collapse = " by ")
    } else {
      paste("length", length(x))
    }
    paste(if (grepl("^[aeiou]", kind)) "an" else "a", kind, "of", size)
  }
}

check_given <- function(names, frame = parent.frame()) {
  is_missing <- function(name) eval(call("missing", as.name(name)), frame)
  absent <- Filter(is_missing, names)
  if (length(absent)) {
    stop_h2d2(
      "bad_argument", "Give ", enumerate(paste0("`", absent, "`")),
      ": there is no default."
    )
  }
}

stop_argument <- function(name, wanted, x) {
  stop_h2d2(
    "bad_argument", "`", name, "` must be ", wanted, ", not ",
    describe_value(x), ".",
    if (inherits(x, "h2d2_joint")) {
      paste(" A joint fit has each study's results in as.data.frame(fit) and",
            "`fit$effects`, and h2d2_rss() fits one study alone.")
    }
  )
}

# One finite number in the given range. `open` excludes the range's ends.
check_number <- function(x, lower = -Inf, upper = Inf, open = FALSE,
                         whole = FALSE, name = deparse(substitute(x))) {
  valid <- is.numeric(x) && length(x) == 1 && is.finite(x) &&
    all(x >= lower, x <= upper, !open | !x %in% c(lower, upper),
        !whole | x == round(x))
  if (!valid) {
    bounds <- paste(
      if (open) c("above", "below") else c("at least", "at most"),
      as_text(signif(c(lower, upper), 10))
    )[is.finite(c(lower, upper))]
    kind <- if (whole) "one whole number" else "one number"
    wanted <- paste(c(kind, if (length(bounds)) enumerate(bounds)),
                    collapse = ", ")
    stop_argument(name, wanted, x)
  }
  invisible(x)
}

check_flag <- function(x, name = deparse(substitute(x))) {
  if (!isTRUE(x) && !isFALSE(x)) stop_argument(name, "TRUE or FALSE", x)
  invisible(x)
}

# Like match.arg(), with an error that names the argument.
check_choice <- function(x, choices, name = deparse(substitute(x))) {
  if (identical(x, choices)) {
    return(choices[1])
  }
  if (!is.character(x) || length(x) != 1 || !x %in% choices) {
    quoted <- paste0("\"", choices, "\"", collapse = ", ")
    stop_argument(name, paste("one of", quoted), x)
  }
  x
}

# An upper limit, which Inf switches off.
check_ceiling <- function(x, lower, name = deparse(substitute(x))) {
  if (identical(x, Inf)) x else check_number(x, lower, name = name)
}

check_string <- function(x, name = deparse(substitute(x))) {
  if (!is.character(x) || length(x) != 1 || is.na(x)) {
    stop_argument(name, "one string", x)
  }
}

check_dots <- function(dots, caller, unneeded = character()) {
  given <- names(dots) %||% character(length(dots))
  if (any(given == "")) {
    stop_h2d2(
      "bad_argument", caller, "() got an unnamed argument after its leading ",
      "ones. Give it by name; see ?", caller, "."
    )
  }
  unknown <- setdiff(given, unneeded)
  if (length(unknown)) {
    stop_h2d2(
      "bad_argument", caller, "() has no argument ",
      enumerate(paste0("`", unknown, "`")), ". See ?", caller, "."
    )
  }
  if (length(given)) {
    inform_h2d2(
      "unneeded", "Ignoring ", enumerate(paste0("`", given, "`"), 10),
      ": h2-D2 does not need ", if (length(given) > 1) "them." else "it."
    )
  }
}
