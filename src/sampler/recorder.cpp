#include "sampler/recorder.h"

#include <utility>

namespace h2d2r {
namespace {

constexpr int kMostBatches = 16;

}  // namespace

Recorder::Recorder(int variants, int most_draws)
    : mean(variants), square(variants), most_draws_(most_draws) {}

int Recorder::batch_length_at(int cycles) {
  int length = 1;
  while (cycles >= kMostBatches * length) length *= 2;
  return length;
}

void Recorder::add_sweep(const Model& model, const State& state) {
  log_b += model.prior.expected_log_b(state.total_scale());
  residual_variance += 1 / state.precision;
  if (sweeps_ % thinning_ == 0 && draws.size() >= most_draws_) {
    Draws thinned;
    thinned.append(draws, 2);
    draws = std::move(thinned);
    thinning_ *= 2;
  }
  if (sweeps_++ % thinning_ == 0) draws.push(state.effects);
}

void Recorder::add_cycle(const Estimator& wide, const Estimator& hot,
                         const Window& hot_window) {
  const int variants = static_cast<int>(mean.size());
  const int length = batch_length();
  if (cycles_ % length == 0) batches.emplace_back(2 * variants);
  float* sign = batches.back().data();
  float* pip = sign + variants;
  const float share = 1.0F / hot.count();
  for (int j = 0; j < variants; ++j) {
    const int site = hot_window.site(j);
    sign[j] += site < 0 ? wide.sign[j] : share * hot.sign[site];
    pip[j] += site < 0 ? wide.pip[j] : share * hot.pip[site];
    mean[j] += site < 0 ? wide.mean[j] : share * hot.mean[site];
    square[j] += site < 0 ? wide.square[j] : share * hot.square[site];
  }
  if (++cycles_ < kMostBatches * length) return;
  for (int b = 0; b < kMostBatches / 2; ++b) {
    for (int j = 0; j < 2 * variants; ++j) {
      batches[b][j] = batches[2 * b][j] + batches[2 * b + 1][j];
    }
  }
  batches.resize(kMostBatches / 2);
}

}  // namespace h2d2r
