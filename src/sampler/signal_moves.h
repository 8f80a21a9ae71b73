#ifndef H2D2R_SAMPLER_SIGNAL_MOVES_H
#define H2D2R_SAMPLER_SIGNAL_MOVES_H

#include <vector>

#include "sampler/collapsed.h"
#include "sampler/estimator.h"
#include "sampler/state.h"
#include "sampler/substitution.h"
#include "sampler/window.h"

namespace h2d2r {

// How many moves between modes a sweep makes.
struct ModeMoves {
  int jumps = 0;
  int substitutions = 0;
  const Reserves* reserves = nullptr;
};

// The moves of a window's large effects, made with their thetas integrated out.
class SignalMoves {
 public:
  SignalMoves(const Model& model, State& state)
      : model_(model), state_(state), substitution_(model, state) {}

  // Relocates every large effect and then moves between modes.
  // If given, `estimator` takes in the draw that the sweep starts from, and
  // `promise` gains each site's probability of holding a large effect.
  void sweep(Columns& columns, const ModeMoves& moves, Estimator* estimator,
             Floats* promise);

  // Adds to `rivals` the probability that each variant belongs to a split of
  // one present effect into two. `columns` must be in the wide window.
  void find_rivals(Columns& columns, Floats& rivals);

 private:
  void open(Columns& columns);
  void relocate(Estimator* estimator, Floats* promise);

  // Defined in signal_jumps.cpp.
  void jump();
  double select_leaving(int count);
  double take_out_leaving();
  bool try_entering(int count, double log_leaving);
  double log_partner_weight(const Effect& partner, const Effect& pivot) const;
  double member_attention() const;

  // Defined in signal_rivals.cpp.
  void find_rivals_of(const Effect& effect, Floats& rivals);

  void add_weights(float share, Floats& sums) const;
  WeightSums weigh_sites(const Effect& effect);
  int pick_site(const WeightSums& sums);

  const Model& model_;
  State& state_;
  Substitution substitution_;
  Collapsed collapsed_;
  Collapsed undo_;
  Floats weights_;
  std::vector<int> slots_;
  Effects leaving_;
};

}  // namespace h2d2r

#endif
