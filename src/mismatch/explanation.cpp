#include "mismatch/explanation.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mismatch/scan.h"

namespace h2d2r {

Explanation::Explanation(const Scores& scores,
                         const std::vector<int>& neighbours,
                         std::vector<Contrast> contrasts, const Noise& noise)
    : scores_(scores),
      neighbours_(neighbours),
      contrasts_(std::move(contrasts)),
      noise_(noise),
      pilot_(scores_, neighbours, noise) {}

Contrast Explanation::contrast_without(int variant, int banned) const {
  return near_contrast(scores_, variant, &neighbours_[variant * kNeighbours],
                       kNeighbours, banned);
}

Explanation::Charge Explanation::charge(const Contrast& contrast,
                                        const Prices& prices) const {
  const double value = contrast.value(pilot_.residual());
  const double turned = value - 2 * scores_.mu[contrast.variant];
  const double precision = 1 / contrast.variance.under(noise_);
  const double lone = value * value * precision;
  const double flip = lone - turned * turned * precision;
  return {contrast.variant, flip - prices.flip > 0.95 * lone - prices.lone,
          std::max(flip - prices.flip, lone - prices.lone), 1 - flip / lone,
          false};
}

// A wrong score also upsets the contrast of its closest neighbour. Of the two,
// the culprit is the one that the remaining neighbours contradict or, if they
// cannot tell, the less significant.
Outlier Explanation::blame(const Charge& worst, const Prices& prices) const {
  constexpr double kDecisive = 4;
  const int accused = worst.variant;
  const Contrast& contrast = contrasts_[accused];
  if (worst.deep)
    return {accused, deep_.at(accused).neighbour[0], worst.flipped};
  const int rival = contrast.neighbour[0];
  const Charge counter = charge(contrasts_[rival], prices);
  if (!contrasts_[rival].uses(accused) ||
      counter.surplus < 0.5 * worst.surplus) {
    return {accused, rival, worst.flipped};
  }
  const auto misfit = [&](int variant, int banned) {
    const Contrast rest = contrast_without(variant, banned);
    return std::pow(rest.value(pilot_.residual()), 2) /
           rest.variance.under(noise_);
  };
  const double margin =
      misfit(accused, rival) - misfit(rival, accused) +
      (worst.surplus - counter.surplus) / (1 + 0.05 * worst.surplus);
  const bool guilty =
      std::abs(margin) > kDecisive || (worst.flipped && counter.flipped)
          ? margin > 0
          : std::abs(scores_.mu[accused]) <= std::abs(scores_.mu[rival]);
  return guilty ? Outlier{accused, rival, worst.flipped}
                : Outlier{rival, accused, counter.flipped};
}

void Explanation::set_aside(const Outlier& outlier) {
  outliers_.push_back(outlier);
  scores_.usable[outlier.variant] = false;
  for (Contrast& contrast : contrasts_) {
    if (contrast.uses(outlier.variant)) {
      contrast = contrast_without(contrast.variant, -1);
    }
  }
  for (auto& [variant, contrast] : deep_) {
    if (contrast.uses(outlier.variant))
      contrast = deep_contrast(scores_, variant);
  }
  pilot_.drop_unusable();
}

// A deep contrast overfits a panel's LD, so it must show much more, or a flip
// that fits.
Explanation::Charge Explanation::worst_charge(const Prices& prices) const {
  constexpr double kFitting = 0.4;
  const Prices deep_prices{prices.flip, 5 * prices.lone, false};
  Charge worst;
  for (const Contrast& contrast : contrasts_) {
    if (contrast.terms == 0 || !scores_.usable[contrast.variant]) continue;
    const Charge charged = charge(contrast, prices);
    if (charged.surplus > worst.surplus) worst = charged;
  }
  for (const auto& [variant, contrast] : deep_) {
    if (contrast.terms == 0 || !scores_.usable[variant]) continue;
    const Charge charged = charge(contrast, deep_prices);
    if (charged.surplus > worst.surplus &&
        (charged.misfit < kFitting || (prices.thorough && !charged.flipped))) {
      worst = charged;
      worst.deep = true;
    }
  }
  return worst;
}

// Returns whether the variant's deep contrast is new.
bool Explanation::look_deeper(int variant) {
  if (variant < 0 || deep_.count(variant) > 0) return false;
  scores_.poll();
  deep_[variant] = deep_contrast(scores_, variant);
  return true;
}

// Where one allele is flipped others are too, and the sampler would find the
// ones that only many neighbours together contradict.
bool Explanation::look_deeper_everywhere() {
  constexpr double kSizeable = 1;
  constexpr float kWellPredicted = 0.05F;
  bool any = false;
  for (const Contrast& contrast : contrasts_) {
    if (scores_.usable[contrast.variant] &&
        contrast.variance.ld > kWellPredicted &&
        std::abs(scores_.mu[contrast.variant]) > kSizeable) {
      any = look_deeper(contrast.variant) || any;
    }
  }
  return any;
}

// A variant blamed early may have been upset by one that was found later.
void Explanation::acquit(const Prices& prices) {
  const Prices doubt{prices.flip / 2, prices.lone / 2, false};
  std::vector<Outlier> guilty;
  for (const Outlier& outlier : outliers_) {
    const int j = outlier.variant;
    if (charge(contrast_without(j, -1), doubt).surplus > 0 ||
        charge(deep_contrast(scores_, j), doubt).surplus > 0) {
      guilty.push_back(outlier);
    } else {
      scores_.usable[j] = true;
    }
  }
  outliers_ = std::move(guilty);
}

bool Explanation::search(const Prices& prices, int most_lone) {
  while (true) {
    scores_.poll();
    const Charge worst = worst_charge(prices);
    const Pilot::Step step = pilot_.best_step(worst.surplus, worst.variant);
    if (step.variant >= 0) {
      // A wrong score that its closest neighbours miss looks like a signal.
      if (look_deeper(step.variant) || look_deeper(step.partner)) continue;
      pilot_.take(step);
    } else if (worst.variant >= 0) {
      const Outlier outlier = blame(worst, prices);
      if (!outlier.flipped && most_lone-- == 0) return false;
      set_aside(outlier);
    } else if (!prices.thorough || outliers_.empty() ||
               !look_deeper_everywhere()) {
      acquit(prices);
      return true;
    }
  }
}

}  // namespace h2d2r
