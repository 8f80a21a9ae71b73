#ifndef H2D2R_MODEL_PATTERNS_H
#define H2D2R_MODEL_PATTERNS_H

#include <array>
#include <cstdint>
#include <vector>

#include "simd/sites.h"

namespace h2d2r {

// The studies in which an effect acts, and how alike it is in them.
struct Pattern {
  bool acts_in(int study) const { return (studies >> study & 1) != 0; }
  bool operator==(const Pattern& other) const {
    return studies == other.studies && kind == other.kind;
  }

  std::uint16_t studies = 1;  // one bit for each
  std::uint16_t kind = 0;     // which correlation
};

// The prior on patterns. One study has the one default pattern.
class Patterns {
 public:
  // `weights` has, for each correlation, one for each set of studies in the
  // order of their bits. The empty set's is zero, and all others are positive.
  Patterns(int studies, std::vector<double> correlations,
           std::vector<double> weights);

  int studies() const { return studies_; }
  int kinds() const { return static_cast<int>(correlations_.size()); }
  int index(Pattern pattern) const {
    return pattern.kind << studies_ | pattern.studies;
  }
  Pattern at(int index) const {
    return {static_cast<std::uint16_t>(index & ((1 << studies_) - 1)),
            static_cast<std::uint16_t>(index >> studies_)};
  }
  double weight(Pattern pattern) const { return weights_[index(pattern)]; }
  const std::vector<double>& cumulative() const { return cumulative_; }

  // In every study, with the lowest correlation.
  Pattern everywhere() const;

  // Sets all of `slab` but its variance, precision and scale.
  void shape(Pattern pattern, Slab& slab) const {
    int rank = 0;
    for (int k = 0; k < studies_; ++k) {
      slab.studies[rank] = k;
      rank += pattern.studies >> k & 1;
    }
    const Root& root = roots_[pattern.kind][rank - 1];
    slab.rank = rank;
    slab.inverse_diagonal = root.inverse_diagonal;
    slab.inverse_off_diagonal = root.inverse_off_diagonal;
    slab.log_determinant = root.log_determinant;
  }

  // Column q of the Cholesky factor of a correlation matrix, and facts about
  // the matrix that ends at that column.
  struct Root {
    float diagonal;
    float below;
    float inverse_diagonal;
    float inverse_off_diagonal;
    float log_determinant;
  };
  const Root& root(Pattern pattern, int q) const {
    return roots_[pattern.kind][q];
  }

  // The prior mean of the matrix of correlations, which is zero for a study in
  // which an effect does not act.
  const std::vector<float>& mean_correlations() const { return mean_; }

 private:
  void average_correlations();

  int studies_;
  std::vector<double> correlations_;
  std::vector<double> weights_;
  std::vector<double> cumulative_;
  std::vector<std::array<Root, kMostStudies>> roots_;
  std::vector<float> mean_;
};

}  // namespace h2d2r

#endif
