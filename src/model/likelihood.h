#ifndef H2D2R_MODEL_LIKELIHOOD_H
#define H2D2R_MODEL_LIKELIHOOD_H

#include <memory>
#include <vector>

#include "model/matrix.h"
#include "simd/sites.h"

namespace h2d2r {

// The effects on each study, in its z units. All list the same variants.
using Thetas = std::vector<Terms>;

// One of the independent sets of scores that the data come to. Its log
// likelihood is precision * (t' mu - t' W t / 2), where t is the sum of the
// studies' effects, each times its `mixing`. Without overlap, that is one
// study.
struct Source {
  std::vector<double> mu;
  const Matrix* w;
  std::vector<double> mixing;
};

// What is known of the noise. With residual_df = 0 the precision is 1.
// Otherwise it is unknown, and the residual sum of squares is `squares` less
// what the effects explain.
struct Residual {
  double residual_df;
  double squares;

  // Whether each mu is known to lie in the span of a W that is not indefinite.
  bool bounded;
};

// The product of the sources' likelihoods.
class Likelihood : public Residual {
 public:
  // `gains` has a column for each study, with the prior SD of each variant's
  // effect there relative to the largest. It is zero where one does not vary.
  Likelihood(const std::vector<Source>& sources,
             const std::vector<double>& gains, const Residual& residual);

  int size() const { return size_; }
  int studies() const { return studies_; }

  // The distinct matrices of the sources.
  const std::vector<const Matrix*>& matrices() const { return matrices_; }

  // A matrix times the sum of the effects on every study, each times its
  // weight. That is taken from the score of `study` or, if the feed is a blend,
  // from each study's by the same weights. Blends come last, and the others in
  // order of study.
  struct Feed {
    static constexpr int kBlend = kMostStudies;
    bool is_blend() const { return study == kBlend; }
    double share(int k) const { return is_blend() ? weights[k] : k == study; }

    int study;
    int matrix;
    std::vector<double> weights;
  };
  const std::vector<Feed>& feeds() const { return feeds_; }

  // One variant's Evidence with no other effects.
  const double* u(int variant) const { return &u_[variant * studies_]; }
  const double* d(int variant) const {
    return &d_[static_cast<std::size_t>(variant) * pairs_];
  }
  const double* gain(int variant) const { return &gains_[variant * studies_]; }

  double chi_squared(int variant, int study) const {
    return u(variant)[study] * u(variant)[study] /
           d(variant)[triangle(study) + study];
  }

  // A variant's u given `thetas`.
  void score(int variant, const Thetas& thetas, Terms& scratch,
             double* u) const;

  // The vector that a feed's matrix multiplies.
  void mix(const Feed& feed, const Thetas& thetas, Terms& out) const;

  // How much the effects take from the sum of squares.
  double explained(const Thetas& thetas) const;

  // One matrix that says how well variants can stand in for each other.
  const Matrix& pooled() const { return pooled_ ? *pooled_ : *matrices_[0]; }
  double pooled_diagonal(int variant) const {
    return pooled_diagonal_[variant];
  }
  double squared_correlation(int j, int k) const {
    const double entry = pooled()(j, k);
    return entry * entry / (pooled_diagonal_[j] * pooled_diagonal_[k]);
  }

 private:
  void add_source(const Source& source, bool has_own_matrix);
  void measure_diagonals();

  int size_;
  int studies_;
  int pairs_;
  std::vector<const Matrix*> matrices_;
  std::vector<Feed> feeds_;
  std::vector<double> u_;
  std::vector<double> d_;
  std::vector<double> gains_;
  std::unique_ptr<Matrix> pooled_;
  std::vector<double> pooled_diagonal_;
};

}  // namespace h2d2r

#endif
