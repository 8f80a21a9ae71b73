#include "sampler/collapsed.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace h2d2r {
namespace {

constexpr double kRounding = 1e-3;

}  // namespace

void Collapsed::open(const Model& model, State& state, Columns& columns) {
  model_ = &model;
  state_ = &state;
  columns_ = &columns;
  matrices_ = static_cast<int>(model.likelihood.matrices().size());
  closed_ = false;
  members_.clear();
  member_columns_.clear();
  components_.reset(model);
  Active& active = state.active;
  window().mark_available(active.effects(), log_a_);

  Effects& large = columns.scratch.effects;
  large.clear();
  for (int i = active.size(); i-- > 0;) {
    const Effect& effect = active.effects()[i];
    if (window().proposals.is_large(effect) &&
        window().site(effect.variant) >= 0) {
      large.push_back(active.remove(i));
    }
  }
  background_scale_ = active.total_scale();
  columns.scores(active.thetas(), base_);
  u_ = base_;
  d_ = window().d;
  columns.prepare(large);
  for (const Effect& effect : large) add(effect);
}

void Collapsed::close() {
  const int count = components_.size();
  std::vector<double>& drawn = columns_->scratch.drawn = mean_;
  std::vector<double>& left = columns_->scratch.covariance = covariance_;
  // Each component is drawn in turn, and the earlier ones are conditioned on
  // it.
  for (int i = count; i-- > 0;) {
    const double* row = &left[i * capacity_];
    const double variance = std::max(row[i], 1e-12);
    const double step =
        state_->random.normal() / std::sqrt(variance * state_->precision);
    drawn[i] += step * variance;
    for (int k = 0; k < i; ++k) drawn[k] += step * row[k];
    kernels().add_outer(left.data(), capacity_, row, -1 / variance, i);
  }
  const double* theta = sum_components(drawn.data());
  for (const Effect& member : members_) {
    state_->active.add(member, theta);
    theta += model_->studies();
  }
  closed_ = true;
}

void Collapsed::reopen() {
  if (!std::exchange(closed_, false)) return;
  Active& active = state_->active;
  for (int i = 0; i < size(); ++i) active.remove(active.size() - 1);
}

// Each member's effect on each study, from the values of the components.
const double* Collapsed::sum_components(const double* values) const {
  const int studies = model_->studies();
  std::vector<double>& thetas = columns_->scratch.thetas;
  thetas.assign(size() * studies, 0);
  for (int c = 0; c < components_.size(); ++c) {
    double* theta = &thetas[components_.owner(c) * studies];
    for (int k = 0; k < studies; ++k) {
      theta[k] += values[c] * components_.direction(c)[k];
    }
  }
  return thetas.data();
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
  const Sites alone = sites_alone();
  // The means m solve (W + 1 / variance) m = u, which gives m' W m.
  double joint = 0;
  for (int c = 0; c < components_.size(); ++c) {
    const int owner = components_.owner(c);
    joint += mean_[c] *
             (components_.score(c, alone.u + site_of(owner), alone.u_stride) -
              mean_[c] / (members_[owner].variance * state_->precision));
  }
  double separate = 0;
  const double* theta = sum_components(mean_.data());
  for (int i = 0; i < size(); ++i, theta += model_->studies()) {
    const double* d = model_->likelihood.d(members_[i].variant);
    for (int k = 0; k < model_->studies(); ++k) {
      for (int l = 0; l <= k; ++l) {
        separate += (l < k ? 2 : 1) * theta[k] * theta[l] * *d++;
      }
    }
  }
  if (separate > kMostCancellation * (joint + kWeakSignal)) throw Runaway();
}

void Collapsed::reserve(int count) {
  if (count > capacity_) {
    const int capacity = (count + 7) / 8 * 8;  // whole vectors
    std::vector<double> grown(capacity * capacity);
    for (int i = 0; i < capacity_; ++i) {
      std::copy_n(&covariance(i, 0), capacity_, &grown[i * capacity]);
    }
    covariance_.swap(grown);
    capacity_ = capacity;
    mean_.resize(capacity);
  }
  columns_->scratch.reserve(capacity_, matrices_, components_.image_width());
}

// Queues the conditioning of every site on the column -W slopes.
void Collapsed::update_sites(int count, double u_step, double d_step) {
  Scratch& scratch = columns_->scratch;
  Updates& updates = scratch.updates;
  const int members = size();
  const Kernels& kernel = kernels();
  float* columns = &scratch.columns[updates.count * u_.size()];
  float* coefficients = scratch.coefficients.data();
  const float** pointers = scratch.pointers.data();
  const float* shares = scratch.shares.data();
  components_.sum_images(scratch.slopes.data(), count, members,
                         scratch.shares.data());
  columns_->sum_feeds(
      columns, false,
      [&](const Likelihood::Feed& feed, const float* base, float* sum) {
        for (int i = 0; i < members; ++i) {
          pointers[i] = member_columns_[i * matrices_ + feed.matrix];
          coefficients[i] = -shares[i * components_.image_width()];
        }
        kernel.combine(base, pointers, coefficients, members, sum,
                       window().size());
        ++shares;
      });
  updates.u_step[updates.count] = u_step;
  updates.d_step[updates.count] = d_step;
  if (++updates.count == Updates::kMost) finish_updates();
}

void Collapsed::finish_updates() {
  Scratch& scratch = columns_->scratch;
  if (scratch.updates.count == 0) return;
  kernels().condition(scratch.updates, scratch.columns.data(), u_.data(),
                      d_.data(), model_->studies(), window().stride(),
                      window().size());
  scratch.updates.count = 0;
}

void Collapsed::update_means(int count, double mean_step,
                             double covariance_step) {
  double* slopes = columns_->scratch.slopes.data();
  for (int i = 0; i < count; ++i) mean_[i] += mean_step * slopes[i];
  // Zeros keep the unused entries of each row as they are.
  for (int i = count; i % 4 != 0; ++i) slopes[i] = 0;
  kernels().add_outer(covariance_.data(), capacity_, slopes, covariance_step,
                      count);
}

void Collapsed::add(const Effect& effect) {
  const int site = window().site(effect.variant);
  int c = components_.size();
  components_.append(effect, size());
  members_.push_back(effect);
  for (int m = 0; m < matrices_; ++m) {
    member_columns_.push_back((*columns_)(m, effect.variant));
  }
  reserve(components_.size());
  float* entries = columns_->scratch.entries.data();
  for (const float* column : member_columns_) *entries++ = column[site];
  for (; c < components_.size(); ++c) {
    add_component(c, site, 1 / (effect.variance * state_->precision));
  }
  finish_updates();
  log_a_[site] = kUnavailable;
}

// Those before c are in.
void Collapsed::add_component(int c, int site, double prior_precision) {
  Scratch& scratch = columns_->scratch;
  float* cross = scratch.coefficients.data();
  double* slopes = scratch.slopes.data();
  components_.cross(c, scratch.entries.data(), cross);
  kernels().multiply_left(cross, covariance_.data(), capacity_, slopes, c);
  double u = components_.score(c, &base_[site], window().stride());
  double d = cross[c];
  // Rounding alone leaves d a little below zero. Written so that NaN fails too.
  const double least = -0.9 * prior_precision - kRounding * std::max(d, 1.0);
  for (int i = 0; i < c; ++i) {
    u -= cross[i] * mean_[i];
    d -= cross[i] * slopes[i];
  }
  if (!(d > least)) throw Runaway();
  const double variance = 1 / (std::max(d, 0.0) + prior_precision);

  slopes[c] = -1;
  update_sites(c + 1, -u * variance, -variance);
  update_means(c, -u * variance, variance);
  for (int i = 0; i < c; ++i) {
    covariance(i, c) = covariance(c, i) = -slopes[i] * variance;
  }
  covariance(c, c) = variance;
  mean_[c] = u * variance;
}

Effect Collapsed::remove(int i) {
  const Effect effect = members_[i];
  const int site = site_of(i);
  for (int c = components_.size(); c-- > 0;) {
    if (components_.owner(c) == i) remove_component(c);
  }
  finish_updates();
  const int last = size() - 1;
  components_.rename_owner(last, i);
  members_[i] = members_[last];
  members_.pop_back();
  for (int m = matrices_; m-- > 0; member_columns_.pop_back()) {
    member_columns_[i * matrices_ + m] = member_columns_.back();
  }
  log_a_[site] = window().log_a[site];
  return effect;
}

void Collapsed::remove_component(int c) {
  const int count = components_.size();
  const int last = count - 1;
  const double variance = covariance(c, c);
  const double step = -mean_[c] / variance;
  double* slopes = columns_->scratch.slopes.data();
  for (int k = 0; k < count; ++k) slopes[k] = covariance(c, k);
  update_sites(count, step, 1 / variance);
  update_means(count, step, -1 / variance);

  for (int k = 0; k <= last; ++k) covariance(c, k) = covariance(last, k);
  for (int k = 0; k < last; ++k) covariance(k, c) = covariance(k, last);
  mean_[c] = mean_[last];
  components_.remove(c);
}

}  // namespace h2d2r
