# How well the exported weights predict a locus's genetic value, with and
# without the posterior mean of the polygenic background that they leave out.
library(h2d2r)
set.seed(2)
n <- 2e5
X <- scale(fam118a$X) / sqrt(nrow(fam118a$X) - 1)
R <- crossprod(X)
size <- ncol(X)

# Effects in z units that explain this chi-squared.
explaining <- function(theta, total) theta * sqrt(total / sum((X %*% theta)^2))

one_locus <- function(background) {
  sparse <- replace(numeric(size), sample(size, 2), rnorm(2))
  value <- X %*% (explaining(sparse, 80) + explaining(rnorm(size), background))
  z <- drop(crossprod(X, value + rnorm(nrow(X))))
  fit <- suppressWarnings(h2d2_rss(z, R, n))
  theta <- fit$mean * sqrt(n)
  gamma <- fit$h2_polygenic * n / size
  rest <- gamma * solve(diag(size) + gamma * R, z - R %*% theta)
  c(r2 = cor(X %*% theta, value)^2,
    r2_with_background = cor(X %*% (theta + rest), value)^2,
    slope = sum(X %*% theta * value) / sum((X %*% theta)^2))
}

backgrounds <- c(0, 20, 100, 400)
print(cbind(backgrounds, t(vapply(backgrounds, function(background) {
  rowMeans(replicate(30, one_locus(background)))
}, numeric(3)))), digits = 3)
