#ifndef H2D2R_MODEL_PRIOR_H
#define H2D2R_MODEL_PRIOR_H

#include <optional>
#include <vector>

namespace h2d2r {

// The Dirichlet prior of Equation 3, on scale = n sigma^2. A variant whose
// scale is below threshold() is dormant. Against being dormant, a variant has
// density a (scale / threshold)^a in log scale, and the state as a whole has
// the factor exp(log_factor(sum of the active scales)).
//
// Without a given b, log b is uniform above zero, and is
// integrated out of that factor.
class Prior {
 public:
  Prior(std::vector<double> a, std::optional<double> b, double n);

  const std::vector<double>& a() const { return a_; }
  double a_sum() const { return a_sum_; }
  double n() const { return n_; }
  double threshold() const { return threshold_; }

  // Minus infinity once the scales leave no residual variance.
  double log_factor(double total_scale) const;

  double expected_log_b(double total_scale) const;

 private:
  void integrate_b(double largest_b);
  double interpolate(const std::vector<double>& table,
                     double total_scale) const;

  std::vector<double> a_;
  double a_sum_;
  std::optional<double> b_;
  double n_;
  double threshold_;

  // Tables over 1 + total scale * per_scale_.
  double per_scale_ = 0;
  std::vector<double> log_factors_;
  std::vector<double> log_bs_;
};

}  // namespace h2d2r

#endif
