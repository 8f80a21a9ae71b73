# The most variants in one fit, and in a matrix that holds every pair, which
# then takes 20 GB.
max_variants <- 250000
max_dense_variants <- 50000

# Bytes for each variant, as measured on large loci: what the chains hold, and
# the factor of a likelihood that is widened for error in the LD.
chain_bytes <- 5000
widening_bytes <- 22000

smaller_regions <- "Use smaller regions, such as those of ld_blocks()."

# For a fit whose LD takes `bytes_each` a variant.
check_locus_size <- function(count, bytes_each, remedy = smaller_regions,
                             in_sample = FALSE) {
  bytes_each <- bytes_each + chain_bytes + if (in_sample) 0 else widening_bytes
  check_size(count, max_variants, "One fit", bytes_each, remedy)
}

check_dense_size <- function(count, remedy = smaller_regions) {
  check_size(count, max_dense_variants, "An LD matrix", 8 * count, remedy)
}

check_size <- function(count, most, what, bytes_each, remedy) {
  if (count > most) {
    stop_h2d2(
      "too_large", what, " can have at most ", count_of(most, "variant"),
      ", not ", format_count(count), ". ", remedy
    )
  }
  bytes <- count * bytes_each
  # Asking the system would slow small fits, and garbage may be in the way.
  is_short <- function() bytes > available_memory()
  if (bytes > 2^28 && is_short() && length(gc()) && is_short()) {
    stop_h2d2(
      "too_large", what, " of ", count_of(count, "variant"), " needs about ",
      signif(bytes / 1e9, 2), " GB of memory here, but ",
      signif(available_memory() / 1e9, 2), " GB is free. ", remedy
    )
  }
}

# Bytes that this process can still take, under the machine's memory, ulimit
# and the limit of a container or cluster job. Only Linux tells; elsewhere Inf.
available_memory <- function(root = "/") {
  lines <- function(path) {
    path <- file.path(root, path)
    if (file.access(path, 4) == 0) readLines(path, warn = FALSE)
  }
  number <- function(path, label = "", otherwise = Inf) {
    line <- grep(paste0("^", label, "[:[:space:]]*[0-9]"), lines(path),
                 value = TRUE)
    c(as.numeric(sub("^[^0-9]*([0-9]+).*", "\\1", line)), otherwise)[1]
  }
  used <- function(label) 1024 * number("proc/self/status", label, 0)
  # A job's limit may be set on any group above the process's own.
  own <- grep("^0::/", lines("proc/self/cgroup"), value = TRUE)
  groups <- Reduce(file.path, unlist(strsplit(own, "/"))[-1], "sys/fs/cgroup",
                   accumulate = TRUE)
  min(
    1024 * (number("proc/meminfo", "MemAvailable") +
              number("proc/meminfo", "SwapFree", 0)),
    number("proc/self/limits", "Max address space") - used("VmSize"),
    vapply(file.path(groups, "memory.max"), number, 0) - used("RssAnon")
  )
}

check_variant_count <- function(count, name) {
  if (count == 0) {
    stop_h2d2("bad_argument", "`", name, "` holds no variants.")
  }
  if (count > max_variants) {
    stop_h2d2(
      "too_large", "`", name, "` holds ", format_count(count), " variants, ",
      "and one fit takes at most ", format_count(max_variants), ". Split the ",
      "region into LD blocks, as h2d2_gwas() does."
    )
  }
}
