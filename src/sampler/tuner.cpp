#include "sampler/tuner.h"

#include <algorithm>
#include <array>

#include "parallel/tasks.h"
#include "sampler/hot_set.h"

namespace h2d2r {
namespace {

constexpr int kFirstJumps = 2;
constexpr int kMostModeMoves = 8;

// Short enough for eight in the shortest run.
constexpr int kLongestCycle = 24;

}  // namespace

Tuner::Tuner(const Model& model, const Chains& chains, int threads,
             int most_hot_sweeps)
    : model_(model), chains_(chains), threads_(threads) {
  find_rivals();
  adapt_window(std::vector<double>(model.size()));
  // A wide sweep costs as much as size / hot size hot ones, and several times
  // that in a large locus, whose columns are computed or fetched from afar. It
  // gains little where few variants are cold.
  const int size = model.size();
  const int between = std::clamp(std::max(4 * size / hot_->size() - 8,
                                          3 * size / (size - hot_->size() + 1)),
                                 4, 96);
  const int cycle = std::min(between / 4 * 4, kLongestCycle);
  schedule_ = {std::clamp(most_hot_sweeps, 1, cycle),
               (between + cycle / 2) / cycle,
               {kFirstJumps}};
}

// One chain of each kind of start is enough. Some chain must stay behind.
void Tuner::find_rivals() {
  std::array<Floats, 2> found;
  run_tasks(2, threads_, [&](int c) {
    found[c] = chains_[c]->find_rivals(c == 0 || chains_.size() > 2);
  });
  rivals_ = found[0];
  for (std::size_t j = 0; j < rivals_.size(); ++j) {
    rivals_[j] = std::min(std::max(rivals_[j], found[1][j]), 1.0F);
  }
}

std::vector<double> Tuner::promise() const {
  std::vector<double> mean(model_.size());
  for (const auto& chain : chains_) {
    const double share = 1.0 / chain->promise_count() / chains_.size();
    for (int j = 0; j < model_.size(); ++j) {
      mean[j] += share * chain->promise()[j];
    }
  }
  return mean;
}

void Tuner::adapt(const Posterior& posterior) {
  adapt_window(posterior.mcse);
  adapt_mode_moves(posterior);
}

void Tuner::adapt_window(const std::vector<double>& mcse) {
  const HotSet hot_set(model_, promise(), rivals_, mcse, hot_.get());
  if (!hot_ || hot_set.outgrows(*hot_)) {
    hot_ = std::make_unique<Window>(model_, hot_set.ranked(), hot_.get(),
                                    threads_);
  }
  hot_->set_attention(hot_set.attention(*hot_));
}

// Most loci mix well without the cost of more moves between modes. `slowness`
// is 1 if the worst level gains as much from a sweep as from a coin's toss.
// Patterns add noise of their own, which these moves do not cure.
void Tuner::adapt_mode_moves(const Posterior& posterior) {
  constexpr double kSlow = 0.6;
  constexpr double kVerySlow = 4;
  const double slowness = 4 * posterior.largest_mcse * posterior.largest_mcse *
                          chains_[0]->record().sweeps() * chains_.size();
  ModeMoves& moves = schedule_.mode_moves;
  if (slowness > kSlow * model_.studies()) {
    moves.substitutions = std::max(moves.substitutions, 1);
  }
  const int doublings = (slowness > kVerySlow) + (slowness > 4 * kVerySlow) +
                        (slowness > 16 * kVerySlow);
  moves.substitutions =
      std::min(moves.substitutions << doublings, kMostModeMoves);
  moves.jumps = std::max(moves.substitutions, 1);
  if (moves.substitutions == 0) return;
  reserves_ = std::make_unique<Reserves>(model_, *hot_, posterior.level,
                                         posterior.square, posterior.draws);
  moves.reserves = reserves_.get();
}

}  // namespace h2d2r
