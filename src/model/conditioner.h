#ifndef H2D2R_MODEL_CONDITIONER_H
#define H2D2R_MODEL_CONDITIONER_H

#include <memory>
#include <vector>

#include "model/factor.h"
#include "model/low_rank.h"
#include "model/matrix.h"

namespace h2d2r {

// The chi-squared that an effect must gain to count as a signal, and to be
// plausible: a conditional |z| of 4.5 and of 3.5.
constexpr double kEffectPrice = 20;
constexpr double kWeakPrice = 12;

// Scores with covariance M, conditioned on some of them. It is a partial
// Cholesky factorisation: with L its factor and y the whitened scores read so
// far, they predict L y, and explain L L' of M.
class Conditioner {
 public:
  // The most pivots that one call can take.
  static constexpr int kBatch = kTileRows;

  Conditioner(const Matrix& m, const std::vector<double>& scores,
              int threads = 1);

  // A score is read as if it had further noise of variance `error`, and is
  // passed over if less than `least` of its own variance is left by then.
  struct Pivot {
    int variant;
    double error;
    double least = -1;
  };
  void condition_on(const std::vector<Pivot>& pivots);

  int depth() const { return static_cast<int>(whitened_.size()); }

  // What is left of each score, of its variance, and of a covariance.
  const Floats& residual() const { return residual_; }
  double variance(int variant) const { return variance_[variant]; }
  double covariance(int variant, int other) const;

  const Factor& factor() const { return *factor_; }
  const std::vector<double>& whitened() const { return whitened_; }

  // L L' times `scale`.
  std::unique_ptr<LowRankMatrix> explained(double scale) const;

 private:
  void reserve(int capacity);
  void eliminate(const Pivot& pivot, float* column);

  const Matrix& m_;
  int threads_;
  int capacity_ = 0;
  std::unique_ptr<Factor> factor_;
  int rows_;
  Floats residual_;
  Floats variance_;
  Floats slack_;
  std::vector<double> whitened_;
  Floats pivot_rows_;
  Floats columns_;
};

}  // namespace h2d2r

#endif
