#ifndef H2D2R_MODEL_CONDITIONER_H
#define H2D2R_MODEL_CONDITIONER_H

#include <climits>
#include <cmath>
#include <functional>
#include <vector>

#include "model/growing_factor.h"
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
  Conditioner(const Matrix& m, const std::vector<double>& scores,
              int threads = 1);

  // A score is read as if it had further noise of variance `error`, and is
  // passed over if less than `least` of its own variance is left by then.
  // A `local` one says nothing of variants beyond the band of its column of M:
  // their covariance is taken to be zero given the scores read so far.
  struct Pivot {
    int variant;
    double error;
    double least = -HUGE_VAL;
    bool local = false;
  };
  using Pivots = std::vector<Pivot>;

  // Reads them in order, until `deepest` have been read in all. `poll` is
  // called often, and may throw.
  void condition_on(
      const Pivots& pivots, int deepest = INT_MAX,
      const std::function<void()>& poll = [] {});

  int depth() const { return static_cast<int>(whitened_.size()); }

  // What is left of each score, and of its variance.
  const Floats& residual() const { return residual_; }
  double variance(int variant) const { return variance_[variant]; }

  // Whether a pivot has shown that M is no covariance matrix.
  bool is_indefinite() const { return is_indefinite_; }

  // The column of L that the last pivot added, until more are offered.
  const float* newest_column() const { return newest_column_; }

  const GrowingFactor& factor() const { return factor_; }
  const std::vector<double>& whitened() const { return whitened_; }

 private:
  // Pivots whose columns are computed together.
  struct Batch {
    Pivots pivots;
    GrowingFactor::Picked picked;
  };

  Batch next_batch(Pivots::const_iterator& next, Pivots::const_iterator end,
                   int most) const;
  void read_batch(const Batch& batch);
  void eliminate(const Pivot& pivot, float* column, Tiles extent);

  const Matrix& m_;
  int threads_;
  GrowingFactor factor_;
  int rows_;
  Floats residual_;
  Floats variance_;
  Floats slack_;
  std::vector<double> whitened_;
  Floats columns_;
  const float* newest_column_ = nullptr;
  bool is_indefinite_ = false;
};

}  // namespace h2d2r

#endif
