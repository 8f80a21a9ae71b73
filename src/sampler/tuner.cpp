#include "sampler/tuner.h"

#include <algorithm>
#include <array>

#include "parallel/tasks.h"
#include "sampler/hot_set.h"

namespace h2d2r {
namespace {

constexpr int kFirstModeMoves = 2;
constexpr int kMostModeMoves = 8;

}  // namespace

Tuner::Tuner(const Model& model, const Chains& chains, int threads,
             int most_hot_sweeps)
    : model_(model), chains_(chains), threads_(threads) {
  find_rivals();
  adapt_window({});
  // A wide sweep costs about as much as size / hot size hot ones.
  const int balanced = std::clamp(2 * model.size() / hot_->size(), 8, 64);
  schedule_ = {std::clamp(most_hot_sweeps, 1, balanced), {kFirstModeMoves}};
}

// One chain of each kind of start is enough.
void Tuner::find_rivals() {
  std::array<Floats, 2> found;
  run_tasks(2, threads_, [&](int c) { found[c] = chains_[c]->find_rivals(); });
  rivals_ = found[0];
  for (std::size_t j = 0; j < rivals_.size(); ++j) {
    rivals_[j] = std::min(std::max(rivals_[j], found[1][j]), 1.0F);
  }
}

bool Tuner::has_rivals() const {
  constexpr float kPossible = 0.01F;
  return *std::max_element(rivals_.begin(), rivals_.end()) > kPossible;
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
  const HotSet hot_set(model_, promise(), rivals_);
  if (!hot_ || hot_set.outgrows(*hot_)) {
    hot_ = std::make_unique<Window>(model_, hot_set.ranked(), hot_.get(),
                                    threads_);
  }
  hot_->set_attention(hot_set.attention(*hot_, mcse));
}

// Most loci mix well without the cost of more moves between modes. `slowness`
// is 1 if the worst level gains as much from a sweep as from a coin's toss.
// Patterns add noise of their own, which these moves do not cure.
void Tuner::adapt_mode_moves(const Posterior& posterior) {
  constexpr double kSlow = 0.6;
  constexpr double kVerySlow = 8;
  const double slowness = 4 * posterior.largest_mcse * posterior.largest_mcse *
                          chains_[0]->record().sweeps() * chains_.size();
  ModeMoves& moves = schedule_.mode_moves;
  if (moves.substitutions > 0 && slowness > kVerySlow) {
    moves.jumps = moves.substitutions =
        std::min(2 * moves.jumps, kMostModeMoves);
  } else if (slowness > kSlow * model_.studies()) {
    moves.substitutions = moves.jumps = std::max(moves.jumps, kFirstModeMoves);
  } else if (moves.substitutions == 0 && !has_rivals()) {
    moves.jumps = 1;
  }
  if (moves.substitutions == 0) return;
  reserves_ = std::make_unique<Reserves>(model_, *hot_, posterior.level,
                                         posterior.square, posterior.draws);
  moves.reserves = reserves_.get();
}

}  // namespace h2d2r
