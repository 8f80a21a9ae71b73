#ifndef H2D2R_SETS_SEARCH_H
#define H2D2R_SETS_SEARCH_H

#include <vector>

#include "sampler/draws.h"

namespace h2d2r {

// The variants that could enter a set. All indices below count among these.
struct Candidates {
  std::vector<int> variants;
  std::vector<double> level;
  std::vector<double> level_mcse;
  std::vector<double> a;
  std::vector<double> information;  // the diagonal of W
  std::vector<double> ld;           // column-major

  int size() const { return static_cast<int>(variants.size()); }
  double r(int i, int k) const {
    return ld[static_cast<std::size_t>(k) * size() + i];
  }
};

struct CredibleSet {
  std::vector<int> members;
  double level;
  double mcse;
  double rhat;
};

// Finds credible sets from the draws of `chains` chains.
class SetSearch {
 public:
  SetSearch(const Candidates& candidates, const Draws& draws, int chains);

  // Disjoint sets of level `coverage` or more, with every pair of members
  // correlated by `min_abs_corr` or more, the strongest first. They extend
  // `sets`, which an earlier search found.
  std::vector<CredibleSet> find(double coverage, double min_abs_corr,
                                std::vector<CredibleSet> sets = {}) const;

  // The set of highest level that the search can build, whatever that level.
  CredibleSet best_attempt(double min_abs_corr) const;

  // Equation 8.
  CredibleSet measure(std::vector<int> members) const;

 private:
  class Projection;

  std::vector<int> neighbours(int seed, double min_abs_corr,
                              const std::vector<bool>& taken) const;
  double level_bound(int seed, const std::vector<int>& pool) const;
  CredibleSet grow(int seed, std::vector<int> pool, double coverage,
                   double min_abs_corr) const;
  CredibleSet prune(CredibleSet set, double coverage) const;
  bool stands_in(int k, const Projection& projection) const;
  bool are_twins(int i, int k) const;

  struct Entry {
    int draw;
    float theta;
  };

  const Candidates& candidates_;
  int draw_count_;
  int chains_;
  std::vector<std::vector<Entry>> entries_;  // by candidate
  std::vector<int> by_level_;
};

}  // namespace h2d2r

#endif
