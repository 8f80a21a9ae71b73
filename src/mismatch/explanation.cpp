#include "mismatch/explanation.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace h2d2r {
namespace {

// A flip predicts the very size of a gap, and a lone error any size.
constexpr double kFlipPrice = 22;
constexpr double kLonePrice = 30;

// Charges this close to the worst, as a share of it, cannot be told from it.
constexpr double kTied = 0.95;

}  // namespace

Explanation::Explanation(const Scores& scores, std::vector<Contrast> contrasts,
                         const Noise& noise)
    : scores_(scores),
      contrasts_(std::move(contrasts)),
      cleared_(scores.size()),
      noise_(noise),
      pilot_(scores_, noise) {}

Explanation::Charge Explanation::charge(const Gap& gap) const {
  const double turned = gap.value - 2 * scores_.mu[gap.variant];
  const double lone = gap.value * gap.value / gap.variance;
  const double flip = lone - turned * turned / gap.variance;
  return {{gap.variant, -1, flip - kFlipPrice > kTied * lone - kLonePrice},
          std::max(flip - kFlipPrice, lone - kLonePrice)};
}

Explanation::Charge Explanation::worst_contrast() const {
  Charge worst;
  for (const Contrast& contrast : contrasts_) {
    const int j = contrast.variant;
    if (contrast.terms == 0 || !scores_.usable[j] || cleared_[j]) continue;
    const Charge charged = charge({j, contrast.value(pilot_.residual()),
                                   contrast.variance.under(noise_)});
    if (charged.surplus > worst.surplus) worst = charged;
  }
  return worst;
}

// The worst charge around a variant. A wrong score upsets its neighbours too,
// but less. Where the data cannot tell, the less significant takes the blame.
Explanation::Charge Explanation::examine(int variant) const {
  const Neighbourhood neighbourhood(scores_, variant);
  std::vector<Charge> charges;
  double most = 0;
  for (const Gap& gap :
       neighbourhood.leave_one_out(pilot_.residual(), noise_)) {
    charges.push_back(charge(gap));
    most = std::max(most, charges.back().surplus);
  }
  const auto rank = [&](const Charge& charged) {
    const Outlier& outlier = charged.outlier;
    return std::pair(charged.surplus >= kTied * most,
                     outlier.flipped ? charged.surplus
                                     : -std::abs(scores_.mu[outlier.variant]));
  };
  if (most == 0) return {};
  Charge worst = *std::max_element(
      charges.begin(), charges.end(),
      [&](const Charge& x, const Charge& y) { return rank(x) < rank(y); });
  worst.outlier.witness = neighbourhood.closest(worst.outlier.variant);
  return worst;
}

void Explanation::set_aside(const Outlier& outlier) {
  outliers_.push_back(outlier);
  scores_.usable[outlier.variant] = false;
  for (Contrast& contrast : contrasts_) {
    if (contrast.uses(outlier.variant)) {
      contrast = make_contrast(scores_, contrast.variant);
    }
  }
  pilot_.drop_unusable();
}

// Contrasts are cheap and only raise suspicion. A would-be signal is examined
// too, since a wrong score that its closest neighbours miss looks like one.
bool Explanation::search(int most_lone, bool needs_definite) {
  while (true) {
    if (needs_definite && pilot_.is_indefinite()) return false;
    scores_.poll();
    const Charge suspect = worst_contrast();
    const Pilot::Step step =
        pilot_.best_step(suspect.surplus, suspect.outlier.variant);
    const int variant =
        step.variant >= 0 ? step.variant : suspect.outlier.variant;
    if (variant < 0) return true;
    const Charge worst = examine(variant);
    if (worst.surplus > (step.variant >= 0 ? step.surplus : 0)) {
      // An effect may explain this charge, though it did not the suspect's.
      const Pilot::Step rival =
          pilot_.best_step(worst.surplus, worst.outlier.variant);
      if (rival.variant >= 0) {
        pilot_.take(rival);
        continue;
      }
      if (!worst.outlier.flipped && most_lone-- == 0) return false;
      set_aside(worst.outlier);
    } else if (step.variant >= 0) {
      pilot_.take(step);
    } else {
      cleared_[variant] = true;
    }
  }
}

}  // namespace h2d2r
