# CPU seconds of joint fits and of their peers that are installed, one thread
# each, and how ours grow with the number of studies.
#   Rscript inst/bench/joint-speed.R [loci] [variants...]
source("inst/bench/joint-methods.R")

given <- as.numeric(commandArgs(TRUE))
seeds <- 2000 + seq_len(c(given, 7)[1])
sizes <- if (length(given) > 1) given[-1] else c(1000, 5000)

seconds <- function(method, make, seeds, name = NULL) {
  vapply(run_on_seeds(method, make, seeds, name), `[[`, 0, "seconds")
}

compare <- function(kind, make, peers, size) {
  make_sized <- function() make(size)
  ours <- seconds(run_joint, make_sized, seeds)
  do.call(rbind, Map(function(method, peer) {
    # MESuSiE takes minutes.
    some <- seq_len(if (peer == "MESuSiE") 1 else length(seeds))
    theirs <- seconds(method, make_sized, seeds[some],
                      paste("speed", peer, size, sep = "-"))
    data.frame(kind, size, peer, ours = stats::median(ours[some]),
               theirs = stats::median(theirs),
               ratio = stats::median(theirs / ours[some]))
  }, peers, names(peers)))
}

print_platform()
# The first call of each compiles or loads it.
for (method in c(run_joint, ancestry_peers())) method(ancestry_locus(20))
for (size in sizes) {
  print(rbind(compare("3 ancestries", ancestry_locus, ancestry_peers(), size),
              compare("5 traits", trait_locus, trait_peers(), size)),
        digits = 3, row.names = FALSE)
}
traits <- c(1, 2, 4, 8, 16)
print(data.frame(traits, seconds = vapply(traits, function(count) {
  stats::median(seconds(run_joint, function() trait_locus(1000, count), seeds))
}, 0)), row.names = FALSE)
