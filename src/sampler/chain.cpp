#include "sampler/chain.h"

#include "sampler/site_moves.h"

namespace h2d2r {

Chain::Chain(const Model& model, const Window& wide, std::uint64_t seed,
             const Effects& start, int most_draws)
    : model_(model),
      wide_(wide),
      most_draws_(most_draws),
      state_(model.studies(), seed),
      columns_(model.likelihood),
      moves_(model, state_),
      wide_estimate_(model, state_),
      hot_estimate_(model, state_),
      record_(model, most_draws),
      promise_(padded(wide.size())) {
  for (const Effect& effect : start) state_.active.add(effect, Theta{}.data());
}

void Chain::sweep_wide(const Window* hot, Estimator* estimator) {
  columns_.enter(wide_, hot);
  moves_.sweep(columns_, {}, estimator, &promise_);
  ++promise_count_;
}

void Chain::explore(double power) {
  update_precision(model_, state_);
  const double precision = state_.precision;
  state_.precision *= power;
  sweep_wide(nullptr, nullptr);
  state_.precision = precision;
}

void Chain::run_cycle(const Window& hot, const Schedule& schedule) {
  wide_estimate_.reset(wide_);
  sweep_wide(&hot, hot.size() < wide_.size() ? &wide_estimate_ : nullptr);
  columns_.enter(hot);
  hot_estimate_.reset(hot);
  for (int sweep = 0; sweep < schedule.hot_sweeps; ++sweep) {
    update_precision(model_, state_);
    refresh_background(model_, state_);
    moves_.sweep(columns_, schedule.mode_moves, &hot_estimate_, nullptr);
    record_.add_sweep(model_, state_);
  }
  wide_estimate_.overwrite_with(hot_estimate_);
  record_.add_cycle(wide_estimate_);
}

Floats Chain::find_rivals() {
  Floats rivals(promise_.size());
  columns_.enter(wide_);
  moves_.find_rivals(columns_, rivals);
  return rivals;
}

void Chain::discard() { record_ = Recorder(model_, most_draws_); }

}  // namespace h2d2r
