# The paper's regression: log heritability by least squares, over the tags.
paper_regression <- function(variants, features, h2, se) {
  tag_row <- tag_rows(variants)
  tags <- which(tag_row == seq_along(h2) & h2 > 0)
  features <- lapply(features, union_by, match(tag_row, tags), length(tags))
  columns <- c(list("(Intercept)" = rep(TRUE, length(tags))),
               frequency_and_ld(variants[tags, ]), features)
  response <- log(h2[tags])
  rows <- complete_rows(columns, "tag")
  blocks <- split(rows, independent_blocks(variants)[tags[rows]])
  if (se == "block" && length(blocks) < 5) {
    stop_h2d2(
      "few_blocks", "Standard errors by block need at least 5 regions, but ",
      "`x` has ", length(blocks), ". Use a run over more regions, or ",
      "se = \"ordinary\", whose p-values are too small under LD."
    )
  }
  model <- least_squares(columns, response, rows)
  errors <- switch(
    se,
    block = jackknife_errors(model, response, blocks),
    ordinary = model[c("se", "df")]
  )
  structure(coefficient_table(model$estimate, errors$se, errors$df),
            variants = length(rows))
}

# Solves by a QR decomposition that is updated a slice of rows at a time, so it
# is as accurate as lm() and drops the same collinear columns.
least_squares <- function(columns, response, rows) {
  triangle <- NULL
  for (slice in split(rows, (seq_along(rows) - 1L) %/% 2000L)) {
    stacked <- rbind(triangle, design_rows(c(columns, list(response)), slice))
    triangle <- qr.R(qr(stacked, tol = 0))
  }
  last <- ncol(triangle)
  fit <- stats::lm.fit(triangle[, -last, drop = FALSE], triangle[, last])
  kept <- !is.na(fit$coefficients)
  inform_collinear(names(columns)[!kept])
  rank <- seq_len(fit$rank)
  # design %*% whitener has orthonormal columns.
  whitener <- backsolve(qr.R(fit$qr)[rank, rank, drop = FALSE], diag(fit$rank))
  df <- length(rows) - fit$rank
  list(
    columns = columns[kept], whitener = whitener, df = df,
    estimate = stats::setNames(fit$coefficients, names(columns))[kept],
    se = sqrt(rowSums(whitener^2) * sum(fit$residuals^2) / df)
  )
}

# Leave-one-block-out errors (CR3). The degrees of freedom are the effective
# number of blocks, less one, given each block's share of a term's information.
jackknife_errors <- function(model, response, blocks) {
  whitener <- model$whitener
  terms <- ncol(whitener)
  variance <- rowSums(whitener^2)
  # The excess over 1 keeps the inverse finite when one block alone has a term.
  whole <- diag(1 + 1e-9, terms)
  squared_shift <- squared_share <- 0
  for (rows in blocks) {
    design <- design_rows(model$columns, rows)
    residual <- response[rows] - design %*% model$estimate
    gram <- crossprod(whitener, sparse_crossprod(design) %*% whitener)
    score <- crossprod(whitener, crossprod(design, residual))
    without <- whitener %*% solve(whole - gram)
    lost <- rowSums(without * whitener) > 1e6 * variance
    squared_shift <- squared_shift + replace(without %*% score, lost, NA)^2
    share <- rowSums(whitener %*% gram * whitener) / variance
    squared_share <- squared_share + share^2
  }
  list(se = sqrt(drop(squared_shift)), df = pmax(1 / squared_share - 1, 1))
}
