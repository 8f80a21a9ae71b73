#ifndef H2D2R_MISMATCH_PILOT_H
#define H2D2R_MISMATCH_PILOT_H

#include <optional>
#include <vector>

#include "mismatch/scores.h"
#include "model/conditioner.h"

namespace h2d2r {

// Forward selection of a locus's signals, singly or in masked pairs.
class Pilot {
 public:
  Pilot(const Scores& scores, const Noise& noise);

  // `surplus` is the chi-squared gained, less the price of the added effects.
  struct Step {
    int variant = -1;
    int partner = -1;
    double surplus = 0;
  };

  // The best step whose surplus exceeds `least`, if there is one.
  // Given a `focus`, pairs are sought only between it and its neighbours.
  Step best_step(double least = 0, int focus = -1) const;
  void take(const Step& step);

  // Takes every step that is worth `price`.
  void finish(double price = kEffectPrice);

  // Refits without any signal whose score has become unusable.
  void drop_unusable();

  const std::vector<int>& signals() const { return signals_; }
  const Floats& residual() const { return given_->residual(); }

  // theta' R theta of the signals that would stand out under noise of `tau`.
  double explained(double tau) const;

  // The variance of the residuals, as a multiple of what exact LD leaves.
  double scatter() const;

  // Whether no genotypes could have the signals' LD.
  bool is_indefinite() const { return given_->is_indefinite(); }

 private:
  Step best_pair(int begin, int end, const std::vector<double>& alone,
                 Step best) const;
  void add(int variant);
  void restart();
  double gain(double gap, double left, double error, double wanted) const;
  double error(int variant) const;

  const Scores& scores_;
  Noise noise_;
  double prior_precision_;
  std::vector<double> apart_;  // as in Scores
  std::vector<int> signals_;
  std::optional<Conditioner> given_;  // the signals

  // What they leave of Neighbours::correlations().
  std::vector<float> shared_;
};

}  // namespace h2d2r

#endif
