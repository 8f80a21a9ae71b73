#include "sampler/sampler.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "parallel/tasks.h"

namespace h2d2r {
namespace {

constexpr int kExploringSweeps = 8;
constexpr int kSettlingSweeps = 3;  // for chains that have a start
constexpr int kWarmUpSweeps = 32;
constexpr int kFewestCycles = 8;

}  // namespace

Sampler::Sampler(const Model& model, const Settings& settings,
                 const Effects& start, Monitor monitor)
    : model_(model),
      settings_(settings),
      monitor_(std::move(monitor)),
      wide_(model) {
  // Enough draws that a set's level can reach the target too.
  const double draws =
      std::clamp(0.8 / std::pow(settings.target_mcse, 2), 4e3, 4e5);
  const int most_draws =
      std::max(static_cast<int>(draws) / settings.chains, 64);
  std::mt19937_64 seeds(settings.seed);
  for (int c = 0; c < settings.chains; ++c) {
    chains_.push_back(std::make_unique<Chain>(
        model, wide_, seeds(), c % 2 == 0 ? start : Effects{}, most_draws));
  }
}

// Calls step(chain, i) for i below `steps`, in slices short enough to monitor.
void Sampler::advance(int steps, const std::function<void(int, int)>& step) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kSlice(200);
  const int chains = settings_.chains;
  const int turns = (chains + settings_.threads - 1) / settings_.threads;
  std::vector<int> done(chains);
  while (*std::min_element(done.begin(), done.end()) < steps) {
    run_tasks(chains, settings_.threads, [&](int c) {
      const auto end = Clock::now() + kSlice / turns;
      while (done[c] < steps && Clock::now() < end) {
        step(c, done[c]++);
      }
    });
    monitor_(sweeps_, posterior_.largest_mcse);
  }
}

// Chains that start empty see the likelihood flattened at first, which sends
// them to different modes.
void Sampler::explore() {
  constexpr double kFlattenedZSquared = 40;
  double strongest = kFlattenedZSquared;
  for (int j = 0; j < wide_.size(); ++j) {
    if (wide_.a[j] == 0) continue;
    for (int k = 0; k < model_.studies(); ++k) {
      strongest = std::max(strongest, model_.likelihood.chi_squared(j, k));
    }
  }
  advance(kExploringSweeps, [&](int c, int sweep) {
    if (c % 2 == 0 && sweep >= kSettlingSweeps) return;
    const double heat =
        c % 2 * std::max(1 - 2.0 * sweep / kExploringSweeps, 0.0);
    chains_[c]->explore(std::pow(kFlattenedZSquared / strongest, heat));
  });
}

void Sampler::run_cycles(int cycles) {
  advance(cycles, [&](int c, int) {
    chains_[c]->run_cycle(tuner_->hot(), tuner_->schedule());
  });
  sweeps_ += cycles * tuner_->schedule().hot_sweeps;
}

int Sampler::cycles_left() const {
  return (settings_.max_sweeps - sweeps_) / tuner_->schedule().hot_sweeps;
}

void Sampler::discard() {
  for (const auto& chain : chains_) chain->discard();
}

int Sampler::cycles_for(int sweeps) const {
  return (sweeps + tuner_->schedule().hot_sweeps - 1) /
         tuner_->schedule().hot_sweeps;
}

void Sampler::warm_up() {
  explore();
  tuner_ = std::make_unique<Tuner>(model_, chains_, settings_.threads,
                                   settings_.max_sweeps / 12);
  run_cycles(cycles_for(std::min(kWarmUpSweeps, settings_.max_sweeps / 4)));
  posterior_ = pool(model_, chains_, settings_.threads);
  tuner_->adapt(posterior_);
  discard();
}

const Posterior& Sampler::run() {
  if (!tuner_) {
    warm_up();
    sample(std::min(std::max(cycles_for(settings_.min_sweeps), kFewestCycles),
                    cycles_left()));
  }
  while (true) {
    const bool agree = posterior_.largest_rhat <= kLargestRhat;
    if (agree && posterior_.largest_mcse <= settings_.target_mcse) break;
    if (!extend(posterior_.largest_mcse)) break;
  }
  return posterior_;
}

bool Sampler::extend(double mcse) {
  constexpr double kStuckRhat = 1.2;
  const int cycles = chains_[0]->record().cycles();
  const int left = cycles_left();
  if (left < Recorder::batch_length_at(2 * cycles)) return false;
  const double shortfall = std::pow(mcse / settings_.target_mcse, 2);
  tuner_->adapt(posterior_);
  int more = std::ceil(cycles * std::clamp(1.2 * shortfall - 1, 0.25, 1.0));
  // Chains this far apart were still warming up.
  if (posterior_.largest_rhat > kStuckRhat && left >= 4 * cycles) {
    discard();
    more = 2 * cycles;
  }
  sample(std::min(more, left));
  return true;
}

// Runs about `cycles` cycles, stopping at the end of a batch.
void Sampler::sample(int cycles) {
  const int done = chains_[0]->record().cycles();
  const int length = Recorder::batch_length_at(done + cycles);
  const int rounded = (done + cycles) / length * length - done;
  run_cycles(rounded > 0 ? rounded : rounded + length);
  posterior_ = pool(model_, chains_, settings_.threads);
}

}  // namespace h2d2r
