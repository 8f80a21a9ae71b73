#include "sampler/sampler.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <utility>

#include "parallel/tasks.h"
#include "sampler/hot_set.h"

namespace h2d2r {
namespace {

constexpr int kExploringSweeps = 8;
constexpr int kWarmUpSweeps = 32;
constexpr int kFewestCycles = 8;
constexpr int kFewestModeMoves = 2;
constexpr int kMostModeMoves = 8;

double largest(const std::vector<double>& values) {
  return *std::max_element(values.begin(), values.end());
}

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
    monitor_(sweeps_, largest_mcse_);
  }
}

// Chains that start empty see the likelihood flattened at first, which sends
// them to different modes.
void Sampler::explore() {
  constexpr double kFlattenedZSquared = 40;
  double strongest = kFlattenedZSquared;
  for (int j = 0; j < wide_.size(); ++j) {
    if (wide_.a[j] == 0) continue;
    strongest = std::max<double>(strongest,
                                 wide_.mu[j] * wide_.mu[j] / wide_.diagonal[j]);
  }
  advance(kExploringSweeps, [&](int c, int sweep) {
    const double heat =
        c % 2 * std::max(1 - 2.0 * sweep / kExploringSweeps, 0.0);
    chains_[c]->explore(std::pow(kFlattenedZSquared / strongest, heat));
  });
}

// One chain of each kind of start is enough.
void Sampler::find_rivals() {
  std::array<Floats, 2> found;
  run_tasks(2, settings_.threads,
            [&](int c) { found[c] = chains_[c]->find_rivals(); });
  rivals_ = found[0];
  for (std::size_t j = 0; j < rivals_.size(); ++j) {
    rivals_[j] = std::min(std::max(rivals_[j], found[1][j]), 1.0F);
  }
}

void Sampler::run_cycles(int cycles) {
  advance(cycles, [&](int c, int) { chains_[c]->run_cycle(*hot_, schedule_); });
  sweeps_ += cycles * schedule_.hot_sweeps;
}

int Sampler::cycles_left() const {
  return (settings_.max_sweeps - sweeps_) / schedule_.hot_sweeps;
}

void Sampler::discard() {
  for (const auto& chain : chains_) chain->discard();
}

std::vector<double> Sampler::promise() const {
  std::vector<double> mean(wide_.size());
  for (const auto& chain : chains_) {
    const double share = 1.0 / chain->promise_count() / settings_.chains;
    for (int j = 0; j < wide_.size(); ++j) {
      mean[j] += share * chain->promise()[j];
    }
  }
  return mean;
}

// Adapts the hot window and its attention to what the chains have seen.
void Sampler::adapt() {
  const HotSet hot_set(model_, promise(), rivals_);
  if (!hot_ || hot_set.outgrows(*hot_)) {
    hot_ = std::make_unique<Window>(model_, hot_set.ranked(), hot_.get(),
                                    settings_.threads);
  }
  hot_->set_attention(hot_set.attention(*hot_, posterior_.sign.mcse));
  if (!posterior_.mean.empty()) adapt_mode_moves();
}

// Most loci mix well without the cost of more moves between modes. `slowness`
// is 1 if the worst level gains as much from a sweep as from a coin's toss.
void Sampler::adapt_mode_moves() {
  constexpr double kSlow = 0.6;
  constexpr double kVerySlow = 8;
  const double slowness = 4 * largest_mcse_ * largest_mcse_ *
                          chains_[0]->record().sweeps() * settings_.chains;
  ModeMoves& moves = schedule_.mode_moves;
  if (moves.substitutions > 0 && slowness > kVerySlow) {
    moves.jumps = moves.substitutions =
        std::min(2 * moves.jumps, kMostModeMoves);
  } else if (slowness > kSlow) {
    moves.substitutions = moves.jumps;
  }
  if (moves.substitutions == 0) return;
  reserves_ =
      std::make_unique<Reserves>(*hot_, posterior_.sign, posterior_.square);
  moves.reserves = reserves_.get();
}

int Sampler::cycles_for(int sweeps) const {
  return (sweeps + schedule_.hot_sweeps - 1) / schedule_.hot_sweeps;
}

void Sampler::warm_up() {
  explore();
  find_rivals();
  adapt();
  // A wide sweep costs about as much as size / hot size hot ones.
  const int balanced = std::clamp(3 * wide_.size() / (2 * hot_->size()), 8, 48);
  schedule_ = {std::clamp(settings_.max_sweeps / 12, 1, balanced),
               {kFewestModeMoves}};
  run_cycles(cycles_for(std::min(kWarmUpSweeps, settings_.max_sweeps / 4)));
  summarise();
  adapt();
  discard();
}

const Posterior& Sampler::run() {
  if (!hot_) {
    warm_up();
    sample(std::min(std::max(cycles_for(settings_.min_sweeps), kFewestCycles),
                    cycles_left()));
  }
  while (true) {
    const bool agree = largest(posterior_.rhat) <= kLargestRhat;
    if (agree && largest_mcse_ <= settings_.target_mcse) break;
    if (!extend(largest_mcse_)) break;
  }
  return posterior_;
}

bool Sampler::extend(double mcse) {
  constexpr double kStuckRhat = 1.2;
  const int cycles = chains_[0]->record().cycles();
  const int left = cycles_left();
  if (left < Recorder::batch_length_at(2 * cycles)) return false;
  const double shortfall = std::pow(mcse / settings_.target_mcse, 2);
  adapt();
  int more = std::ceil(cycles * std::clamp(1.2 * shortfall - 1, 0.25, 1.0));
  // Chains this far apart were still warming up.
  if (largest(posterior_.rhat) > kStuckRhat && left >= 4 * cycles) {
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
  summarise();
}

void Sampler::summarise() {
  const int size = wide_.size();
  const Recorder& first = chains_[0]->record();
  const double cycles = first.cycles() * settings_.chains;
  const double sweeps = first.sweeps() * settings_.chains;
  posterior_ = Posterior{};
  posterior_.mean.resize(size);
  posterior_.square.resize(size);
  std::vector<std::vector<const float*>> signs;
  std::vector<std::vector<const float*>> pips;
  double log_b = 0;
  for (const auto& chain : chains_) {
    const Recorder& record = chain->record();
    signs.emplace_back();
    pips.emplace_back();
    for (const auto& batch : record.batches) {
      signs.back().push_back(batch.data());
      pips.back().push_back(batch.data() + size);
    }
    for (int j = 0; j < size; ++j) {
      posterior_.mean[j] += record.mean[j] / cycles;
      posterior_.square[j] += record.square[j] / cycles;
    }
    posterior_.draws.append(record.draws);
    log_b += record.log_b / sweeps;
    posterior_.residual_variance += record.residual_variance / sweeps;
  }
  run_tasks(2, settings_.threads, [&](int task) {
    if (task == 0) {
      posterior_.sign =
          estimate_from_batches(signs, size, first.batch_length());
      posterior_.pip = estimate_from_batches(pips, size, first.batch_length());
    } else {
      posterior_.rhat = sign_rhat(posterior_.draws, settings_.chains, size);
    }
  });
  posterior_.b = std::exp(log_b);
  posterior_.sweeps = sweeps_;
  largest_mcse_ = largest(posterior_.sign.mcse);
}

}  // namespace h2d2r
