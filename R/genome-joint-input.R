# What h2d2_gwas() and h2d2_qtl() do differently for several studies, before any
# region is fitted.

# The part of `shared` that joint runs of both kinds have.
joint_shared <- function(kind, studies, settings, overlap, sharing) {
  names <- names(studies)
  refuse_single_settings(settings)
  joint_options(settings, names, paste0("h2d2_", kind))
  shared <- list(kind = kind, studies = studies, settings = settings)
  if (!is.null(overlap)) shared$overlap <- as_overlap(overlap, names)
  are_traits <- kind == "gwas" && all(same_reference(shared) == 1)
  shared$learns <- !inherits(sharing, "h2d2_sharing")
  shared$sharing <-
    as_sharing(sharing %||% if (are_traits) "traits" else "ancestries", names)
  shared
}

# What else must be the same for a joint run to resume.
joint_inputs <- function(shared) {
  if (!is.null(shared$studies)) {
    list(studies = lapply(shared$studies, function(own) {
      own$settings <- decisive_settings(own$settings)
      own[names(own) != "panel"]
    }), overlap = shared$overlap, sharing = shared[c("sharing", "learns")])
  }
}

refuse_single_settings <- function(settings) {
  single <- c("prune", "dentist", "case_fraction", "prevalence")
  given <- Filter(function(x) length(x) && !isFALSE(x), settings)
  given <- intersect(single, names(given))
  if (length(given)) {
    stop_h2d2("bad_argument", "`", given[1], "` is for one study. Leave it ",
              "out of a run of several.")
  }
}

joint_gwas_shared <- function(panels, settings, overlap, sharing) {
  is_own <- seq_along(settings) %in%
    which(names(settings) %in% c("R_finite", "z_method"))
  common <- gwas_settings(settings[!is_own], NULL)
  studies <- Map(function(panel, study) {
    own <- own_arguments(settings[is_own], study, names(panels))
    list(panel = panel["files"],
         settings = in_study(study, gwas_settings(c(common, own), panel)))
  }, panels, names(panels))
  joint_shared("gwas", studies, common, overlap, sharing)
}

# The state of a joint GWAS. `genome` also has the variants outside `regions`,
# which tell the overlap.
joint_gwas_state <- function(sumstats, n, panels, qc, shared, exclude, regions,
                             prior_weights) {
  studies <- names(panels)
  sumstats <- stats::setNames(as.list(sumstats), studies)
  states <- usable_studies(studies, function(study) {
    own <- shared$studies[[study]]
    size <- own_arguments(list(n = n), study, studies)$n
    table <- as_study(sumstats[[study]], size, several = TRUE)
    if (!is.null(table[["trait"]])) {
      stop_h2d2("bad_argument", "It holds several traits, and a study of a ",
                "joint run has one. Give the rows of one trait.")
    }
    filters <- c(qc[!names(qc) %in% studies], qc[[study]])
    filters <- filters[!duplicated(names(filters), fromLast = TRUE)]
    whole <- gwas_variants(table, panels[[study]], filters, own$settings) |>
      drop_excluded(exclude, panels[[study]])
    state <- drop_outside(whole, regions)
    check_panel_suits(state$variants, own, NULL)
    c(state, list(genome = whole$variants))
  })
  united <- function(part) {
    with_strongest_z(unite_variants(lapply(states, `[[`, part),
                                    same_reference(shared)))
  }
  variants <- united("variants")
  state <- weigh_union(mark_lost(variants, states), states, prior_weights)
  if (is.null(shared$overlap)) {
    state$genome <- if (is.null(regions)) variants else united("genome")
  }
  state
}

# Marks the variants that a study's reference lacks as `lost`, if the study has
# a signal there or dropped them for their missing calls. A weak score is no
# reason: its variant is mostly just rare.
mark_lost <- function(variants, states) {
  for (k in which(lengths(states) > 0)) {
    qc <- states[[k]]$qc
    has_signal <- abs(qc$z) > least_linked_z & qc$reason != "rare in the panel"
    qc <- take_rows(qc, which(has_signal |
                                qc$reason == "too many missing calls"))
    variants[[own_column("lost", k)]] <-
      is_recorded(variants, qc) & is.na(variants[[own_column("index", k)]])
  }
  variants
}

# As mark_lost(), for QTL. A study's genotypes may be an array or a filtered
# file, so only a variant that they show to be rare is taken not to vary.
mark_ungenotyped <- function(variants, states) {
  for (k in which(lengths(states) > 0)) {
    qc <- states[[k]]$qc
    is_rare <- is_recorded(variants, take_rows(qc, qc$reason == "low MAF"))
    variants[[own_column("lost", k)]] <-
      !is_rare & is.na(variants[[own_column("index", k)]])
  }
  variants
}

is_recorded <- function(variants, qc) {
  site <- c("chr", "pos")
  variants$variant %in% qc$id | !is.na(match_rows(variants[site], qc[site]))
}

with_strongest_z <- function(variants) {
  z <- as.matrix(variants[startsWith(names(variants), own_column("z", ""))])
  variants$z <- z[strongest_scores(z)]
  variants$unmeasured <- ifelse(is.na(variants$z), "in no study", NA)
  variants
}

weigh_union <- function(variants, states, prior_weights) {
  state <- add_prior_weights(list(variants = variants, qc = empty_qc()),
                             prior_weights)
  state$qc <- joint_qc(states, state$qc)
  state
}

# The LD of individual data is exact.
joint_qtl_shared <- function(own, settings, overlap, sharing) {
  exact <- utils::modifyList(list(R_mismatch = "none", polygenic = TRUE),
                             settings)
  joint_shared("qtl", lapply(own, c, list(settings = exact)), settings, overlap,
               sharing)
}

# What tells the references from others when a run resumes.
reference_fingerprint <- function(variants, panels, shared) {
  if (is.null(shared$studies)) {
    return(ld_source(panels[[1]])$fingerprint(variants$index))
  }
  lapply(seq_along(panels), function(k) {
    index <- stats::na.omit(variants[[own_column("index", k)]])
    if (length(index)) ld_source(panels[[k]])$fingerprint(c(index))
  })
}

# Regions that suit every reference. Stored matrices leave no choice of cuts.
default_regions <- function(variants, panels, shared, folder) {
  threads <- shared$settings$control$threads
  if (is.null(shared$studies)) {
    return(ld_source(panels[[1]])$blocks(variants, threads, folder))
  }
  if (length(used_stores(variants, shared))) {
    return(common_stretches(variants, shared))
  }
  find_blocks(panels, take_rows(variants, is_measured(variants)), threads,
              folder = folder, extent = variants)
}

used_stores <- function(variants, shared) {
  panels <- lapply(shared$studies, `[[`, "panel")
  is_used <- own_column("z", seq_along(panels)) %in% names(variants)
  Filter(is_store, panels[is_used])
}

# The chromosomes, cut wherever any store's matrices meet.
common_stretches <- function(variants, shared) {
  cuts <- stack_tables(lapply(used_stores(variants, shared), function(store) {
    parts <- store$files
    list(chr = rep(parts$chr, 2), pos = c(parts$from, parts$to + 1))
  }))
  ends <- take_rows(variants[c("chr", "pos")],
                    !duplicated(variants$chr, fromLast = TRUE))
  cuts <- sort_by_position(distinct_rows(stack_tables(list(
    cuts, replace(ends, "pos", 1), replace(ends, "pos", ends$pos + 1)
  ))))
  inner <- which(duplicated(cuts$chr, fromLast = TRUE))
  filled_regions(data.frame(chr = cuts$chr[inner], start = cuts$pos[inner],
                            end = cuts$pos[inner + 1] - 1), variants)
}

# A region's guests are those that it has in any study.
joint_guests <- function(variants, regions, shared) {
  guests <- vector("list", nrow(regions))
  for (k in seq_along(shared$studies)) {
    view <- study_view(variants, k)
    if (!nrow(view)) next
    own <- shared$studies[[k]]
    own$panel <- turned_reference(own, view)
    guests <- Map(function(known, rows) union(known, view$row[rows]), guests,
                  find_guests(view, regions, own))
  }
  guests
}

# As qtl_state(), for several studies. The rows of `traits` are each one's
# samples in turn, and a phenotype that it lacks is NA there.
joint_qtl_state <- function(panels, phenotypes, covariates, window, filters,
                            prior_weights) {
  studies <- names(panels)
  phenotypes <- stats::setNames(as.list(phenotypes), studies)
  is_each <- is_study_list(covariates) ||
    is.character(covariates) && !is.matrix(covariates)
  parts <- usable_studies(studies, function(study) {
    if (is_each) {
      covariates <- own_arguments(list(covariates = covariates), study,
                                  studies)$covariates
    }
    qtl_state(panels[[study]], phenotypes[[study]], covariates, window, filters)
  })
  regions <- stack_tables(lapply(parts, `[[`, "regions"))
  if (sum(lengths(parts) > 0) > 1 && !anyDuplicated(regions$region)) {
    stop_h2d2(
      "bad_argument", "No phenotype is in two studies: they have IDs such as ",
      enumerate(unlist(lapply(parts, function(x) x$regions$region[1]))),
      ". Name a phenotype in the same way in each."
    )
  }
  regions <- span_phenotypes(regions)
  counts <- vapply(parts, function(part) length(part$own$samples), 0L)
  own <- Map(function(part, panel, before, count) {
    c(part$own, list(panel = panel["files"], rows = before + seq_len(count),
                     ids = panel$samples$iid[part$own$samples]))
  }, parts, panels, cumsum(counts) - counts, counts)
  traits <- do.call(rbind, lapply(Filter(length, parts), function(part) {
    part$traits[, match(regions$region, part$regions$region), drop = FALSE]
  }))
  variants <- unite_variants(lapply(parts, `[[`, "variants"), seq_along(parts))
  c(weigh_union(mark_ungenotyped(variants, parts), parts, prior_weights),
    list(regions = regions, traits = traits, own = own))
}

# One window for each phenotype, which spans those that the studies give it.
span_phenotypes <- function(regions) {
  first <- match(regions$region, regions$region)
  strays <- regions$region[regions$chr != regions$chr[first]]
  if (length(strays)) {
    stop_h2d2("bad_column", "The studies put phenotype ", enumerate(strays),
              " on different chromosomes. Give it one position.")
  }
  regions$start <- stats::ave(regions$start, first, FUN = min)
  regions$end <- stats::ave(regions$end, first, FUN = max)
  take_rows(regions, unique(first))
}
