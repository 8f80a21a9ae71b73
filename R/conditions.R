# Conditions carry the classes h2d2r_<kind> and h2d2r_<error|warning|message>,
# so that pipelines can catch one kind. `...` is pasted into the text, which is
# never read as cli's markup.
new_condition <- function(kind, type, ..., call = NULL) {
  structure(
    list(message = paste_text(...), call = call),
    class = c(paste0("h2d2r_", c(kind, type)), type, "condition")
  )
}

# Errors and warnings stay one plain line, since a run's tables quote them.
stop_h2d2 <- function(kind, ...) {
  stop(new_condition(kind, "error", ..., call = user_call()))
}

warn_h2d2 <- function(kind, ...) {
  warning(new_condition(kind, "warning", ..., call = user_call()))
}

# cli wraps the first line to the console, and makes a list of any others.
inform_h2d2 <- function(kind, ...) {
  lines <- trimws(strsplit(paste_text(...), "\n", fixed = TRUE)[[1]])
  template <- sprintf("{lines[%d]}", seq_along(lines))
  names(template) <- ifelse(seq_along(lines) == 1, "i", "*")
  text <- cli::format_message(template, list2env(list(lines = lines)))
  message(new_condition(kind, "message", text, "\n"))
}

# The call by which the user entered the package. It has no arguments, which
# can be whole tables.
user_call <- function() {
  parents <- sys.parents()
  callers <- length(parents)
  while (parents[callers[1]] %in% seq_len(callers[1] - 1)) {
    callers <- c(parents[callers[1]], callers)
  }
  # In f(g()), f() runs g() but is not its caller. A handler has no callers, and
  # then the outermost call is taken.
  for (frame in c(callers, seq_along(parents))) {
    name <- public_name(sys.function(frame), sys.frame(frame))
    if (length(name)) {
      return(call(name))
    }
  }
}

# The name by which users call `f`, if it is an export or a method.
public_name <- function(f, frame) {
  package <- topenv()
  if (identical(environment(f), package)) {
    frame$.Generic %||% Find(function(name) identical(package[[name]], f),
                             getNamespaceExports(package))
  }
}

paste_text <- function(...) do.call(paste0, lapply(list(...), as_text))

# Like as.character(), which gives "3e+07" for a round position.
as_text <- function(x) {
  text <- as.character(x)
  if (is.double(x) && !is.object(x)) {
    whole <- which(x == round(x) & x != 0 & abs(x) < 1e15)
    text[whole] <- sprintf("%.0f", x[whole])
  }
  text
}

# "a, b, c and 4 more"
enumerate <- function(items, most = 5) {
  further <- length(items) - most
  items <- c(as_text(utils::head(items, most)),
             if (further > 0) paste(format_count(further), "more"))
  last <- length(items)
  if (last < 2) {
    return(paste(items, collapse = ""))
  }
  paste(paste(items[-last], collapse = ", "), "and", items[last])
}

# "1 variant", "1,200 variants"
count_of <- function(count, noun) {
  paste0(format_count(count), " ", noun, if (count != 1) "s")
}

format_count <- function(count) {
  format(round(count), big.mark = ",", scientific = FALSE, trim = TRUE)
}

require_package <- function(package, purpose) {
  if (!requireNamespace(package, quietly = TRUE)) {
    stop_h2d2(
      "missing_package", "The ", package, " package is needed ", purpose,
      ". Install it with install.packages(\"", package, "\")."
    )
  }
}
