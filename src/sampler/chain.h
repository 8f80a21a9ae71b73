#ifndef H2D2R_SAMPLER_CHAIN_H
#define H2D2R_SAMPLER_CHAIN_H

#include <cstdint>

#include "sampler/estimator.h"
#include "sampler/recorder.h"
#include "sampler/signal_moves.h"

namespace h2d2r {

// A cycle is a few sweeps of the hot window, and gives one estimate for every
// variant. The first of every `wide_period` starts with a wide sweep.
struct Schedule {
  int hot_sweeps;
  int wide_period;
  ModeMoves mode_moves;
};

// One resumable Markov chain. It touches nothing that another chain writes.
class Chain {
 public:
  Chain(const Model& model, const Window& wide, std::uint64_t seed,
        const Effects& start, int most_draws);
  Chain(const Chain&) = delete;
  Chain& operator=(const Chain&) = delete;

  // A warm-up sweep of the wide window, with the likelihood raised to `power`.
  void explore(double power);

  void run_cycle(const Window& hot, const Schedule& schedule);

  // See rivals.h. The chain moves to them only if it `enters`.
  Floats find_rivals(bool enters);

  // Makes everything so far warm-up.
  void discard();

  const Recorder& record() const { return record_; }

  // For each variant, the summed probability of holding a large effect over
  // promise_count() wide sweeps.
  const Floats& promise() const { return promise_; }
  int promise_count() const { return promise_count_; }

 private:
  void sweep_wide(const Window* hot, Estimator* estimator);

  const Model& model_;
  const Window& wide_;
  int most_draws_;
  State state_;
  Columns columns_;
  SignalMoves moves_;
  Estimator wide_estimate_;
  Estimator hot_estimate_;
  Recorder record_;
  Floats promise_;
  int promise_count_ = 0;
};

}  // namespace h2d2r

#endif
