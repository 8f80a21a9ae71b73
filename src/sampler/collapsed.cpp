#include "sampler/collapsed.h"

#include <algorithm>
#include <cmath>

namespace h2d2r {
namespace {

constexpr double kRounding = 1e-3;

}  // namespace

void Collapsed::open(const Model& model, State& state, Columns& columns) {
  columns_ = &columns;
  precision_ = state.precision;
  members_.clear();
  member_columns_.clear();
  window().mark_available(state.effects, log_a_);

  Effects& effects = state.effects;
  std::size_t background = effects.size();
  for (std::size_t i = background; i-- > 0;) {
    if (model.scales.is_large(effects[i]) &&
        window().site(effects[i].variant) >= 0) {
      std::swap(effects[i], effects[--background]);
    }
  }
  const Effects large(effects.begin() + background, effects.end());
  effects.resize(background);
  background_scale_ = state.total_scale();

  base_.resize(log_a_.size());
  column_.resize(log_a_.size());
  columns.subtract(window().mu.data(), effects, base_.data());
  u_ = base_;
  d_ = window().diagonal;
  for (const Effect& effect : large) add(effect);
}

void Collapsed::close(State& state) {
  // Each theta is drawn in turn, and the later ones are conditioned on it.
  for (int i = 0; i < size(); ++i) {
    const double variance = std::max(covariance(i, i), 1e-12);
    const double noise =
        std::sqrt(variance / precision_) * state.random.normal();
    members_[i].theta += noise;
    for (int k = i + 1; k < size(); ++k) {
      const double slope = covariance(i, k) / variance;
      members_[k].theta += slope * noise;
      for (int l = k; l < size(); ++l) {
        covariance(k, l) -= slope * covariance(i, l);
      }
    }
  }
  state.effects.insert(state.effects.end(), members_.begin(), members_.end());
}

double Collapsed::total_scale() const {
  double sum = background_scale_;
  for (const Effect& effect : members_) sum += effect.scale;
  return sum;
}

// That is how effects chase scores outside the span of W. Two real effects that
// mask each other reach this bound only beyond r = 0.995.
void Collapsed::check_bounded() const {
  constexpr double kMostCancellation = 200;
  constexpr double kWeakSignal = 25;
  double separate = 0;
  double joint = 0;
  for (int i = 0; i < size(); ++i) {
    const int site = site_of(i);
    const double theta = members_[i].theta;
    separate += theta * theta * window().diagonal[site];
    for (int k = 0; k < size(); ++k) {
      joint += theta * member_columns_[k][site] * members_[k].theta;
    }
  }
  if (separate > kMostCancellation * (joint + kWeakSignal)) throw Runaway();
}

void Collapsed::reserve(int count) {
  if (count <= capacity_) return;
  const int capacity = (count + 7) / 8 * 8;  // whole vectors
  std::vector<double> grown(capacity * capacity);
  for (int i = 0; i < size(); ++i) {
    std::copy_n(&covariance(i, 0), size(), &grown[i * capacity]);
  }
  covariance_.swap(grown);
  capacity_ = capacity;
  direction_.resize(capacity);
  coefficients_.resize(capacity);
}

// Conditions every site on the column base - W direction_.
void Collapsed::update_sites(const float* base, double u_step, double d_step) {
  for (int i = 0; i < size(); ++i) coefficients_[i] = -direction_[i];
  const Kernels& kernel = kernels();
  kernel.combine(base, member_columns_.data(), coefficients_.data(), size(),
                 column_.data(), window().size());
  kernel.condition(column_.data(), u_step, d_step, u_.data(), d_.data(),
                   window().size());
}

void Collapsed::update_members(double mean_step, double covariance_step) {
  const int count = size();
  for (int i = 0; i < count; ++i)
    members_[i].theta += mean_step * direction_[i];
  // Zeros keep the unused entries of each row as they are.
  std::fill(direction_.begin() + count, direction_.end(), 0);
  kernels().add_outer(covariance_.data(), capacity_, direction_.data(),
                      covariance_step, count);
}

void Collapsed::add(const Effect& effect) {
  const int count = size();
  const int site = window().site(effect.variant);
  reserve(count + 1);
  for (int i = 0; i < count; ++i) coefficients_[i] = member_columns_[i][site];
  double u = base_[site];
  double d = window().diagonal[site];
  kernels().multiply_left(coefficients_.data(), covariance_.data(), capacity_,
                          direction_.data(), count);
  for (int i = 0; i < count; ++i) {
    u -= coefficients_[i] * members_[i].theta;
    d -= coefficients_[i] * direction_[i];
  }
  const double prior_precision = 1 / (effect.variance * precision_);
  // Rounding alone leaves d a little below zero. Written so that NaN fails too.
  if (!(d > -0.9 * prior_precision - kRounding)) throw Runaway();
  const double variance = 1 / (std::max(d, 0.0) + prior_precision);

  const float* column = (*columns_)(effect.variant);
  update_sites(column, -u * variance, -variance);
  update_members(-u * variance, variance);
  for (int i = 0; i < count; ++i) {
    covariance(i, count) = covariance(count, i) = -direction_[i] * variance;
  }
  covariance(count, count) = variance;
  members_.push_back(effect);
  members_.back().theta = u * variance;
  member_columns_.push_back(column);
  log_a_[site] = kUnavailable;
}

Effect Collapsed::remove(int i) {
  const Effect effect = members_[i];
  const int site = site_of(i);
  const int last = size() - 1;
  const double variance = covariance(i, i);
  std::copy_n(&covariance(i, 0), size(), direction_.begin());
  update_sites(nullptr, -effect.theta / variance, 1 / variance);
  update_members(-effect.theta / variance, -1 / variance);

  for (int k = 0; k <= last; ++k) covariance(i, k) = covariance(last, k);
  for (int k = 0; k < last; ++k) covariance(k, i) = covariance(k, last);
  members_[i] = members_[last];
  members_.pop_back();
  member_columns_[i] = member_columns_[last];
  member_columns_.pop_back();
  log_a_[site] = window().log_a[site];
  return effect;
}

}  // namespace h2d2r
