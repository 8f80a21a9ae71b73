#include "sampler/columns.h"

#include "simd/kernels.h"

namespace h2d2r {

void Columns::enter(const Window& window, const Window* hot) {
  hot_ = hot;
  window_ = &window;
  if (!window.is_grouped()) ++visit_;
  const std::size_t room = Updates::kMost * window.u.size();
  if (scratch.columns.size() < room) scratch.columns.resize(room);
}

const float* Columns::whole(int matrix, int variant) {
  if (hot_ != nullptr && hot_->site(variant) >= 0) {
    return hot_->column(matrix, hot_->site(variant));
  }
  Entry* spare = nullptr;
  for (Entry& entry : entries_) {
    if (entry.variant == variant && entry.matrix == matrix) {
      entry.last_visit = visit_;
      return entry.values.data();
    }
    // A column of the previous visit may yet be wanted in this one.
    if (entry.last_visit < visit_ - 1) spare = &entry;
  }
  if (spare == nullptr) {
    spare = &entries_.emplace_back(Entry{0, 0, 0, Floats(window_->stride())});
  }
  spare->matrix = matrix;
  spare->variant = variant;
  spare->last_visit = visit_;
  likelihood_.matrices()[matrix]->read_column(variant, spare->values.data());
  return spare->values.data();
}

void Columns::scores(const Thetas& thetas, Floats& out) {
  out = window_->u;
  for (const Likelihood::Feed& feed : likelihood_.feeds()) {
    float* u = &out[feed.study * window_->stride()];
    likelihood_.mix(feed, thetas, terms_);
    if (!window_->is_grouped()) {
      likelihood_.matrices()[feed.matrix]->add_product(terms_, -1, u);
      continue;
    }
    pointers_.clear();
    coefficients_.clear();
    for (const Term& term : terms_) {
      pointers_.push_back(window_->row(feed.matrix, term.variant));
      coefficients_.push_back(-term.value);
    }
    kernels().combine(u, pointers_.data(), coefficients_.data(),
                      static_cast<int>(terms_.size()), u, window_->size());
  }
}

}  // namespace h2d2r
