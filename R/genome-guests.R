# Long-range LD can carry one signal into several regions, and each would give
# it a set. So a region is fitted together with its guests: the variants of
# other regions that share one of its signals.

# A variant takes part in a signal from this |z|.
least_linked_z <- 4

# The base pairs over which weak LD is looked at.
leak_reach <- 1e6

# For each region, the rows of `variants` that are its guests.
find_guests <- function(variants, regions, shared) {
  spans <- region_spans(regions, variants)
  strong <- lapply(seq_len(nrow(regions)), function(i) {
    rows <- seq(spans$first[i], length.out = spans$last[i] - spans$first[i] + 1)
    strongest_rows(rows, variants$z)
  })
  people <- panel_size(shared$panel)
  is_exact <- isFALSE(shared$settings$R_finite) ||
    identical(shared$settings$R_finite, Inf)
  shares <- function(hosts, others, ld_among_rows) {
    r <- ld_among_rows(c(hosts, others))
    r <- r[length(hosts) + seq_along(others), seq_along(hosts), drop = FALSE]
    shares_signal(r, variants$z[others], variants$z[hosts], people)
  }
  guests <- vector("list", nrow(regions))
  for (here in rows_by_chromosome(regions$chr)) {
    here <- here[lengths(strong[here]) > 0]
    if (length(here) < 2) next
    ld_among_rows <- ld_source(shared$panel)$signal_ld(
      variants, strong[here], take_rows(spans, here),
      shared$settings$control$threads
    )
    leads <- lapply(strong[here], function(rows) {
      rows[distinct_signals(ld_among_rows(rows))]
    })
    home <- rep(here, lengths(leads))
    leads <- unlist(leads)
    z <- variants$z[leads]
    ld <- ld_among_rows(leads)
    linked <- shares_signal(ld, z, z, people)
    for (i in here) {
      outside <- function(near) {
        rows <- unique(unlist(strong[unique(near)]))
        rows[rows < spans$first[i] | rows > spans$last[i]]
      }
      rows <- outside(home[rowSums(linked[, home == i, drop = FALSE]) > 0])
      if (length(rows)) {
        rows <- rows[rowSums(shares(leads[home == i], rows, ld_among_rows)) > 0]
      }
      # Without its proxies, such a lead would look like a wrong score.
      top <- match(i, home)
      looming <- could_leak(ld[, top], z, variants$pos[leads], top, people)
      if (is_exact) {
        own <- spans$first[i]:spans$last[i]
        looming <- looming | does_leak(leads, own, variants, ld_among_rows)
      }
      proxies <- outside(home[looming])
      if (length(proxies)) {
        r <- ld_among_rows(c(leads[top], proxies))[-1, 1]
        rows <- union(rows, proxies[r != 0])
      }
      guests[i] <- list(rows)
    }
  }
  guests
}

# Up to `most` of the rows that take part in a signal, the strongest first.
strongest_rows <- function(rows, z, most = 250) {
  rows <- rows[which(abs(z[rows]) > least_linked_z)]
  utils::head(rows[order(-abs(z[rows]))], most)
}

# Up to `most` of these variants, in order, each distinct from those before it.
distinct_signals <- function(R, most = 20) {
  tag <- choose_tags(cpp_view_matrix(R), numeric(ncol(R)), threshold = 0.7)
  utils::head(unique(tag), most)
}

beyond_chance <- function(r, people) abs(r) > 5 / sqrt(people)

# Whether each variant (rows of `r`) would account for a third of each host's
# z-score, through LD that is not the panel's noise.
shares_signal <- function(r, z, host_z, people) {
  beyond_chance(r, people) & r * outer(z, host_z, "/") > 1 / 3
}

# Whether each variant within a megabase could give the `host` its z-score
# through LD too weak for the panel to see. `r` is zero beyond stored LD.
could_leak <- function(r, z, pos, host, people) {
  r != 0 & abs(pos - pos[host]) < leak_reach &
    2 * abs(z) / sqrt(people) > abs(z[host])
}

# Exact LD has no noise, so however weak it is, it carries a signal into a
# region's scores, where it would pass for error in the LD. Whether each of the
# `leads` nearby adds 5% to the variance of the scores of `rows`. A null score's
# variance already holds the 1 / n that r^2 has by chance.
does_leak <- function(leads, rows, variants, ld_among_rows) {
  ends <- variants$pos[range(rows)]
  pos <- variants$pos[leads]
  leaks <- !leads %in% rows & pos > ends[1] - leak_reach &
    pos < ends[2] + leak_reach
  near <- leads[leaks]
  if (length(near)) {
    probes <- rows[spaced_rows(length(rows), 100)]
    r <- ld_among_rows(c(near, probes))[-seq_along(near), seq_along(near)]
    excess <- colMeans(matrix(r^2, length(probes))) - 1 / variants$n[near]
    leaks[leaks] <- variants$z[near]^2 * excess > 0.05
  }
  leaks
}

# A region's result without its guests, which are its last `variants`. A set is
# kept by the region that holds its strongest member, and the other regions'
# members are listed as `visitors`.
part_from_guests <- function(variants, sets, task) {
  guests <- task$guests
  count <- length(variants$z) - length(guests)
  is_guest <- !is_host(variants$z, length(guests))
  ranked <- order(-abs(variants$z), task$variants$index)
  strongest <- ranked[match(seq_along(sets$cl), variants$cs[ranked])]
  kept <- which(!is_guest[strongest])
  variants$cs <- match(variants$cs, kept)
  # Pruning may have made a guest the tag of one of the region's variants.
  foreign <- which(variants$tag > count)
  if (length(foreign)) variants$tag[foreign] <- foreign
  visiting <- !is.na(variants$cs[is_guest])
  list(
    variants = lapply(variants, `[`, !is_guest), sets = lapply(sets, `[`, kept),
    visitors = list(row = guests[visiting],
                    cs = variants$cs[is_guest][visiting])
  )
}

# Gives visitors the name of their set. `rows` are the study's rows that `cs`
# stands for, and `prefixes` start the names of each region's sets.
label_guests <- function(cs, rows, results, prefixes) {
  for (i in seq_along(results)) {
    visitors <- results[[i]]$visitors
    if (length(visitors$row) == 0) next
    at <- match(visitors$row, rows)
    cs[at] <- fill_gaps(cs[at], paste0(prefixes[i], visitors$cs))
  }
  cs
}
