#include "sampler/window.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "parallel/tasks.h"
#include "simd/kernels.h"

namespace h2d2r {
namespace {

constexpr double kGroupRSquared = 0.25;

}  // namespace

Window::Window(const Model& model) : variants_(model.likelihood.size()) {
  std::iota(variants_.begin(), variants_.end(), 0);
  lay_out(model);
}

Window::Window(const Model& model, const std::vector<int>& ranked, int threads)
    : rows_(static_cast<std::size_t>(model.likelihood.size()) *
            padded(static_cast<int>(ranked.size()))) {
  form_groups(model.likelihood.w, ranked);
  lay_out(model);
  copy_rows(model.likelihood.w, threads);
}

void Window::form_groups(const Matrix& w, const std::vector<int>& ranked) {
  std::vector<std::pair<int, double>> left;
  left.reserve(ranked.size());
  for (const int variant : ranked) {
    left.emplace_back(variant, w(variant, variant));
  }
  while (!left.empty()) {
    const std::pair<int, double> lead = left.front();
    const int group = static_cast<int>(group_starts_.size());
    group_starts_.push_back(size());
    auto kept = left.begin();
    for (const auto& other : left) {
      const double entry = w(other.first, lead.first);
      if (other.first == lead.first ||
          entry * entry > kGroupRSquared * lead.second * other.second) {
        variants_.push_back(other.first);
        groups_.push_back(group);
      } else {
        *kept++ = other;
      }
    }
    left.erase(kept, left.end());
  }
  group_starts_.push_back(size());
}

void Window::lay_out(const Model& model) {
  sites_.assign(model.likelihood.size(), -1);
  mu = diagonal = a = Floats(padded(size()));
  log_a.assign(padded(size()), kUnavailable);
  for (int j = 0; j < size(); ++j) {
    const int k = variants_[j];
    sites_[k] = j;
    mu[j] = model.likelihood.mu[k];
    diagonal[j] = model.diagonal[k];
    a[j] = model.prior.a()[k];
    if (a[j] > 0) log_a[j] = std::log(a[j]);
  }
  set_attention(std::vector<double>(size(), 1));
}

// Transposes the sites' columns in blocks that fit the cache.
void Window::copy_rows(const Matrix& w, int threads) {
  constexpr int kRows = 256;
  constexpr int kSites = 24;
  const int stride = padded(size());
  run_ranges(w.size(), kRows, threads, [&](int first, int end) {
    const int count = end - first;
    float* out = rows_.data() + static_cast<std::size_t>(first) * stride;
    float buffer[kSites][kRows];
    for (int start = 0; start < stride; start += kSites) {
      const int width = std::clamp(size() - start, 0, kSites);
      w.read({variants_.data() + std::min(start, size()), width, first, count,
              buffer[0], kRows});
      for (int j = width; j < kSites; ++j) std::fill_n(buffer[j], count, 0.0F);
      for (int eight = 0; eight < std::min(kSites, stride - start);
           eight += 8) {
        for (int i = 0; i < count; ++i) {
#pragma GCC unroll 8
          for (int j = eight; j < eight + 8; ++j) {
            out[i * stride + start + j] = buffer[j][i];
          }
        }
      }
    }
  });
}

void Window::mark_available(const Effects& effects, Floats& out) const {
  out = log_a;
  for (const Effect& effect : effects) {
    const int j = site(effect.variant);
    if (j >= 0) out[j] = kUnavailable;
  }
}

void Window::set_attention(const std::vector<double>& by_site) {
  const double total = std::accumulate(by_site.begin(), by_site.end(), 0.0);
  cumulative_attention_.clear();
  double sum = 0;
  for (const double share : by_site) {
    cumulative_attention_.push_back(sum += share / total);
  }
}

void Columns::enter(const Window& window) {
  window_ = &window;
  if (!window.is_grouped()) ++visit_;
}

const float* Columns::narrowed(int variant) {
  Entry* spare = nullptr;
  for (Entry& entry : entries_) {
    if (entry.variant == variant) {
      entry.last_visit = visit_;
      return entry.values.data();
    }
    // A column of the previous visit may yet be wanted in this one.
    if (entry.last_visit < visit_ - 1) spare = &entry;
  }
  if (spare == nullptr) {
    spare = &entries_.emplace_back(Entry{0, 0, Floats(padded(w_.size()))});
  }
  spare->variant = variant;
  spare->last_visit = visit_;
  w_.read_column(variant, spare->values.data());
  return spare->values.data();
}

void Columns::subtract(const float* base, const Effects& effects, float* out) {
  if (!window_->is_grouped()) {
    std::copy_n(base, padded(w_.size()), out);
    w_.add_product(effects, -1, out);
    return;
  }
  pointers_.clear();
  coefficients_.clear();
  for (const Effect& effect : effects) {
    pointers_.push_back((*this)(effect.variant));
    coefficients_.push_back(-effect.theta);
  }
  kernels().combine(base, pointers_.data(), coefficients_.data(),
                    static_cast<int>(effects.size()), out, window_->size());
}

}  // namespace h2d2r
