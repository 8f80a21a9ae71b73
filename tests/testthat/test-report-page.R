report_of <- function(run, ...) {
  testthat::skip_if_not(capabilities("png"))
  file <- withr::local_tempfile(fileext = ".html")
  write_report(run, file, ...)
  paste(readLines(file, encoding = "UTF-8"), collapse = "\n")
}

matches <- function(pattern, text) {
  regmatches(text, gregexec(pattern, text, perl = TRUE))[[1]]
}

# The name, figure and rows of a region's page.
region_page <- function(page, number) {
  packed <- matches(sprintf("id=\"region-%s\">([^<]*)", number), page)[2]
  bytes <- memDecompress(base64enc::base64decode(packed), "gzip")
  strsplit(rawToChar(bytes), "\f")[[1]]
}

test_that("each set links to its region's figure and members", {
  run <- example_run()
  page <- report_of(run)
  links <- matches("<a href=\"#region-([0-9]+)\">(CS:[^<]*)", page)
  expect_equal(links[3, ], run$sets$cs)
  for (i in seq_len(nrow(run$sets))) {
    parts <- region_page(page, links[2, i])
    members <- run$variants[run$variants$cs %in% run$sets$cs[i], ]
    expect_equal(parts[1], run$sets$region[i])
    expect_setequal(matches("<tr><td>[^<]*<td>([^<]*)", parts[3])[2, ],
                    members$variant)
    # The dots of the upper panel are the members, to within a unit.
    dots <- matches("M([0-9]+) ([0-9]+)",
                    matches("class=member [^>]*", parts[2])[1])
    members <- members[members$observed, ]
    expect_lt(max(abs(resid(lm(as.numeric(dots[2, ]) ~ members$pos)))), 1)
    expect_lt(max(abs(resid(lm(as.numeric(dots[3, ]) ~ log(members$p))))), 1)
    expect_match(parts[2], run$sets$lead[i], fixed = TRUE)
  }
  expect_false(grepl("(href|src)=\"(?!#|data:)|url\\(|<dd>NA<", page,
                     perl = TRUE))
  expect_length(matches("id=\"region-", report_of(run, max_regions = 1)), 1)
})

test_that("it opens with the warnings, and says how the run was made", {
  noisy_gwas <- function() {
    warning("Something <odd>.")
    example_gwas()
  }
  run <- suppressWarnings(quietly(h2d2_gwas(
    noisy_gwas(), example_path("eur.bed"), example_regions[3, ], n = 1e5,
    min_maf = 0.02, control = h2d2_control(max_sweeps = 4), seed = 77
  )))
  page <- report_of(run)
  first <- matches("(?s)<section.*?</section>", page)[1]
  expect_match(first, "Needs attention.*Something &lt;odd&gt;.*not converged")
  facts <- matches("<dt>([^<]*)</dt>\\s*<dd>([^<]*)", page)
  facts <- setNames(facts[3, ], facts[2, ])
  expect_equal(
    unname(facts[c("reference", "n", "seed", "version of h2d2r", "min_maf",
                   "coverage")]),
    c(example_path("eur.bed"), "100,000", "77",
      format(packageVersion("h2d2r")), "0.02", "0.95")
  )
  columns <- matches("<button>([a-z_0-9]+)<", page)[2, ]
  expect_equal(setdiff(c("pip", columns), names(facts)), character())
})

test_that("users' text stays text", {
  name <- "</script><b>A&B\u00e9"
  run <- example_run(regions = cbind(example_regions[3, ], name))
  run$variants$variant <- run$variants$tag <- paste0("<b>", run$variants$tag)
  page <- report_of(run, title = "p < 1")
  expect_false(grepl("<b>", page, fixed = TRUE))
  expect_match(page, "&lt;/script&gt;&lt;b&gt;A&amp;B\u00e9", fixed = TRUE)
  expect_match(page, "<h1>p &lt; 1</h1>", fixed = TRUE)
  # The script sets the first part as text, and the others as HTML.
  html <- region_page(page, 1)[2:3]
  expect_equal(grepl("<b>", html, fixed = TRUE), c(FALSE, FALSE))
  expect_match(html, "&lt;b&gt;22_", fixed = TRUE)
})

test_that("a run with nothing to show says so", {
  page <- report_of(example_run(regions = example_regions[2, ]))
  expect_match(page, "0 credible sets.*no warning")
})
