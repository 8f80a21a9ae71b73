#ifndef H2D2R_SAMPLER_SAMPLER_H
#define H2D2R_SAMPLER_SAMPLER_H

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "sampler/tuner.h"

namespace h2d2r {

struct Settings {
  int chains;
  int threads;
  double target_mcse;
  int min_sweeps;  // for each chain, after warm-up
  int max_sweeps;  // for each chain, in all
  std::uint64_t seed;
};

// Called on the caller's thread several times a second, with the sweeps made
// by each chain and the largest Monte Carlo error so far. It may throw.
using Monitor = std::function<void(int, double)>;

// Runs the chains side by side. Everything that adapts does so between rounds
// whose lengths depend on the draws alone, so threads never change a result.
class Sampler {
 public:
  // `start` holds effects that a pilot search found.
  Sampler(const Model& model, const Settings& settings, const Effects& start,
          Monitor monitor);

  // Samples until every variant's level is precise or the sweeps run out.
  const Posterior& run();

  // Samples on, for long enough to shrink an error of `mcse` to the target.
  // Returns false if no sweeps are left.
  bool extend(double mcse);

  // By each chain, in all.
  int sweeps() const { return sweeps_; }

  // An R-hat above this means that the chains disagree.
  static constexpr double kLargestRhat = 1.05;

 private:
  void warm_up();
  void explore();
  void advance(int steps, const std::function<void(int, int)>& step);
  void run_cycles(int cycles);
  int cycles_for(int sweeps) const;
  int cycles_left() const;
  void discard();
  void sample(int cycles);

  const Model& model_;
  Settings settings_;
  Monitor monitor_;
  Window wide_;
  Chains chains_;
  std::unique_ptr<Tuner> tuner_;
  Posterior posterior_;
  int sweeps_ = 0;
};

}  // namespace h2d2r

#endif
