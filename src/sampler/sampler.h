#ifndef H2D2R_SAMPLER_SAMPLER_H
#define H2D2R_SAMPLER_SAMPLER_H

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "sampler/chain.h"
#include "sampler/diagnostics.h"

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

// The pooled chains, in z units.
struct Posterior {
  BatchEstimate sign;
  BatchEstimate pip;
  std::vector<double> rhat;
  std::vector<double> mean;
  std::vector<double> square;
  Draws draws;
  double b;
  double residual_variance;
  int sweeps;
};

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

  // An R-hat above this means that the chains disagree.
  static constexpr double kLargestRhat = 1.05;

 private:
  void warm_up();
  void explore();
  void find_rivals();
  void advance(int steps, const std::function<void(int, int)>& step);
  void run_cycles(int cycles);
  int cycles_for(int sweeps) const;
  int cycles_left() const;
  void discard();
  std::vector<double> promise() const;
  void adapt();
  void adapt_mode_moves();
  void sample(int cycles);
  void summarise();

  const Model& model_;
  Settings settings_;
  Monitor monitor_;
  Window wide_;
  std::unique_ptr<Window> hot_;
  std::vector<std::unique_ptr<Chain>> chains_;
  std::unique_ptr<Reserves> reserves_;
  Floats rivals_;
  Schedule schedule_{};
  Posterior posterior_{};
  int sweeps_ = 0;
  double largest_mcse_ = 1;
};

}  // namespace h2d2r

#endif
