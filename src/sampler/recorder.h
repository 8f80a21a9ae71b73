#ifndef H2D2R_SAMPLER_RECORDER_H
#define H2D2R_SAMPLER_RECORDER_H

#include <vector>

#include "sampler/draws.h"
#include "sampler/estimator.h"

namespace h2d2r {

// What one chain has produced, in memory that does not grow with its length:
// batches merge in pairs, and draws are thinned by half, when they fill up.
class Recorder {
 public:
  Recorder(const Model& model, int most_draws);

  void add_sweep(const Model& model, const State& state);

  // `wide` holds the cycle's estimate for every variant.
  void add_cycle(const Estimator& wide);

  static int batch_length_at(int cycles);
  int batch_length() const { return batch_length_at(cycles_); }
  int cycles() const { return cycles_; }
  int sweeps() const { return sweeps_; }

  // Sums over cycles of the Moments, each series by variant. A batch holds the
  // PIPs and signs, and `moments` the means and squares.
  std::vector<std::vector<float>> batches;
  std::vector<double> moments;

  // Sums over sweeps.
  double log_b = 0;
  double residual_variance = 0;

  Draws draws;

 private:
  int variants_;
  int most_draws_;
  int thinning_ = 1;
  int sweeps_ = 0;
  int cycles_ = 0;
};

}  // namespace h2d2r

#endif
