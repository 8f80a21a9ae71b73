#include "model/likelihood.h"

#include <algorithm>

#include "model/combined.h"

namespace h2d2r {

Likelihood::Likelihood(const std::vector<Source>& sources,
                       const std::vector<double>& gains,
                       const Residual& residual)
    : Residual(residual),
      size_(sources[0].w->size()),
      studies_(static_cast<int>(sources[0].mixing.size())),
      pairs_(triangle(studies_)),
      u_(gains.size()),
      d_(static_cast<std::size_t>(size_) * pairs_),
      gains_(gains.size()),
      pooled_diagonal_(size_) {
  for (int j = 0; j < size_; ++j) {
    for (int k = 0; k < studies_; ++k) {
      gains_[j * studies_ + k] = gains[k * size_ + j];
    }
  }
  for (const Source& source : sources) {
    const auto has_same = [&](const Source& x) { return x.w == source.w; };
    add_source(source,
               std::count_if(sources.begin(), sources.end(), has_same) == 1);
  }
  std::stable_sort(
      feeds_.begin(), feeds_.end(),
      [](const Feed& x, const Feed& y) { return x.study < y.study; });
  measure_diagonals();
}

// Sources with the same matrix share a feed for each study, so there are about
// as many feeds as studies either way.
void Likelihood::add_source(const Source& source, bool has_own_matrix) {
  const std::size_t matrix =
      std::find(matrices_.begin(), matrices_.end(), source.w) -
      matrices_.begin();
  if (matrix == matrices_.size()) matrices_.push_back(source.w);
  const bool is_blend =
      has_own_matrix &&
      std::count(source.mixing.begin(), source.mixing.end(), 0) < studies_ - 1;
  if (is_blend) {
    feeds_.push_back({Feed::kBlend, static_cast<int>(matrix), source.mixing});
  }
  for (int k = 0; k < studies_; ++k) {
    const double share = source.mixing[k];
    if (share == 0) continue;
    for (int j = 0; j < size_; ++j)
      u_[j * studies_ + k] += share * source.mu[j];
    if (is_blend) continue;
    const Feed wanted{k, static_cast<int>(matrix),
                      std::vector<double>(studies_)};
    auto feed = std::find_if(feeds_.begin(), feeds_.end(), [&](const Feed& f) {
      return f.study == k && f.matrix == wanted.matrix;
    });
    if (feed == feeds_.end()) feed = feeds_.insert(feed, wanted);
    for (int l = 0; l < studies_; ++l) {
      feed->weights[l] += share * source.mixing[l];
    }
  }
}

void Likelihood::measure_diagonals() {
  // Ratios to the diagonal must be finite for a variant that no score tags.
  constexpr double kNoInformation = 1e-12;
  std::vector<double> most_gain(studies_);
  for (std::size_t at = 0; at < gains_.size(); ++at) {
    most_gain[at % studies_] = std::max(most_gain[at % studies_], gains_[at]);
  }
  std::vector<double> shares(matrices_.size(), matrices_.size() == 1);
  if (matrices_.size() > 1) {
    for (const Feed& feed : feeds_) {
      for (int k = 0; k < studies_; ++k) {
        shares[feed.matrix] +=
            feed.share(k) * feed.weights[k] * most_gain[k] * most_gain[k];
      }
    }
    pooled_ = weighted_sum(matrices_, shares);
  }
  std::vector<double> entries(matrices_.size());
  for (int j = 0; j < size_; ++j) {
    for (std::size_t m = 0; m < matrices_.size(); ++m) {
      entries[m] = std::max((*matrices_[m])(j, j), kNoInformation);
      pooled_diagonal_[j] += shares[m] * entries[m];
    }
    for (const Feed& feed : feeds_) {
      for (int k = 0; k < studies_; ++k) {
        const double entry = feed.share(k) * entries[feed.matrix];
        double* row = &d_[static_cast<std::size_t>(j) * pairs_ + triangle(k)];
        for (int l = 0; l <= k && entry != 0; ++l)
          row[l] += feed.weights[l] * entry;
      }
    }
  }
}

// The likelihood is symmetric, so a feed's weights also say where the effects
// on its own study go.
void Likelihood::score(int variant, const Thetas& thetas, Terms& scratch,
                       double* u) const {
  for (int k = 0; k < studies_; ++k) u[k] = u_[variant * studies_ + k];
  for (const Feed& feed : feeds_) {
    if (feed.is_blend()) mix(feed, thetas, scratch);
    const double product = matrices_[feed.matrix]->product(
        variant, feed.is_blend() ? scratch : thetas[feed.study]);
    for (int k = 0; k < studies_; ++k) u[k] -= feed.weights[k] * product;
  }
}

void Likelihood::mix(const Feed& feed, const Thetas& thetas, Terms& out) const {
  out.clear();
  for (std::size_t i = 0; i < thetas[0].size(); ++i) {
    double value = 0;
    for (int k = 0; k < studies_; ++k) {
      value += feed.weights[k] * thetas[k][i].value;
    }
    if (value != 0) out.push_back({thetas[0][i].variant, value});
  }
}

// Only a lone study has an unknown precision.
double Likelihood::explained(const Thetas& thetas) const {
  double sum = -matrices_[0]->quadratic_form(thetas[0]);
  for (const Term& term : thetas[0]) sum += 2 * term.value * *u(term.variant);
  return sum;
}

}  // namespace h2d2r
