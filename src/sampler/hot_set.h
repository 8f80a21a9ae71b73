#ifndef H2D2R_SAMPLER_HOT_SET_H
#define H2D2R_SAMPLER_HOT_SET_H

#include <vector>

#include "sampler/state.h"
#include "sampler/window.h"

namespace h2d2r {

// Decides where the sampler spends its effort. These choices affect how fast
// the chains mix, and never what they converge to.
class HotSet {
 public:
  // `promise` is each variant's probability of holding a large effect, and
  // `rivals` that of belonging to a mode that the chains may not have seen.
  // `mcse` is the error of its level so far, and `present` the hot window, if
  // any.
  HotSet(const Model& model, std::vector<double> promise, const Floats& rivals,
         const std::vector<double>& mcse, const Window* present);

  // The variants for a hot window, the most promising first.
  const std::vector<int>& ranked() const { return ranked_; }

  // Whether `window` lacks a variant that now matters.
  bool outgrows(const Window& window) const;

  // Attention for each site.
  std::vector<double> attention(const Window& window) const;

 private:
  std::vector<int> find_leads(const Likelihood& likelihood) const;
  void measure_closeness(const Likelihood& likelihood,
                         const std::vector<int>& leads);

  std::vector<double> promise_;
  const Floats& rivals_;
  const std::vector<double>& mcse_;
  std::vector<double> closeness_;  // the largest r^2 with a likely signal
  std::vector<int> ranked_;
};

}  // namespace h2d2r

#endif
