#ifndef H2D2R_MISMATCH_EXPLANATION_H
#define H2D2R_MISMATCH_EXPLANATION_H

#include <vector>

#include "mismatch/contrasts.h"
#include "mismatch/neighbourhood.h"
#include "mismatch/pilot.h"

namespace h2d2r {

struct Outlier {
  int variant;
  int witness;  // its closest neighbour
  bool flipped;
};

// Signals and outliers under a given noise. They compete step by step, so a
// variant is an outlier only where an effect, or two, would explain it worse.
class Explanation {
 public:
  // `contrasts` are the near ones of `scores`.
  Explanation(const Scores& scores, std::vector<Contrast> contrasts,
              const Noise& noise);
  Explanation(const Explanation&) = delete;
  Explanation& operator=(const Explanation&) = delete;

  // Returns false as soon as it would take more than `most_lone` outliers that
  // are not flips or, if it `needs_definite` LD, as soon as a signal's is not.
  bool search(int most_lone, bool needs_definite = false);

  // Goes on to the signals that are too weak to be sure of.
  void take_weak_signals() { pilot_.finish(kWeakPrice); }

  const Scores& scores() const { return scores_; }  // without the outliers
  const Pilot& pilot() const { return pilot_; }
  const std::vector<Contrast>& contrasts() const { return contrasts_; }
  const std::vector<Outlier>& outliers() const { return outliers_; }

 private:
  // `surplus` is the chi-squared that setting the variant aside would gain,
  // less its price.
  struct Charge {
    Outlier outlier{-1, -1, false};
    double surplus = 0;
  };

  Charge charge(const Gap& gap) const;
  Charge worst_contrast() const;
  Charge examine(int variant) const;
  void set_aside(const Outlier& outlier);

  Scores scores_;
  std::vector<Contrast> contrasts_;
  std::vector<bool> cleared_;
  Noise noise_;
  Pilot pilot_;
  std::vector<Outlier> outliers_;
};

}  // namespace h2d2r

#endif
