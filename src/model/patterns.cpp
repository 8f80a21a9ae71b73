#include "model/patterns.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace h2d2r {

Patterns::Patterns(int studies, std::vector<double> correlations,
                   std::vector<double> weights)
    : studies_(studies),
      correlations_(std::move(correlations)),
      weights_(std::move(weights)),
      cumulative_(weights_.size()) {
  const double total = std::accumulate(weights_.begin(), weights_.end(), 0.0);
  for (double& weight : weights_) weight /= total;
  std::partial_sum(weights_.begin(), weights_.end(), cumulative_.begin());
  for (const double r : correlations_) {
    auto& roots = roots_.emplace_back();
    double explained = 0;
    double log_determinant = 0;
    for (int q = 0; q < studies; ++q) {
      const double diagonal = std::sqrt(1 - explained);
      const double below = (r - explained) / diagonal;
      const double off = -r / (1 - r) / (1 + q * r);
      log_determinant += std::log(1 - explained);
      roots[q] = {static_cast<float>(diagonal), static_cast<float>(below),
                  static_cast<float>(1 / (1 - r) + off),
                  static_cast<float>(off), static_cast<float>(log_determinant)};
      explained += below * below;
    }
  }
  average_correlations();
}

void Patterns::average_correlations() {
  std::vector<double> mean(studies_ * studies_);
  for (int set = 1; set < 1 << studies_; ++set) {
    double alone = 0;
    double together = 0;
    for (int kind = 0; kind < kinds(); ++kind) {
      alone += weights_[kind << studies_ | set];
      together += weights_[kind << studies_ | set] * correlations_[kind];
    }
    Slab slab;
    shape(at(set), slab);
    for (int q = 0; q < slab.rank; ++q) {
      double* row = &mean[slab.studies[q] * studies_];
      for (int p = 0; p < slab.rank; ++p) {
        row[slab.studies[p]] += p == q ? alone : together;
      }
    }
  }
  mean_.assign(mean.begin(), mean.end());
}

Pattern Patterns::everywhere() const {
  const int kind =
      std::min_element(correlations_.begin(), correlations_.end()) -
      correlations_.begin();
  return at(((kind + 1) << studies_) - 1);
}

}  // namespace h2d2r
