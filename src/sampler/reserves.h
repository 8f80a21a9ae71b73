#ifndef H2D2R_SAMPLER_RESERVES_H
#define H2D2R_SAMPLER_RESERVES_H

#include <vector>

#include "sampler/diagnostics.h"
#include "sampler/draws.h"
#include "sampler/window.h"

namespace h2d2r {

// Where the hot window's sites may hold reserves: effects that touch neither
// the prior nor the likelihood, but that a Substitution can bring in. They are
// put where the chains have been and are least sure.
class Reserves {
 public:
  // From the estimates and draws so far; see Posterior.
  Reserves(const Model& model, const Window& window, const BatchEstimate& level,
           const std::vector<double>& square, const Draws& draws);

  // Sites are ranked by falling Monte Carlo error.
  int rank(int site) const { return ranks_[site]; }
  int site(int rank) const { return sites_[rank]; }

  // Each site holds a reserve by its own chance. Draws the first rank after
  // `rank` that does, or the window's size if none does.
  int next_rank(int rank, Random& random) const;

  Effect draw(int site, Random& random) const;

  // The log density of `effect` as a reserve at `site`.
  double log_density(int site, const Effect& effect) const;

 private:
  struct Proposal {
    int variant;
    Pattern pattern;
    double log_chance;
    double log_variance;
  };

  void copy_patterns(const Window& window, const Draws& draws);

  const Model& model_;
  std::vector<int> sites_;
  std::vector<int> ranks_;
  std::vector<Proposal> proposals_;           // by site
  std::vector<double> cumulative_hazard_{0};  // of the ranks before each
};

}  // namespace h2d2r

#endif
