#ifndef H2D2R_SAMPLER_TUNER_H
#define H2D2R_SAMPLER_TUNER_H

#include <memory>

#include "sampler/posterior.h"

namespace h2d2r {

// Adapts the hot window and the schedule to what the chains have seen. That
// affects how fast they mix, and never what they converge to.
class Tuner {
 public:
  // The chains must have explored. No cycle takes more than `most_hot_sweeps`.
  Tuner(const Model& model, const Chains& chains, int threads,
        int most_hot_sweeps);

  void adapt(const Posterior& posterior);

  const Window& hot() const { return *hot_; }
  const Schedule& schedule() const { return schedule_; }

 private:
  void find_rivals();
  std::vector<double> promise() const;
  void adapt_window(const std::vector<double>& mcse);
  void adapt_mode_moves(const Posterior& posterior);

  const Model& model_;
  const Chains& chains_;
  int threads_;
  std::unique_ptr<Window> hot_;
  std::unique_ptr<Reserves> reserves_;
  Floats rivals_;
  Schedule schedule_{};
};

}  // namespace h2d2r

#endif
