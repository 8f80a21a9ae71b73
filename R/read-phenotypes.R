# Aligns phenotypes and covariates to the panel's sample `ids`. Returns
#   phenotypes  region (the phenotype's ID), chr, start and end, from 1
#   samples     the rows of the panel that are used
#   traits      a samples x phenotypes matrix
#   covariates  a samples x covariates matrix, or NULL
qtl_data <- function(phenotypes, covariates, ids, chromosomes = NULL) {
  table <- source_table(phenotypes, "phenotypes")
  keys <- phenotype_keys(names(table))
  listed <- spell_as(names(table)[-keys], ids)
  samples <- which(ids %in% listed)
  check_samples(ids, listed, "phenotypes")
  if (!is.null(covariates)) {
    covariates <- covariate_table(read_covariates(covariates, ids), ids)
    samples <- samples[stats::complete.cases(take_rows(covariates, samples))]
    if (length(samples) < 3) {
      stop_h2d2("bad_samples", "Fewer than 3 samples have genotypes, ",
                "phenotypes and complete covariates.")
    }
    covariates <- design_matrix(take_rows(covariates, samples))
  }
  inform_h2d2(
    "samples", "Using ", format_count(length(samples)), " of the ",
    count_of(length(ids), "genotyped sample"), ", with ",
    count_of(nrow(table), "phenotype"), " and ",
    count_of(ncol(covariates) %||% 0, "covariate"), "."
  )
  columns <- as.list(table)[-keys][match(ids[samples], listed)]
  list(
    phenotypes = phenotype_intervals(table[keys], chromosomes),
    samples = samples,
    traits = unname(do.call(rbind, Map(as_numbers, columns, ids[samples]))),
    covariates = covariates
  )
}

# The columns of the chromosome, start, end and ID: by name, or the first four.
phenotype_keys <- function(names) {
  known <- column_synonyms[c("chr", "start", "end", "phenotype")]
  at <- vapply(known, function(synonyms) {
    columns_like(synonyms, name_key(names))[1]
  }, 0L)
  if (anyNA(at) || all(at[1:3] == 1:3)) 1:4 else at
}

# `listed` in the spelling of `ids`, if it has none of them as it stands: a
# header may be in another case, or have been through read.table()'s make.names.
spell_as <- function(listed, ids) {
  listed <- as_text(listed)
  if (any(listed %in% ids)) {
    return(listed)
  }
  key <- function(x) toupper(make.names(x))
  known <- key(ids)
  at <- match(key(listed), known, incomparables = known[duplicated(known)])
  ifelse(is.na(at), listed, ids[at])
}

check_samples <- function(ids, listed, name) {
  shared <- intersect(ids, listed)
  if (length(shared) < 3) {
    stop_h2d2(
      "bad_samples", "`", name, "` and the genotypes have ",
      count_of(length(shared), "sample"), " in common. The genotypes' IDs are ",
      enumerate(ids, 3), "; `", name, "` has ", enumerate(listed, 3), "."
    )
  }
  repeated <- intersect(shared, c(ids[duplicated(ids)],
                                  listed[duplicated(listed)]))
  if (length(repeated)) {
    stop_h2d2("bad_samples", "Sample IDs must be unique, but the genotypes ",
              "or `", name, "` repeat ", enumerate(repeated), ".")
  }
}

phenotype_intervals <- function(table, chromosomes) {
  ids <- as_text(table[[4]])
  if (!length(ids)) stop_h2d2("bad_column", "`phenotypes` has no rows.")
  if (anyNA(ids) || anyDuplicated(ids)) {
    stop_h2d2(
      "bad_column", "`phenotypes` needs rows that start with the chromosome, ",
      "start, end and a unique ID. Its ID column, `", names(table)[4],
      "`, has missing or repeated values."
    )
  }
  intervals <- closed_intervals(table, "phenotypes", TRUE, chromosomes)
  # Some files give a site as start = end, although BED counts starts from 0.
  intervals$start <- pmin(intervals$start, intervals$end)
  data.frame(region = ids, intervals)
}

# Files are read as text, which keeps sample IDs such as "007" as they are.
read_covariates <- function(covariates, ids) {
  if (is.matrix(covariates)) {
    as.data.frame(covariates)
  } else if (is.character(covariates)) {
    table <- read_table_file(check_file(covariates), text = TRUE)
    if (!has_no_header(table, ids)) {
      return(table)
    }
    table <- read_table_file(covariates, header = FALSE, text = TRUE)
    has_fid <- length(table) > 1 &&
      sum(ids %in% table[[2]]) >= sum(ids %in% table[[1]])
    labels <- c(if (has_fid) "FID", "IID")
    stats::setNames(table, replace(names(table), seq_along(labels), labels))
  } else {
    source_table(covariates, "covariates")
  }
}

# As GCTA writes them: a column of sample IDs is headed by one more.
has_no_header <- function(table, ids) {
  any(vapply(seq_len(min(2, length(table))), function(k) {
    names(table)[k] %in% setdiff(ids, table[[k]]) &&
      sum(ids %in% table[[k]]) > sum(ids %in% names(table))
  }, NA))
}

# A column for each covariate and a row for each of `ids`, NA where not listed.
covariate_table <- function(table, ids) {
  # write.csv() leaves its column of row numbers without a name.
  is_label <- name_key(names(table)) %in% c("fid", "iid") | names(table) == ""
  holders <- c(
    list(names(table)),
    table[order(name_key(names(table)) != "iid")[seq_len(min(2, ncol(table)))]],
    if (.row_names_info(table) > 0) list(row.names(table))
  )
  holders <- lapply(holders, spell_as, ids)
  best <- which.max(vapply(holders, function(x) sum(ids %in% x), 0))
  listed <- holders[[best]]
  check_samples(ids, listed, "covariates")
  columns <- if (best == 1) {
    table <- table[listed %in% ids]
    listed <- listed[listed %in% ids]
    asplit(do.call(cbind, lapply(table, as.vector)), 1)
  } else {
    table[!is_label & !names(table) %in% names(holders)[best]]
  }
  columns <- Map(as_covariate, columns, seq_along(columns))
  take_rows(columns, match(ids, listed))
}

# Numbers with a stray word among them must not become hundreds of categories.
as_covariate <- function(x, number) {
  plain <- gsub("^[(]|[)-]$", "", chartr(",", ".", x[!is.na(x)]))
  is_number <- !is.factor(x) && mean(looks_numeric(plain)) > 0.5
  if (isFALSE(is_number)) {
    if (is.character(x)) check_one_spelling(x, number)
    return(as.character(x))
  }
  as.numeric(as_numbers(x, paste("covariate", number)))
}

# "male" and "Male" are one category, but "AA" and "Aa" are two.
check_one_spelling <- function(x, number) {
  labels <- unique(x)
  key <- label_key(labels)
  if (anyDuplicated(key)) {
    stop_h2d2(
      "bad_column", "Covariate ", number, " has the categories ",
      enumerate(dQuote(labels[key %in% key[anyDuplicated(key)]], FALSE)),
      ". Spell them alike if they are one, and else give them other names."
    )
  }
}

design_matrix <- function(covariates) {
  design <- covariate_matrix(covariates)
  if (isTRUE(ncol(design) > nrow(design) - 3)) {
    stop_h2d2(
      "bad_column", "`covariates` gives ", count_of(ncol(design), "column"),
      " for ", count_of(nrow(design), "sample"), ". Text is taken as ",
      "categories, so remove names, and write numbers with a decimal point."
    )
  }
  design
}
