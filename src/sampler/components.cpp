#include "sampler/components.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace h2d2r {

void Components::reset(const Model& model) {
  model_ = &model;
  studies_ = model.studies();
  width_ = studies_ +
           (static_cast<int>(model.likelihood.feeds().size()) + 3) / 4 * 4;
  owners_.clear();
}

void Components::append(const Effect& effect, int owner) {
  const double* gain = model_->likelihood.gain(effect.variant);
  std::array<int, kMostStudies> acting;
  int rank = 0;
  for (int k = 0; k < studies_; ++k) {
    if (effect.pattern.acts_in(k) && gain[k] > 0) acting[rank++] = k;
  }
  for (int q = 0; q < std::max(rank, 1); ++q) {
    const std::size_t at = owners_.size() * width_;
    if (values_.size() < at + width_) values_.resize(at + width_);
    owners_.push_back(owner);
    float* direction = &values_[at];
    const Patterns::Root& root = model_->patterns.root(effect.pattern, q);
    for (int k = 0, p = q; k < studies_; ++k) {
      const bool acts = p < rank && acting[p] == k;
      direction[k] = acts ? gain[k] * (p == q ? root.diagonal : root.below) : 0;
      p += acts;
    }
    float* image = direction + studies_;
    for (const Likelihood::Feed& feed : model_->likelihood.feeds()) {
      double sum = 0;
      for (int p = q; p < rank; ++p) {
        sum += feed.weights[acting[p]] * direction[acting[p]];
      }
      *image++ = sum;
    }
  }
}

void Components::remove(int c) {
  const int last = size() - 1;
  for (int i = 0; i < width_; ++i) {
    values_[c * width_ + i] = values_[last * width_ + i];
  }
  owners_[c] = owners_[last];
  owners_.pop_back();
}

void Components::rename_owner(int from, int to) {
  std::replace(owners_.begin(), owners_.end(), from, to);
}

void Components::sum_images(const double* weights, int count, int owners,
                            float* out) const {
  // Images need not be aligned, so they are copied in.
  using Quad = float __attribute__((vector_size(16)));
  const int width = image_width();
  for (int at = 0; at < width; at += 4) {
    for (int i = 0; i < owners; ++i) std::fill_n(out + i * width + at, 4, 0);
    for (int c = 0; c < count; ++c) {
      float* to = out + owners_[c] * width + at;
      Quad sum;
      Quad part;
      std::memcpy(&sum, to, sizeof sum);
      std::memcpy(&part, image(c) + at, sizeof part);
      sum += static_cast<float>(weights[c]) * part;
      std::memcpy(to, &sum, sizeof sum);
    }
  }
}

void Components::cross(int c, const float* entries, float* out) const {
  const Likelihood& likelihood = model_->likelihood;
  const int matrices = static_cast<int>(likelihood.matrices().size());
  int f = 0;
  for (const Likelihood::Feed& feed : likelihood.feeds()) {
    const float along =
        feed.is_blend() ? image(c)[f] : direction(c)[feed.study];
    for (int i = 0; i <= c && (f == 0 || along != 0); ++i) {
      out[i] =
          (f == 0 ? 0 : out[i]) +
          along * image(i)[f] * entries[owners_[i] * matrices + feed.matrix];
    }
    ++f;
  }
}

double Components::score(int c, const float* u, int stride) const {
  double sum = 0;
  for (int k = 0; k < studies_; ++k) {
    sum += double{direction(c)[k]} * u[k * stride];
  }
  return sum;
}

}  // namespace h2d2r
