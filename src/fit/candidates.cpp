#include "fit/candidates.h"

#include <algorithm>
#include <cmath>

namespace h2d2r {
namespace {

// The highest levels, and the members of any signal spread over more variants
// than that, whose effects are rarely present but then large.
std::vector<int> choose_candidates(const Posterior& posterior,
                                   const Model& model) {
  constexpr std::size_t kFewest = 250;
  constexpr std::size_t kMost = 3000;
  constexpr double kSignalSquare = 12;
  const Prior& prior = model.prior;
  const std::vector<double>& level = posterior.level.mean;
  std::vector<int> ranked;
  for (std::size_t j = 0; j < level.size(); ++j) {
    if (prior.a()[j] > 0) ranked.push_back(static_cast<int>(j));
  }
  const auto higher = [&](int i, int k) {
    return level[i] != level[k] ? level[i] > level[k] : i < k;
  };
  const auto is_slight = [&](int j) {
    double square = 0;
    for (int k = 0; k < model.studies(); ++k) {
      square = std::max(square, posterior.square[k * model.size() + j]);
    }
    return square <= kSignalSquare * std::max(level[j], prior.a()[j]);
  };
  const auto rest = ranked.begin() + std::min(kFewest, ranked.size());
  std::nth_element(ranked.begin(), rest, ranked.end(), higher);
  const auto signals_end = std::remove_if(rest, ranked.end(), is_slight);
  std::sort(rest, signals_end, higher);
  ranked.resize(std::min<std::size_t>(signals_end - ranked.begin(), kMost));
  std::sort(ranked.begin(), ranked.end());
  return ranked;
}

// For each variant, an entry for each study.
std::vector<double> directions(const Posterior& posterior) {
  const std::size_t studies = posterior.draws.studies;
  const std::size_t size = posterior.rhat.size();
  std::vector<double> all(size * studies, 1);
  for (std::size_t j = 0; j < size; ++j) {
    double largest = 0;
    for (std::size_t k = 0; k < studies; ++k) {
      const double mean = posterior.mean[k * size + j];
      if (std::abs(mean) > std::abs(largest)) largest = mean;
    }
    for (std::size_t k = 0; k < studies && largest != 0; ++k) {
      all[j * studies + k] = posterior.mean[k * size + j] / largest;
    }
  }
  return all;
}

std::vector<double> merged_ld(const std::vector<int>& variants,
                              const std::vector<double>& direction,
                              const StudyLd& ld) {
  // The set search takes closer variants for twins, which they are not if any
  // study tells them apart.
  constexpr double kClosest = 0.9999;
  const std::size_t count = variants.size();
  const std::size_t studies = ld.size();
  std::vector<double> r = ld[0]->among(variants);
  if (studies == 1) return r;
  std::vector<double> largest(r.size());
  std::vector<double> agreement(r.size());
  std::vector<bool> told_apart(r.size());
  for (std::size_t s = 0; s < studies; ++s) {
    if (s > 0 && ld[s] != ld[s - 1]) r = ld[s]->among(variants);
    for (std::size_t k = 0, at = 0; k < count; ++k) {
      for (std::size_t i = 0; i < count; ++i, ++at) {
        largest[at] = std::max(largest[at], std::abs(r[at]));
        agreement[at] += r[at] * direction[variants[i] * studies + s] *
                         direction[variants[k] * studies + s];
        const bool varies = r[i * count + i] + r[k * count + k] > 0;
        if (varies && std::abs(r[at]) < kClosest) told_apart[at] = true;
      }
    }
  }
  for (std::size_t at = 0; at < r.size(); ++at) {
    r[at] = std::copysign(std::min(largest[at], told_apart[at] ? kClosest : 1),
                          agreement[at]);
  }
  return r;
}

}  // namespace

Draws merge_studies(const Posterior& posterior) {
  const Draws& draws = posterior.draws;
  const std::vector<double> direction = directions(posterior);
  Draws merged{draws.start, draws.variant,
               std::vector<float>(draws.variant.size())};
  for (std::size_t at = 0; at < draws.variant.size(); ++at) {
    float size = 0;
    double along = 0;
    for (int k = 0; k < draws.studies; ++k) {
      const float theta = draws.theta[at * draws.studies + k];
      size = std::max(size, std::abs(theta));
      along += theta * direction[draws.variant[at] * draws.studies + k];
    }
    merged.theta[at] = std::copysign(size, along);
  }
  return merged;
}

Candidates gather_candidates(const Posterior& posterior, const Model& model,
                             const StudyLd& ld) {
  Candidates candidates;
  candidates.variants = choose_candidates(posterior, model);
  for (const int j : candidates.variants) {
    candidates.level.push_back(posterior.level.mean[j]);
    candidates.level_mcse.push_back(posterior.level.mcse[j]);
    candidates.a.push_back(model.prior.a()[j]);
    candidates.information.push_back(model.likelihood.pooled_diagonal(j));
  }
  candidates.ld = merged_ld(candidates.variants, directions(posterior), ld);
  return candidates;
}

}  // namespace h2d2r
