#include "sampler/squad.h"

#include <algorithm>
#include <bitset>

namespace h2d2r {

int Squad::size_among(const Effects& effects) {
  int size = 0;
  int components = 0;
  for (const Effect& effect : effects) {
    components += std::bitset<kMostStudies>(effect.pattern.studies).count();
    if (size == Subsets::kMost || components > Subsets::kMostComponents) break;
    ++size;
  }
  return size;
}

void Squad::score(const Model& model, double precision,
                  const Collapsed& collapsed, const Effects& effects, int size,
                  const float* log_odds, Floats& scores) {
  const Window& window = collapsed.window();
  const Sites alone = collapsed.sites_alone();
  const int players = static_cast<int>(effects.size());
  const int matrices = static_cast<int>(model.likelihood.matrices().size());
  Subsets subsets;
  subsets.size = size;
  subsets.precision = precision;
  subsets.first[0] = 0;
  components_.reset(model);
  for (int i = 0; i < players; ++i) {
    components_.append(effects[i], i);
    if (i >= size) continue;
    subsets.first[i + 1] = components_.size();
    subsets.variance[i] = effects[i].variance * precision;
    subsets.log_odds[i] = log_odds[i];
  }

  // Column 0 holds the scores, and the rest W. Row 0 is spare.
  const int count = components_.size();
  const int stride = count / 8 * 8 + 8;
  system_.assign((count + 1) * stride, 0);
  const auto row = [&](int c) { return &system_[(c + 1) * stride]; };
  entries_.resize(players * matrices);
  cross_.resize(count);
  for (int c = 0; c < count; ++c) {
    const int owner = components_.owner(c);
    const int site = window.site(effects[owner].variant);
    if (c == 0 || components_.owner(c - 1) != owner) {
      for (int i = 0; i <= owner; ++i) {
        for (int m = 0; m < matrices; ++m) {
          entries_[i * matrices + m] = window.row(m, effects[i].variant)[site];
        }
      }
    }
    components_.cross(c, entries_.data(), cross_.data());
    row(c)[0] = components_.score(c, alone.u + site, alone.u_stride);
    for (int k = 0; k <= c; ++k) row(c)[k + 1] = row(k)[c + 1] = cross_[k];
  }

  // Integrates the other members out, last first.
  const int kept = subsets.first[size];
  for (int c = count - 1; c >= kept; --c) {
    const double variance = effects[components_.owner(c)].variance * precision;
    const double pivot = std::max(row(c)[c + 1], 0.0) + 1 / variance;
    kernels().add_outer(system_.data(), stride, row(c), -1 / pivot, c + 1);
  }
  for (int c = 0; c < kept; ++c) {
    subsets.u[c] = row(c)[0];
    for (int k = c; k < kept; ++k) subsets.d[c][k] = row(c)[k + 1];
  }
  table_.resize(std::max<std::size_t>(table_.size(), subsets.table_size()));
  scores.resize(padded(1 << Subsets::kMost));
  kernels().score_subsets(subsets, table_.data(), scores.data());
}

}  // namespace h2d2r
