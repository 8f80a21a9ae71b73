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

  // Starts a visit of `sweeps` sweeps to the window of `columns`, during which
  // nothing else may change the state. If given, `estimator` takes in the
  // draws.
  void open(Columns& columns, Estimator* estimator = nullptr, int sweeps = 1);

  // Relocates every large effect and then moves between modes. If given,
  // `promise` gains each site's probability of holding a large effect.
  void sweep(const ModeMoves& moves, Floats* promise = nullptr);

 private:
  void relocate(Floats* promise);

  // Defined in signal_jumps.cpp.
  void jump();
  double select_leaving(int count);
  double take_out_leaving();
  bool try_entering(int count, double log_leaving);
  double log_partner_weight(const Effect& partner, const Effect& pivot) const;
  double member_attention() const;

  void add_weights(float share, Floats& sums) const;
  WeightSums weigh_sites(const Effect& effect);
  int pick_site(const WeightSums& sums);

  const Model& model_;
  State& state_;
  Estimator* estimator_ = nullptr;
  int unestimated_ = 0;  // sweeps of the visit whose slight terms are to come
  Substitution substitution_;
  Collapsed collapsed_;
  Collapsed undo_;
  Floats weights_;
  std::vector<int> slots_;
  Effects leaving_;
};

}  // namespace h2d2r

#endif
