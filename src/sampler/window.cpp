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

Window::Window(const Model& model, const std::vector<int>& ranked,
               const Window* previous, int threads)
    : columns_(ranked.size() * padded(model.likelihood.size())),
      rows_(static_cast<std::size_t>(model.likelihood.size()) *
            padded(static_cast<int>(ranked.size()))) {
  form_groups(model.likelihood.w, ranked);
  lay_out(model);
  copy_columns(model.likelihood.w, previous, threads);
  copy_rows(threads);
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

void Window::copy_columns(const Matrix& w, const Window* previous,
                          int threads) {
  constexpr int kRun = 24;
  const int length = padded(w.size());
  const auto known = [&](int site) {
    return previous != nullptr ? previous->site(variants_[site]) : -1;
  };
  run_ranges(size(), kRun, threads, [&](int begin, int end) {
    for (int j = begin, next = 0; j < end; j = next) {
      next = j + 1;
      if (known(j) >= 0) {
        std::copy_n(previous->column(known(j)), w.size(), writable_column(j));
        continue;
      }
      while (next < end && known(next) < 0) ++next;
      w.read({&variants_[j], next - j, 0, w.size(), writable_column(j),
              static_cast<std::size_t>(length)});
    }
    for (int j = begin; j < end; ++j) {
      std::fill(writable_column(j) + w.size(), writable_column(j) + length, 0);
    }
  });
}

// Transposes the columns in blocks that fit the cache.
void Window::copy_rows(int threads) {
  constexpr int kRows = 256;
  constexpr int kSites = 8;
  const int stride = padded(size());
  const Floats zeros(kRows);
  run_ranges(
      static_cast<int>(sites_.size()), kRows, threads, [&](int first, int end) {
        float* out = rows_.data() + static_cast<std::size_t>(first) * stride;
        for (int start = 0; start < stride; start += kSites) {
          const float* from[kSites];
          for (int j = 0; j < kSites; ++j) {
            from[j] =
                start + j < size() ? column(start + j) + first : zeros.data();
          }
          for (int i = 0; i < end - first; ++i) {
#pragma GCC unroll 8
            for (int j = 0; j < kSites; ++j)
              out[i * stride + start + j] = from[j][i];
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

void Columns::enter(const Window& window, const Window* hot) {
  hot_ = hot;
  window_ = &window;
  if (!window.is_grouped()) ++visit_;
}

const float* Columns::whole(int variant) {
  if (hot_ != nullptr && hot_->site(variant) >= 0) {
    return hot_->column(hot_->site(variant));
  }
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
