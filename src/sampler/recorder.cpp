#include "sampler/recorder.h"

#include <utility>

namespace h2d2r {
namespace {

constexpr int kMostBatches = 16;

}  // namespace

Recorder::Recorder(const Model& model, int most_draws)
    : moments(2 * model.studies() * model.size()),
      variants_(model.size()),
      most_draws_(most_draws) {
  draws.studies = model.studies();
}

int Recorder::batch_length_at(int cycles) {
  int length = 1;
  while (cycles >= kMostBatches * length) length *= 2;
  return length;
}

void Recorder::add_sweep(const Model& model, const State& state) {
  log_b += model.prior.expected_log_b(state.active.total_scale());
  residual_variance += 1 / state.precision;
  if (sweeps_ % thinning_ == 0 && draws.size() >= most_draws_) {
    Draws thinned;
    thinned.studies = draws.studies;
    thinned.append(draws, 2);
    draws = std::move(thinned);
    thinning_ *= 2;
  }
  if (sweeps_++ % thinning_ != 0) return;
  for (int i = 0; i < state.active.size(); ++i) {
    draws.variant.push_back(state.active.effects()[i].variant);
    draws.pattern.push_back(state.active.effects()[i].pattern);
    for (const Terms& terms : state.active.thetas()) {
      draws.theta.push_back(terms[i].value);
    }
  }
  draws.finish_draw();
}

void Recorder::add_cycle(const Estimator& wide) {
  const int batched = 1 + draws.studies;
  const int length = batch_length();
  if (cycles_ % length == 0) batches.emplace_back(batched * variants_);
  for (int series = 0; series < Moments::series(draws.studies); ++series) {
    const float* sums = wide.sums(series);
    if (series < batched) {
      float* to = &batches.back()[series * variants_];
      kernels().add(sums, 1, to, variants_);
    } else {
      double* to = &moments[(series - batched) * variants_];
      for (int j = 0; j < variants_; ++j) to[j] += sums[j];
    }
  }
  if (++cycles_ < kMostBatches * length) return;
  for (int b = 0; b < kMostBatches / 2; ++b) {
    batches[b].swap(batches[2 * b]);
    kernels().add(batches[2 * b + 1].data(), 1, batches[b].data(),
                  batched * variants_);
  }
  batches.resize(kMostBatches / 2);
}

}  // namespace h2d2r
