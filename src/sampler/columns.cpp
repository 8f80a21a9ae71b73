#include "sampler/columns.h"

#include <algorithm>
#include <array>

#include "simd/kernels.h"

namespace h2d2r {

void Columns::enter(const Window& window, const Window* hot) {
  hot_ = hot;
  window_ = &window;
  if (!window.is_grouped()) ++visit_;
  const std::size_t room = Updates::kMost * window.u.size();
  if (scratch.columns.size() < room) scratch.columns.resize(room);
  if (blends_.size() < window.u.size()) blends_.resize(window.u.size());
}

const float* Columns::find(int matrix, int variant) {
  if (hot_ != nullptr && hot_->site(variant) >= 0) {
    return hot_->column(matrix, hot_->site(variant));
  }
  for (Entry& entry : entries_) {
    if (entry.variant == variant && entry.matrix == matrix) {
      entry.last_visit = visit_;
      return entry.values.data();
    }
  }
  return nullptr;
}

float* Columns::make_room(int matrix, int variant) {
  // A column of the previous visit may yet be wanted in this one.
  auto spare = std::find_if(
      entries_.begin(), entries_.end(),
      [&](const Entry& entry) { return entry.last_visit < visit_ - 1; });
  if (spare == entries_.end()) {
    spare = entries_.insert(spare, Entry{0, 0, 0, Floats(window_->stride())});
  }
  spare->matrix = matrix;
  spare->variant = variant;
  spare->last_visit = visit_;
  return spare->values.data();
}

const float* Columns::whole(int matrix, int variant) {
  if (const float* known = find(matrix, variant)) return known;
  float* column = make_room(matrix, variant);
  likelihood_.matrices()[matrix]->read_column(variant, column);
  return column;
}

void Columns::prepare(const Effects& effects) {
  if (window_->is_grouped()) return;
  const std::size_t stride = window_->stride();
  int matrix = 0;
  for (const Matrix* w : likelihood_.matrices()) {
    std::vector<int> unread;
    for (const Effect& effect : effects) {
      if (!find(matrix, effect.variant)) unread.push_back(effect.variant);
    }
    if (unread.size() > 1) {
      const FloatTable batch(unread.size() * stride);
      w->read({unread.data(), static_cast<int>(unread.size()), 0, w->size(),
               batch.data(), stride});
      for (std::size_t i = 0; i < unread.size(); ++i) {
        std::copy_n(batch.data() + i * stride, w->size(),
                    make_room(matrix, unread[i]));
      }
    }
    ++matrix;
  }
}

void Columns::add_blends(int count, unsigned started, float* sums) const {
  const int stride = window_->stride();
  const Likelihood::Feed* feeds = &*(likelihood_.feeds().end() - count);
  for (int k = 0; k < likelihood_.studies(); ++k, sums += stride) {
    std::array<const float*, kMostStudies> columns;
    std::array<float, kMostStudies> weights;
    int used = 0;
    for (int f = 0; f < count; ++f) {
      columns[used] = &blends_[f * stride];
      weights[used] = feeds[f].weights[k];
      used += weights[used] != 0;
    }
    kernels().combine((started >> k & 1) != 0 ? sums : nullptr, columns.data(),
                      weights.data(), used, sums, window_->size());
  }
}

void Columns::scores(const Thetas& thetas, Floats& out) {
  out = window_->u;
  sum_feeds(out.data(), true,
            [&](const Likelihood::Feed& feed, const float* base, float* sum) {
              likelihood_.mix(feed, thetas, terms_);
              if (!window_->is_grouped()) {
                if (base == nullptr) std::fill_n(sum, window_->stride(), 0);
                if (terms_.empty()) return;
                likelihood_.matrices()[feed.matrix]->add_product(terms_, -1,
                                                                 sum);
                return;
              }
              pointers_.clear();
              coefficients_.clear();
              for (const Term& term : terms_) {
                pointers_.push_back(window_->row(feed.matrix, term.variant));
                coefficients_.push_back(-term.value);
              }
              kernels().combine(base, pointers_.data(), coefficients_.data(),
                                static_cast<int>(terms_.size()), sum,
                                window_->size());
            });
}

}  // namespace h2d2r
