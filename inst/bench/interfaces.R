# The CPU time, on one thread, of every export, S3 method and command at one
# size of input and at ten times that. It stops if the calls leave one of them
# out. Needs PLINK 1.9 and susieR.
#
#   Rscript inst/bench/interfaces.R [pattern] [seed]
#
# The pattern picks calls by "group: call", as in '^run: plot' or 'harmonize'.
source("inst/bench/common.R")
source("inst/bench/random-inputs.R")
source("inst/bench/interfaces-calls.R")
pattern <- c(commandArgs(TRUE), "")[1]
seed <- as.integer(c(commandArgs(TRUE)[-1], 1)[1])
options(h2d2r.threads = 1)
data.table::setDTthreads(1)

check_coverage <- function(calls) {
  namespace <- parseNamespaceFile("h2d2r", dirname(find.package("h2d2r")))
  methods <- paste0(namespace$S3methods[, 1], ".", namespace$S3methods[, 2])
  usage <- readLines(system.file("scripts/h2d2.R", package = "h2d2r"))
  commands <- regmatches(usage, regexpr("(?<=h2d2.R )\\S+", usage, perl = TRUE))
  scripts <- Filter(function(call) call[[1]] == "script", calls)
  absent <- c(
    setdiff(c(namespace$exports, methods),
            c(names(calls), all.names(as.expression(calls)))),
    setdiff(commands, lapply(scripts, `[[`, 2))
  )
  if (length(absent)) stop("No call times ", toString(absent), ".")
}

# A group's inputs at one size. Each is made when first needed, from a seed of
# its own, so a call gets the same input whatever else is run. Methods are found
# by their full names.
input_frame <- function(inputs, size) {
  frame <- list2env(list(size = size), parent = asNamespace("h2d2r"))
  Map(function(name, code, own) {
    delayedAssign(name, withr::with_seed(own, eval(code, frame)),
                  assign.env = frame)
  }, names(inputs), inputs, 1000 * seed + seq_along(inputs))
  frame
}

# The mean CPU seconds of a call, which is repeated for `least` seconds, and the
# part of them that R spent on collecting garbage.
time_call <- function(call, frame, least) {
  mget(intersect(all.vars(call), names(frame)), frame)
  used <- function() c(all = sum(proc.time()[-3]), gc = sum(gc.time()[1:2]))
  started <- used()
  count <- 0
  while (count == 0 || (used() - started)[["all"]] < least) {
    set.seed(seed)
    eval(call, frame)
    count <- count + 1
  }
  (used() - started) / count
}

time_group <- function(name, group) {
  labels <- vapply(group$calls, deparse1, "")
  wanted <- grepl(pattern, paste0(name, ": ", labels))
  if (!any(wanted)) {
    return(NULL)
  }
  time_calls <- function(frame, least) {
    vapply(group$calls[wanted], time_call, numeric(2), frame, least)
  }
  frame <- input_frame(group$inputs, group$sizes[1])
  time_calls(frame, 0) # loads packages
  small <- time_calls(frame, 0.15)
  cat("\n", name, ": ", paste(group$sizes, collapse = " and "), " ", group$unit,
      "\n", sep = "")
  lines <- sprintf("%-58.58s %6.3f", labels[wanted], small["all", ])
  if (length(group$sizes) == 2) {
    frame <- input_frame(group$inputs, group$sizes[2])
    large <- time_calls(frame, 0.15)
    working <- function(x) x["all", ] - x["gc", ]
    lines <- sprintf(
      "%s %6.3f %5.1fx (%4.1fx less gc)", lines, large["all", ],
      large["all", ] / small["all", ], working(large) / working(small)
    )
  }
  writeLines(lines)
}

check_coverage(do.call(c, lapply(unname(groups), `[[`, "calls")))
print_platform()
grDevices::png(tempfile(), 1000, 700)
for (name in names(groups)) {
  suppressWarnings(suppressMessages(time_group(name, groups[[name]])))
}
cat("\nIn all:", round(sum(proc.time()[-3])), "s\n")
