#include "sampler/chain.h"

#include "sampler/rivals.h"
#include "sampler/site_moves.h"

namespace h2d2r {
namespace {

// Hot sweeps in a visit, for which the background stands still.
constexpr int kVisit = 4;

// The levels outside the hot window are slight, so their estimates are renewed
// only about once in this many sweeps. They rest on few draws; see Estimator.
constexpr int kWideEstimateGap = 24;
constexpr float kWideCentreWeight = 16;

}  // namespace

Chain::Chain(const Model& model, const Window& wide, std::uint64_t seed,
             const Effects& start, int most_draws)
    : model_(model),
      wide_(wide),
      most_draws_(most_draws),
      state_(model.studies(), seed),
      columns_(model.likelihood),
      moves_(model, state_),
      wide_estimate_(model, state_, kWideCentreWeight),
      hot_estimate_(model, state_, 1),
      record_(model, most_draws),
      promise_(padded(wide.size())) {
  for (const Effect& effect : start) state_.active.add(effect, Theta{}.data());
}

void Chain::sweep_wide(const Window* hot, Estimator* estimator) {
  columns_.enter(wide_, hot);
  moves_.open(columns_, estimator);
  moves_.sweep({}, &promise_);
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
  if (record_.cycles() % schedule.wide_period == 0) {
    const bool due = record_.sweeps() % kWideEstimateGap < schedule.hot_sweeps;
    if (due) wide_estimate_.reset(wide_, 1);
    sweep_wide(&hot,
               due && hot.size() < wide_.size() ? &wide_estimate_ : nullptr);
  }
  columns_.enter(hot);
  hot_estimate_.reset(hot, schedule.hot_sweeps);
  for (int sweep = 0; sweep < schedule.hot_sweeps; ++sweep) {
    if (sweep % kVisit == 0) {
      update_precision(model_, state_);
      refresh_background(model_, state_);
      reflect_background(model_, state_);
      moves_.open(columns_, &hot_estimate_,
                  std::min(kVisit, schedule.hot_sweeps - sweep));
    }
    moves_.sweep(schedule.mode_moves);
    record_.add_sweep(model_, state_);
  }
  wide_estimate_.overwrite_with(hot_estimate_);
  record_.add_cycle(wide_estimate_);
}

Floats Chain::find_rivals(bool enters) {
  columns_.enter(wide_);
  State copy = state_;
  return h2d2r::find_rivals(model_, enters ? state_ : copy, columns_);
}

void Chain::discard() { record_ = Recorder(model_, most_draws_); }

}  // namespace h2d2r
