#include "sampler/window.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "parallel/tasks.h"

namespace h2d2r {
namespace {

constexpr double kGroupRSquared = 0.25;

}  // namespace

Window::Window(const Model& model)
    : proposals(model.wide_proposals), variants_(model.size()) {
  std::iota(variants_.begin(), variants_.end(), 0);
  lay_out(model);
}

Window::Window(const Model& model, const std::vector<int>& ranked,
               const Window* previous, int threads)
    : proposals(model.proposals),
      row_length_(padded(static_cast<int>(ranked.size()))),
      columns_(model.likelihood.matrices().size() * ranked.size() *
               padded(model.size())),
      rows_(model.likelihood.matrices().size() * model.size() * row_length_) {
  form_groups(model.likelihood, ranked);
  lay_out(model);
  int matrix = 0;
  for (const Matrix* w : model.likelihood.matrices()) {
    copy_columns(*w, matrix, previous, threads);
    copy_rows(matrix++, threads);
  }
}

void Window::form_groups(const Likelihood& likelihood,
                         const std::vector<int>& ranked) {
  std::vector<int> left = ranked;
  std::vector<double> entries(left.size());
  while (!left.empty()) {
    const int lead = left.front();
    const int group = static_cast<int>(group_starts_.size());
    group_starts_.push_back(size());
    likelihood.pooled().gather(lead, left.data(), static_cast<int>(left.size()),
                               entries.data());
    const double bar = kGroupRSquared * likelihood.pooled_diagonal(lead);
    auto kept = left.begin();
    const double* entry = entries.data();
    for (const int other : left) {
      if (other == lead ||
          *entry * *entry > bar * likelihood.pooled_diagonal(other)) {
        variants_.push_back(other);
        groups_.push_back(group);
      } else {
        *kept++ = other;
      }
      ++entry;
    }
    left.erase(kept, left.end());
  }
  group_starts_.push_back(size());
}

void Window::lay_out(const Model& model) {
  const Likelihood& likelihood = model.likelihood;
  const int studies = model.studies();
  sites_.assign(model.size(), -1);
  u = gain = Floats(studies * stride());
  d = Floats(triangle(studies) * stride());
  a = Floats(stride());
  log_a.assign(stride(), kUnavailable);
  for (int j = 0; j < size(); ++j) {
    const int k = variants_[j];
    sites_[k] = j;
    for (int study = 0; study < studies; ++study) {
      u[study * stride() + j] = likelihood.u(k)[study];
      gain[study * stride() + j] = likelihood.gain(k)[study];
    }
    for (int at = 0; at < triangle(studies); ++at) {
      d[at * stride() + j] = likelihood.d(k)[at];
    }
    a[j] = model.prior.a()[k];
    if (a[j] > 0) log_a[j] = std::log(a[j]);
  }
  set_attention(std::vector<double>(size(), 1));
}

void Window::copy_columns(const Matrix& w, int matrix, const Window* previous,
                          int threads) {
  constexpr int kRun = 24;
  const std::size_t length = padded(w.size());
  std::vector<int> unread;
  for (int j = 0; j < size(); ++j) {
    const int known = previous != nullptr ? previous->site(variants_[j]) : -1;
    if (known < 0) {
      unread.push_back(variants_[j]);
    } else {
      std::copy_n(previous->column(matrix, known), length,
                  writable_column(matrix, j));
    }
  }
  // Columns cost far less in a batch than alone.
  run_ranges(
      static_cast<int>(unread.size()), kRun, threads, [&](int begin, int end) {
        const bool in_place = previous == nullptr;
        const FloatTable batch(in_place ? 0 : (end - begin) * length);
        w.read({&unread[begin], end - begin, 0, w.size(),
                in_place ? writable_column(matrix, begin) : batch.data(),
                length});
        for (int i = begin; i < end; ++i) {
          float* to = writable_column(matrix, site(unread[i]));
          if (!in_place)
            std::copy_n(batch.data() + (i - begin) * length, w.size(), to);
          std::fill(to + w.size(), to + length, 0);
        }
      });
}

// Transposes the columns in blocks that fit the cache.
void Window::copy_rows(int matrix, int threads) {
  constexpr int kRows = 256;
  constexpr int kSites = 8;
  const int stride = row_length_;
  const Floats zeros(kRows);
  run_ranges(
      static_cast<int>(sites_.size()), kRows, threads, [&](int first, int end) {
        float* out = writable_row(matrix, first);
        for (int start = 0; start < stride; start += kSites) {
          const float* from[kSites];
          for (int j = 0; j < kSites; ++j) {
            from[j] = start + j < size() ? column(matrix, start + j) + first
                                         : zeros.data();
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

}  // namespace h2d2r
